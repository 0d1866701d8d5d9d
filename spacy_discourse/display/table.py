"""CSV, for spreadsheets and data frames."""

import csv
from collections.abc import Iterable, Iterator
from typing import TextIO

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..analysis import Query, profile
from .inert import cell, flowed

_EXTENTS = ("connective", "arg1", "arg2")
_RELATION_COLUMNS = (
    *("id", "type", "sense", "score", "probability"),
    *_EXTENTS,
    *("arg1_role", "arg2_role", "connective_head", "implied_connective"),
    *(f"{name}_offsets" for name in _EXTENTS),
)


def write_relations(docs: Iterable[Doc], out: TextIO, query: Query) -> None:
    _write(_RELATION_COLUMNS, (row for doc in docs for row in _relation_rows(doc, query)), out)


def write_profiles(docs: Iterable[Doc], out: TextIO) -> None:
    rows = ({"id": doc.user_data.get("id"), **profile(doc)} for doc in docs)
    _write(["id", *profile(Doc(Vocab()))], rows, out)


def _relation_rows(doc: Doc, query: Query) -> Iterator[dict[str, object]]:
    for relation in query.select(doc):
        roles = {extent: role for role, extent in relation.roles.items()}
        own_probability = relation.probability(relation.sense or relation.type)
        row = {
            "id": doc.user_data.get("id"),
            "type": relation.type,
            "sense": relation.sense,
            "score": relation.score,
            "probability": query.score(relation) if query.senses else own_probability,
            "arg1_role": roles.get(relation.arg1),
            "arg2_role": roles.get(relation.arg2),
            "connective_head": relation.connective_head,
            "implied_connective": relation.implied_connective,
        }
        for name in _EXTENTS:
            extent = getattr(relation, name)
            row[name] = flowed(extent.text)
            row[f"{name}_offsets"] = ";".join(f"{start}..{end}" for start, end in extent.offsets)
        yield row


def _write(columns: Iterable[str], rows: Iterable[dict[str, object]], out: TextIO) -> None:
    writer = csv.DictWriter(out, list(columns), lineterminator="\n")
    writer.writeheader()
    writer.writerows({column: cell(value) for column, value in row.items()} for row in rows)
