"""Confidence intervals from resampling a corpus's documents."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple

import numpy as np

from .tally import Name, Tally


def f1_intervals(documents: Sequence[Mapping[Name, Tally]], resamples: int) -> dict[Name, list[float]]:
    """The 95% percentile interval of each tally's F1. Seeded, and empty for a single document."""
    if len(documents) < 2 or not resamples:
        return {}
    names = list(dict.fromkeys(name for tallies in documents for name in tallies))
    counts = np.array([[astuple(tallies.get(name, Tally())) for name in names] for tallies in documents])
    random = np.random.default_rng(0)
    draws = (random.integers(len(documents), size=len(documents)) for _ in range(resamples))
    right, predicted, gold = np.array(
        [counts[drawn].sum(axis=0) for drawn in draws]
    ).T  # each (names, resamples)
    return {
        name: np.quantile(2 * hits[total > 0] / total[total > 0], [0.025, 0.975]).tolist()
        for name, hits, total in zip(names, right, predicted + gold, strict=True)
        if total.any()
    }
