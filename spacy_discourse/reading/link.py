"""A relation, or a candidate for one, in word numbers."""

from collections.abc import Mapping
from dataclasses import dataclass, field

# Argument boundaries are sought from BEFORE words ahead of the anchor to AFTER words past it.
BEFORE, AFTER = 128, 80
WIDTH = BEFORE + 1 + AFTER

NON_EXPLICIT_TYPES = ("NoRel", "Implicit", "AltLex", "EntRel", "Hypophora")
SENSELESS = ("NoRel", "EntRel", "Hypophora")

Words = tuple[int, ...]


@dataclass(frozen=True)
class Link:
    """Word numbers are sorted. Arguments start and end with a word that has a letter or digit."""

    type: str = "Explicit"
    connective: Words = ()
    head: str | None = None
    arg1: Words = ()
    arg2: Words = ()
    senses: tuple[str, ...] = ()
    implied: str | None = None
    score: float | None = field(default=None, compare=False)
    sense_scores: Mapping[str, float] = field(default_factory=dict, compare=False)

    @property
    def explicit(self) -> bool:
        return self.type == "Explicit"

    @property
    def anchor(self) -> int:
        """The first word of an explicit connective, or else of Arg2 with its signal."""
        if self.explicit and self.connective:
            return self.connective[0]
        return min(self.arg2[:1] + self.connective[:1])

    @property
    def boundaries(self) -> tuple[int, int, int, int]:
        """The first and last word of Arg1, then of Arg2.

        Arg2 takes in the connective (of a pair, the nearer half), and Arg1 may reach around both,
        so that four boundaries describe arguments in pieces.
        """
        first, last = self.arg2[0], self.arg2[-1]
        for word in reversed(self.connective):
            if word < first and not any(word < other < first for other in self.arg1):
                first = word
        for word in self.connective:
            if word > last and not any(last < other < word for other in self.arg1):
                last = word
        return self.arg1[0], self.arg1[-1], first, last
