"""Adding up experts' scores, and finding the weights that fit dev best."""

from collections.abc import Callable, Sequence

import numpy as np

# What a cell scores when every expert abstains on it.
UNSEEN = -30.0


def mixed(
    scores: Sequence[np.ndarray], weights: Sequence[float] | np.ndarray, unseen: float = UNSEEN
) -> np.ndarray:
    """The weighted sum. Where an expert abstains, the others share its weight, so it vetoes nothing."""
    if len(scores) == 1:
        return np.where(np.isnan(scores[0]), unseen, scores[0] * weights[0])
    total = present = np.zeros(scores[0].shape)
    for score, weight in zip(scores, weights, strict=True):
        judged = ~np.isnan(score)
        total = total + np.where(judged, score * weight, 0)
        present = present + judged * weight
    return np.where(present > 0, total * sum(weights) / np.maximum(present, 1e-9), unseen)


def normalised(scores: np.ndarray) -> np.ndarray:
    """Log-probabilities along the last axis."""
    shifted = scores - scores.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-log_odds.clip(-30, 30)))


def surprise(scores: np.ndarray, right: np.ndarray) -> float:
    """The negative log-likelihood of rows of scores, given flags of their right answers."""
    chances = (np.exp(normalised(scores)) * right).sum(axis=-1)[right.any(axis=-1)]
    return float(-np.log(chances + 1e-4).sum())


def binary_surprise(log_odds: np.ndarray, right: np.ndarray) -> float:
    return float(np.logaddexp(0, np.where(right, -log_odds, log_odds)).sum())


def best_weights(loss: Callable[[np.ndarray], float], experts: int, biases: int = 0) -> list[float]:
    """Positive weights, then biases, that minimise a negative log-likelihood.

    A weak pull towards the plain average keeps them sensible on a small dev set.
    """
    from scipy.optimize import minimize

    start = np.array([1 / experts] * experts + [0.0] * biases)
    bounds = [(0.01, 5)] * experts + [(-10, 10)] * biases
    found = minimize(
        lambda x: loss(x) + 2 * np.square(x - start).sum(), start, bounds=bounds, options={"eps": 1e-4}
    )
    return [round(float(value), 4) for value in found.x]


def f_score(right: float, predicted: float, gold: float) -> float:
    return 2 * right / (predicted + gold) if right else 0.0
