"""Whether a relation's `score` and `sense_scores` can be read as probabilities."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from .letters import Located

N_BINS = 10

Bet = tuple[float, bool]  # a stated probability, and whether the thing was so


def bets(gold: Sequence[Located], predicted: Sequence[Located]) -> Iterator[tuple[str, Bet]]:
    """`score` bets that a relation is there. Where it is, the best of `sense_scores` bets on its sense."""
    senses: dict[object, set[str]] = defaultdict(set)
    for located in gold:
        senses[located.anchor].update(located.labels)
    for located in predicted:
        relation, right = located.relation, senses.get(located.anchor)
        if relation.score is not None:
            yield "score", (relation.score, right is not None)
        if right is not None and relation.sense and relation.sense_scores:
            yield "sense_scores", (relation.sense_scores.get(relation.sense, 0.0), relation.sense in right)


def reliability(made: Sequence[Bet]) -> dict[str, Any]:
    """The expected calibration error over bins of equal width, and the bins that are not empty."""
    stated, outcomes = np.array(made, dtype=float).T
    places = np.clip(stated * N_BINS, 0, N_BINS - 1).astype(int)
    bins = [
        {
            "confidence": float(stated[at].mean()),
            "accuracy": float(outcomes[at].mean()),
            "count": int(at.sum()),
        }
        for at in (places == place for place in np.unique(places))
    ]
    error = sum(b["count"] * abs(b["confidence"] - b["accuracy"]) for b in bins) / len(made)
    return {"ece": error, "count": len(made), "bins": bins}
