"""Chunks, clauses and the places where an argument may begin or end, read off a sentence's tree."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby, islice
from typing import NamedTuple

from ....reading import Reading
from ....syntax.tree import ROOT, Tree

CLAUSES = frozenset({"S", "SBAR", "SBARQ", "SINV", "SQ"})
FINITE_TAGS = frozenset({"VBD", "VBP", "VBZ", "MD"})

_UNIT_LABELS = CLAUSES | {"FRAG", "PRN", "INTJ"}
_OPENING_TAGS = frozenset({"CC", "WDT", "WP", "WP$", "WRB"})
# fmt: off
_OPENING_WORDS = frozenset({
    "according", "after", "although", "as", "based", "because", "before", "despite", "due", "even", "if",
    "including", "instead", "like", "rather", "since", "so", "such", "then", "though", "unless", "until",
    "while", "with", "without",
})
# fmt: on


class Gap(NamedTuple):
    """What lies between two content words. At a sentence's edge, one of them is None."""

    before: int | None
    after: int | None
    marks: str  # the punctuation
    closed: tuple[str, ...]  # the phrases that end here, outermost first
    opened: tuple[str, ...]
    parent: Tree  # the smallest phrase over both words


class Outline:
    """Phrases are measured without the punctuation at their edges, as arguments are."""

    def __init__(self, reading: Reading, sentence: int) -> None:
        self.start, self.end = reading.sentences[sentence]
        self.lower, self.tags = reading.lower, reading.tags
        self.tree = reading.tree(sentence)
        self.content = [word for word in range(self.start, self.end) if reading.is_content[word]]
        self.leaves: dict[int, Tree] = {}
        self.opens: dict[int, list[Tree]] = defaultdict(list)
        self.closes: dict[int, list[Tree]] = defaultdict(list)
        self.extent: dict[Tree, tuple[int, int]] = {}
        for node in self.tree.walk():
            if not node.children and node.end > node.start:
                self.leaves[node.start] = node
            first, stop = bisect_left(self.content, node.start), bisect_left(self.content, node.end)
            if first < stop:
                self.extent[node] = self.content[first], self.content[stop - 1]
                if node.children and node.label != ROOT:
                    self.opens[self.content[first]].append(node)
                    self.closes[self.content[stop - 1]].append(node)

    def ancestors(self, word: int) -> Iterator[Tree]:
        node = self.leaves[word].parent
        while node is not None:
            yield node
            node = node.parent

    def chunk(self, word: int) -> str:
        """B-NP, I-VP and so on, from the lowest phrase. A chain of auxiliaries and its verb is one chunk."""
        phrase = self.leaves[word].parent
        if phrase is None or phrase.label == ROOT or self.leaves[word] not in self.extent:
            return "O"
        if phrase.label in CLAUSES:
            return "B-SBAR" if phrase.label == "SBAR" else "O"
        previous = self.leaves[word - 1].parent if word > self.start else None
        chained = (
            previous is phrase.parent and previous is not None and previous.label == phrase.label == "VP"
        )
        return ("I-" if previous is phrase or chained else "B-") + phrase.label

    def clause(self, word: int) -> str:
        """The clauses that the word opens and closes, as in "(SBAR(S*" or "*S)"."""
        opened = [f"({node.label}" for node in self.opens.get(word, ()) if node.label in CLAUSES]
        closed = [f"{node.label})" for node in self.closes.get(word, ()) if node.label in CLAUSES]
        return "".join([*opened[:2], "*", *closed[:1]])

    def gap_before(self, word: int) -> Gap:
        return self._gap(bisect_left(self.content, word))

    def gap_after(self, word: int) -> Gap:
        return self._gap(bisect_right(self.content, word))

    def _gap(self, number: int) -> Gap:
        before = self.content[number - 1] if number else None
        after = self.content[number] if number < len(self.content) else None
        marks = self.lower[
            self.start if before is None else before + 1 : self.end if after is None else after
        ]
        closed = [] if before is None else self.closes.get(before, [])
        opened = [] if after is None else self.opens.get(after, [])
        parent = self.tree
        if before is not None and after is not None:
            parent = (opened[0] if opened else self.leaves[after]).parent or parent
        closed_labels, opened_labels = (tuple(node.label for node in nodes) for nodes in (closed, opened))
        return Gap(before, after, "".join(marks[:3]), closed_labels, opened_labels, parent)

    @cached_property
    def cuts(self) -> list[Gap]:
        """The gaps at which an argument may begin or end."""
        return [gap for gap in map(self._gap, range(len(self.content) + 1)) if self._may_cut(gap)]

    def _may_cut(self, gap: Gap) -> bool:
        if gap.before is None or gap.after is None:
            return True
        if gap.marks:
            return gap.marks not in "-/" or not _UNIT_LABELS.isdisjoint(gap.opened)
        return (
            not _UNIT_LABELS.isdisjoint(gap.opened + gap.closed)
            or "VP" in gap.closed
            or (gap.before == self.content[0] and self.tags[gap.before] == "CC")
            or self.tags[gap.after] in _OPENING_TAGS
            or self.lower[gap.after] in _OPENING_WORDS
            or ("VP" in gap.opened and (gap.parent.label == "NP" or self.tags[gap.after] == "TO"))
            or (gap.opened[:1] == ("PP",) and self.tag(gap.after + 1) == "VBG")
        )

    def word(self, word: int | None) -> str:
        return self.lower[word] if word is not None and self.start <= word < self.end else "_"

    def tag(self, word: int | None) -> str:
        return self.tags[word] if word is not None and self.start <= word < self.end else "_"

    def cover(self, first: int, last: int) -> str:
        """The labels of the largest phrases that tile the words: four at most, then a plus sign."""

        def labels() -> Iterator[str]:
            position = bisect_left(self.content, first)
            while position < len(self.content) and (word := self.content[position]) <= last:
                fitting = (node for node in self.opens.get(word, ()) if self.extent[node][1] <= last)
                node = next(fitting, self.leaves[word])
                yield "V" if node.label.startswith("VB") else node.label
                position = bisect_right(self.content, self.extent[node][1])

        found = list(islice(labels(), 5))
        return " ".join(found[:4]) + "+" * len(found[4:])

    def path(self, word: int, gap: Gap) -> str:
        """The phrases from a word up to the one that holds the gap too, then down to the gap's own."""
        target, up = gap.parent, []
        for node in self.ancestors(word):
            up.append(node)
            covers = node.start <= target.start and target.end <= node.end
            if node is target or (covers and node.end - node.start > target.end - target.start):
                break
        down: list[Tree] = []
        below: Tree | None = target
        while below is not None and below is not up[-1] and len(down) < 8:
            down.append(below)
            below = below.parent
        return "^".join(_squeezed(up)[-4:]) + "".join("!" + label for label in _squeezed(down[::-1])[-3:])


def _squeezed(nodes: Iterable[Tree]) -> list[str]:
    return [label for label, _ in groupby(node.label for node in nodes)]


def outline_of(reading: Reading, sentence: int) -> Outline:
    key = (Outline, sentence)
    if key not in reading.memo:
        reading.memo[key] = Outline(reading, sentence)
    return reading.memo[key]


def outline_at(reading: Reading, word: int) -> Outline:
    return outline_of(reading, int(reading.sentence_of[word]))
