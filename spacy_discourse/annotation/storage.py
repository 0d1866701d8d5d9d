"""Relations on a Doc: plain records in `doc.user_data`, and the extensions that read and write them.

Records are keyed as spaCy keys a Span extension, by the character at which a relation is anchored,
and their offsets count from there. spaCy then moves them itself when Docs are joined or sliced.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NoReturn
from zlib import crc32

from spacy.tokens import Doc, Span

from .extent import Extent, text_of
from .relation import Relation
from .span_groups import set_span_group

FORMAT_VERSION = 1

_EXTENSION = "discourse_relations"
_RECORDS = "discourse_records"

Key = tuple[str, str, int, int]


def register_extensions() -> None:
    Doc.set_extension(_EXTENSION, getter=get_relations, setter=set_relations, force=True)
    Span.set_extension(_EXTENSION, getter=relations_within, setter=_refuse_span, force=True)


def has_relations(doc: Doc) -> bool:
    """Whether relations were ever assigned to the Doc, even none."""
    return next(_keys(doc), None) is not None


def get_relations(doc: Doc) -> tuple[Relation, ...]:
    keys = sorted(_keys(doc))
    return _read(doc, keys, text_of(doc), 0) if keys else ()


def relations_within(span: Span) -> tuple[Relation, ...]:
    # A look-up for each character keeps the cost to the Span's length, whatever the Doc's.
    data = span.doc.user_data
    keys = [key for at in range(span.start_char, span.end_char) if (key := ("._.", _RECORDS, at, at)) in data]
    return _read(span.doc, keys, span.text, span.start_char) if keys else ()


def set_relations(doc: Doc, relations: Iterable[Relation]) -> None:
    if not isinstance(relations, Iterable):
        raise TypeError(f"doc._.{_EXTENSION} takes a list of Relations, not a {type(relations).__name__}.")
    given = list(relations)  # all is checked before anything is overwritten
    text = text_of(doc) if given else ""
    _check(given, doc, text)
    given.sort(key=_position)
    records: dict[int, list[tuple]] = {}
    for relation in given:
        anchor = _anchor(relation)
        records.setdefault(anchor, []).append(_record(relation, anchor, text))

    for key in list(_keys(doc)):
        del _data(doc)[key]
    # An empty entry tells a Doc that has no relations from one that was never annotated.
    for anchor, anchored in (records or {0: []}).items():
        _data(doc)["._.", _RECORDS, anchor, anchor] = (FORMAT_VERSION, tuple(anchored))
    labelled = dict.fromkeys(
        (*piece, relation.sense or relation.type)
        for relation in given
        for piece in relation.connective.offsets
    )
    set_span_group(doc, "connectives", labelled)


def _refuse_span(span: Span, relations: Any) -> NoReturn:
    raise AttributeError(f"span._.{_EXTENSION} is read-only. Assign to doc._.{_EXTENSION} instead.")


def _data(doc: Doc) -> dict[Any, Any]:
    """spaCy's stubs allow only strings as keys, though its own extensions use tuples."""
    return doc.user_data


def _keys(doc: Doc) -> Iterator[Key]:
    return (key for key in _data(doc) if type(key) is tuple and len(key) == 4 and key[1] == _RECORDS)


def _check(relations: list[Relation], doc: Doc, text: str) -> None:
    same_text = {id(None), id(doc)}
    for relation in relations:
        if not isinstance(relation, Relation):
            raise TypeError(
                f"doc._.{_EXTENSION} takes Relations, not {type(relation).__name__}. "
                "Relation.from_dict(doc, record) makes one from a dict."
            )
        if relation.doc is None:
            raise ValueError(f"{relation!r} has no place in the text. Give it a connective or an argument.")
        for source in (relation.connective.doc, relation.arg1.doc, relation.arg2.doc):
            if source is not None and id(source) not in same_text:
                if source.text != text:
                    raise ValueError(f"{relation!r} belongs to another Doc. Build it from this Doc's Spans.")
                same_text.add(id(source))


def _anchor(relation: Relation) -> int:
    return (relation.connective.offsets or relation.arg2.offsets or relation.arg1.offsets)[0][0]


def _position(relation: Relation) -> tuple:
    return _anchor(relation), relation.type != "Explicit", relation.arg1.offsets, relation.arg2.offsets


def _record(relation: Relation, anchor: int, text: str) -> tuple:
    extents = [
        tuple([(start - anchor, end - anchor) for start, end in extent.offsets])
        for extent in (relation.connective, relation.arg1, relation.arg2)
    ]
    first = min([pieces[0][0] for pieces in extents if pieces])
    last = max([pieces[-1][1] for pieces in extents if pieces])
    return (
        first,
        last,
        crc32(text[anchor + first : anchor + last].encode()),
        *extents,
        relation.type,
        relation.senses,
        relation.score,
        dict(relation.sense_scores),
        relation.connective_head,
        relation.implied_connective,
    )


def _read(doc: Doc, keys: list[Key], text: str, text_start: int) -> tuple[Relation, ...]:
    """The relations under `keys` that lie wholly within `text`, a part of the Doc's."""
    relations = []
    for key in keys:
        anchor = key[2]
        version, *stored = _data(doc)[key]
        if version > FORMAT_VERSION:
            raise ValueError(
                f"This Doc's relations are stored in format version {version}, and this release of "
                f"spacy-discourse reads up to version {FORMAT_VERSION}. Run: pip install -U spacy-discourse"
            )
        for first, last, checksum, *extents, kind, senses, score, sense_scores, head, implied in stored[0]:
            start, end = anchor + first - text_start, anchor + last - text_start
            # Span.as_doc also copies the records outside its slice. The checksum keeps those from
            # landing on other text when slices are joined again.
            if start < 0 or end > len(text) or crc32(text[start:end].encode()) != checksum:
                continue
            connective, arg1, arg2 = [
                Extent._trusted(doc, tuple([(anchor + a, anchor + b) for a, b in pieces]))
                for pieces in extents
            ]
            relations.append(
                Relation._trusted(
                    type=kind,
                    connective=connective,
                    arg1=arg1,
                    arg2=arg2,
                    senses=tuple(senses),
                    score=score,
                    sense_scores=dict(sense_scores),
                    connective_head=head,
                    implied_connective=implied,
                )
            )
    return tuple(relations)
