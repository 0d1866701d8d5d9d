"""The written forms of connectives, and finding them among words.

A form is lower-case words joined by spaces. `GAP` parts the halves of a pair, and `NUMBER` and
`TIME_UNIT` stand for any word of their kind, so that "two days after" also finds "a week after".
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from spacy.lang.en.lex_attrs import like_num

GAP = " ... "
NUMBER, TIME_UNIT = "<number>", "<time>"

# A first half is tried with this many second halves, which keeps matching linear in sentence length.
MAX_PAIRINGS = 3

_UNITS = ("second", "minute", "hour", "day", "week", "month", "year", "decade")
_WORD_KINDS = {
    **dict.fromkeys([*_UNITS, *(unit + "s" for unit in _UNITS), "century", "centuries"], TIME_UNIT),
    **dict.fromkeys(["a", "an", "few", "several", "many", "some"], NUMBER),
}

Match = tuple[tuple[int, ...], str]


def generalised(word: str) -> str:
    return _WORD_KINDS.get(word) or (NUMBER if like_num(word) else word)


@dataclass
class _Node:
    following: dict[str, "_Node"] = field(default_factory=dict)
    piece: str | None = None


class FormMatcher:
    """A trie over the unbroken pieces of forms."""

    def __init__(self, heads: Mapping[str, str]) -> None:
        """`heads` gives the head of each form."""
        self._root = _Node()
        self._has_placeholders = any(NUMBER in form or TIME_UNIT in form for form in heads)
        self._opened_by: dict[str, list[tuple[list[str], str]]] = defaultdict(list)
        for form, head in heads.items():
            first, *rest = form.split(GAP)
            self._opened_by[first].append((rest, head))
            for piece in (first, *rest):
                node = self._root
                for word in piece.split(" "):
                    node = node.following.setdefault(word, _Node())
                node.piece = piece

    def __call__(self, words: Sequence[str], sentences: Iterable[tuple[int, int]]) -> list[Match]:
        kinds = [generalised(word) for word in words] if self._has_placeholders else words
        found: dict[tuple[int, ...], str] = {}
        for start, end in sentences:
            pieces = self._pieces(words, kinds, start, end)
            for first, places in pieces.items():
                for rest, head in self._opened_by.get(first, ()):
                    for numbers in _continued(places, [pieces.get(piece, []) for piece in rest]):
                        found.setdefault(numbers, head)
        return sorted(found.items())

    def _pieces(
        self, words: Sequence[str], kinds: Sequence[str], start: int, end: int
    ) -> dict[str, list[tuple[int, ...]]]:
        """The word numbers of each piece that occurs in a sentence, from left to right."""
        pieces = defaultdict(list)
        openers = self._root.following
        for first in range(start, end):
            if words[first] not in openers and kinds[first] not in openers:
                continue
            nodes, last = [self._root], first
            while nodes and last < end:
                keys = dict.fromkeys((words[last], kinds[last]))
                nodes = [node.following[key] for node in nodes for key in keys if key in node.following]
                last += 1
                for node in nodes:
                    if node.piece:
                        pieces[node.piece].append(tuple(range(first, last)))
        return pieces


def _continued(places: list[tuple[int, ...]], later: list[list[tuple[int, ...]]]) -> list[tuple[int, ...]]:
    """Each place joined with the nearest places of the later pieces, at least one word further on."""
    for options in later:
        nearest = [bisect_left(options, (place[-1] + 2,)) for place in places]
        places = [
            place + option
            for place, index in zip(places, nearest, strict=True)
            for option in options[index : index + MAX_PAIRINGS]
        ]
    return places
