"""Rules for `discourse_args`."""

from collections.abc import Iterable
from dataclasses import replace

from .....reading import Link, Reading
from ..features import category, verb_kind
from ..outline import outline_at
from .registration import changing_rule

_BREAKS = frozenset({",", ";", ":", '"', "-", "--", "—", "–"})


@changing_rule
def finish_arg2(reading: Reading, link: Link) -> Link | None:
    """An Arg2 that breaks off in mid-phrase runs on to the next punctuation. The paper's example 8."""
    outline = outline_at(reading, link.arg2[-1])
    start = stop = link.arg2[-1] + 1
    if outline.word(start) in reading.lexicon.entries:
        return None
    while stop < outline.end and reading.is_content[stop] and stop not in link.arg1:
        stop += 1
    return _with(reading, link, link.arg1, (*link.arg2, *range(start, stop)))


@changing_rule
def split_at_comma(reading: Reading, link: Link) -> Link | None:
    """In "X, and Y" with no other break, X is Arg1 and Y is Arg2. The paper's example 9."""
    outline = outline_at(reading, link.anchor)
    if category(reading, link) != "coordinator" or outline.word(link.anchor - 1) != ",":
        return None
    if sum(word in _BREAKS for word in reading.lower[outline.start : outline.end]) > 1:
        return None
    return _with(reading, link, range(outline.start, link.anchor), range(link.anchor, outline.end))


@changing_rule
def first_main_clause(reading: Reading, link: Link) -> Link | None:
    """In "If X, Y, and Z", where Y and Z are clauses, Arg1 is Y alone."""
    first, last, tags = link.arg1[0], link.arg1[-1], reading.tags
    for word in link.arg1[1:] if first > link.arg2[-1] else ():
        joins = tags[word] == "CC" and reading.lower[word - 1] == ","
        if joins and verb_kind(tags[first:word]) == verb_kind(tags[word : last + 1]) == "finite":
            return _with(reading, link, (other for other in link.arg1 if other < word), link.arg2)
    return None


@changing_rule
def stop_at_semicolon(reading: Reading, link: Link) -> Link | None:
    """Arg2 ends at the first semicolon after the connective."""
    for word in link.arg2:
        if word > link.connective[-1] and reading.words[word] == ";":
            return _with(reading, link, link.arg1, (other for other in link.arg2 if other < word))
    return None


@changing_rule
def within_relative_clause(reading: Reading, link: Link) -> Link | None:
    """In "a firm that X but Y", Arg1 starts at "that"."""
    for node in outline_at(reading, link.anchor).ancestors(link.anchor):
        is_relative = node.label == "SBAR" and node.parent is not None and node.parent.label == "NP"
        if is_relative and link.arg1[0] < node.start < link.anchor - 1:
            return _with(reading, link, (word for word in link.arg1 if word >= node.start), link.arg2)
    return None


def _with(reading: Reading, link: Link, *arguments: Iterable[int]) -> Link | None:
    """The link with these two arguments, unless one would be empty."""
    arg1, arg2 = (reading.trimmed(w for w in words if w not in link.connective) for words in arguments)
    return replace(link, arg1=arg1, arg2=arg2) if arg1 and arg2 else None
