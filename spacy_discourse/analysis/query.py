"""Choosing relations by type, sense, connective and score."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import chain

from spacy.tokens import Doc

from ..annotation import TYPES, Relation
from ..annotation.senses import is_a


@dataclass(frozen=True)
class Query:
    """A relation must meet every condition that is given, and any one of a condition's values."""

    types: tuple[str, ...] = ()
    senses: tuple[str, ...] = ()
    connectives: tuple[str, ...] = ()
    min_score: float | None = None

    def check(self, inventory: Iterable[str]) -> None:
        """Refuse a type, or a sense outside the inventory, that could match nothing."""
        for name in self.types:
            if name.strip().lower() not in map(str.lower, TYPES):
                raise ValueError(f"Unknown type {name!r}. The nearest is {_nearest(name, TYPES)!r}.")
        unknown, known = list(self.senses), set()
        for sense in chain(("EntRel", "Hypophora"), inventory):
            known.add(sense)
            unknown = [name for name in unknown if not is_a(sense, name)]
            if not unknown:
                return
        raise ValueError(
            f"Unknown sense {unknown[0]!r}. The nearest is {_nearest(unknown[0], _names(known))!r}."
        )

    def select(self, doc: Doc) -> list[Relation]:
        return [relation for relation in doc._.discourse_relations if self.matches(relation)]

    def narrow(self, doc: Doc) -> Doc:
        """The same Doc, with the relations that do not match taken off it."""
        if self != Query():
            doc._.discourse_relations = self.select(doc)
        return doc

    def matches(self, relation: Relation) -> bool:
        if self.types and relation.type.lower() not in map(_plain, self.types):
            return False
        words = {relation.connective_head, _plain(relation.connective.text)} if self.connectives else None
        if words is not None and words.isdisjoint(map(_plain, self.connectives)):
            return False
        has_sense = not self.senses or any(map(relation.is_a, self.senses))
        if self.min_score is None:
            return has_sense
        # A threshold also admits a relation whose runner-up sense is likely enough.
        score = self.score(relation)
        return score is None or (score >= self.min_score and (has_sense or score > 0))

    def score(self, relation: Relation) -> float | None:
        """The probability of the likeliest sense asked for, or else the relation's own score."""
        return max(map(relation.probability, self.senses), default=relation.score)


def _plain(words: str) -> str:
    return " ".join(words.lower().split())


def _names(senses: Iterable[str]) -> set[str]:
    """Every way to name a sense or an ancestor of it: each run of its levels."""
    paths = [sense.split(".") for sense in senses]
    return {".".join(path[i:j]) for path in paths for j in range(len(path) + 1) for i in range(j)}


def _nearest(name: str, names: Iterable[str]) -> str:
    spellings = {known.lower(): known for known in names}
    return spellings[get_close_matches(_plain(name), spellings, n=1, cutoff=0)[0]]
