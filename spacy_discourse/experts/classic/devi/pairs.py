"""Candidates for non-explicit relations."""

from collections.abc import Iterator, Sequence
from itertools import islice

from spacy.util import registry

from ....reading import AFTER, BEFORE, Link, Reading
from ...expert import Suggester
from .features import verb_kind
from .outline import Gap, Outline, outline_of


@registry.misc("spacy_discourse.sentence_pairs.v1")
def make_sentence_pairs() -> Suggester:
    return sentence_pairs


@registry.misc("spacy_discourse.sentence_and_clause_pairs.v1")
def make_sentence_and_clause_pairs() -> Suggester:
    return sentence_and_clause_pairs


def sentence_pairs(reading: Reading, explicit: Sequence[Link]) -> list[Link]:
    """Each sentence with the one before, unless a connective joins it to that one.

    A pair crosses a paragraph break only after a question.
    """
    sentence_of = reading.sentence_of
    joined = {
        sentence_of[link.anchor]
        for link in explicit
        if link.arg1 and sentence_of[link.arg1[-1]] == sentence_of[link.anchor] - 1
    }
    links = []
    for number in range(1, len(reading.sentences)):
        one, two = (range(*sentence) for sentence in reading.sentences[number - 1 : number + 1])
        asked = any("?" in reading.words[word] for word in one[-2:])
        if number not in joined and (asked or reading.paragraph_of[one[-1]] == reading.paragraph_of[two[0]]):
            arg1, arg2 = reading.trimmed(one), reading.trimmed(two)
            if arg1 and arg2:
                links.append(Link(type="Implicit", arg1=arg1, arg2=arg2))
    return links


def sentence_and_clause_pairs(reading: Reading, explicit: Sequence[Link]) -> list[Link]:
    """Sentence pairs, and each clause with the words before it in its sentence."""
    # "and" often stands beside an implicit "then" or "so"; any other connective says all there is.
    signalled = {link.anchor for link in explicit if link.head != "and"}
    links = sentence_pairs(reading, explicit)
    for number in range(len(reading.sentences)):
        links += [link for link in _clause_pairs(reading, number) if link.anchor not in signalled]
    return sorted(links, key=lambda link: link.anchor)


def _clause_pairs(reading: Reading, sentence: int) -> Iterator[Link]:
    outline = outline_of(reading, sentence)
    for gap in outline.cuts:
        if gap.before is None or gap.after is None or not _opens_clause(outline, gap):
            continue
        opened = outline.opens.get(gap.after)
        end = opened[0].end if opened and opened[0].end > gap.after + 1 else gap.parent.end
        above = islice(outline.ancestors(gap.after), 12)
        start = next((n.start for n in above if n.label == "S" and n.start <= gap.before), outline.start)
        arg1 = reading.trimmed(range(max(start, gap.before - BEFORE), gap.after))
        arg2 = reading.trimmed(range(gap.after, min(end, gap.after + AFTER)))
        yield Link(type="Implicit", arg1=arg1, arg2=arg2)


def _opens_clause(outline: Outline, gap: Gap) -> bool:
    assert gap.after is not None
    if outline.tag(gap.before) == "CC":
        return False
    if outline.tag(gap.after) == "CC":
        return verb_kind(outline.tags[gap.after : min(gap.parent.end, gap.after + 12)]) != "none"
    if ";" in gap.marks or ":" in gap.marks or outline.tag(gap.after) == "TO" and "VP" in gap.opened:
        return True
    label = gap.opened[0] if gap.opened else ""
    if gap.marks:
        return label in ("S", "SQ", "SBARQ", "SINV", "FRAG", "SBAR", "VP") or "S" in gap.closed[:1]
    return label in ("S", "VP") and outline.tag(gap.after) == "VBG" or "S" in gap.closed[:1] and label == "S"
