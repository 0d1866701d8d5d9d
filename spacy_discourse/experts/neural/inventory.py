"""The labels of each of the network's heads."""

from dataclasses import dataclass
from functools import cached_property

from ...reading import NON_EXPLICIT_TYPES

# A word is outside a connective, begins one, continues one, or begins its second half ("if … then").
OUTSIDE, BEGINS, CONTINUES, RESUMES = range(4)


@dataclass(frozen=True)
class Inventory:
    tags: list[str]
    brackets: list[str]  # the first is "", for no bracket
    units: list[str]  # the first is "", for a word that opens no discourse unit
    senses: list[str]
    implied: list[str]
    implied_by_sense: dict[str, list[str]]

    @cached_property
    def columns(self) -> dict[str, slice]:
        """Where each word-level head lies in the one array that holds them all."""
        sizes = {
            "sentence": 2,
            "connective": 4,
            "opening": len(NON_EXPLICIT_TYPES),
            "signal": 2,
            "tag": len(self.tags),
            "unit": len(self.units),
        }
        columns, start = {}, 0
        for head, size in sizes.items():
            columns[head] = slice(start, start + size)
            start += size
        return columns

    @property
    def word_columns(self) -> int:
        return self.columns["unit"].stop
