"""The DISRPT shared tasks' files: relations in NAME.rels, and connectives in NAME.conllu and NAME.tok."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc

from .conllu import Block, Word, is_masked, lay_out, read_blocks
from .disrpt_links import Mark, Pair, link
from .documents import covering, from_sentences, from_tokens, name_doc
from .files import files_in
from .report import CorpusError
from .rows import Row, add_relations, clean_senses, relation_type
from .source import Source
from .words import Numbering

_SUFFIXES = (".rels", ".conllu", ".tok")
_COLUMNS = ("doc", "unit1_toks", "unit2_toks", "dir", "rel_type", "orig_label")
_RANGE = re.compile(r"\s*(\d{1,9})(?:-(\d{1,9}))?\s*")

Cells = dict[str, str]


class Document(NamedTuple):
    name: str
    words: list[Word]
    numbering: Numbering
    doc: Doc | None  # None where the text is masked


def read(source: Source) -> Iterator[Doc]:
    if not source.path.is_dir() and source.path.suffix not in _SUFFIXES:
        raise ValueError(f"{source.path} is not DISRPT's. Give a folder, or a .rels, .conllu or .tok file.")
    for stem in dict.fromkeys(path.with_suffix("") for path in files_in(source.path, *_SUFFIXES)):
        rels, conllu, tok = (Path(f"{stem}{suffix}") for suffix in _SUFFIXES)
        tokens = tok if source.path == tok or not conllu.is_file() else conllu
        with source.report.at(rels):
            if not tokens.is_file():
                raise ValueError(f"it needs the tokens of {conllu.name} or {tok.name} beside it")
            yield from _with_relations(source, tokens, rels if rels.is_file() else None)


def _with_relations(source: Source, tokens: Path, rels: Path | None) -> Iterator[Doc]:
    table = _read_table(source, rels) if rels else {}
    for name, words, numbering, doc in read_documents(source, tokens):
        lines = table.pop(name, [])
        if doc is None or not source.wanted(name):
            continue
        pairs = []
        for number, cells in lines:
            with source.report.at(rels or tokens, number):
                pairs.append(_pair(cells, len(words)))
        marks = _marks(words)
        rows = link(pairs, marks, [word.form.lower() for word in words], numbering)
        linked = {number for row in rows for number in numbering.numbers(row.connective)}
        bare = [Row("Explicit", numbering.offsets(mark)) for mark in marks if mark[0] not in linked]
        source.report.count("Connectives that no row claims, kept without arguments", len(bare))
        source.report.count(
            "Explicit rows whose connective was not found, kept without one",
            sum(row.type == "Explicit" and not row.connective for row in rows),
        )
        yield add_relations(doc, rows + bare)
    for name, lines in table.items():
        with source.report.at(rels or tokens, lines[0][0]):
            raise ValueError(f"the document {name[:60]!r} is not in {tokens.name}")


def read_documents(source: Source, path: Path) -> Iterator[Document]:
    """A .conllu or .tok file's documents, on its tokens and any sentences and tags, without relations."""
    name = path.stem
    blocks: list[Block] = []
    for block in read_blocks(source, path):
        if opened := block.comments.get("newdoc id") or block.comments.get("newdoc_id"):
            if blocks:
                yield _document(source, name, blocks, path)
            name, blocks = opened, []
        blocks.append(block)
    if blocks:
        yield _document(source, name, blocks, path)


def _document(source: Source, name: str, blocks: list[Block], path: Path) -> Document:
    words = [word for block in blocks for word in block.words]
    text, sentences, paragraphs = lay_out(blocks)
    offsets = [word for sentence in sentences for word in sentence.words]
    if is_masked(blocks):
        source.report.count("Documents skipped, since their text is masked by underscores")
        return Document(name, words, Numbering(offsets), None)
    if path.suffix.lower() == ".tok":
        doc = from_tokens(source.vocab, text, offsets)
    else:
        doc = from_sentences(source.vocab, text, sentences)
    if any(block.opens_paragraph for block in blocks):
        doc.spans["paragraphs"] = [covering(doc, *paragraph) for paragraph in paragraphs]
    return Document(name, words, Numbering(offsets), name_doc(doc, name))


def _marks(words: list[Word]) -> list[Mark]:
    """Connectives are tagged `Conn=B-conn` or, before 2024, `Seg=B-Conn`."""
    marks: list[Mark] = []
    for number, word in enumerate(words):
        tag = (word.misc.get("Conn") or word.misc.get("Seg", "")).lower()
        if tag == "i-conn" and marks and marks[-1][-1] == number - 1:
            marks[-1] += (number,)
        elif tag in ("b-conn", "i-conn"):
            marks.append((number,))
    return marks


def _read_table(source: Source, path: Path) -> dict[str, list[tuple[int, Cells]]]:
    """Each document's rows, with their line numbers. Quotes mean nothing, so this is not CSV."""
    table = defaultdict(list)
    header: list[str] = []
    for number, line in source.lines(path):
        cells = [cell.strip() for cell in line.split("\t")]
        if line and not header and len(cells) > 1:
            header = [cell.lower() for cell in cells]
            if missing := [column for column in _COLUMNS if column not in header]:
                raise CorpusError(
                    f"{path}, line {number}: the header lacks {', '.join(missing)}; "
                    "only .rels files laid out as in DISRPT 2025 can be read"
                )
        elif line and header:
            with source.report.at(path, number):
                if len(cells) != len(header):
                    raise ValueError(
                        f"the row has {len(cells)} tab-separated columns, and the header {len(header)}"
                    )
                row = {column: cells[header.index(column)] for column in _COLUMNS}
                table[row["doc"]].append((number, row))
    if not header:
        raise CorpusError(f"{path}: there is no header of tab-separated columns")
    return table


def _pair(cells: Cells, n_words: int) -> Pair:
    if cells["dir"] not in ("1<2", "1>2"):
        raise ValueError(f"the direction is {cells['dir'][:20]!r}, not 1<2 or 1>2")
    return Pair(
        relation_type(cells["rel_type"]),
        _unit(cells["unit1_toks"], n_words),
        _unit(cells["unit2_toks"], n_words),
        cells["dir"] == "1>2",
        clean_senses(label for label in cells["orig_label"].split(";") if label != "_"),
    )


def _unit(cell: str, n_words: int) -> frozenset[int]:
    numbers: set[int] = set()
    for piece in cell.split(","):
        match = _RANGE.fullmatch(piece)
        if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]) <= n_words:
            raise ValueError(
                f"{piece[:40]!r} is not a range, such as 3-9, of the document's {n_words} tokens"
            )
        numbers.update(range(int(match[1]) - 1, int(match[2] or match[1])))
    return frozenset(numbers)
