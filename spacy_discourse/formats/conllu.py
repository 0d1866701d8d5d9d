"""The CoNLL-U files that GUM and DISRPT share."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from .documents import Offset, Sentence
from .report import CorpusError
from .source import Source

_WORD_RANGE = re.compile(r"(\d{1,9})-(\d{1,9})")
_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": r"\\"}
_UNESCAPES = {escape: char for char, escape in _ESCAPES.items()}
_ESCAPE = re.compile(r"\\u([0-9a-cefA-CEF][0-9a-fA-F]{3})|\\[strnp\\]")


@dataclass
class Word:
    line: int
    form: str
    tag: str
    misc: dict[str, str]
    space_after: bool


@dataclass
class Block:
    """One sentence or, in DISRPT's plain token files, one document."""

    comments: dict[str, str] = field(default_factory=dict)
    words: list[Word] = field(default_factory=list)

    @property
    def opens_paragraph(self) -> bool:
        return "newpar" in self.comments or "newpar id" in self.comments


def escape_spaces(spaces: str) -> str:
    """As the value of `SpacesAfter` or `SpacesBefore`."""
    return "".join(_ESCAPES.get(c) or (c if c.isprintable() else f"\\u{ord(c):04x}") for c in spaces)


def _unescaped(value: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)) if match[1] else _UNESCAPES[match[0]], value)


def read_blocks(source: Source, path: Path) -> Iterator[Block]:
    """A block ends where the numbering starts again, so spare blank lines do no harm."""
    block = Block()
    comments: dict[str, str] = {}
    joined, space_after_joined, last = range(0), True, 0
    for number, line in source.lines(path):
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            comments[key.strip()] = value.strip()
            continue
        cells = line.split("\t")
        if not line or re.fullmatch(r"\d+\.\d+", cells[0]):  # the latter is an elided word
            continue
        multiword = _WORD_RANGE.fullmatch(cells[0])
        if len(cells) < 10 or not cells[1].strip() or not (multiword or re.fullmatch(r"\d{1,9}", cells[0])):
            raise CorpusError(
                f"{path}, line {number}: a token needs a number, a form and 10 tab-separated columns"
            )
        position = int(multiword[1] if multiword else cells[0])
        if block.words and (position <= last or "newdoc id" in comments or "newdoc_id" in comments):
            yield block
            block, joined, last = Block(), range(0), 0
        block.comments |= comments
        comments = {}
        misc = {key: value for key, _, value in (item.partition("=") for item in cells[9].split("|"))}
        space_after = misc.get("SpaceAfter") != "No"
        if multiword:
            joined, space_after_joined = range(position, int(multiword[2]) + 1), space_after
            continue
        if position in joined:
            space_after = space_after_joined and position == joined[-1]
        block.words.append(Word(number, cells[1].strip(), cells[4].strip("_ "), misc, space_after))
        last = position
    if block.words:
        yield block


def lay_out(blocks: list[Block]) -> tuple[str, list[Sentence], list[Offset]]:
    """The text as people write it, with a blank line between paragraphs; its sentences; its paragraphs."""
    pieces = [_unescaped(blocks[0].words[0].misc.get("SpacesBefore", ""))]
    position = len(pieces[0])
    sentences: list[Sentence] = []
    paragraphs: list[Offset] = []
    for block, following in zip(blocks, [*blocks[1:], None], strict=True):
        offsets = []
        for word in block.words:
            gap = " " if word.space_after else ""
            if word is block.words[-1]:
                gap = "" if following is None else "\n\n" if following.opens_paragraph else " "
            gap = _unescaped(word.misc["SpacesAfter"]) if "SpacesAfter" in word.misc else gap
            offsets.append((position, position + len(word.form)))
            pieces += word.form, gap
            position += len(word.form) + len(gap)
        start = offsets[0][0] if block.opens_paragraph or not paragraphs else paragraphs.pop()[0]
        paragraphs.append((start, offsets[-1][1]))
        sentences.append(Sentence(offsets, [word.tag for word in block.words]))
    return "".join(pieces), sentences, paragraphs


def is_masked(blocks: list[Block]) -> bool:
    """Whether the text was replaced by underscores, as for Reddit documents and licensed corpora."""
    masked = [not word.form.strip("_") for block in blocks for word in block.words]
    return sum(masked) > len(masked) / 2  # the parts of multiword tokens are left readable
