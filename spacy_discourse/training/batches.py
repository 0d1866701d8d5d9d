"""Cutting documents into windows, and windows into batches of arrays."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..experts.neural.inputs import Pieces, Splitter, argument_masks
from ..reading import AFTER, BEFORE
from .targets import Targets

# At run time windows start anywhere, but whole sentences teach more.
CUT_AT_SENTENCE = 0.8
LONGEST_PARSED_SENTENCE = 80


class Window(NamedTuple):
    targets: Targets
    pieces: Pieces
    start: int
    end: int

    @property
    def size(self) -> int:
        return int(self.pieces.last[self.end - 1]) + 3 - self.pieces.opening(self.start)


@dataclass
class Batch:
    """The words of all windows lie in one row, and word numbers count along it."""

    ids: np.ndarray  # (windows, pieces), -1 for padding
    places: np.ndarray
    shapes: np.ndarray
    window_of: np.ndarray
    is_content: np.ndarray
    block_starts: np.ndarray
    sentence_starts: np.ndarray
    word_labels: np.ndarray
    spans: np.ndarray  # (spans, 3) first word, last word, label or -1
    anchors: np.ndarray
    explicit: np.ndarray
    masks: np.ndarray
    pointers: np.ndarray
    senses: np.ndarray
    implied: np.ndarray


def cut_windows(
    targets: Targets, splitter: Splitter, size: int, lower_case: float, chance: random.Random
) -> list[Window]:
    """Windows of at most `size` pieces that cover the document, cut in new places each time."""
    blocks = np.flatnonzero(targets.block_starts).tolist()
    as_written = splitter.split(targets.words, blocks)
    lowered = splitter.split([word.lower() for word in targets.words], blocks) if lower_case else as_written
    windows, start, room = [], 0, chance.randint(size // 8, size - 2)
    while start < len(targets.words):
        pieces = lowered if chance.random() < lower_case else as_written
        end = max(start + 1, int(np.searchsorted(pieces.last, pieces.opening(start) + room)))
        inner_starts = np.flatnonzero(targets.sentence_starts[start + 1 : end + 1])
        if end < len(targets.words) and len(inner_starts) and chance.random() < CUT_AT_SENTENCE:
            end = start + 1 + int(inner_starts[-1])
        windows.append(Window(targets, pieces, start, end))
        start, room = end, size - 2
    return windows


def group_windows(windows: list[Window], pieces_a_batch: int, chance: random.Random) -> list[list[Window]]:
    """Shuffled groups of windows of like size, so that little is padding."""
    groups: list[list[Window]] = []
    for window in sorted(windows, key=lambda window: -window.size - chance.uniform(0, 8)):
        if not groups or (len(groups[-1]) + 1) * groups[-1][0].size > pieces_a_batch:
            groups.append([])
        groups[-1].append(window)
    chance.shuffle(groups)
    return groups


def collate(windows: Sequence[Window], splitter: Splitter) -> Batch:
    ids = np.full((len(windows), max(window.size for window in windows)), -1, dtype=np.int64)
    length = sum(window.end - window.start for window in windows)
    parts, offset = [], 0
    for number, (targets, pieces, start, end) in enumerate(windows):
        window_ids, places = splitter.window(pieces, start, end)
        ids[number, : len(window_ids)] = window_ids
        shift = offset - start
        inside = np.flatnonzero((targets.markers[:, 0] >= start) & (targets.markers[:, -1] < end))
        anchors = targets.markers[inside, 0]
        is_content = np.array([any(map(str.isalnum, word)) for word in targets.words[start:end]])
        reachable = np.pad(is_content, (BEFORE, AFTER))[
            (anchors - start)[:, None] + np.arange(BEFORE + AFTER + 1)
        ]
        boundaries = targets.boundaries[inside] + shift
        boundaries[:, ::2] = boundaries[:, ::2].clip(min=offset)
        boundaries[:, 1::2] = boundaries[:, 1::2].clip(max=end + shift - 1)
        parts.append(
            {
                "places": places + number * ids.shape[1],
                "shapes": pieces.shapes[start:end],
                "window_of": np.full(end - start, number),
                "is_content": is_content,
                "block_starts": targets.block_starts[start:end],
                "sentence_starts": targets.sentence_starts[start:end],
                "word_labels": targets.word_labels[start:end],
                "spans": _labelled_spans(targets, start, end) + (shift, shift, 0),
                "anchors": anchors + shift,
                "explicit": targets.explicit[inside],
                "masks": argument_masks(length, boundaries, targets.markers[inside] + shift),
                "pointers": targets.pointers[inside] * reachable[:, None],
                "senses": targets.senses[inside],
                "implied": targets.implied[inside],
            }
        )
        offset += end - start
    return Batch(ids=ids, **{name: np.concatenate([part[name] for part in parts]) for name in parts[0]})


def _labelled_spans(targets: Targets, start: int, end: int) -> np.ndarray:
    """Every span of each sentence that lies whole in the window."""
    edges = np.flatnonzero(np.append(targets.sentence_starts, True)[start : end + 1])
    brackets = targets.brackets[(targets.brackets[:, 0] >= start) & (targets.brackets[:, 1] <= end)]
    labels = np.zeros((end - start, end - start), dtype=np.int64)
    labels[brackets[:, 0] - start, brackets[:, 1] - 1 - start] = brackets[:, 2]
    spans = [np.empty((0, 3), dtype=np.int64)]
    for first, stop in zip(edges, edges[1:], strict=False):
        if stop - first <= LONGEST_PARSED_SENTENCE:
            firsts, lasts = np.array(np.triu_indices(stop - first)) + first
            spans.append(np.stack([firsts + start, lasts + start, labels[firsts, lasts]], axis=1))
    return np.concatenate(spans)
