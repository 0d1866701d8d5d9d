"""Which tokens count as words, how they are spelt for the models, and where blocks of text begin."""

import re
from bisect import bisect_left
from typing import NamedTuple

from spacy.tokens import Doc

from ..annotation.extent import text_of

PARAGRAPH_BREAKS = {
    "blank_line": re.compile(r"(?:\r\n?+|\n)[^\S\r\n]*+(?:\r\n?+|\n)|[\f\u2029]"),
    "newline": re.compile(r"[\r\n\f\u2029]"),
}

_PLAIN_LETTERS = str.maketrans("‘’‚‛“”„‟", "''''\"\"\"\"", "\ufeff\u200b\u00ad")
_TREEBANK_ESCAPES = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}"}
_EMPHASIS = "*_`"
_LINE = re.compile(r"[^\r\n]+")
_HEADING = re.compile(r"\s*#{1,6}(?=\s)")
_LIST_MARK = re.compile(r"\s*(?:[-+*•]|\d{1,2}[.)])(?=\s)")
_QUOTE_MARK = re.compile(r"\s*>+(?=\s)")
_LINK_TARGET = re.compile(r"\]\([^\s()]{1,2000}\)")


class Words(NamedTuple):
    tokens: list[int]  # each word's index in the Doc
    texts: list[str]
    paragraph_starts: list[int]  # word numbers
    block_starts: list[int]  # paragraphs, headings and list items: no sentence crosses one


def spelling(text: str) -> str:
    """One spelling for the variants of quotes and brackets, without Markdown emphasis."""
    if text.isalnum():
        return text
    return _TREEBANK_ESCAPES.get(text) or text.translate(_PLAIN_LETTERS).strip().strip(_EMPHASIS)


def find_words(doc: Doc, paragraphs: str = "blank_line") -> Words:
    text = text_of(doc)
    breaks = [0] + [match.end() for match in PARAGRAPH_BREAKS[paragraphs].finditer(text)]
    items, markup = _markdown_structure(text, breaks)
    tokens, texts, offsets = [], [], []
    for token in doc:
        word = token.text
        if markup:  # it may be only part of a token, as in "here](a.md"
            word = "".join(char for at, char in enumerate(word, token.idx) if at not in markup)
        if word := spelling(word):
            tokens.append(token.i)
            texts.append(word)
            offsets.append(token.idx)
    if doc.spans.get("paragraphs"):
        breaks = [0] + [edge for span in doc.spans["paragraphs"] for edge in (span.start_char, span.end_char)]

    def word_numbers(characters: list[int]) -> list[int]:
        return sorted({bisect_left(offsets, character) for character in characters} - {len(offsets)})

    return Words(tokens, texts, word_numbers(breaks), word_numbers(breaks + items))


def _markdown_structure(text: str, breaks: list[int]) -> tuple[list[int], set[int]]:
    """Where headings and list items begin and end, and the characters that are only markup."""
    items: list[int] = []
    markup: set[int] = set()
    for start, end in zip(breaks, [*breaks[1:], len(text)], strict=True):
        marks: list[re.Match[str]] = []
        may_open = True  # hard wrapping also puts dashes and numbers first on a line, but in mid-sentence
        quoted = _QUOTE_MARK.match(text, start, end)
        for line in _LINE.finditer(text, start, end):
            if quoted and (mark := _QUOTE_MARK.match(text, *line.span())):
                markup.update(range(*mark.span()))
            elif may_open and (mark := _HEADING.match(text, *line.span())):
                markup.update(range(*mark.span()))
                items += line.span()
                continue
            elif (may_open or marks) and (mark := _LIST_MARK.match(text, *line.span())):
                marks.append(mark)
            may_open = line[0].rstrip()[-1:] in ".:?!"
        if len(marks) > 1 or (marks and not text[start : marks[0].start()].strip()):
            items += [mark.start() for mark in marks]
            markup.update(offset for mark in marks for offset in range(*mark.span()))
    for target in _LINK_TARGET.finditer(text):
        opening = text.rfind("[", max(0, target.start() - 200), target.start())
        if opening >= 0:
            markup.update((opening, *range(*target.span())))
    return items, markup
