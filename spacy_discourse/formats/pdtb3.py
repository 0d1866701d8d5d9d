"""The files of the PDTB-3 and the PDTB Annotator: gold/NAME holds the rows, and raw/NAME the text."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc

from ..annotation import Extent, Relation
from .losses import count_losses
from .output import named
from .pipes import PDTB3, read_pipes
from .report import Report
from .source import Source

_OFFSET_COLUMN = 31


def read(source: Source) -> Iterator[Doc]:
    return read_pipes(source, PDTB3)


def write(docs: Iterable[Doc], folder: Path, report: Report) -> None:
    (folder / "gold").mkdir()
    (folder / "raw").mkdir()
    for name, doc in named(docs, report):
        count_losses(doc, report, "sentences", "tags", "trees", "meta", "groups", "scores")
        rows = "".join(_row(relation, report) + "\n" for relation in doc._.discourse_relations)
        (folder / "gold" / name).write_bytes(rows.encode())
        (folder / "raw" / name).write_bytes(doc.text.encode())


def _row(relation: Relation, report: Report) -> str:
    word = {"Explicit": relation.connective_head, "Implicit": relation.implied_connective}.get(relation.type)
    anchor = relation.arg2 or relation.arg1
    cells = {
        0: relation.type,
        PDTB3.connective: _spans(relation.connective),
        PDTB3.head: word or "",
        **dict(zip(PDTB3.senses, relation.senses, strict=False)),
        PDTB3.arg1: _spans(relation.arg1),
        PDTB3.arg2: _spans(relation.arg2),
        _OFFSET_COLUMN: _spans(relation.connective) or str(anchor.offsets[0][0]),
    }
    given = [cells.get(column, "") for column in range(PDTB3.width)]
    safe = [re.sub(r"[|\r\n]", " ", cell) for cell in given]
    report.count("Senses after the fourth left out", len(relation.senses[len(PDTB3.senses) :]))
    report.count("Relations with a | or a line break in a label, written as a space", safe != given)
    report.count(
        "Implied connectives left out", bool(relation.implied_connective) and relation.type != "Implicit"
    )
    return "|".join(safe)


def _spans(extent: Extent) -> str:
    return ";".join(f"{start}..{end}" for start, end in extent.offsets)
