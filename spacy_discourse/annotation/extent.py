"""A stretch of a Doc that may be empty or in pieces."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import cast

from spacy.tokens import Doc, Span, Token

Offsets = tuple[tuple[int, int], ...]


class Extent:
    """The text of a connective or an argument. Pieces are sorted, and joined where they overlap.

    It is held as character offsets, so it stays right when the Doc is retokenized.
    """

    __slots__ = ("_doc", "_offsets")
    _doc: Doc | None
    _offsets: Offsets

    def __init__(self, *spans: Span) -> None:
        doc = None
        pieces = []
        for span in spans:
            if not isinstance(span, Span):
                raise TypeError(
                    f"An Extent is made of Spans, not of {type(span).__name__}. "
                    "Pass each piece on its own, as in Extent(doc[0:1], doc[4:5])."
                )
            if doc is not None and span.doc is not doc:
                raise ValueError("The pieces of an Extent come from different Docs. Take them from one.")
            doc = span.doc
            if span.end > span.start:
                pieces.append((span.start_char, span.end_char))
        self._doc = doc if pieces else None
        self._offsets = _in_order(pieces)

    @classmethod
    def from_offsets(cls, doc: Doc, offsets: Iterable[Sequence[int]]) -> Extent:
        """From (start, end) character offsets into `doc.text`, which need not fall on token edges."""
        length = text_length(doc)
        pieces = []
        for start, end in offsets:
            if not 0 <= start <= end <= length:
                raise ValueError(
                    f"The offsets {start}..{end} do not lie within the text, which has {length} characters. "
                    "Check that they belong to this text."
                )
            span = doc.char_span(start, end, alignment_mode="expand") if start < end else None
            if span:  # the space after a token belongs to no Span
                pieces.append((max(int(start), span.start_char), min(int(end), span.end_char)))
        return cls._trusted(doc, _in_order(pieces))

    @classmethod
    def _trusted(cls, doc: Doc, offsets: Offsets) -> Extent:
        extent = cls.__new__(cls)
        extent._doc = doc if offsets else None
        extent._offsets = offsets
        return extent

    @property
    def doc(self) -> Doc | None:
        """The Doc, or None for an empty Extent."""
        return self._doc

    @property
    def offsets(self) -> Offsets:
        """Each piece's (start, end) in `doc.text`."""
        return self._offsets

    @property
    def spans(self) -> tuple[Span, ...]:
        """Each piece, widened to whole tokens."""
        return tuple([self._covering(start, end) for start, end in self._offsets])

    @property
    def span(self) -> Span | None:
        """The one Span that covers all the pieces."""
        return self._covering(self._offsets[0][0], self._offsets[-1][1]) if self._offsets else None

    @property
    def sents(self) -> tuple[Span, ...]:
        """The sentences that the pieces lie in, each once."""
        sentences: list[Span] = []
        for token in self:
            if not sentences or token.i >= sentences[-1].end:
                sentences.append(token.sent)
        return tuple(sentences)

    @property
    def text(self) -> str:
        """The pieces, joined by a space."""
        return " ".join(
            span.text[start - span.start_char : end - span.start_char]
            for span, (start, end) in zip(self.spans, self._offsets, strict=True)
        )

    def _covering(self, start: int, end: int) -> Span:
        return cast(Span, cast(Doc, self._doc).char_span(start, end, alignment_mode="expand"))

    def __iter__(self) -> Iterator[Token]:
        last = -1
        for span in self.spans:
            yield from span[1:] if span.start == last else span  # two pieces may share a merged token
            last = span.end - 1

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __bool__(self) -> bool:
        return bool(self._offsets)

    def __eq__(self, other: object) -> bool:
        return self._offsets == other._offsets if isinstance(other, Extent) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._offsets)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Extent({self.text!r})" if self else "Extent()"


def text_of(doc: Doc) -> str:
    """`doc.text` without making a Token for each word, which is most of its cost."""
    strings = doc.vocab.strings
    tokens = doc.to_array(["ORTH", "SPACY"]).tolist()
    return "".join([strings[word] + " " if space else strings[word] for word, space in tokens])


def text_length(doc: Doc) -> int:
    """`len(doc.text)` without building the text."""
    return doc[-1].idx + len(doc[-1].text_with_ws) if len(doc) else 0


def _in_order(pieces: list[tuple[int, int]]) -> Offsets:
    if len(pieces) < 2:
        return tuple(pieces)
    joined: list[tuple[int, int]] = []
    for start, end in sorted(pieces):
        if joined and start < joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return tuple(joined)
