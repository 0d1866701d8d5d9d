"""Reading, writing and converting corpora by the names of their formats."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..annotation import has_relations
from ..annotation import senses as hierarchy
from ..annotation.relation import relabelled
from . import conll, disrpt, disrpt_writer, docbin, gum, jsonl, pdtb2, pdtb3
from .documents import english
from .output import staged, text_output
from .report import Report
from .source import Source, checksum
from .splits import in_sections
from .text import check_encoding
from .treebank import with_trees

StrPath = str | PathLike[str]

_READERS = {
    "gum": gum.read,
    "pdtb3": pdtb3.read,
    "pdtb2": pdtb2.read,
    "conll": conll.read,
    "disrpt": disrpt.read,
    "jsonl": jsonl.read,
    "docbin": docbin.read,
}
_FOLDER_WRITERS = {"conll": conll.write, "pdtb3": pdtb3.write, "disrpt": disrpt_writer.write}

READ_FORMATS = tuple(_READERS)
WRITE_FORMATS = ("jsonl", "docbin", *_FOLDER_WRITERS)


def read_corpus(
    source: StrPath,
    format: str,
    *,
    raw: StrPath | None = None,
    trees: StrPath | None = None,
    split: str | None = None,
    senses: str | None = None,
    level: int | None = None,
    encoding: str | None = None,
    vocab: Vocab | None = None,
    report: Report | None = None,
) -> Iterator[Doc]:
    """The Docs of a file or folder, with their gold relations, read as they are asked for.

    `raw` and `trees` are folders of raw texts and of Penn Treebank files. `senses` names an inventory
    to map to, and `level` cuts senses short. A `report` collects what was skipped or changed, and with
    `Report(skip_invalid=True)` faults too. Without one, unknown senses draw a warning.
    """
    format, path = _known(format, READ_FORMATS, "read"), Path(source)
    if not path.exists():
        raise FileNotFoundError(f"{path} does not exist. Give a corpus file or folder.")
    if raw is not None and format not in ("pdtb3", "pdtb2", "conll"):
        raise ValueError(f"The {format} format holds its own text. Leave out --raw.")
    check_encoding(encoding)
    _mapped("Expansion", senses, level)  # so that a wrong option is refused before any reading
    corpus = Source(
        path, english().vocab if vocab is None else vocab, report or Report(), _path(raw), encoding
    )
    if split is not None:
        split = split.lower()
        corpus = replace(
            corpus, wanted=gum.in_split(corpus, split) if format == "gum" else in_sections(split)
        )
    docs = _READERS[format](corpus)
    if trees is not None:
        docs = with_trees(docs, Path(trees), corpus)

    def finished() -> Iterator[Doc]:
        found = False
        for doc in docs:
            found = True
            yield _with_senses(doc, senses, level, corpus.report)
        if not found:
            part = f" of the split {split}" if split else ""
            reasons = "".join(f" {note}." for note in corpus.report.notes()[:3])
            raise ValueError(f"{path} has no documents{part} in the {format} format.{reasons}")
        if report is None and corpus.report.unknown_senses:
            warnings.warn(corpus.report.notes()[-1], stacklevel=2)

    return finished()


def write_corpus(
    docs: Iterable[Doc], format: str, output: StrPath | None = None, *, report: Report | None = None
) -> Report:
    """Write Docs to a file (jsonl, docbin) or a folder, and return a count of what was left out.

    JSONL without an `output` goes to standard output. Output appears only once it is whole, and never
    in place of a file that the `report` saw read.
    """
    format, report = _known(format, WRITE_FORMATS, "written"), report or Report()
    docs = _counted(docs, report)
    if format == "jsonl":
        with text_output(_path(output), report) as stream:
            jsonl.write(docs, stream, report)
    elif output is None:
        kind = "folder" if format in _FOLDER_WRITERS else "file"
        raise ValueError(f"The {format} format is written to a {kind}. Name one with --output.")
    else:
        with staged(Path(output), report, folder=format in _FOLDER_WRITERS) as draft:
            _FOLDER_WRITERS.get(format, docbin.write)(docs, draft, report)
    return report


def convert(
    source: StrPath,
    source_format: str,
    target_format: str,
    output: StrPath | None = None,
    *,
    raw: StrPath | None = None,
    trees: StrPath | None = None,
    split: str | None = None,
    senses: str | None = None,
    level: int | None = None,
    encoding: str | None = None,
    skip_invalid: bool = False,
    checksum: str | None = None,
) -> Report:
    """Convert a corpus, and return a report of what was skipped, changed or left out.

    A run that fails writes nothing. With a `checksum`, it fails unless the corpus has that one.
    """
    report = Report(skip_invalid=skip_invalid)
    docs = read_corpus(
        source,
        source_format,
        raw=raw,
        trees=trees,
        split=split,
        senses=senses,
        level=level,
        encoding=encoding,
        report=report,
    )
    return write_corpus(_verified(docs, checksum, report), target_format, output, report=report)


def _verified(docs: Iterable[Doc], expected: str | None, report: Report) -> Iterator[Doc]:
    yield from docs
    if expected is not None and expected.strip().lower() != (found := checksum(report)):
        raise ValueError(
            f"The files that were read have checksum {found}, not {expected}, so nothing was written. "
            "They are from another release, or were changed or cut short: fetch them again."
        )


def _known(format: str, formats: tuple[str, ...], verb: str) -> str:
    if format.lower() not in formats:
        raise ValueError(f"The format {format!r} cannot be {verb}. Use one of {', '.join(formats)}.")
    return format.lower()


def _path(path: StrPath | None) -> Path | None:
    return None if path is None else Path(path)


def _mapped(sense: str, inventory: str | None, level: int | None) -> str:
    sense = sense if inventory is None else hierarchy.convert(sense, inventory)
    return sense if level is None else hierarchy.cut(sense, level)


def _with_senses(doc: Doc, inventory: str | None, level: int | None, report: Report) -> Doc:
    relations = doc._.discourse_relations
    report.unknown_senses.update(
        s for relation in relations for s in relation.senses if not hierarchy.is_known(s)
    )
    if has_relations(doc) and (inventory or level):
        doc._.discourse_relations = [
            relabelled(r, lambda sense: _mapped(sense, inventory, level)) for r in relations
        ]
    return doc


def _counted(docs: Iterable[Doc], report: Report) -> Iterator[Doc]:
    for doc in docs:
        report.documents += 1
        report.relations += len(doc._.discourse_relations)
        yield doc
