"""A constituency tree over numbered words. Nothing here recurses, so depth is no limit."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

ROOT = "ROOT"
TRACE = "-NONE-"

_ROOT_LABELS = ("", ROOT, "TOP", "S1")
_SYMBOL = re.compile(r"[()]|[^\s()]+", re.ASCII)
_FUNCTION_LABELS = re.compile(r"(?<=[A-Za-z])[-=|].*")

Bracket = tuple[int, int, str]


class Tree:
    """A node over the words from `start` up to `end`.

    The leaves are labelled by tag. A trace is a `-NONE-` leaf of no width, and so is a phrase that
    holds only traces. `word` is known only for the leaves of a tree that was read from brackets.
    """

    __slots__ = ("children", "end", "label", "parent", "start", "word")

    def __init__(
        self, label: str, start: int, end: int, children: Iterable[Tree] = (), word: str | None = None
    ) -> None:
        self.label = label
        self.start = start
        self.end = end
        self.word = word
        self.parent: Tree | None = None
        self.children = list(children)
        for child in self.children:
            child.parent = self

    @classmethod
    def over(cls, label: str, children: Sequence[Tree]) -> Tree:
        return cls(label, children[0].start, children[-1].end, children)

    @classmethod
    def parse(cls, bracketed: str) -> Tree:
        """Read one tree in Penn Treebank notation, dropping function labels and indices."""
        trees = list(cls.parse_all(bracketed))
        if len(trees) != 1:
            raise ValueError(f"Expected one bracketed tree but found {len(trees)}.")
        return trees[0]

    @classmethod
    def parse_all(cls, bracketed: str) -> Iterator[Tree]:
        """Read the trees of a treebank file. Each numbers its words from 0."""
        unclosed: list[Tree] = []
        position, previous = 0, ""
        for match in _SYMBOL.finditer(bracketed):
            symbol = match[0]
            node = unclosed[-1] if unclosed else None
            if symbol == "(" and (node is None or node.word is None):
                unclosed.append(cls("", position, position))
            elif node is None:
                raise _malformed(bracketed, match.start(), f"{symbol!r} is outside any bracket")
            elif symbol == ")":
                if node.word is None and not node.children:
                    raise _malformed(bracketed, match.start(), "a bracket is empty")
                node.end = position
                if node.children:
                    node.label = _FUNCTION_LABELS.sub("", node.label)
                unclosed.pop()
                if unclosed:
                    node.parent = unclosed[-1]
                    node.parent.children.append(node)
                else:
                    is_root = node.children and node.label in _ROOT_LABELS
                    yield cls.over(ROOT, node.children if is_root else [node])
                    position = 0
            elif previous == "(":
                node.label = symbol
            elif node.children or node.word is not None:
                raise _malformed(bracketed, match.start(), "each word needs a bracket and a tag of its own")
            else:
                node.word = symbol
                position += node.label != TRACE
            previous = symbol
        if unclosed:
            raise _malformed(bracketed, len(bracketed), "a bracket is never closed")

    @classmethod
    def from_brackets(cls, brackets: Iterable[Bracket], tags: Sequence[str], first_word: int = 0) -> Tree:
        """The inverse of `brackets`: they must not cross, and the tags begin at `first_word`."""
        built: list[Tree] = []
        leaves = [cls(tag, word, word + 1) for word, tag in enumerate(tags, first_word)]
        reached = first_word
        for start, end, chain in sorted(brackets, key=lambda bracket: (bracket[1], -bracket[0])):
            built += leaves[reached - first_word : end - first_word]
            reached = end
            first = len(built) - 1
            while built[first].start > start:
                first -= 1
            for label in reversed(chain.split("+")):
                built[first:] = [cls(label, start, end, built[first:])]
        return cls(ROOT, first_word, first_word + len(tags), built + leaves[reached - first_word :])

    def walk(self) -> Iterator[Tree]:
        """This node and all below it, parents first, from left to right."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += node.children[::-1]

    def leaves(self) -> list[Tree]:
        """One node a word, so without the traces."""
        return [node for node in self.walk() if not node.children and node.end > node.start]

    def brackets(self) -> list[Bracket]:
        """The phrases that hold words, parents first, with unary chains joined as in "S+VP"."""
        chains: dict[tuple[int, int], list[str]] = {}
        for node in self.walk():
            if node.children and node.end > node.start and node.label != ROOT:
                chains.setdefault((node.start, node.end), []).append(node.label)
        return [(start, end, "+".join(chain)) for (start, end), chain in chains.items()]

    def __repr__(self) -> str:
        """Penn Treebank notation, with a word's number where the word is not known."""
        pieces = []
        waiting: list[Tree | None] = [self]
        while waiting:
            node = waiting.pop()
            if node is None:
                pieces.append(")")
            elif node.children:
                pieces.append(f" ({node.label}")
                waiting += [None, *reversed(node.children)]
            else:
                pieces.append(f" ({node.label} {node.word or ('*' if node.label == TRACE else node.start)})")
        return "".join(pieces)[1:]


def _malformed(bracketed: str, offset: int, fault: str) -> ValueError:
    line = bracketed.count("\n", 0, offset) + 1
    return ValueError(f"Malformed tree on line {line}: {fault}. Expected a form like (NP (DT the) (NN cat)).")
