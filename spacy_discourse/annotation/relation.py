"""One discourse relation."""

from __future__ import annotations

import dataclasses
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from spacy.tokens import Doc, Span

from .extent import Extent
from .roles import role_names
from .senses import canonical, cut, is_a

TYPES = ("Explicit", "Implicit", "AltLex", "AltLexC", "EntRel", "Hypophora", "NoRel")

_TYPE_SPELLINGS = {spelling: name for name in TYPES for spelling in (name, name.lower())}
_EXTENTS = ("connective", "arg1", "arg2")
_EMPTY = Extent()


@dataclasses.dataclass(frozen=True, init=False, repr=False)
class Relation:
    """Two arguments, the words that link them if any do, and the sense of the link.

    Relations are equal when their type, offsets and senses are.
    """

    type: str
    connective: Extent
    arg1: Extent
    arg2: Extent
    senses: tuple[str, ...]
    score: float | None = dataclasses.field(compare=False)
    sense_scores: Mapping[str, float] = dataclasses.field(compare=False)
    connective_head: str | None = dataclasses.field(compare=False)
    implied_connective: str | None = dataclasses.field(compare=False)

    def __init__(
        self,
        type: str,
        *,
        connective: Extent | Span | None = None,
        arg1: Extent | Span | None = None,
        arg2: Extent | Span | None = None,
        senses: Iterable[str] | str | None = (),
        score: float | None = None,
        sense_scores: Mapping[str, float] | None = None,
        connective_head: str | None = None,
        implied_connective: str | None = None,
    ) -> None:
        name = _TYPE_SPELLINGS.get(type) or _TYPE_SPELLINGS.get(str(type).strip().lower())
        if name is None:
            raise ValueError(f"{type!r} is not a type of relation. Use one of {', '.join(TYPES)}.")
        spelt = dict.fromkeys(map(canonical, [senses] if isinstance(senses, str) else senses or ()))
        # Plain str and float throughout, because msgpack refuses NumPy's.
        self.__dict__.update(
            type=name,
            connective=_as_extent(connective),
            arg1=_as_extent(arg1),
            arg2=_as_extent(arg2),
            # Corpora repeat a senseless type, such as EntRel, in the sense column.
            senses=tuple([sense for sense in spelt if sense and sense.lower() != name.lower()]),
            score=None if score is None else float(score),
            sense_scores={canonical(sense): float(p) for sense, p in (sense_scores or {}).items()},
            connective_head=str(connective_head) if connective_head else None,
            implied_connective=str(implied_connective) if implied_connective else None,
        )

    @classmethod
    def _trusted(cls, **fields: Any) -> Relation:
        relation = cls.__new__(cls)
        relation.__dict__.update(fields)
        return relation

    @classmethod
    def from_dict(cls, doc: Doc, record: Mapping[str, Any]) -> Relation:
        """The reverse of `to_dict`. Only `type` is required, and extents are read from their `offsets`."""
        if "type" not in record:
            raise ValueError(f"A relation's record has no 'type'. Give it one of {', '.join(TYPES)}.")
        connective, arg1, arg2 = (_read_extent(doc, name, record.get(name)) for name in _EXTENTS)
        return cls(
            record["type"],
            connective=connective,
            arg1=arg1,
            arg2=arg2,
            senses=record.get("senses") or record.get("sense"),
            score=record.get("score"),
            sense_scores=record.get("sense_scores"),
            connective_head=record.get("connective_head"),
            implied_connective=record.get("implied_connective"),
        )

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON."""
        return {
            "type": self.type,
            "sense": self.sense,
            "senses": list(self.senses),
            "score": self.score,
            "sense_scores": dict(self.sense_scores),
            "connective_head": self.connective_head,
            "implied_connective": self.implied_connective,
            **{
                name: {"text": extent.text, "offsets": [list(piece) for piece in extent.offsets]}
                for name, extent in zip(_EXTENTS, (self.connective, self.arg1, self.arg2), strict=True)
            },
        }

    def replace(self, **changes: Any) -> Relation:
        """A copy with some of the constructor's arguments changed."""
        return Relation(**{**self.__dict__, **changes})

    @property
    def doc(self) -> Doc | None:
        """The Doc, or None if the connective and both arguments are empty."""
        return (self.connective or self.arg2 or self.arg1).doc

    @property
    def sense(self) -> str | None:
        """The best sense, or for a gold relation the first."""
        return self.senses[0] if self.senses else None

    def sense_at(self, level: int) -> str:
        """The sense cut to level 1, 2 or 3, or the type where there is no sense."""
        return cut(self.sense or self.type, level)

    def is_a(self, sense: str) -> bool:
        """Whether any of the senses (or, without one, the type) is that sense or below it."""
        return any(is_a(own, sense) for own in self.senses or (self.type,))

    def probability(self, sense: str) -> float:
        """The probability that the relation is there and has that sense, or one below it."""
        if self.sense_scores:
            share = min(1.0, sum(p for own, p in self.sense_scores.items() if is_a(own, sense)))
        else:
            share = self.is_a(sense)
        return float(share) * (1.0 if self.score is None else self.score)

    @property
    def roles(self) -> dict[str, Extent]:
        """The arguments by what they do, such as "cause" and "effect". Empty without a direction."""
        return dict(zip(role_names(self.sense or self.type), (self.arg1, self.arg2), strict=False))

    def __repr__(self) -> str:
        extents = (f"{name}={getattr(self, name).text!r}" for name in _EXTENTS if getattr(self, name))
        senses = [f"senses={self.senses!r}"] if self.senses else []
        return f"Relation({', '.join([repr(self.type), *senses, *extents])})"


def relabelled(relation: Relation, new_name: Callable[[str], str]) -> Relation:
    """A copy with each sense renamed. Senses that get one name add up their probabilities."""
    scores: dict[str, float] = defaultdict(float)
    for sense, probability in relation.sense_scores.items():
        scores[new_name(sense)] += probability
    return relation.replace(senses=map(new_name, relation.senses), sense_scores=scores)


def _as_extent(value: Extent | Span | None) -> Extent:
    if isinstance(value, Extent):
        return value
    return _EMPTY if value is None else Extent(value)


def _read_extent(doc: Doc, name: str, record: Any) -> Extent:
    if not record:
        return _EMPTY
    pieces = record.get("offsets") if isinstance(record, Mapping) else None
    if not isinstance(pieces, list | tuple) or not all(map(_is_pair, pieces)):
        raise ValueError(f'A relation\'s {name!r} cannot be read. Write it as {{"offsets": [[start, end]]}}.')
    return Extent.from_offsets(doc, pieces)


def _is_pair(piece: Any) -> bool:
    return isinstance(piece, list | tuple) and len(piece) == 2 and all(isinstance(n, int) for n in piece)
