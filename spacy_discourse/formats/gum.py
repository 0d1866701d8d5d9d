"""GUM in its own layout: text and units from dep/, trees from const/, relations from rst/gdtb/."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from spacy.tokens import Doc, Span

from .conllu import Block, is_masked, lay_out, read_blocks
from .documents import NON_SPACE, Offset, Sentence, covering, from_sentences, name_doc
from .files import files_in
from .pipes import PDTB3, read_rows
from .report import CorpusError
from .rows import Offsets, Row, add_relations
from .source import Source
from .treebank import read_trees
from .words import Numbering

SPLITS = ("train", "dev", "test")

_UNIT = re.compile(r"([^:]+?)(?:_[mr])?:(\d{1,9})(?:->(\d{1,9}))?")


def in_split(source: Source, split: str) -> Callable[[str], bool]:
    if split not in SPLITS:
        raise ValueError(f"GUM has no split {split!r} that can be read. Use one of {', '.join(SPLITS)}.")
    listing = _root(source.path) / "splits.md"
    names, heading = set(), None
    for _, line in source.lines(listing):
        if line.startswith("#"):
            heading = line.lstrip("# ").lower()
        elif heading == split and line.startswith("*"):
            names.add(line.lstrip("* "))
    del source.report.files[listing]  # the checksum is of the documents
    return names.__contains__


def read(source: Source) -> Iterator[Doc]:
    root = _root(source.path)
    for path in files_in(root / "dep" if source.path.is_dir() else source.path, ".conllu"):
        if not source.wanted(path.stem):
            continue
        if path.stem.startswith("GENTLE_"):
            source.report.count("GENTLE documents skipped, since they are a separate test corpus")
            continue
        with source.report.at(path):
            blocks = [] if "_reddit_" in path.stem else list(read_blocks(source, path))
            if "_reddit_" in path.stem or (blocks and is_masked(blocks)):
                source.report.count("Reddit documents skipped, since GUM gives them without their text")
            else:
                yield _document(source, root, path.stem, blocks)


def _root(path: Path) -> Path:
    root = path if path.is_dir() else path.absolute().parent.parent
    if not (root / "dep").is_dir() or not (root / "rst/gdtb/pdtb").is_dir():
        raise ValueError(
            f"{path} is not GUM. Give the folder that holds dep/ and rst/gdtb/, or a file in dep/."
        )
    return root


def _document(source: Source, root: Path, name: str, blocks: list[Block]) -> Doc:
    if not blocks:
        raise ValueError("the file has no tokens")
    text, sentences, paragraphs = lay_out(blocks)
    if (root / "const").is_dir():
        sentences = _with_trees(source, root / f"const/{name}.ptb", sentences)
    doc = name_doc(from_sentences(source.vocab, text, sentences), name)
    if genre := blocks[0].comments.get("meta::genre"):
        doc.user_data["meta"].setdefault("genre", genre)
    words = [word for sentence in sentences for word in sentence.words]
    doc.spans["paragraphs"] = [covering(doc, *paragraph) for paragraph in paragraphs]
    doc.spans["units"] = _units(doc, blocks, words)
    return add_relations(doc, _rows(source, root / "rst/gdtb/pdtb", name, text, words))


def _with_trees(source: Source, path: Path, sentences: list[Sentence]) -> list[Sentence]:
    trees = read_trees(source, path)
    if [tree.end for tree in trees] != [len(sentence.words) for sentence in sentences]:
        raise CorpusError(
            f"{path}: the trees do not fit the sentences in dep/; take both from one release of GUM"
        )
    return [sentence._replace(tree=tree) for sentence, tree in zip(sentences, trees, strict=True)]


def _units(doc: Doc, blocks: list[Block], words: list[Offset]) -> list[Span]:
    """RST units, labelled by their relation and by whether their parent lies before (<) or after (>)."""
    starts, labels = [], []
    for number, word in enumerate(word for block in blocks for word in block.words):
        if unit := _UNIT.match(word.misc.get("Discourse", "")):
            starts.append(number)
            labels.append(unit[1] + ("" if not unit[3] else "<" if int(unit[3]) < int(unit[2]) else ">"))
    return [
        covering(doc, words[start][0], words[end - 1][1], label)
        for start, end, label in zip(starts, [*starts[1:], len(words)], labels, strict=False)
    ]


def _rows(source: Source, folder: Path, name: str, text: str, words: list[Offset]) -> list[Row]:
    """GDTB's offsets point into tokenized text. They are moved to the same words of the natural text."""
    raw = source.text(path := folder / "raw/00" / name)
    tokens = list(NON_SPACE.finditer(raw))
    if [token[0] for token in tokens] != [text[start:end] for start, end in words]:
        raise CorpusError(f"{path}: the words differ from those in dep/; take both from one release of GUM")
    tokenized, natural = Numbering([token.span() for token in tokens]), Numbering(words)

    def moved(offsets: Offsets) -> Offsets:
        return tuple(piece for span in offsets for piece in natural.offsets(tokenized.numbers([span])))

    return [
        replace(row, connective=moved(row.connective), arg1=moved(row.arg1), arg2=moved(row.arg2))
        for row in read_rows(source, folder / "gold/00" / name, raw, PDTB3)
    ]
