"""The finer parts of the annotation, each beside what giving one answer everywhere would score."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from .letters import Located
from .pairing import Pair
from .tally import Tally

QUESTIONS = {
    "explicit_sense": "Explicit sense, level 3 (accuracy)",
    "nonexplicit_sense": "Implicit and AltLex sense, level 3 (accuracy)",
    "implied_connective": "Implied connective (accuracy)",
    "nonexplicit_type": "Type of a non-explicit relation (accuracy)",
    "altlex_words": "Words of an AltLex (accuracy)",
    "AltLex": "AltLex (F1)",
    "EntRel": "EntRel (F1)",
    "Hypophora": "Hypophora (F1)",
}
_RARE_TYPES = ("AltLex", "EntRel", "Hypophora")


class Baselines:
    """The most frequent answer is taken from the scored corpus itself, which favours the baseline."""

    def __init__(self) -> None:
        self.accuracy: dict[str, Tally] = defaultdict(Tally)
        self.answers: dict[str, Counter[str]] = defaultdict(Counter)
        self.types: Counter[tuple[str | None, str | None]] = Counter()

    def add(self, pairs: Iterable[Pair]) -> None:
        for gold, predicted in pairs:
            if not any(side and side.connective for side in (gold, predicted)):
                self.types[gold.type if gold else None, predicted.type if predicted else None] += 1
            for question, right, answer in _questions(gold, predicted) if gold and predicted else ():
                self.accuracy[question] += Tally(answer in right, 1, 1)
                self.answers[question].update(dict.fromkeys(right, 1))

    def report(self) -> dict[str, dict[str, Any]]:
        rows = {}
        for question, tally in self.accuracy.items():
            [(answer, times)] = self.answers[question].most_common(1)
            rows[question] = _row(tally.right / tally.gold, times / tally.gold, answer, tally.gold)
        found = sum(n for (_, predicted), n in self.types.items() if predicted)
        for name in _RARE_TYPES:
            true = sum(n for (gold, _), n in self.types.items() if gold == name)
            given = sum(n for (_, predicted), n in self.types.items() if predicted == name)
            # The commonest type would score nothing here, so the baseline answers with this one.
            always = Tally(true - self.types[name, None], found, true)
            if true:
                own = Tally(self.types[name, name], given, true)
                rows[name] = _row(own.figures()["f1"], always.figures()["f1"], name, true)
        return {question: rows[question] for question in QUESTIONS if question in rows}


def _row(value: float, baseline: float, answer: str, count: int) -> dict[str, Any]:
    return {"value": value, "baseline": baseline, "baseline_answer": answer, "gold": count}


def _questions(gold: Located, predicted: Located) -> Iterator[tuple[str, Collection[str], str]]:
    """What can be asked of a relation that was found: its name, the right answers, the one given."""
    if gold.relation.senses:
        yield "explicit_sense" if gold.connective else "nonexplicit_sense", gold.labels, predicted.labels[0]
    if not gold.connective:
        yield "nonexplicit_type", [gold.type], predicted.type
    if gold.type == "Implicit" and (implied := gold.relation.implied_connective):
        yield "implied_connective", [implied.lower()], (predicted.relation.implied_connective or "").lower()
    if gold.type == predicted.type == "AltLex" and gold.signal:
        words = " ".join(gold.relation.connective.text.lower().split())
        yield "altlex_words", [words], words if gold.signal == predicted.signal else ""
