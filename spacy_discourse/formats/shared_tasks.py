"""The jobs of the CoNLL and DISRPT shared tasks, from a task's input files to its output."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from spacy.language import Language

from ..annotation import Extent, Relation
from ..annotation.senses import CONLL, convert
from ..pipeline import classify
from . import conll, disrpt
from .conll import PARTS, Document, Record
from .disrpt_writer import connective_marks, connective_tags
from .files import field
from .report import Report
from .source import Source

_NO_SENSES_FILE = "relations-no-senses.json"

# The task accepts only its own senses, so a coarser one goes to the commonest sense below it.
_COMMONEST = {
    "Temporal": "Temporal.Synchrony",
    "Temporal.Asynchronous": "Temporal.Asynchronous.Precedence",
    "Contingency": "Contingency.Cause.Reason",
    "Contingency.Cause": "Contingency.Cause.Reason",
    "Comparison": "Comparison.Contrast",
    "Expansion": "Expansion.Conjunction",
}
_OLD_TAGS = {"Conn=B-conn": "Seg=B-Conn", "Conn=I-conn": "Seg=I-Conn", "Conn=O": ""}


def parse_conll(nlp: Language, source: Source, stream: TextIO) -> None:
    """Parse a CoNLL folder on its own tokens and trees, and write the task's output.json."""
    for document in _parsed_documents(source, {}):
        for relation in nlp(document.doc)._.discourse_relations:
            extents = relation.connective, relation.arg1, relation.arg2
            connective, arg1, arg2 = (document.numbering.numbers(extent.offsets) for extent in extents)
            if relation.type.startswith("AltLex"):  # the PDTB counts the signal as part of Arg2
                arg2 = sorted({*arg2, *connective} - {*arg1})
            if relation.type in ("Hypophora", "NoRel"):
                source.report.count(f"{relation.type} relations left out, since the task has none")
            elif not (arg1 and arg2):
                source.report.count("Relations that lack an argument, left out")
            else:
                record = {
                    "DocID": document.name,
                    "Type": relation.type.removesuffix("C"),
                    "Sense": [_task_sense(relation, source.report)],
                    **{
                        part: {"TokenList": n}
                        for part, n in zip(PARTS, (connective, arg1, arg2), strict=True)
                    },
                }
                stream.write(json.dumps(record) + "\n")
                source.report.relations += 1


def label_conll_senses(nlp: Language, source: Source, stream: TextIO) -> None:
    """Give a type and sense to each relation of a CoNLL folder's relations-no-senses.json, in its order."""
    path = source.path if source.path.is_file() else source.path / _NO_SENSES_FILE
    records = conll.read_records(source, path)
    labelled: dict[int, Record] = {}
    for document in _parsed_documents(source, {name: (path, found[0][0]) for name, found in records.items()}):
        given = {}
        for line, record in records.get(document.name, ()):
            with source.report.at(path, line):
                given[line] = _given_parts(record, document), _with_token_numbers(record)
        for (line, (_, record)), relation in zip(
            given.items(), _labelled(nlp, [parts for parts, _ in given.values()]), strict=True
        ):
            labelled[line] = record | {"Type": relation.type, "Sense": [_task_sense(relation, source.report)]}
    stream.writelines(json.dumps(labelled[line]) + "\n" for line in sorted(labelled))
    source.report.relations += len(labelled)


def mark_disrpt(nlp: Language, source: Source, stream: TextIO) -> None:
    """Copy a .tok or .conllu file with the connectives marked, and all else as it was."""
    if source.path.suffix.lower() not in (".tok", ".conllu") or source.path.is_dir():
        raise ValueError(f"{source.path} is not one of DISRPT's token files. Give a .tok or .conllu file.")
    tags: dict[int, str] = {}
    old_style = False
    for _, words, numbering, doc in disrpt.read_documents(source, source.path):
        marks = [] if doc is None else connective_marks(nlp(doc)._.discourse_relations, numbering)
        tags.update(zip((word.line for word in words), connective_tags(marks, len(words)), strict=True))
        old_style |= any(word.misc.get("Seg", "").endswith("Conn") for word in words)
        source.report.documents += doc is not None
        source.report.relations += len(marks)
    if not tags:
        raise ValueError(f"{source.path} has no tokens.")
    for number, line in source.lines(source.path):
        if number in tags:
            cells = line.split("\t")
            cells[9] = _retagged(cells[9], _OLD_TAGS[tags[number]] if old_style else tags[number])
            line = "\t".join(cells)
        stream.write(line + "\n")


def _retagged(misc: str, tag: str) -> str:
    """The last column with a new tag in the old one's place, or else in front."""
    items = misc.split("|")
    old = [at for at, item in enumerate(items) if item.partition("=")[0] in ("Conn", "Seg", "_")]
    items = [item for at, item in enumerate(items) if at not in old]
    items.insert(min(old, default=0), tag)
    return "|".join(filter(None, items)) or "_"


def _parsed_documents(source: Source, mentioned: dict[str, tuple[Path, int]]) -> Iterator[Document]:
    if conll.parses_file(source) is None:
        raise ValueError(f"{source.path} has no parses.json. Give the task's input folder.")
    for document in conll.read_documents(source, mentioned):
        if not document.parsed:
            path, line = mentioned[document.name]
            raise ValueError(f"{path}, line {line}: the document {document.name} is not in parses.json")
        source.report.documents += 1
        yield document


def _given_parts(record: Record, document: Document) -> tuple[Extent, Extent, Extent]:
    connective, arg1, arg2 = (
        Extent.from_offsets(document.doc, conll.part_offsets(record, part, document)) for part in PARTS
    )
    if not all(any(map(str.isalnum, argument.text)) for argument in (arg1, arg2)):
        raise ValueError("each argument needs at least one word")
    return arg1, arg2, connective


def _with_token_numbers(record: Record) -> Record:
    parts = {part: field(record, part, dict, {}) for part in PARTS}
    return record | {part: value | {"TokenList": conll.token_numbers(value)} for part, value in parts.items()}


def _labelled(nlp: Language, given: list[tuple[Extent, Extent, Extent]]) -> Iterator[Relation]:
    """EntRel is one of the task's senses, so a pair gets it where the pipeline itself finds one."""
    doc = given[0][0].doc if given else None
    found = [r for r in nlp(doc)._.discourse_relations if r.type == "EntRel"] if doc else []
    for relation in classify(nlp, given):
        same = any(_overlap(relation.arg1, r.arg1) and _overlap(relation.arg2, r.arg2) for r in found)
        yield relation.replace(type="EntRel") if same and not relation.connective else relation


def _overlap(one: Extent, other: Extent) -> bool:
    return any(a < d and c < b for a, b in one.offsets for c, d in other.offsets)


def _task_sense(relation: Relation, report: Report) -> str:
    """Several of our senses may be one of the task's, so their probabilities are added up first."""
    if relation.type == "EntRel":
        return "EntRel"
    totals: dict[str, float] = defaultdict(float)
    for sense, probability in (relation.sense_scores or dict.fromkeys(relation.senses[:1], 1.0)).items():
        nearest = convert(sense, CONLL)
        if (nearest := _COMMONEST.get(nearest, nearest)) in CONLL:
            totals[nearest] += probability
    report.count("Relations whose sense has no counterpart in the task, called Conjunction", not totals)
    return max(totals, key=totals.__getitem__, default=_COMMONEST["Expansion"])
