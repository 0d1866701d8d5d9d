"""Docs whose text is exactly a corpus's, with the corpus's tokens or with our own."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..syntax.sources import store_tree
from ..syntax.tree import ROOT, Tree

Offset = tuple[int, int]

# What comes before a text's first word: a byte order mark, and the line that opens the PDTB's files.
PREAMBLE = re.compile(r"\ufeff?(?:\s*\.START(?!\S))?")
NON_SPACE = re.compile(r"[^\s\ufeff]+")

_GUM_NAME = re.compile(r"GUM_([a-z]+)_")
_STRAY_TAG = "SYM"


class Sentence(NamedTuple):
    """A corpus's tokens, with their tags and tree if it has them. A token that the text lacks is empty."""

    words: list[Offset]
    tags: Sequence[str] = ()
    tree: Tree | None = None


@cache
def english() -> Language:
    return spacy.blank("en")


def implied_meta(name: Any) -> dict[str, Any]:
    match = _GUM_NAME.match(str(name))
    return {"genre": match[1]} if match else {}


def name_doc(doc: Doc, name: Any, meta: dict[str, Any] | None = None) -> Doc:
    doc.user_data["id"] = name
    doc.user_data["meta"] = implied_meta(name) if meta is None else meta
    return doc


def covering(doc: Doc, start: int, end: int, label: str = "") -> Span:
    span = doc.char_span(start, end, label, alignment_mode="expand")
    if span is None:
        raise ValueError(f"the span {start}..{end} covers no token")
    return span


def from_text(vocab: Vocab, text: str, spans: Iterable[Offset] = (), sentences: Sequence[Offset] = ()) -> Doc:
    """Tokenize, and split tokens where spans start or end, so that annotation need not move to fit them."""
    cuts = sorted({int(text.startswith("\ufeff"))}.union(*spans, *sentences))
    tokens: list[Offset] = []
    for token in english().tokenizer(text):
        start, end = token.idx, token.idx + len(token)
        tokens += pairwise([start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end])
    return from_tokens(vocab, text, tokens, {start for start, _ in sentences})


def from_tokens(
    vocab: Vocab,
    text: str,
    tokens: list[Offset],
    openings: Iterable[int] = (),
    tags: dict[int, str] | None = None,
) -> Doc:
    """`openings` and the keys of `tags` are offsets. Gaps become trailing spaces and whitespace tokens."""
    offsets: list[Offset] = []
    spaces: list[bool] = []
    position = 0
    for start, end in [*tokens, (len(text), len(text))]:
        if 0 < position < start and text[position] == " ":
            spaces[-1] = True
            position += 1
        for piece in ((position, start), (start, end)):
            if piece[0] < piece[1]:
                offsets.append(piece)
                spaces.append(False)
        position = end
    starts = set(openings)
    has_sentences = bool(starts)
    if starts and not NON_SPACE.search(text, 0, min(starts)):  # leading space is no sentence of its own
        starts.remove(min(starts))
    return Doc(
        vocab,
        words=[text[start:end] for start, end in offsets],
        spaces=spaces,
        tags=[tags.get(start, "_SP") for start, _ in offsets] if tags and any(tags.values()) else None,
        sent_starts=[start == 0 or start in starts for start, _ in offsets] if has_sentences else None,
    )


def from_sentences(vocab: Vocab, text: str, sentences: Iterable[Sentence]) -> Doc:
    """Keep a corpus's tokens, sentences, tags and trees. The tokens must be in order and apart."""
    whole = list(_covering_text(text, [kept for kept in map(_without_empty, sentences) if kept.words]))
    tags = {start: tag for words, tags, _ in whole for (start, _), tag in zip(words, tags, strict=True)}
    tokens = [word for sentence in whole for word in sentence.words]
    doc = from_tokens(vocab, text, tokens, (sentence.words[0][0] for sentence in whole), tags)
    numbers = {token.idx: token.i for token in doc}
    for words, _, tree in whole:
        if tree is not None:
            leaves = [numbers[start] for start, _ in words]
            store_tree(doc[leaves[0] : leaves[-1] + 1], tree, leaves)
    return doc


def _without_empty(sentence: Sentence) -> Sentence:
    words, tags, tree = sentence
    kept = [i for i, (start, end) in enumerate(words) if start < end]
    if tree is not None and len(kept) < len(words):
        for node, (start, end) in zip(tree.leaves(), words, strict=True):
            while start == end and not node.children and node.parent is not None:
                node.parent.children.remove(node)
                node = node.parent
    return Sentence([words[i] for i in kept], [tags[i] if tags else "" for i in kept], tree)


def _covering_text(text: str, sentences: list[Sentence]) -> Iterator[Sentence]:
    """The sentences with the text that they leave out, as treebanks leave out `.START` and some quotes.

    Stray punctuation joins a neighbouring sentence, and stray words make one of their own.
    """
    parsed = any(sentence.tree for sentence in sentences)
    tag = _STRAY_TAG if any(any(sentence.tags) for sentence in sentences) else ""

    def strays(start: int, end: int) -> list[Offset]:
        return [match.span() for match in NON_SPACE.finditer(text, start, end)]

    def apart(words: list[Offset]) -> Sentence:
        leaves = [Tree(_STRAY_TAG, i, i + 1) for i in range(len(words))]
        return Sentence(
            words, [tag] * len(words), Tree.over(ROOT, [Tree.over("X", leaves)]) if parsed else None
        )

    position = 0
    for sentence, following in pairwise([*sentences, Sentence([(len(text), len(text))])]):
        before = strays(position, sentence.words[0][0])
        if any(char.isalnum() for start, end in before for char in text[start:end]):
            yield apart(before)
            before = []
        inside = [word for (_, end), (start, _) in pairwise(sentence.words) for word in strays(end, start)]
        position = sentence.words[-1][1]
        after = [word for word in strays(position, following.words[0][0])[:1] if word[0] == position]
        position = after[0][1] if after else position
        yield _grafted(sentence, before + inside + after, tag)
    if rest := strays(position, len(text)):
        yield apart(rest)


def _grafted(sentence: Sentence, strays: list[Offset], tag: str) -> Sentence:
    if not strays:
        return sentence
    words, tags, tree = sentence
    leaves = tree.leaves() if tree else []
    for stray in strays if tree else ():
        before = bisect_left(words, stray)
        neighbour = leaves[max(before - 1, 0)]
        siblings = neighbour.parent.children if neighbour.parent else []
        siblings.insert(siblings.index(neighbour) + bool(before), Tree(_STRAY_TAG, 0, 1))
    tagged = sorted([*zip(words, tags, strict=True), *((stray, tag) for stray in strays)])
    return Sentence([word for word, _ in tagged], [tag for _, tag in tagged], tree)
