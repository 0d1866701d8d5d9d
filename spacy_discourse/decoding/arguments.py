"""The best pair of arguments for the scores of their four boundaries."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ..experts.expert import Expert
from ..reading import AFTER, BEFORE, WIDTH, Link, Reading
from .mixing import best_weights, mixed, normalised, surprise

CHOICES = 5  # for each boundary
CHUNK = 256  # links searched at once, which bounds memory
_IMPOSSIBLE = -1e4


def _ranks(reading: Reading) -> np.ndarray:
    """Each word's place among the content words, or -1, padded so that `anchor + place` indexes it."""
    if "ranks" not in reading.memo:
        ranks = np.full(BEFORE + len(reading) + AFTER, -1)
        ranks[BEFORE:-AFTER][reading.is_content] = np.arange(np.count_nonzero(reading.is_content))
        reading.memo["ranks"] = ranks
    return reading.memo["ranks"]


def _places(links: Sequence[Link]) -> np.ndarray:
    return np.array([[link.anchor] for link in links]) + np.arange(WIDTH)


def best_boundaries(
    reading: Reading, links: Sequence[Link], scores: np.ndarray, adjacency: float
) -> tuple[np.ndarray, np.ndarray]:
    """(links, 4) word numbers, and each choice's probability, which is 0 where nothing fits.

    `scores` is (links, 4, WIDTH). Arguments that touch get `adjacency` added.
    """
    ranks = _ranks(reading)[_places(links)]
    scores = np.where(ranks[:, None] >= 0, scores, _IMPOSSIBLE)
    for row, link in enumerate(links):
        _constrain(scores[row], link)
    rows, sides = np.arange(len(links))[:, None, None], np.arange(4)[:, None]
    places = np.argpartition(scores, -CHOICES, axis=2)[:, :, -CHOICES:]
    choices, choice_ranks = scores[rows, sides, places], ranks[rows, places]

    def spread(array: np.ndarray) -> list[np.ndarray]:
        """Each boundary's choices along an axis of its own."""
        first1, last1, first2, last2 = array.transpose(1, 0, 2)
        return [
            first1[:, :, None, None, None],
            last1[:, None, :, None, None],
            first2[:, None, None, :, None],
            last2[:, None, None, None, :],
        ]

    first1, last1, first2, last2 = spread(choice_ranks)
    own_words = np.array([len(link.connective) * link.explicit for link in links]).reshape(-1, 1, 1, 1, 1)
    around = (first1 < first2) & (last1 > last2)
    fits = (
        (first1 <= last1)
        & (last2 - first2 >= np.minimum(own_words, 1))
        & ((last1 < first2) | (first1 > last2) | around)
    )
    touch = (last1 + 1 == first2) | (first1 == last2 + 1) | around
    a, b, c, d = spread(choices)
    totals = np.where(fits, (a + b) + (c + d) + adjacency * touch, _IMPOSSIBLE).reshape(len(links), -1)
    best = totals.argmax(axis=1)
    highest = totals[rows[:, 0, 0], best]
    chances = (highest > _IMPOSSIBLE / 4) / np.exp(totals - highest[:, None]).sum(axis=1)
    chosen = np.array(np.unravel_index(best, (CHOICES,) * 4)).T
    words = places[rows[:, 0], sides.T, chosen] + [[link.anchor - BEFORE] for link in links]
    return words, chances


def _constrain(scores: np.ndarray, link: Link) -> None:
    """Arg2 starts at a non-explicit anchor, reaches an explicit connective, and given arguments stay."""
    if link.explicit:
        reach = link.connective[-1] - link.anchor
        scores[2, BEFORE + reach + 3 :] = scores[3, :BEFORE] = _IMPOSSIBLE
    else:
        scores[2] = scores[3, :BEFORE] = scores[:2, BEFORE] = _IMPOSSIBLE
        scores[2, BEFORE] = 0
    given = {0: link.arg1[0], 1: link.arg1[-1]} if link.arg1 else {}
    if link.explicit and link.arg2:
        given |= {2: min(link.arg2[0], link.connective[-1]), 3: max(link.arg2[-1], link.anchor)}
    for side, word in given.items():
        if 0 <= (place := word - link.anchor + BEFORE) < WIDTH:
            scores[side] = _IMPOSSIBLE
            scores[side, place] = 0


def with_boundaries(reading: Reading, link: Link, boundaries: Sequence[int]) -> Link:
    first1, last1, first2, last2 = boundaries
    outside = link.connective if link.explicit else ()
    arg1 = (w for w in range(first1, last1 + 1) if not first2 <= w <= last2 and w not in outside)
    arg2 = (w for w in range(first2, last2 + 1) if w not in outside)
    return replace(link, arg1=reading.trimmed(arg1), arg2=reading.trimmed(arg2))


def with_arguments(
    reading: Reading,
    links: Sequence[Link],
    experts: Sequence[Expert],
    weights: Sequence[float],
    adjacency: float,
) -> list[tuple[Link, float]]:
    """Each link with its arguments and their probability. Where none fit, it comes back as it was with 0."""
    result = []
    for start in range(0, len(links), CHUNK):
        chunk = links[start : start + CHUNK]
        scores = mixed([expert.score(reading, chunk) for expert in experts], weights)
        boundaries, chances = best_boundaries(reading, chunk, scores, adjacency)
        for link, words, chance in zip(chunk, boundaries.tolist(), chances.tolist(), strict=True):
            found = with_boundaries(reading, link, words) if chance else link
            result.append((found, chance) if found.arg1 and found.arg2 else (link, 0.0))
    return result


def tuned_weights(
    experts: Sequence[Expert], dev: Iterable[tuple[Reading, list[Link], list[Link]]]
) -> tuple[list[float], float]:
    """The experts' weights, and the bonus for adjacent arguments that gets most of dev exactly right."""
    cases = [
        (reading, links, gold, [expert.score(reading, links) for expert in experts])
        for reading, links, gold in dev
        if links
    ]
    if not cases:
        return [1 / len(experts)] * len(experts), 0.0
    stacked = list(np.concatenate([np.array(scores) for *_, scores in cases], axis=1))
    right = np.concatenate(
        [
            (_places(links) - BEFORE)[:, None] == np.array([g.boundaries for g in gold])[:, :, None]
            for _, links, gold, _ in cases
        ]
    )
    weights = best_weights(lambda weights: surprise(normalised(mixed(stacked, weights)), right), len(experts))

    def exact(adjacency: float) -> int:
        return sum(
            int(
                (
                    best_boundaries(reading, links, mixed(scores, weights), adjacency)[0]
                    == [g.boundaries for g in gold]
                )
                .all(axis=1)
                .sum()
            )
            for reading, links, gold, scores in cases
        )

    return weights, max((0.0, 0.5, 1.0, 1.5, 2.0, 3.0), key=exact)
