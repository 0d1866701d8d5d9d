"""Writing a reading's paragraphs and sentences onto its Doc."""

import numpy as np

from ..annotation.span_groups import set_span_group
from .reading import Reading


def set_segments(reading: Reading) -> None:
    """Set the paragraphs and sentence starts that the Doc lacks."""
    doc = reading.doc
    if not doc.spans.get("paragraphs"):
        edges = [_opening_token(reading, word) for word in reading.paragraph_starts] + [len(doc)]
        paragraphs = []
        for start, end in zip(edges, edges[1:], strict=False):
            while doc[end - 1].is_space:
                end -= 1
            paragraphs.append((doc[start].idx, doc[start:end].end_char, ""))
        set_span_group(doc, "paragraphs", paragraphs)
    if not reading.has_own_sentences and len(doc):
        starts = np.full(len(doc), -1)
        starts[[0, *(_opening_token(reading, word) for word, _ in reading.sentences[1:])]] = 1
        doc.from_array("SENT_START", starts.astype("uint64"))  # type: ignore[arg-type]
    reading.note_segments()


def _opening_token(reading: Reading, word: int) -> int:
    """A word's token, or the first of the markup that leads up to it."""
    doc, token = reading.doc, reading.tokens[word]
    earliest = reading.tokens[word - 1] + 1 if word else 0
    between = range(token - 1, earliest - 1, -1)
    line_start = next((i + 1 for i in between if doc[i].is_space), None)
    if line_start is not None:
        return line_start
    return next((i + 1 for i in between if doc[i].whitespace_), earliest) if word else 0
