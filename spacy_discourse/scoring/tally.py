"""Counts that add up over documents and give precision, recall and F1."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

Name = TypeVar("Name")


@dataclass(frozen=True)
class Tally:
    """An accuracy is a tally with as many predictions as gold answers."""

    right: int = 0
    predicted: int = 0
    gold: int = 0

    @classmethod
    def matching(cls, gold: Iterable[Hashable], predicted: Iterable[Hashable]) -> Tally:
        """Match equal things one to one."""
        true, found = Counter(gold), Counter(predicted)
        return cls((true & found).total(), found.total(), true.total())

    def __add__(self, other: Tally) -> Tally:
        return Tally(self.right + other.right, self.predicted + other.predicted, self.gold + other.gold)

    def figures(self, empty: float = 0.0) -> dict[str, float]:
        """`empty` is the precision of no predictions and the recall of no gold answers."""
        precision = self.right / self.predicted if self.predicted else empty
        recall = self.right / self.gold if self.gold else empty
        f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
        return {"precision": precision, "recall": recall, "f1": f1}


def summed(parts: Iterable[Mapping[Name, Tally]]) -> dict[Name, Tally]:
    total: dict[Name, Tally] = {}
    for part in parts:
        for name, tally in part.items():
            total[name] = total.get(name, Tally()) + tally
    return total
