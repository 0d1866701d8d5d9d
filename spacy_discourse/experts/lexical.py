"""The sense of a connective from its head alone: a corpus's counts, smoothed with the lexicon."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from os.path import commonprefix

import numpy as np
from spacy import registry

from ..annotation.senses import INVENTORIES, convert
from ..lexicon import RARE_BELOW
from ..reading import Annotated, Link, Reading
from .expert import Expert

ARCHITECTURE = "spacy_discourse.LexiconSense.v1"

_NEXT_SENSE_SHARE = 0.3  # of the weight of the usual sense before it
_UNLISTED_SHARE = 0.05


@registry.architectures(ARCHITECTURE)
def build_lexicon_sense(rare_only: bool = False, prior_strength: float = 3.0) -> Expert:
    """`prior_strength` is how many examples the lexicon's usual senses are worth."""
    if prior_strength <= 0:
        raise ValueError(f"{ARCHITECTURE} needs a prior_strength above 0, not {prior_strength}.")
    return LexiconSense(rare_only, prior_strength)


class LexiconSense(Expert):
    """`log_probs` is (heads + 1, labels). The last row is for a head that the lexicon lacks."""

    task = "sense"
    knows_rare_heads = True

    def __init__(self, rare_only: bool, prior_strength: float) -> None:
        super().__init__(ARCHITECTURE, rare_only=rare_only, prior_strength=prior_strength)
        self.set_param("log_probs", self.ops.alloc2f(1, 0))
        self.attrs.update(rows={}, sightings={})

    def fit(self, corpus: Sequence[Annotated], candidates: Sequence[Sequence[Link]]) -> None:
        links = [link for _, gold in corpus for link in gold if link.explicit and link.senses]
        if not links:
            return
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for link in links:
            counts[link.head or ""].update(link.senses)
        totals = Counter(sense for link in links for sense in link.senses)
        labels = sorted(totals)
        overall = np.array([totals[label] for label in labels]) / totals.total()
        entries = corpus[0].reading.lexicon.entries
        shares = {
            sense: _nearest(sense, labels, overall) for entry in entries.values() for sense in entry.senses
        }

        heads = sorted({*entries, *counts})
        table = []
        for head in heads:
            usual = [shares[sense] for sense in entries[head].senses] if head in entries else []
            seen = np.array([counts[head][label] for label in labels])
            table.append(seen + self.attrs["settings"]["prior_strength"] * _prior(usual, overall))
        weights = np.array([*table, overall], dtype="f")
        self.set_param("log_probs", self.ops.asarray2f(np.log(weights / weights.sum(axis=1, keepdims=True))))
        self.attrs.update(
            labels=labels,
            rows={head: row for row, head in enumerate(heads)},
            sightings=dict(Counter(link.head for link in links)),
        )

    def score(self, reading: Reading, links: Sequence[Link]) -> np.ndarray:
        rows = [self.attrs["rows"].get(link.head, -1) for link in links]
        scores = self.ops.to_numpy(self.get_param("log_probs"))[rows]
        scores[[not self._judges(link) for link in links]] = np.nan
        return scores

    def evidence(self, reading: Reading, link: Link) -> list[tuple[str, float]]:
        """The log of how much likelier the head makes the decided sense."""
        if not (self._judges(link) and link.senses and link.senses[0] in self.labels):
            return []
        column = self.ops.to_numpy(self.get_param("log_probs"))[:, self.labels.index(link.senses[0])]
        name = f"connective={link.head} ({self.attrs['sightings'].get(link.head, 0)} in training)"
        return [(name, float(column[self.attrs["rows"].get(link.head, -1)] - column[-1]))]

    def _judges(self, link: Link) -> bool:
        if not self.attrs["settings"]["rare_only"]:
            return link.explicit
        return link.head in self.attrs["rows"] and self.attrs["sightings"].get(link.head, 0) < RARE_BELOW


def _nearest(sense: str, labels: list[str], overall: np.ndarray) -> np.ndarray:
    """A sense shared out, by frequency, among the labels closest to it in any inventory. Zeros if none is."""
    if sense in labels:
        return np.array([label == sense for label in labels], dtype=float)
    paths = [name.split(".") for name in {sense, *(convert(sense, inventory) for inventory in INVENTORIES)}]
    depths = np.array(
        [max(len(commonprefix([label.split("."), path])) for path in paths) for label in labels]
    )
    shares = overall * (depths == max(depths.max(), 1))
    return shares / (shares.sum() or 1)


def _prior(usual: list[np.ndarray], overall: np.ndarray) -> np.ndarray:
    mapped = [shares for shares in usual if shares.any()]
    if not mapped:
        return overall
    listed = np.average(mapped, axis=0, weights=_NEXT_SENSE_SHARE ** np.arange(len(mapped)))
    return (1 - _UNLISTED_SHARE) * listed + _UNLISTED_SHARE * overall
