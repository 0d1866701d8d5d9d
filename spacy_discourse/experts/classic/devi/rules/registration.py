"""Making a function a rule that a config can name."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from spacy.util import registry

from .....reading import Link, Reading
from ....expert import Rule


def rule(function: Any) -> Rule:
    """Register it as "spacy_discourse.rule.<its name>.v1"."""
    registry.misc.register(f"spacy_discourse.rule.{function.__name__}.v1", func=function)
    return function


def dropping_rule(applies: Callable[[Reading, Link], bool]) -> Rule:
    """A rule that removes the links for which the function is true."""

    @wraps(applies)
    def correct(reading: Reading, links: list[Link]) -> list[Link]:
        return [link for link in links if not applies(reading, link)]

    return rule(correct)


def changing_rule(changed: Callable[[Reading, Link], Link | None]) -> Rule:
    """A rule that puts the function's result, if it gives one, in each explicit link's place."""

    @wraps(changed)
    def correct(reading: Reading, links: list[Link]) -> list[Link]:
        return [(changed(reading, link) if link.explicit else None) or link for link in links]

    return rule(correct)
