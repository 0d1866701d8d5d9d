"""A rule that marks set phrases such as "That is why", of which a small corpus has too few to learn from."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import srsly
from spacy.util import registry

from ..annotation.senses import is_a
from ..reading import Link, Reading

LONGEST_PHRASE = 5


@cache
def _phrases() -> dict[tuple[str, ...], str]:
    table = srsly.read_json(Path(__file__).parents[1] / "lexicon" / "signal_phrases.json")
    return {tuple(phrase.split()): sense for sense, phrases in dict(table).items() for phrase in phrases}


@registry.misc("spacy_discourse.rule.signal_phrase.v1")
def mark_signal_phrases(reading: Reading, links: list[Link]) -> list[Link]:
    """An implicit relation is an AltLex if its Arg2 opens with a phrase that says its sense."""
    return [_marked(reading, link) if link.senses and not link.connective else link for link in links]


def _marked(reading: Reading, link: Link) -> Link:
    opening = tuple(reading.lower[word] for word in link.arg2[:LONGEST_PHRASE])
    for length in range(len(opening), 0, -1):
        if (sense := _phrases().get(opening[:length])) and is_a(link.senses[0], sense):
            return replace(link, type="AltLex", connective=link.arg2[:length])
    return link
