"""The best tree for a chart of span scores."""

from collections.abc import Sequence

import numpy as np

from .tree import Tree

Spans = list[tuple[int, int]]


def best_tree(
    scores: np.ndarray, label_ids: np.ndarray, labels: Sequence[str], tags: Sequence[str], first_word: int
) -> Tree:
    """The tree whose brackets have the greatest total score. Two or more words always get a top bracket.

    `scores` and `label_ids` are (n + 1, n + 1), read at [start, end] where start < end. A score is the
    log-odds of the span's best label, such as "S+VP", against no bracket.
    """
    n = len(tags)
    wanted = scores > 0
    wanted[0, n] |= n > 1
    starts, ends = wanted.nonzero()
    spans = [(start, end) for start, end in zip(starts.tolist(), ends.tolist(), strict=True) if start < end]
    if _cross(spans):  # otherwise every span that gains can be had, which is the usual case
        spans = [span for span in _cky(scores, n) if wanted[span]]
    brackets = [(start + first_word, end + first_word, labels[label_ids[start, end]]) for start, end in spans]
    return Tree.from_brackets(brackets, tags, first_word)


def _cross(spans: Spans) -> bool:
    """Whether any two overlap without nesting."""
    open_ends: list[int] = []
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        while open_ends and open_ends[-1] <= start:
            open_ends.pop()
        if open_ends and open_ends[-1] < end:
            return True
        open_ends.append(end)
    return False


def _cky(scores: np.ndarray, n: int) -> Spans:
    """The spans of the best binary tree, in which a span without a bracket scores 0."""
    gains = np.zeros((n + 1) * (n + 2))
    np.maximum(scores.ravel(), 0, out=gains[: scores.size])
    # Rows that are one cell longer turn [start, end] into [start, width].
    by_start = gains.reshape(n + 1, n + 2).T.copy()  # [width, start]
    row, cell = by_start.strides
    by_end = np.ndarray((n + 1, n + 1), float, by_start, strides=(row - cell, cell))  # a view: [width, end]
    for width in range(2, n):
        count = n + 1 - width
        splits = by_start[1:width, :count] + by_end[width - 1 : 0 : -1, width:]
        totals = by_start[width, :count]
        totals += np.maximum.reduce(splits)
    spans = [(0, n)]
    for start, end in spans:
        width = end - start
        if width == 2:
            spans += (start, start + 1), (start + 1, end)
        elif width > 2:
            left = 1 + int((by_start[1:width, start] + by_end[width - 1 : 0 : -1, end]).argmax())
            spans += (start, start + left), (start + left, end)
    return spans
