"""A Doc's words as the shared tasks number them: without whitespace, and without the PDTB's `.START`."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Token

from .documents import NON_SPACE, PREAMBLE, Offset
from .report import Report


class Numbering:
    """Between character offsets and the numbers, from 0, of words that are in order."""

    def __init__(self, words: Sequence[Offset]) -> None:
        self.words = words
        self._starts = [start for start, _ in words]
        self._ends = [end for _, end in words]

    @classmethod
    def of(cls, sentences: Iterable[Iterable[Token]]) -> "Numbering":
        return cls([(token.idx, token.idx + len(token)) for sentence in sentences for token in sentence])

    def numbers(self, offsets: Iterable[Offset]) -> list[int]:
        ranges = (
            range(bisect_right(self._ends, start), bisect_left(self._starts, end)) for start, end in offsets
        )
        return sorted({number for numbers in ranges for number in numbers})

    def offsets(self, numbers: Iterable[int]) -> tuple[Offset, ...]:
        return tuple((self._starts[first], self._ends[last]) for first, last in runs(numbers))


def runs(numbers: Iterable[int]) -> list[tuple[int, int]]:
    """The first and last of each unbroken stretch."""
    members = set(numbers)
    firsts = sorted(number for number in members if number - 1 not in members)
    lasts = sorted(number for number in members if number + 1 not in members)
    return list(zip(firsts, lasts, strict=True))


def sentences_of(doc: Doc, report: Report) -> list[list[Token]]:
    """For formats that cannot do without sentences. The Doc is left as it is."""
    if doc.has_annotation("SENT_START"):
        opens = [bool(token.is_sent_start) for token in doc]
    else:
        opens = Sentencizer().predict([doc])[0]
        opens = [opening or (i > 0 and doc[i - 1].text.count("\n") > 1) for i, opening in enumerate(opens)]
        report.count("Documents without sentences, split at punctuation and blank lines")
    preamble = PREAMBLE.match(doc.text)
    sentences: list[list[Token]] = [[]]
    for token, opening in zip(doc, opens, strict=True):
        if opening:
            sentences.append([])
        if NON_SPACE.search(token.text) and token.idx + len(token) > (preamble.end() if preamble else 0):
            sentences[-1].append(token)
    return [sentence for sentence in sentences if sentence]
