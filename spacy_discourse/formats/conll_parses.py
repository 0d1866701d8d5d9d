"""One document's entry in the CoNLL tasks' parses.json: its sentences, words, tags and trees."""

import re
from collections.abc import Mapping
from typing import Any

from spacy.tokens import Token

from ..syntax.sources import upstream_tree
from ..syntax.tree import ROOT, Tree
from .documents import Offset, Sentence
from .files import field
from .report import Report
from .rows import offset_pairs
from .treebank import BRACKETS

_NO_TREE = "(())"  # what the task's parser left where it failed
_MISFIT = (
    "its words are not at their offsets in the raw text; check that the text's line ends were not changed"
)


def read_parse(parse: Any, text: str, report: Report) -> tuple[list[Sentence], list[Offset]]:
    """The sentences, and every word as the task gives it. In the sentences no two words overlap."""
    sentences, given, position, checked, misplaced = [], [], 0, 0, 0
    for sentence in _objects(parse, "sentences"):
        words, tags = [], []
        for word in field(sentence, "words", list, []):
            if not isinstance(word, list) or [type(item) for item in word] != [str, dict]:
                raise ValueError(f"{repr(word)[:40]} is not a word with its attributes")
            pair = word[1].get("CharacterOffsetBegin"), word[1].get("CharacterOffsetEnd")
            offset_pairs([pair], text)
            start, end = pair
            if word[0].isalnum():
                checked, misplaced = checked + 1, misplaced + (text[start:end] != word[0])
            given.append((start, end))
            words.append((max(start, position), position := max(end, position)))
            tags.append(field(word[1], "PartOfSpeech", str, ""))
        sentences.append(
            Sentence(words, tags, _tree(field(sentence, "parsetree", str, ""), len(words), report))
        )
    if misplaced * 4 > checked:
        raise ValueError(_MISFIT)
    report.count("Words of parses.json that differ from the raw text at their offsets", misplaced)
    return sentences, given


def _objects(parse: Any, name: str) -> list[dict[str, Any]]:
    objects = parse.get(name) if isinstance(parse, dict) else None
    if not isinstance(objects, list) or not all(isinstance(item, dict) for item in objects):
        raise ValueError(f'a document needs a list of "{name}"')
    return objects


def _tree(bracketed: str, n_words: int, report: Report) -> Tree | None:
    if bracketed.strip() in ("", _NO_TREE):
        return None
    tree = Tree.parse(bracketed)
    report.count("Trees that do not fit their sentence, left out", tree.end != n_words)
    return tree if tree.end == n_words else None


def write_parse(sentences: list[list[Token]], linkers: Mapping[int, list[str]]) -> dict[str, Any]:
    """`linkers` holds, by a word's offset, the parts of relations that it is in."""
    return {
        "sentences": [
            {
                "dependencies": [],
                "parsetree": _bracketed(tokens) + "\n",
                "words": [(token.text, _attributes(token, linkers)) for token in tokens],
            }
            for tokens in sentences
        ]
    }


def _attributes(token: Token, linkers: Mapping[int, list[str]]) -> dict[str, Any]:
    return {
        "CharacterOffsetBegin": token.idx,
        "CharacterOffsetEnd": token.idx + len(token),
        "Linkers": linkers.get(token.idx, []),
        "PartOfSpeech": token.tag_,
    }


def _bracketed(tokens: list[Token]) -> str:
    tree = upstream_tree(tokens[0].doc, [token.i for token in tokens], 0)
    if tree is None:
        return _NO_TREE
    for leaf, token in zip(tree.leaves(), tokens, strict=True):
        leaf.word = re.sub(r"[(){}\s]", lambda mark: BRACKETS.get(mark[0], "_"), token.text)
    return f"({repr(tree).removeprefix(f'({ROOT}')[:-1]} )"
