"""Running the pointer and sense heads on a reading, a stretch of words at a time."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...reading import AFTER, BEFORE, Link, Reading
from .inputs import argument_masks, flags, layout, marker_rows

# Anchors that lie within this many words share a call.
STRETCH = 600


def _nearby(links: Sequence[Link]) -> Iterator[list[Link]]:
    group: list[Link] = []
    for link in sorted(links, key=lambda link: link.anchor):
        if group and link.anchor - group[0].anchor > STRETCH:
            yield group
            group = []
        group.append(link)
    if group:
        yield group


def _layout(reading: Reading) -> np.ndarray:
    if "layout" not in reading.memo:
        blocks = flags(len(reading), reading.block_starts)
        sentences = flags(len(reading), (start for start, _ in reading.sentences)) | blocks
        reading.memo["layout"] = layout(reading.is_content, sentences, reading.encoding.opens("unit"), blocks)
    return reading.memo["layout"]


def _explicit(links: Sequence[Link]) -> np.ndarray:
    return np.array([link.explicit for link in links], dtype=np.int64)


def boundary_scores(reading: Reading, links: Sequence[Link]) -> np.ndarray:
    """(links, 4, WIDTH) log-probabilities."""
    known = reading.memo.setdefault("pointers", {})
    encoding = reading.encoding
    for group in _nearby([link for link in links if (link.anchor, link.explicit) not in known]):
        anchors = np.array([link.anchor for link in group], dtype=np.int64)
        start, end = max(0, anchors[0] - BEFORE), anchors[-1] + AFTER + 1
        (scores,) = encoding.network.run(
            "pointers",
            vectors=encoding.vectors[start:end],
            layout=_layout(reading)[start:end],
            anchors=anchors - start,
            explicit=_explicit(group),
        )
        known.update(zip(((link.anchor, link.explicit) for link in group), scores, strict=True))
    return np.array([known[link.anchor, link.explicit] for link in links])


def likely_boundaries(reading: Reading, links: Sequence[Link]) -> np.ndarray:
    """(links, 4): a link's own boundaries or, before it has arguments, each pointer's favourite."""
    boundaries = np.array([link.boundaries if link.arg1 and link.arg2 else (0,) * 4 for link in links])
    rows = [row for row, link in enumerate(links) if not (link.arg1 and link.arg2)]
    if rows:
        pending = [links[row] for row in rows]
        first_words = np.array([[link.anchor - BEFORE] for link in pending])
        boundaries[rows] = (boundary_scores(reading, pending).argmax(axis=2) + first_words).clip(
            0, len(reading) - 1
        )
    return boundaries


def sense_scores(reading: Reading, links: Sequence[Link]) -> tuple[np.ndarray, np.ndarray]:
    """Log-probabilities of (links, senses) and of (links, implied connectives)."""

    def key(link: Link) -> tuple:
        return link.explicit and link.connective, link.anchor, link.arg1, link.arg2

    known = reading.memo.setdefault("senses", {})
    encoding = reading.encoding
    for group in _nearby([link for link in links if key(link) not in known]):
        boundaries = likely_boundaries(reading, group)
        markers = marker_rows(link.connective if link.explicit else (link.anchor,) for link in group)
        start, end = min(boundaries.min(), markers.min()), max(boundaries.max(), markers.max()) + 1
        masks = argument_masks(end - start, boundaries - start, markers - start)
        scores = encoding.network.run(
            "senses", vectors=encoding.vectors[start:end], masks=masks, explicit=_explicit(group)
        )
        known.update(zip(map(key, group), zip(*scores, strict=True), strict=True))
    senses, implied = zip(*(known[key(link)] for link in links), strict=True)
    return np.array(senses), np.array(implied)
