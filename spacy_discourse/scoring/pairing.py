"""Pair a document's predicted relations with the gold ones that they were meant to be."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ..annotation.senses import cut
from .letters import Located


class Pair(NamedTuple):
    """One side is None for a relation that was missed, or that is not there."""

    gold: Located | None
    predicted: Located | None

    def senses(self, level: int) -> tuple[str | None, str | None]:
        """The gold and the predicted sense. Of several gold senses, the predicted one or else the first."""
        found = cut(self.predicted.labels[0], level) if self.predicted else None
        true = [cut(label, level) for label in self.gold.labels] if self.gold else [None]
        return found if found in true else true[0], found

    @property
    def is_exact(self) -> bool:
        return bool(self.gold and self.predicted and self.gold.key == self.predicted.key)


def pair_up(gold: Sequence[Located], predicted: Sequence[Located]) -> list[Pair]:
    """Pair relations with the same anchor one to one, the most alike first."""
    sides: dict[object, tuple[list[Located], list[Located]]] = defaultdict(lambda: ([], []))
    for side, relations in enumerate((gold, predicted)):
        for relation in relations:
            sides[relation.anchor][side].append(relation)
    pairs = []
    for true, found in sides.values():
        while true and found:
            choices = ((g, p) for g in range(len(true)) for p in range(len(found)))
            *_, g, p = min((_differences(true[g], found[p]), g, p) for g, p in choices)
            pairs.append(Pair(true.pop(g), found.pop(p)))
        pairs += [Pair(relation, None) for relation in true] + [Pair(None, relation) for relation in found]
    return pairs


def _differences(gold: Located, predicted: Located) -> tuple[int, bool, bool]:
    arguments = (gold.arg1 != predicted.arg1) + (gold.arg2 != predicted.arg2)
    return arguments, gold.type != predicted.type, predicted.labels[0] not in gold.labels
