"""The network's input arrays, made the same way in training and at run time."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

BLOCK_MARK = "¶"
MAX_PIECES_A_WORD = 8
SHAPES = 4
EDGE_KINDS = 64

# Columns of the layout array.
SENTENCE, UNIT, BLOCK, EDGES, STRETCH = range(5)


class Pieces(NamedTuple):
    ids: np.ndarray  # (pieces,), with a mark before each block
    first: np.ndarray  # (words,) each word's first piece
    last: np.ndarray  # (words,)
    shapes: np.ndarray  # (words,)

    def opening(self, word: int) -> int:
        """The first piece of a word or of the block mark before it."""
        return int(self.last[word - 1]) + 1 if word else 0


class Splitter:
    """Splits words into the encoder's subwords."""

    def __init__(self, tokenizer: str, special_ids: Sequence[int]) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer)
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a text is only text
        self._start_id, self._end_id, self._unknown_id = special_ids
        self._word = lru_cache(maxsize=50_000)(self._split_word)

    def _split_word(self, word: str) -> tuple[tuple[int, ...], int]:
        ids = self._tokenizer.encode(word[:200], add_special_tokens=False).ids or [self._unknown_id]
        if len(ids) > MAX_PIECES_A_WORD:
            ids = ids[: MAX_PIECES_A_WORD - 1] + ids[-1:]
        shape = 2 if word.isupper() else 1 if word[0].isupper() else 0 if word[0].islower() else 3
        return tuple(ids), shape

    def split(self, words: Sequence[str], block_starts: Iterable[int]) -> Pieces:
        blocks = set(block_starts)
        mark = self._word(BLOCK_MARK)[0]
        ids: list[int] = []
        rows = []
        for number, word in enumerate(words):
            if number in blocks:
                ids += mark
            pieces, shape = self._word(word)
            rows.append((len(ids), len(ids) + len(pieces) - 1, shape))
            ids += pieces
        first, last, shapes = np.array(rows, dtype=np.int64).reshape(-1, 3).T
        return Pieces(np.array(ids, dtype=np.int64), first, last, shapes)

    def window(self, pieces: Pieces, start: int, end: int) -> tuple[np.ndarray, np.ndarray]:
        """The ids of words `start` to `end` between the special ones, and (words, 4) places in them.

        A word is read from the piece before it, its own first and last, and the piece after it.
        """
        opening = pieces.opening(start)
        ids = np.concatenate(
            ([self._start_id], pieces.ids[opening : pieces.last[end - 1] + 1], [self._end_id])
        )
        places = np.empty((end - start, 4), dtype=np.int64)
        places[:, :2] = pieces.first[start:end, None] + (-opening, 1 - opening)
        places[:, 2:] = pieces.last[start:end, None] + (1 - opening, 2 - opening)
        return ids, places


def layout(
    is_content: np.ndarray, sentence_starts: np.ndarray, unit_starts: np.ndarray, block_starts: np.ndarray
) -> np.ndarray:
    """(words, 5): each word's sentence, unit and block, which of them it opens or closes, and its stretch.

    The arguments are (words,) flags. Pointers reach only words of their anchor's stretch, and
    punctuation is in none.
    """
    result = np.zeros((len(is_content), 5), dtype=np.int64)
    starts = np.array([sentence_starts, sentence_starts | unit_starts, block_starts])
    result[:, :EDGES] = starts.cumsum(axis=1).T
    content = np.flatnonzero(is_content)
    changes = np.full(len(content) + 1, 7)
    changes[1:-1] = (result[content[1:], :EDGES] != result[content[:-1], :EDGES]) @ (1, 2, 4)
    result[content, EDGES] = changes[:-1] * 8 + changes[1:]
    result[:, STRETCH] = np.where(is_content, 0, -1)
    return result


def flags(length: int, raised: Iterable[int]) -> np.ndarray:
    result = np.zeros(length, dtype=bool)
    result[list(raised)] = True
    return result


def argument_masks(length: int, boundaries: np.ndarray, markers: np.ndarray) -> np.ndarray:
    """(relations, 3, words): the words of Arg1, of Arg2, and of the connective or else the anchor.

    `boundaries` is (relations, 4), and `markers` is (relations, any) word numbers.
    """
    words = np.arange(length)
    masks = np.zeros((len(boundaries), 3, length), dtype=bool)
    masks[:, :2] = (words >= boundaries[:, ::2, None]) & (words <= boundaries[:, 1::2, None])
    masks[:, 0] &= ~masks[:, 1]
    masks[np.arange(len(markers))[:, None], 2, markers] = True
    return masks


def marker_rows(markers: Iterable[Sequence[int]], width: int = 6) -> np.ndarray:
    """Word numbers as rows of one width, a short row repeating its last."""
    rows = [(*words, *[words[-1]] * width)[:width] for words in markers]
    return np.array(rows, dtype=np.int64).reshape(-1, width)
