"""Between DISRPT's units and relations.

DISRPT gives two units in the order of the text, and marks connectives in another file. Which
connective is a relation's, and which unit is Arg2, have to be worked out.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..annotation.senses import PDTB3, convert, cut
from ..lexicon import Entry, Lexicon
from .rows import Row
from .words import Numbering

Mark = tuple[int, ...]  # the word numbers of one marked connective

_FAR = 8  # words into a unit, beyond which one place is as likely as another


class Pair(NamedTuple):
    """One row of a .rels file, in word numbers from 0."""

    type: str
    unit1: frozenset[int]
    unit2: frozenset[int]
    backwards: bool  # 1>2
    senses: tuple[str, ...]


def names_arg1(senses: Sequence[str]) -> bool:
    """DISRPT writes 1>2 for senses such as Arg1-as-denier, wherever Arg1 is."""
    return any("arg1-as" in sense.lower() for sense in senses)


def link(
    pairs: Sequence[Pair], marks: Sequence[Mark], lower: Sequence[str], numbering: Numbering
) -> list[Row]:
    """Relations in offsets. Rows that share their units and connective are one, with several senses."""
    chosen = _choose_connectives(pairs, sorted(marks), lower)
    rows: dict[Row, Row] = {}
    for number, pair in enumerate(pairs):
        connective = chosen.get(number, ())
        arg2_first = (
            connective[0] not in pair.unit2 if connective else pair.backwards and not names_arg1(pair.senses)
        )
        arg1, arg2 = (pair.unit2, pair.unit1) if arg2_first else (pair.unit1, pair.unit2)
        arg1, arg2 = arg1.difference(connective), arg2.difference(connective)
        key = Row(pair.type, numbering.offsets(connective), numbering.offsets(arg1), numbering.offsets(arg2))
        rows[key] = replace(key, senses=tuple(dict.fromkeys(rows.get(key, key).senses + pair.senses)))
    return list(rows.values())


def _choose_connectives(pairs: Sequence[Pair], marks: list[Mark], lower: Sequence[str]) -> dict[int, Mark]:
    """Each explicit pair's connective, the likeliest choices being made first."""
    inside = {number: _within(pair, marks) for number, pair in enumerate(pairs) if pair.type == "Explicit"}
    choices = sorted(
        (_cost(pairs[number], mark, lower), number, mark)
        for number, found in inside.items()
        for mark in found
    )
    chosen: dict[int, Mark] = {}
    owners: dict[Mark, Pair] = {}
    for _, number, mark in choices:
        if number not in chosen and mark not in owners:
            chosen[number], owners[mark] = mark, pairs[number]
    for _, number, mark in choices:  # a second sense
        if number not in chosen and owners[mark][:3] == pairs[number][:3]:
            chosen[number] = mark
    taken = set(chosen.values())
    for _, number, mark in choices:  # the other half of a pair such as "if ... then"
        if (
            number in chosen
            and mark not in taken
            and owners.get(mark, pairs[number])[:3] == pairs[number][:3]
        ):
            entry = _entry(sorted(chosen[number] + mark), lower)
            if entry and entry.category == "paired":
                chosen[number] += mark
                owners[mark] = pairs[number]
    return chosen


def _within(pair: Pair, marks: list[Mark]) -> list[Mark]:
    words = pair.unit1 | pair.unit2
    nearby = marks[bisect_left(marks, (min(words),)) : bisect_left(marks, (max(words) + 1,))]
    return [mark for mark in nearby if words.issuperset(mark)]


def _entry(words: Sequence[int], lower: Sequence[str]) -> Entry | None:
    lexicon = Lexicon.bundled()
    return lexicon.entries.get(lexicon.head_of([lower[word] for word in words]) or "")


def _cost(pair: Pair, mark: Mark, lower: Sequence[str]) -> tuple[int, int]:
    """A connective usually opens the second unit, has one of its usual senses, and joins the least text."""
    in_second = mark[0] in pair.unit2
    unit = pair.unit2 if in_second else pair.unit1
    distance = sum(1 for word in range(mark[0] - _FAR, mark[0]) if word in unit and lower[word].isalnum())
    entry = _entry(mark, lower)
    usual = {cut(sense, 2) for sense in entry.senses} if entry else set()
    unusual = not any(cut(convert(sense, PDTB3), 2) in usual for sense in pair.senses)
    may_lead = entry is None or entry.category not in ("coordinator", "adverbial")
    misplaced = 0 if in_second else 1 if may_lead else _FAR + 2
    return distance + 2 * unusual + misplaced, len(pair.unit1) + len(pair.unit2)
