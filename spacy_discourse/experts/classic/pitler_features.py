"""The features of Pitler and Nenkova (2009), section 2.2, and their interactions."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from ...reading import Link, Reading
from ...syntax.tree import ROOT, TRACE, Tree

NONE = "NONE"


class Syntax(NamedTuple):
    """Where a possible connective sits in its tree."""

    self_category: str
    parent: str
    left_sibling: str
    right_sibling: str
    right_sibling_has_vp: bool
    right_sibling_has_trace: bool

    def named(self) -> list[str]:
        return [f"{name}={value}" for name, value in zip(self._fields, self, strict=True)]


@dataclass(frozen=True)
class FeatureSet:
    """The groups of features, which the rows of the paper's tables switch on and off."""

    connective: bool = True
    syntax: bool = True
    connective_syntax: bool = True
    syntax_syntax: bool = True

    def __post_init__(self) -> None:
        if not any(vars(self).values()):
            raise ValueError(
                f"Pitler and Nenkova's model needs features. Set one of {', '.join(vars(self))}."
            )

    def __call__(self, head: str | None, syntax: Syntax) -> list[str]:
        connective, named = f"connective={head}", syntax.named()
        features = [connective] if self.connective else []
        if self.syntax:
            features += named
        if self.connective_syntax:
            features += [f"{connective} & {name}" for name in named]
        if self.syntax_syntax:
            features += map(" & ".join, combinations(named, 2))
        return features


class IndexedTree:
    """A tree with what the features look up, gathered in one pass so that long sentences stay cheap."""

    def __init__(self, tree: Tree) -> None:
        self._leaves: dict[int, Tree] = {}
        self._places: dict[Tree, int] = {}
        self._holding: dict[str, set[Tree]] = {"VP": set(), TRACE: set()}
        for node in tree.walk():
            if node.children:
                self._places.update(zip(node.children, range(len(node.children)), strict=True))
            elif node.end > node.start:
                self._leaves[node.start] = node
            if (holders := self._holding.get(node.label)) is not None:
                above: Tree | None = node
                while above is not None and above not in holders:
                    holders.add(above)
                    above = above.parent

    def syntax(self, words: Sequence[int]) -> Syntax:
        """Words that are no constituent, like "as soon as", are the row of highest nodes that they fill."""
        nodes = self._highest_nodes(words)
        last = nodes[-1]
        left, right = self._sibling(nodes[0], -1), self._sibling(last, +1)
        return Syntax(
            self_category="+".join(node.label for node in nodes),
            parent=last.parent.label if last.parent else NONE,
            left_sibling=left.label if left else NONE,
            right_sibling=right.label if right else NONE,
            right_sibling_has_vp=right in self._holding["VP"],
            right_sibling_has_trace=right in self._holding[TRACE],
        )

    def _highest_nodes(self, words: Sequence[int]) -> list[Tree]:
        inside = {word for word in words if word in self._leaves}
        nodes: list[Tree] = []
        for word in sorted(inside):
            if not nodes or word >= nodes[-1].end:
                node = self._leaves[word]
                while (
                    (up := node.parent)
                    and up.label != ROOT
                    and all(w in inside for w in range(up.start, up.end))
                ):
                    node = up
                nodes.append(node)
        return nodes

    def _sibling(self, node: Tree, step: int) -> Tree | None:
        if node.parent is None:
            return None
        place = self._places[node] + step
        return node.parent.children[place] if 0 <= place < len(node.parent.children) else None


def syntax_of(reading: Reading, link: Link) -> Syntax:
    """The features in the tree of the sentence where the connective begins."""
    sentence = int(reading.sentence_of[link.connective[0]])
    key = (IndexedTree, sentence)
    if key not in reading.memo:
        reading.memo[key] = IndexedTree(reading.tree(sentence))
    return reading.memo[key].syntax(link.connective)
