"""One-to-one alignment of gold and predicted relations by how many tokens they share."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

CUTOFF = 0.7 - 1e-9  # so that rounding cannot drop a pair at exactly 0.7
_TIE_BREAK = 1e-10

Scores = Mapping[tuple[int, int], float]


def overlaps(gold: Sequence[frozenset[int]], predicted: Sequence[frozenset[int]]) -> Scores:
    """The token F1 of each (gold, predicted) pair that shares a token."""
    holders = defaultdict(list)
    for p, tokens in enumerate(predicted):
        for token in tokens:
            holders[token].append(p)
    return {
        (g, p): 2 * shared / (len(tokens) + len(predicted[p]))
        for g, tokens in enumerate(gold)
        for p, shared in Counter(p for token in tokens for p in holders[token]).items()
    }


def align(scores: Scores) -> dict[int, int]:
    """Each aligned gold number's predicted number, for the largest total over pairs from the cutoff."""
    from scipy.cluster.hierarchy import DisjointSet
    from scipy.optimize import linear_sum_assignment

    # Only pairs that compete need solving together, which keeps the matrices small in long documents.
    pairs = [pair for pair, score in scores.items() if score >= CUTOFF]
    rivals = DisjointSet([node for g, p in pairs for node in (g, ~p)])
    for g, p in pairs:
        rivals.merge(g, ~p)
    aligned = {}
    for group in rivals.subsets():
        rows, columns = sorted(n for n in group if n >= 0), sorted(~n for n in group if n < 0)
        matrix = np.array([[scores.get((g, p), 0.0) for p in columns] for g in rows])
        # Among equals the official scorer takes the first perfect prediction, or else the last.
        order = np.arange(len(columns)) * np.where(matrix == 1, -_TIE_BREAK, _TIE_BREAK)
        weights = np.where(matrix >= CUTOFF, matrix + order, 0.0)
        for row, column in zip(*linear_sum_assignment(weights, maximize=True), strict=True):
            if weights[row, column]:
                aligned[rows[row]] = columns[column]
    return aligned
