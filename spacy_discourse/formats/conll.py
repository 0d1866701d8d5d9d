"""The folders of the CoNLL-2015 and 2016 shared tasks: relations.json, parses.json and raw/."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc, Token

from ..annotation import Extent, Relation
from ..annotation.senses import CONLL, SENSELESS
from .conll_parses import read_parse, write_parse
from .documents import from_sentences, name_doc
from .files import Companions, field, json_record
from .losses import count_losses
from .output import named
from .report import Report
from .rows import (
    Offsets,
    Row,
    add_relations,
    annotated_text,
    clean_senses,
    offset_pairs,
    placed,
    relation_type,
)
from .source import Source
from .words import Numbering, sentences_of

PARTS = ("Connective", "Arg1", "Arg2")

_RELATION_FILES = ("relations.json", "pdtb-data.json")
_PARSE_FILES = ("parses.json", "pdtb-parses.json")

Record = dict[str, Any]


class Document(NamedTuple):
    """A document before it has relations, with the task's numbering of its tokens if it has a parse."""

    name: str
    text: str
    doc: Doc
    numbering: Numbering
    parsed: bool = True


def read(source: Source) -> Iterator[Doc]:
    path = source.path if source.path.is_file() else first_present(source.path, _RELATION_FILES)
    if path is None:
        raise ValueError(f"{source.path} has no relations.json. Give a CoNLL folder, or its relations file.")
    records = read_records(source, path)
    for document in read_documents(source, {name: (path, found[0][0]) for name, found in records.items()}):
        rows = []
        for line, record in records.get(document.name, ()):
            with source.report.at(path, line):
                rows.append(to_row(record, document))
        if document.parsed:
            yield add_relations(document.doc, rows)
        else:
            source.report.count("Documents without a parse, read without sentences, tags or trees")
            yield annotated_text(source, document.name, document.text, rows)


def first_present(folder: Path, names: Iterable[str]) -> Path | None:
    return next((folder / name for name in names if (folder / name).is_file()), None)


def parses_file(source: Source) -> Path | None:
    return first_present(source.path if source.path.is_dir() else source.path.parent, _PARSE_FILES)


def read_records(source: Source, path: Path) -> dict[str, list[tuple[int, Record]]]:
    """Each document's relations, with their line numbers."""
    records = defaultdict(list)
    for number, line in source.lines(path):
        if line:
            with source.report.at(path, number):
                record = json_record(line)
                if not isinstance(record.get("DocID"), str | int):
                    raise ValueError('the relation has no "DocID"')
                records[str(record["DocID"]).strip()].append((number, record))
    return records


def read_documents(source: Source, mentioned: dict[str, tuple[Path, int]]) -> Iterator[Document]:
    """The documents of parses.json, then any others that are `mentioned` at a file and line."""
    folder = source.path if source.path.is_dir() else source.path.parent
    texts = Companions(source.raw or folder / "raw", "raw text")
    parses: Record = {}
    path = parses_file(source)
    if path is not None:
        with replace(source.report, skip_invalid=False).at(path):
            parses = json_record(source.text(path).removeprefix("\ufeff"))
    for name in filter(source.wanted, dict.fromkeys([*parses, *mentioned])):
        with source.report.at(*mentioned.get(name, (path or folder, None))):
            text = source.text(texts.find(name))
            if name not in parses:
                yield Document(name, text, Doc(source.vocab), Numbering([]), parsed=False)
                continue
            with source.report.at(f"{path}, document {name}"):
                sentences, words = read_parse(parses.pop(name), text, source.report)
                doc = name_doc(from_sentences(source.vocab, text, sentences), name)
                yield Document(name, text, doc, Numbering(words))


def to_row(record: Record, document: Document) -> Row:
    kind = relation_type(field(record, "Type", str, ""))
    senses = field(record, "Sense", list | str, [])
    senses = [senses] if isinstance(senses, str) else senses
    if not all(isinstance(sense, str) for sense in senses):
        raise ValueError('"Sense" must be a list of strings')
    connective, arg1, arg2 = (part_offsets(record, part, document) for part in PARTS)
    word = (
        None
        if connective
        else field(field(record, "Connective", dict, {}), "RawText", str, "").strip() or None
    )
    head, implied = word if kind == "Explicit" else None, word if kind == "Implicit" else None
    return placed(Row(kind, connective, arg1, arg2, clean_senses(senses), head, implied), document.text)


def part_offsets(record: Record, part: str, document: Document) -> Offsets:
    """Gold files give characters. A system's output gives only token numbers."""
    value = field(record, part, dict, {})
    if spans := field(value, "CharacterSpanList", list):
        return offset_pairs(spans, document.text)
    numbers = token_numbers(value)
    size = len(document.numbering.words)
    if any(not 0 <= number < size for number in numbers):
        raise ValueError(f"{part} has a token number outside the document's {size} tokens in parses.json")
    return offset_pairs(document.numbering.offsets(numbers), document.text)


def token_numbers(part: Record) -> list[int]:
    tokens = field(part, "TokenList", list, [])
    numbers = [token[2] if isinstance(token, list) and len(token) == 5 else token for token in tokens]
    if not all(type(number) is int for number in numbers):
        raise ValueError('a "TokenList" holds token numbers, or lists of five numbers')
    return numbers


def write(docs: Iterable[Doc], folder: Path, report: Report) -> None:
    (folder / "raw").mkdir()
    ids = count(1)
    with (
        (folder / "relations.json").open("w", encoding="ascii", newline="\n") as relations,
        (folder / "parses.json").open("w", encoding="ascii", newline="\n") as parses,
    ):
        parses.write("{")
        for number, (name, doc) in enumerate(named(docs, report)):
            count_losses(doc, report, "meta", "groups", "scores", "heads")
            (folder / "raw" / name).write_bytes(doc.text.encode())
            sentences = sentences_of(doc, report)
            linkers: dict[int, list[str]] = defaultdict(list)
            for record in _records(name, doc, sentences, ids, report):
                relations.write(json.dumps(record) + "\n")
                for part, prefix in zip(PARTS, ("conn", "arg1", "arg2"), strict=True):
                    for token in record[part]["TokenList"]:
                        linkers[token[0]].append(f"{prefix}_{record['ID']}")
            parses.write(
                f"{',' if number else ''}\n{json.dumps(name)}: {json.dumps(write_parse(sentences, linkers))}"
            )
        parses.write("\n}\n")


def _records(
    name: str, doc: Doc, sentences: list[list[Token]], ids: Iterator[int], report: Report
) -> Iterator[Record]:
    numbering = Numbering.of(sentences)
    places = [(sentence, word) for sentence, tokens in enumerate(sentences) for word in range(len(tokens))]

    def part(extent: Extent, word: str | None = None) -> Record:
        return {
            "CharacterSpanList": extent.offsets,
            "RawText": extent.text or word or "",
            "TokenList": [(*numbering.words[n], n, *places[n]) for n in numbering.numbers(extent.offsets)],
        }

    relation: Relation
    for relation in doc._.discourse_relations:
        senses = relation.senses or ((relation.type,) if relation.type in SENSELESS else ())
        word = {"Explicit": relation.connective_head, "Implicit": relation.implied_connective}.get(
            relation.type
        )
        report.count(
            "Relations whose sense is not one of the shared task's 15, kept",
            not senses or senses[0] not in CONLL,
        )
        kept = relation.type == "Implicit" and not relation.connective
        report.count("Implied connectives left out", bool(relation.implied_connective) and not kept)
        yield {
            "DocID": name,
            "ID": next(ids),
            "Type": relation.type,
            "Sense": senses,
            "Connective": part(relation.connective, word),
            "Arg1": part(relation.arg1),
            "Arg2": part(relation.arg2),
        }
