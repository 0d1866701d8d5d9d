"""Relations located by the letters and digits that they cover, so tokens and punctuation do not matter."""

from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from spacy.tokens import Doc

from ..annotation import Relation
from ..annotation.senses import SENSELESS

Runs = tuple[tuple[int, int], ...]  # (start, end) letter numbers, sorted, never touching


class Located(NamedTuple):
    relation: Relation
    connective: Runs  # empty unless the relation is explicit
    signal: Runs  # an AltLex's words, which stay part of their argument
    arg1: Runs
    arg2: Runs

    @property
    def key(self) -> tuple[Runs, Runs, Runs]:
        """What must be the same for two relations to match exactly."""
        return self.connective, self.arg1, self.arg2

    @property
    def anchor(self) -> Runs | int:
        """What must be the same for a relation to be there: the connective, or where Arg2 starts."""
        return self.connective or min((start for start, _ in self.arg2 + self.signal), default=-1)

    @property
    def type(self) -> str:
        return self.relation.type.replace("AltLexC", "AltLex")

    @property
    def labels(self) -> tuple[str, ...]:
        """The senses, or the type where there are none."""
        return (self.type,) if self.type in SENSELESS else self.relation.senses or (self.type,)


class Letters:
    """Numbers the letters and digits of a text."""

    def __init__(self, text: str) -> None:
        self.before = list(accumulate(map(str.isalnum, text), initial=0))

    def __len__(self) -> int:
        return self.before[-1]

    def runs(self, offsets: Iterable[tuple[int, int]]) -> Runs:
        runs: list[tuple[int, int]] = []
        for first, last in offsets:
            start, end = self.before[first], self.before[last]
            if runs and runs[-1][1] == start:
                start = runs.pop()[0]
            if start < end:
                runs.append((start, end))
        return tuple(runs)

    def locate(self, doc: Doc) -> list[Located]:
        """The relations that count: not NoRel, nor an explicit one whose connective is not marked."""
        located = []
        for relation in doc._.discourse_relations:
            words = self.runs(relation.connective.offsets)
            connective, signal = (words, ()) if relation.type == "Explicit" else ((), words)
            if relation.type != "NoRel" and (connective or relation.type != "Explicit"):
                arg1, arg2 = (
                    _without(self.runs(a.offsets), connective) for a in (relation.arg1, relation.arg2)
                )
                located.append(Located(relation, connective, signal, arg1, arg2))
        return located


def locate_both(gold: Doc, predicted: Doc) -> tuple[list[Located], list[Located]]:
    gold_text, predicted_text = gold.text, predicted.text
    if gold_text == predicted_text:
        letters = Letters(gold_text)
        return letters.locate(gold), letters.locate(predicted)
    if _spelling(gold_text) != _spelling(predicted_text):
        raise ValueError(
            f"The gold and the predicted Doc that begin {gold_text[:40]!r} and {predicted_text[:40]!r} "
            "differ in their letters. Score each gold Doc against a parse of its own text."
        )
    return Letters(gold_text).locate(gold), Letters(predicted_text).locate(predicted)


def _spelling(text: str) -> list[str]:
    return [letter.lower() for letter in text if letter.isalnum()]


def _without(runs: Runs, holes: Runs) -> Runs:
    for first, last in holes:
        sides = (side for start, end in runs for side in ((start, min(end, first)), (max(start, last), end)))
        runs = tuple((start, end) for start, end in sides if start < end)
    return runs
