"""A document's use of discourse relations, as a fixed set of numbers."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, product

from spacy.tokens import Doc

from ..annotation import Relation
from .places import CLASSES, anchor, class_of, relations_of, sentence_starts

_TYPES = ("Explicit", "Implicit", "AltLex", "EntRel", "Hypophora")
_NO_CLASS = "None"


def profile(doc: Doc) -> dict[str, float]:
    """Counts, rates and shares under the same keys for every Doc. A share of nothing is 0."""
    relations = [relation for relation in relations_of(doc) if relation.type != "NoRel"]
    words = sum(any(map(str.isalnum, token.text)) for token in doc)
    starts = [doc[token].idx for token in sentence_starts(doc)]
    counts = Counter(class_of(relation) for relation in relations)
    counts.update("AltLex" if relation.type == "AltLexC" else relation.type for relation in relations)
    counts["Relations"] = len(relations)
    connectives = {
        relation.connective_head or relation.connective.text.lower()
        for relation in relations
        if relation.type == "Explicit" and relation.connective
    }

    numbers: dict[str, float] = {"words": words, "sentences": len(starts)}
    for name in ("Relations", *CLASSES, *_TYPES):
        numbers[name.lower()] = counts[name]
        numbers[f"{name.lower()}_per_1000"] = _share(1000 * counts[name], words)
    numbers["distinct_connectives"] = len(connectives)
    numbers["connective_variety"] = _share(len(connectives), counts["Explicit"])
    numbers["explicit_share"] = _share(counts["Explicit"], len(relations))
    return numbers | _transitions(relations, starts)


def _transitions(relations: Sequence[Relation], starts: list[int]) -> dict[str, float]:
    """The share of adjacent sentences that go from each class to each. A pair with several divides itself."""
    classes: list[set[str]] = [set() for _ in starts]
    for relation in relations:
        if starts and (name := class_of(relation)):
            classes[max(0, bisect_right(starts, anchor(relation)) - 1)].add(name)
    totals = dict.fromkeys(product((*CLASSES, _NO_CLASS), repeat=2), 0.0)
    for first, second in pairwise(names or {_NO_CLASS} for names in classes):
        for step in product(first, second):
            totals[step] += 1 / (len(first) * len(second))
    return {f"{a}_to_{b}".lower(): _share(total, len(starts) - 1) for (a, b), total in totals.items()}


def _share(part: float, whole: int) -> float:
    return part / whole if whole > 0 else 0.0
