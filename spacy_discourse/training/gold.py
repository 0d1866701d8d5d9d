"""A gold document as plain lists, which augmentation can edit, and the labels that a corpus uses."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..experts.neural.inventory import Inventory
from ..reading import SENSELESS, Annotated, Link


@dataclass
class GoldText:
    words: list[str]
    tags: list[str]  # "" where unknown
    block_starts: list[int]
    sentence_starts: list[int]
    units: dict[int, str]  # first word to label
    brackets: list[tuple[int, int, str]]
    links: list[Link]

    @classmethod
    def of(cls, document: Annotated) -> "GoldText":
        """Syntax that the corpus lacks comes from the reading's own network."""
        reading, links = document
        sentence_starts = [start for start, _ in reading.sentences]
        links = [link for link in links if link.type != "NoRel" and reading.is_content[link.anchor]]
        if "units" in reading.doc.spans:
            spans = reading.doc.spans["units"]
            units = {
                int(np.searchsorted(reading.tokens, span.start)): span.label_ or "unit" for span in spans
            }
            units.pop(len(reading), None)
        else:
            starts = [word for link in links if link.arg1 and link.arg2 for word in link.boundaries[::2]]
            units = dict.fromkeys(sentence_starts + starts, "unit")
        brackets = [
            bracket for number in range(len(sentence_starts)) for bracket in reading.tree(number).brackets()
        ]
        return cls(reading.words, reading.tags, reading.block_starts, sentence_starts, units, brackets, links)


def senses_of(link: Link) -> tuple[str, ...]:
    return () if link.type in SENSELESS else tuple(s for s in link.senses if s not in SENSELESS)


def inventory_of(texts: Sequence[GoldText]) -> Inventory:
    def common(labels: Iterable[str], least: int = 1) -> list[str]:
        return sorted(label for label, count in Counter(labels).items() if label and count >= least)

    links = [link for text in texts for link in text.links]
    senses = common(sense for link in links for sense in senses_of(link))
    if not senses:
        raise ValueError(
            "The training corpus has no relation with a sense. Was it saved with store_user_data=True?"
        )
    implied = defaultdict(list)
    for link in links:
        if link.type == "Implicit" and link.implied and senses_of(link):
            implied[senses_of(link)[0]].append(link.implied)
    return Inventory(
        tags=common(tag for text in texts for tag in text.tags),
        brackets=["", *(common((label for text in texts for *_, label in text.brackets), least=3) or ["S"])],
        units=["", *common(label for text in texts for label in text.units.values())],
        senses=senses,
        implied=common(word for words in implied.values() for word in words) or [""],
        implied_by_sense={sense: common(words) for sense, words in sorted(implied.items())},
    )
