"""Whether a pair holds a non-explicit relation, and of which type: the first engine of section 3."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
from spacy.util import registry

from ....reading import NON_EXPLICIT_TYPES, Annotated, Link, Reading
from .crf import CrfExpert, Item, Labelled, floored_log, heaviest
from .features import crossed
from .pair_features import five_features, junction

_LONGEST_SIGNAL = 6


@registry.architectures("spacy_discourse.DeviPair.v1")
def make_pair_crf(
    extended: bool = True, l1: float = 0.3, l2: float = 3.0, iterations: int = 60, min_count: int = 2
) -> "PairCrf":
    return PairCrf(
        "spacy_discourse.DeviPair.v1",
        extended=extended,
        l1=l1,
        l2=l2,
        iterations=iterations,
        min_count=min_count,
    )


def gold_types(gold: Sequence[Link], candidates: Sequence[Link]) -> list[str]:
    """The type of the gold non-explicit relation that opens where each candidate does."""
    types = {
        link.anchor: "AltLex" if link.type == "AltLexC" else link.type
        for link in gold
        if link.type not in ("Explicit", "NoRel")
    }
    return [types.get(link.anchor, "NoRel") for link in candidates]


def is_sentence_pair(reading: Reading, link: Link) -> bool:
    return bool(link.arg1) and reading.sentence_of[link.arg1[-1]] < reading.sentence_of[link.anchor]


class PairCrf(CrfExpert):
    """A paragraph's sentence pairs are one sequence, and each clause pair is one of its own."""

    task = "type"

    def fit(self, corpus: Sequence[Annotated], candidates: Sequence[Sequence[Link]]) -> None:
        def sequences() -> Iterator[Labelled]:
            for (reading, gold), links in zip(corpus, candidates, strict=True):
                types = gold_types(gold, links)
                for rows in _sequences(reading, links):
                    yield [self._item(reading, links[row]) for row in rows], [types[row] for row in rows]

        signals = {
            " ".join(reading.lower[word] for word in link.connective)
            for reading, gold in corpus
            for link in gold
            if link.type == "AltLex" and link.connective
        }
        self.attrs["signals"] = sorted(signals)
        self.attrs["crfs"] = {"type": self.trained(sequences())}

    def score(self, reading: Reading, links: Sequence[Link]) -> np.ndarray:
        crf = self.crf("type")
        scores = np.empty((len(links), len(NON_EXPLICIT_TYPES)))
        for rows in _sequences(reading, links):
            items = [self._item(reading, links[row]) for row in rows]
            scores[rows] = floored_log(crf.marginals(items, NON_EXPLICIT_TYPES))
        return scores

    def evidence(self, reading: Reading, link: Link) -> list[tuple[str, float]]:
        return heaviest(self.crf("type").evidence(self._item(reading, link), link.type))

    def completed(self, reading: Reading, links: list[Link]) -> list[Link]:
        return [
            self._signalled(reading, link) if link.type == "AltLex" and not link.connective else link
            for link in links
        ]

    def _signalled(self, reading: Reading, link: Link) -> Link:
        """With the longest run in Arg2 that was an AltLex in training."""
        signals = set(self.attrs["signals"])
        for size in range(_LONGEST_SIGNAL, 0, -1):
            for start in range(len(link.arg2) - size + 1):
                words = link.arg2[start : start + size]
                if " ".join(reading.lower[word] for word in words) in signals:
                    return replace(link, connective=words)
        return link

    def _item(self, reading: Reading, link: Link) -> Item:
        five = five_features(reading, link)
        if not self.extended:
            return ["bias", *five]
        scope, *joint = junction(reading, link)
        return [scope, *joint, *crossed(scope, five)]


def _sequences(reading: Reading, links: Sequence[Link]) -> Iterator[list[int]]:
    sentence_pairs = []
    for row, link in enumerate(links):
        if is_sentence_pair(reading, link):
            sentence_pairs.append(row)
        else:
            yield [row]
    for _, rows in groupby(sentence_pairs, lambda row: reading.paragraph_of[links[row].anchor]):
        yield list(rows)
