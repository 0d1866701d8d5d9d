"""The pipe-delimited files of both PDTB releases: one file a document, one row a relation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from spacy.tokens import Doc

from .files import ANNOTATION_SUFFIXES, Companions, files_in
from .report import Report
from .rows import (
    Offsets,
    Row,
    annotated_text,
    checked,
    clean_senses,
    merge_second_senses,
    placed,
    relation_type,
)
from .source import Source

_SPAN = re.compile(r"\s*(\d{1,12})\s*\.\.\s*(\d{1,12})\s*")
_ANNOTATION_FOLDERS = ("gold", "ann")
_NOT_ANNOTATION = re.compile(r"(readme|license|licence)(\..*)?|thumbs\.db|desktop\.ini", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    """Column numbers, from 0. The type is always first."""

    width: int
    connective: int
    head: int
    implied: tuple[int, ...]
    senses: tuple[int, ...]
    arg1: int
    arg2: int
    other_spans: tuple[int, ...]  # attributions and supplements


PDTB2 = Layout(48, 3, 8, (9, 10), (11, 12, 13, 14), 22, 32, (19, 29, 39, 42, 45))
PDTB3 = Layout(34, 1, 7, (7, 10), (8, 9, 11, 12), 14, 20, (6, 13, 19, 25, 26))
BIODRB = Layout(27, 1, 7, (7,), (8, 9), 14, 20, (6, 13, 19, 25, 26))


def read_pipes(source: Source, layout: Layout) -> Iterator[Doc]:
    raw = source.raw or _usual_raw_folder(source.path)
    texts = Companions(raw, "raw text")
    for path in _annotation_files(source, raw):
        name = path.stem if path.suffix.lower() in ANNOTATION_SUFFIXES else path.name
        if source.wanted(name):
            with source.report.at(path, 1):
                text = source.text(texts.find(name, near=path))
                yield annotated_text(source, name, text, read_rows(source, path, text, layout))


def _usual_raw_folder(path: Path) -> Path:
    """`raw` inside the corpus or beside its `gold`, or else the folder of files that end in `.pipe`."""
    folders = [
        path,
        *(
            p.parent
            for p in (path.absolute(), *path.absolute().parents)
            if p.name.lower() in _ANNOTATION_FOLDERS
        ),
    ]
    for raw in (folder / name for folder in folders for name in ("raw", "Raw")):
        if raw.is_dir():
            return raw
    if any(file.suffix.lower() in ANNOTATION_SUFFIXES for file in files_in(path)):
        return path if path.is_dir() else path.parent
    raise ValueError(f"The offsets in {path} point into raw texts. Name the folder of those with --raw.")


def _annotation_files(source: Source, raw: Path) -> list[Path]:
    files = files_in(source.path)
    if not source.path.is_dir():
        return files
    raw = raw.resolve()
    shared_folder = source.path.resolve().is_relative_to(raw)
    if not shared_folder:
        files = [path for path in files if not path.resolve().is_relative_to(raw)]
    files = [path for path in files if path.parent.name == "gold" or not _NOT_ANNOTATION.fullmatch(path.name)]
    marked = [path for path in files if path.suffix.lower() in ANNOTATION_SUFFIXES]
    if marked and not shared_folder:
        source.report.count("Files passed over, since others end in .pipe or .ann", len(files) - len(marked))
    return marked or files


def read_rows(source: Source, path: Path, text: str, layout: Layout) -> list[Row]:
    rows: list[Row] = []
    gdtb_rows: list[Row] = []
    for number, line in source.lines(path):
        cells = [cell.strip() for cell in line.split("|")]
        if layout is not PDTB2 and "rejected" in (cell.lower() for cell in cells[21:] + cells[:1]):
            source.report.count("Rejected rows skipped")
        elif any(cells):
            with source.report.at(path, number):
                # GDTB writes a second sense as a second row, and a connective's words in place of its head.
                from_gdtb = len(cells) > 32 and cells[32].startswith("GDTB::")
                row = _row(cells, text, _layout_of(cells, layout), source.report, has_head=not from_gdtb)
                (gdtb_rows if from_gdtb else rows).append(row)
    return rows + merge_second_senses(gdtb_rows, source.report)


def _layout_of(cells: list[str], expected: Layout) -> Layout:
    if cells[0].startswith("____"):
        raise ValueError("this is the PDTB-2's block format; turn it into pipe files first")
    if expected is PDTB2 and len(cells) != PDTB2.width:
        hint = "; try --from pdtb3" if len(cells) in (PDTB3.width, BIODRB.width) else ""
        if len(cells) < PDTB2.width or any(cells[PDTB2.width :]):
            raise ValueError(f"the row has {len(cells)} columns, but a PDTB-2 row has {PDTB2.width}{hint}")
    if expected is PDTB2:
        return PDTB2
    if len(cells) == PDTB2.width and cells[2].isdigit():
        raise ValueError(f"the row has the {PDTB2.width} columns of the PDTB-2; try --from pdtb2")
    if len(cells) < BIODRB.width:
        raise ValueError(
            f"the row has {len(cells)} columns parted by |, "
            f"but needs {PDTB3.width} (or BioDRB's {BIODRB.width})"
        )
    return BIODRB if len(cells) == BIODRB.width else PDTB3


def _row(cells: list[str], text: str, layout: Layout, report: Report, has_head: bool) -> Row:
    kind = relation_type(cells[0])
    connective, arg1, arg2 = (
        _spans(cells, column, text) for column in (layout.connective, layout.arg1, layout.arg2)
    )
    _refuse_shifted(cells, layout, complete=bool(arg1 and arg2))
    head = " ".join(cells[layout.head].strip("_").lower().replace("+", " ").split())
    implied = [word for column in layout.implied if (word := cells[column].strip("_")) and kind == "Implicit"]
    row = Row(
        kind,
        connective,
        arg1,
        arg2,
        clean_senses(cells[column] for column in layout.senses),
        head=head if head and kind == "Explicit" and (has_head or not connective) else None,
        implied=implied[0] if implied else None,
    )
    placed(row, text)
    report.count("Second implied connectives left out", len(implied) > 1)
    report.count(
        "Relations whose attributions or supplements were left out", any(cells[i] for i in layout.other_spans)
    )
    report.count("Relations that lack an argument, kept", not (arg1 and arg2))
    return row


def _spans(cells: list[str], column: int, text: str) -> Offsets:
    spans = [_SPAN.fullmatch(piece) for piece in cells[column].split(";") if piece.strip()]
    if not all(spans):
        raise ValueError(
            f"column {column} (from 0) has {cells[column][:40]!r}, not a span such as 12..40; "
            "check for shifted columns"
        )
    return checked(((int(span[1]), int(span[2])) for span in spans if span), text)


def _refuse_shifted(cells: list[str], layout: Layout, complete: bool) -> None:
    """A span where a word or sense belongs, or beside an empty argument, shows that columns have moved."""
    suspects = [layout.head, *layout.implied, *layout.senses]
    if not complete:
        suspects += [
            i for i in range(layout.connective + 1, layout.arg2 + 7) if i not in (layout.arg1, layout.arg2)
        ]
    for column in suspects:
        if _SPAN.fullmatch(cells[column].partition(";")[0]):
            raise ValueError(
                f"the columns seem shifted: column {column} (from 0) has a span, and the arguments "
                f"belong in columns {layout.arg1} and {layout.arg2}"
            )
