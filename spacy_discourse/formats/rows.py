"""A relation as corpus files give it, in character offsets, and its way onto a Doc."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from spacy.tokens import Doc

from ..annotation import TYPES, Extent, Relation
from ..annotation.senses import SENSELESS, canonical
from ..lexicon import Lexicon
from .documents import Offset, from_text, name_doc
from .report import Report
from .source import Source

Offsets = tuple[Offset, ...]

_TYPE_SPELLING = {name.lower(): name for name in TYPES}


@dataclass(frozen=True)
class Row:
    type: str
    connective: Offsets = ()
    arg1: Offsets = ()
    arg2: Offsets = ()
    senses: tuple[str, ...] = ()
    head: str | None = None
    implied: str | None = None

    @property
    def spans(self) -> Offsets:
        return self.connective + self.arg1 + self.arg2


def relation_type(written: str) -> str:
    try:
        return _TYPE_SPELLING[written.strip().lower()]
    except KeyError:
        raise ValueError(f"{written[:40]!r} is not a relation type; use one of {', '.join(TYPES)}") from None


def clean_senses(written: Iterable[str]) -> tuple[str, ...]:
    """Senses in their standard spelling, without the types that some corpora repeat as senses."""
    given = (sense.strip() for sense in written)
    return tuple(
        dict.fromkeys(canonical(s) for s in given if s and _TYPE_SPELLING.get(s.lower()) not in SENSELESS)
    )


def checked(spans: Iterable[Offset], text: str) -> Offsets:
    spans = tuple(spans)
    for start, end in spans:
        if not 0 <= start <= end:
            raise ValueError(f"the span {start}..{end} is negative or runs backwards")
        if end > len(text):
            raise ValueError(
                f"the span {start}..{end} goes past the end of the text, which has {len(text)} characters;"
                " check that this is the text that was annotated"
            )
    return tuple((start, end) for start, end in spans if start < end)


def offset_pairs(pairs: Iterable[Any], text: str) -> Offsets:
    """Spans as JSON has them."""
    for pair in pairs:
        if not isinstance(pair, list | tuple) or [type(number) for number in pair] != [int, int]:
            raise ValueError(f"{repr(pair)[:40]} is not a pair of character offsets such as [0, 12]")
    return checked(pairs, text)


def placed(row: Row, text: str) -> Row:
    if not any(text[start:end].strip() for start, end in row.spans):
        raise ValueError("the relation has no connective and no argument")
    return row


def merge_second_senses(rows: Iterable[Row], report: Report) -> list[Row]:
    """Join rows that differ only in their sense, which is how GDTB writes a second one."""
    merged: dict[Row, Row] = {}
    for row in rows:
        first = merged.setdefault(replace(row, senses=(), implied=None), row)
        if first is not row:
            senses = tuple(dict.fromkeys(first.senses + row.senses))
            merged[replace(row, senses=(), implied=None)] = replace(first, senses=senses)
            report.count("Rows joined to an earlier one with the same spans")
            report.count("Second implied connectives left out", row.implied != first.implied)
    return list(merged.values())


def count_cut_words(relations: Iterable[Offsets], text: str, report: Report) -> None:
    """In a corpus without tokens, they are the only sign that the offsets are another text's."""
    for spans in relations:
        report.count(
            "Relations that start or end inside a word, kept (if many do, the text is not as annotated)",
            any(0 < at < len(text) and text[at - 1 : at + 1].isalpha() for span in spans for at in span),
        )


def annotated_text(source: Source, name: str, text: str, rows: list[Row]) -> Doc:
    count_cut_words((row.spans for row in rows), text, source.report)
    doc = from_text(source.vocab, text, (span for row in rows for span in row.spans))
    return add_relations(name_doc(doc, name), rows)


def add_relations(doc: Doc, rows: Iterable[Row]) -> Doc:
    doc._.discourse_relations = [to_relation(doc, row) for row in rows]
    return doc


def to_relation(doc: Doc, row: Row) -> Relation:
    connective = Extent.from_offsets(doc, row.connective)
    return Relation(
        row.type,
        connective=connective,
        arg1=Extent.from_offsets(doc, row.arg1),
        arg2=Extent.from_offsets(doc, row.arg2),
        senses=row.senses,
        connective_head=(row.head or head_of(connective)) if row.type == "Explicit" else None,
        implied_connective=row.implied,
    )


def head_of(connective: Extent) -> str | None:
    words = [token.lower_ for token in connective if not token.is_space]
    return (Lexicon.bundled().head_of(words) or " ".join(words)) if words else None
