"""A rule that marks set phrases such as "That is why", of which a small corpus has too few to learn from."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import srsly
from spacy.util import registry

from ..annotation.senses import is_a
from ..reading import Link, Reading


@cache
def _phrases() -> list[tuple[str, list[list[str]]]]:
    table = srsly.read_json(Path(__file__).parents[1] / "lexicon" / "signal_phrases.json")
    return [(sense, [phrase.split() for phrase in phrases]) for sense, phrases in dict(table).items()]


@registry.misc("spacy_discourse.rule.signal_phrase.v1")
def mark_signal_phrases(reading: Reading, links: list[Link]) -> list[Link]:
    """An implicit relation is an AltLex if its Arg2 opens with a phrase that says its sense."""
    return [_marked(reading, link) if link.senses and not link.connective else link for link in links]


def _marked(reading: Reading, link: Link) -> Link:
    for sense, phrases in _phrases():
        for phrase in phrases if is_a(link.senses[0], sense) else ():
            words = link.arg2[: len(phrase)]
            if [reading.lower[word] for word in words] == phrase:
                return replace(link, type="AltLex", connective=words)
    return link
