"""Sense experts with different inventories, mixed and decoded from the top of the hierarchy down."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..annotation.senses import cut
from ..experts.expert import Expert
from ..reading import Link, Reading
from .mixing import best_weights, mixed, normalised, surprise

FAINTEST_SENSE = 0.01
_UNLISTED = np.log(1e-4)


def inventory_of(experts: Iterable[Expert]) -> list[str]:
    """The finest expert's senses, and those of the others that are not merely above them."""
    labels: set[str] = set()
    for expert in sorted(experts, key=lambda expert: -len(expert.labels)):
        above = {cut(label, level) for label in labels for level in (1, 2)}
        labels |= set(expert.labels) - above
    return sorted(labels)


@lru_cache(maxsize=64)
def _columns(own: tuple[str, ...], labels: tuple[str, ...]) -> np.ndarray:
    """For each label, the expert's column for it or its nearest ancestor, or -1."""
    lineages = ([label, cut(label, 2), cut(label, 1)] for label in labels)
    return np.array([next((own.index(name) for name in lineage if name in own), -1) for lineage in lineages])


@lru_cache(maxsize=16)
def _hierarchy(labels: tuple[str, ...]) -> list[np.ndarray]:
    """For levels 1 and 2, (labels, labels) flags of the pairs that agree that far."""
    names = (np.array([cut(label, level).split("+")[0] for label in labels]) for level in (1, 2))
    return [level[:, None] == level for level in names]


def expert_scores(
    experts: Iterable[Expert], labels: Sequence[str], reading: Reading, links: Sequence[Link]
) -> list[np.ndarray]:
    """A (links, labels) array for each expert."""
    arrays = []
    for expert in experts:
        if not expert.labels:
            arrays.append(np.full((len(links), len(labels)), np.nan))
            continue
        scores = expert.score(reading, links)
        if expert.labels != list(labels):
            unlisted = np.where(np.isnan(scores[:, :1]), np.nan, _UNLISTED)
            scores = np.hstack([scores, unlisted])[:, _columns(tuple(expert.labels), tuple(labels))]
        arrays.append(scores)
    return arrays


def with_senses(links: Sequence[Link], scores: np.ndarray, labels: Sequence[str]) -> list[Link]:
    """The likeliest class, its likeliest type, and then that type's likeliest sense."""
    chances = remaining = np.exp(normalised(scores))
    for agree in _hierarchy(tuple(labels)):
        remaining = remaining * agree[(remaining @ agree).argmax(axis=1)]
    result = []
    for link, best, row in zip(links, remaining.argmax(axis=1).tolist(), chances.tolist(), strict=True):
        likely = sorted(
            (-chance, label) for label, chance in zip(labels, row, strict=True) if chance >= FAINTEST_SENSE
        )
        shares = {label: int(-chance * 10_000) / 10_000 for chance, label in likely}
        result.append(replace(link, senses=(labels[best],), sense_scores=shares))
    return result


def tuned_weights(
    experts: Sequence[Expert], labels: Sequence[str], dev: Iterable[tuple[Reading, list[Link], list[Link]]]
) -> list[float]:
    """`dev` has, for each reading, the links as the stage sees them and the gold ones that they stand for."""
    scores, right = [], []
    for reading, links, gold in dev:
        if links:
            scores.append(np.array(expert_scores(experts, labels, reading, links)))
            right += [[label in link.senses for label in labels] for link in gold]
    if not right:
        return [1 / len(experts)] * len(experts)
    stacked, flags = list(np.concatenate(scores, axis=1)), np.array(right)
    return best_weights(lambda weights: surprise(mixed(stacked, weights), flags), len(experts))
