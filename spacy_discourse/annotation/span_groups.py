"""Span groups that follow their text when the Doc is retokenized."""

from collections.abc import Iterable
from typing import cast

from spacy.tokens import Doc, Span, SpanGroup


class _AnchoredGroup(SpanGroup):
    """spaCy's own groups keep their token numbers, and one that then runs past the end breaks `to_bytes`."""

    places: list[tuple[int, int, str]] = []
    doc_length = 0

    def _follow(self) -> None:
        doc = self.doc  # type: ignore[attr-defined]
        if self.doc_length != len(doc) and len(self.places) == len(self):
            self.doc_length = len(doc)
            for row, (start, end, label) in enumerate(self.places):
                self[row] = doc.char_span(start, end, label=label, alignment_mode="expand")  # type: ignore[index]

    def __getitem__(self, row: int) -> Span:
        self._follow()
        return super().__getitem__(row)

    def to_bytes(self) -> bytes:
        self._follow()
        return super().to_bytes()


def set_span_group(doc: Doc, name: str, places: Iterable[tuple[int, int, str]]) -> None:
    """From the (start, end, label) of each span, in characters."""
    places = list(places)
    spans = (doc.char_span(start, end, label=label, alignment_mode="expand") for start, end, label in places)
    group = _AnchoredGroup(doc, name=name, spans=cast(list[Span], list(spans)))
    group.places, group.doc_length = places, len(doc)
    doc.spans[name] = group
