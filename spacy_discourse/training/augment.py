"""More examples of rare connectives and senses, made by swapping connectives."""

import random
from collections import defaultdict
from dataclasses import replace

from ..lexicon import Lexicon
from ..reading import Link
from .gold import GoldText


class Augmenter:
    def __init__(self, lexicon: Lexicon, swap: float) -> None:
        """`swap` is the chance that a suitable connective is swapped."""
        self.entries, self.swap = lexicon.entries, swap
        self.substitutes = defaultdict(list)
        for entry in lexicon.entries.values():
            if entry.swappable:
                self.substitutes[entry.category, entry.senses[0]].append(entry.head)

    def __call__(self, text: GoldText, chance: random.Random) -> GoldText:
        anchors = sorted({link.anchor for link in text.links if link.explicit}, reverse=True)
        for anchor in anchors:  # from the end, so that edits move no anchor that is still to come
            link = next((link for link in text.links if link.explicit and link.anchor == anchor), None)
            if link is None or link.head not in self.entries or not (link.arg1 and link.arg2 and link.senses):
                continue
            if link.connective[-1] - anchor + 1 != len(link.connective) or link.arg2[0] < anchor:
                continue
            if chance.random() < self.swap:
                text = self._swapped(text, link, chance)
        return text

    def _swapped(self, text: GoldText, link: Link, chance: random.Random) -> GoldText:
        entry = self.entries[link.head or ""]
        opens_sentence = link.anchor in text.sentence_starts
        category = "adverbial" if opens_sentence and link.arg1[-1] < link.anchor else entry.category
        heads = self.substitutes[category, link.senses[0]]
        if not heads or not (category == "adverbial" and opens_sentence or entry.swappable):
            return text
        if (
            category == "adverbial"
            and not opens_sentence
            and text.words[link.anchor - 1] not in ("and", "but", ";")
        ):
            return text
        if category == "subordinator" and text.tags[link.arg2[0]].startswith("VB"):
            return text  # "while walking" has no counterpart with "because"
        head = chance.choice(heads)
        words = (head.capitalize() if text.words[link.anchor].istitle() else head).split()
        swapped = replace(link, connective=tuple(range(link.anchor, link.anchor + len(words))), head=head)
        end = link.connective[-1] + 1
        if category == "adverbial" and opens_sentence and text.words[end] != "," and chance.random() < 0.85:
            words.append(",")
        return _edited(text, link, end, words, swapped)


def _edited(text: GoldText, link: Link, end: int, words: list[str], new_link: Link) -> GoldText:
    """The text with `words` for those from the link's anchor to `end`, and `new_link` for the link."""
    start = link.anchor
    shift = len(words) - (end - start)

    def moved(word: int) -> int:
        return word + shift if word >= end else min(word, start)

    def all_moved(numbers: tuple[int, ...]) -> tuple[int, ...]:
        return numbers if not numbers or numbers[-1] < start else tuple(sorted(set(map(moved, numbers))))

    links = [
        replace(
            new_link if old is link else old,
            connective=new_link.connective if old is link else all_moved(old.connective),
            arg1=all_moved(old.arg1),
            arg2=all_moved(old.arg2),
        )
        for old in text.links
    ]
    brackets = [(moved(a), moved(b), label) for a, b, label in text.brackets if not start <= a < b <= end]
    return GoldText(
        words=text.words[:start] + words + text.words[end:],
        tags=text.tags[:start] + [""] * len(words) + text.tags[end:],
        block_starts=[moved(word) for word in text.block_starts],
        sentence_starts=[moved(word) for word in text.sentence_starts],
        units={moved(word): label for word, label in reversed(text.units.items())},
        brackets=[bracket for bracket in brackets if bracket[0] < bracket[1]],
        links=links,
    )
