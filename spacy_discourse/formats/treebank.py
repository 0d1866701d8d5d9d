"""Penn Treebank trees: reading them, and fitting their words to a corpus's raw text."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import islice
from pathlib import Path

from spacy.tokens import Doc

from ..annotation import Relation, has_relations
from ..syntax.tree import Tree
from .documents import NON_SPACE, PREAMBLE, Offset, Sentence, covering, from_sentences
from .files import Companions
from .report import CorpusError
from .source import Source

BRACKETS = {"(": "-LRB-", ")": "-RRB-", "{": "-LCB-", "}": "-RCB-", "[": "-LSB-", "]": "-RSB-"}

_UNESCAPED = {**{name: mark for mark, name in BRACKETS.items()}, "``": '"', "''": '"', r"\/": "/", r"\*": "*"}
_ESCAPE = re.compile("|".join(map(re.escape, _UNESCAPED)))
_ALIKE = str.maketrans("`‘’“”[]{}", "'''\"\"()()")
_LOOKAHEAD = 600  # characters in which trees and text must meet again after they differ
_SAME_AGAIN = 12
_LEAST_SHARE_FOUND = 0.9


def read_trees(source: Source, path: Path) -> list[Tree]:
    # The LDC's files open with a banner. Its lines are emptied, so that errors name the right line.
    text = "\n".join("" if line.startswith("*x*") else line for _, line in source.lines(path))
    try:
        return [tree for tree in Tree.parse_all(text) if tree.leaves()]
    except ValueError as error:
        raise CorpusError(f"{path}: {error}") from None


def with_trees(docs: Iterable[Doc], folder: Path, source: Source) -> Iterator[Doc]:
    """Each Doc again, with the tokens, sentences, tags and trees of its namesake in a treebank."""
    treebank = Companions(folder, "tree file")
    for doc in docs:
        name = str(doc.user_data.get("id"))
        with source.report.at(f"Document {name}"):
            path = treebank.find(name)
            with source.report.at(path):
                sentences = _fit(read_trees(source, path), doc.text)
                missing = sum(start == end for sentence in sentences for start, end in sentence.words)
                source.report.count("Leaves of trees that the text lacks, left out", missing)
                yield _carried_over(doc, from_sentences(source.vocab, doc.text, sentences))


def _carried_over(old: Doc, new: Doc) -> Doc:
    new.user_data.update({key: value for key, value in old.user_data.items() if isinstance(key, str)})
    for name, spans in old.spans.items():
        new.spans[name] = [
            covering(new, span.start_char, span.end_char, span.label_) for span in spans if len(span)
        ]
    if has_relations(old):
        new._.discourse_relations = [Relation.from_dict(new, r.to_dict()) for r in old._.discourse_relations]
    return new


def _fit(trees: list[Tree], text: str) -> list[Sentence]:
    """Find the trees' words in the text. The treebank respells quotes, adds periods and mends typos."""
    preamble = PREAMBLE.match(text)
    places = [
        i for word in NON_SPACE.finditer(text, preamble.end() if preamble else 0) for i in range(*word.span())
    ]
    spelt = [
        [_ESCAPE.sub(lambda match: _UNESCAPED[match[0]], leaf.word or "") for leaf in tree.leaves()]
        for tree in trees
    ]
    wanted = "".join(word for words in spelt for word in words).translate(_ALIKE)
    matches = _align(wanted, "".join(text[i] for i in places).translate(_ALIKE))
    letters = [match is not None for char, match in zip(wanted, matches, strict=True) if char.isalnum()]
    if sum(letters) < _LEAST_SHARE_FOUND * len(letters) or (places and not trees):
        raise ValueError(
            "the words of its trees are not those of its text; check that the tree file is the right one"
        )

    def place(found: list[int]) -> Offset:
        return (places[found[0]], places[found[-1]] + 1) if found else (0, 0)

    remaining = iter(matches)
    return [
        Sentence(
            [place([match for match in islice(remaining, len(word)) if match is not None]) for word in words],
            [leaf.label for leaf in tree.leaves()],
            tree,
        )
        for tree, words in zip(trees, spelt, strict=True)
    ]


def _align(wanted: str, given: str) -> list[int | None]:
    """Where each character of `wanted` is in `given`. Only the places that differ are searched."""
    matches: list[int | None] = [None] * len(wanted)
    i = j = 0
    while i < len(wanted) and j < len(given):
        if wanted[i] == given[j]:
            matches[i] = j
            i, j = i + 1, j + 1
            continue
        ahead = SequenceMatcher(None, wanted[i : i + _LOOKAHEAD], given[j : j + _LOOKAHEAD], autojunk=False)
        blocks = ahead.get_matching_blocks()
        resumed = next((block for block in blocks if block.size >= _SAME_AGAIN), blocks[-1])
        for block in blocks[: blocks.index(resumed)]:
            matches[i + block.a : i + block.a + block.size] = range(j + block.b, j + block.b + block.size)
        if not resumed.size:  # the end, or another text
            break
        i, j = i + resumed.a, j + resumed.b
    return matches
