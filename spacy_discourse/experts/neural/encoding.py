"""One document after the encoder's pass, and the syntax that the network reads from it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ...syntax.chart import best_tree
from ...syntax.tree import Tree

if TYPE_CHECKING:
    from .network import Network

# A chart is quadratic in memory and cubic in time, so a longer sentence is parsed in parts.
LONGEST_CHART = 150


class Encoding:
    def __init__(
        self, network: Network, vectors: np.ndarray, word_scores: np.ndarray, block_starts: list[int]
    ) -> None:
        self.network = network
        self.vectors = vectors  # (words, width)
        self.word_scores = word_scores  # (words, Inventory.word_columns) log-probabilities
        self.block_starts = block_starts

    def head(self, name: str) -> np.ndarray:
        """(words, labels) log-probabilities."""
        return self.word_scores[:, self.network.inventory.columns[name]]

    def opens(self, name: str) -> np.ndarray:
        """(words,) flags: where a head's first label, which means "no", is the less likely."""
        return self.head(name)[:, 0] < -0.693

    @cached_property
    def sentence_starts(self) -> list[int]:
        return sorted({*self.opens("sentence").nonzero()[0].tolist(), *self.block_starts})

    @cached_property
    def tags(self) -> list[str]:
        labels = self.network.inventory.tags
        return [labels[number] for number in self.head("tag").argmax(axis=1).tolist()]

    def parse(self, start: int, tags: Sequence[str]) -> Tree:
        """The best tree over the words from `start` that have these tags."""
        if len(tags) > LONGEST_CHART:
            parts = [
                self.parse(start + i, tags[i : i + LONGEST_CHART]) for i in range(0, len(tags), LONGEST_CHART)
            ]
            return Tree(
                "ROOT", start, start + len(tags), [child for part in parts for child in part.children]
            )
        firsts, lasts = _spans(len(tags))
        vectors = self.vectors[start : start + len(tags)]
        scores = np.zeros((len(tags) + 1, len(tags) + 1), dtype=np.float32)
        labels = np.zeros(scores.shape, dtype=np.int64)
        cells = firsts, lasts + 1
        scores[cells], labels[cells] = self.network.run("chart", vectors=vectors, firsts=firsts, lasts=lasts)
        return best_tree(scores, labels, self.network.inventory.brackets, tags, start)


@lru_cache(maxsize=64)
def _spans(length: int) -> tuple[np.ndarray, ...]:
    return tuple(index.astype(np.int64) for index in np.triu_indices(length))
