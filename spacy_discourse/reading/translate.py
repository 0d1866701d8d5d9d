"""Between relations on a Doc and links in word numbers."""

from bisect import bisect_left

from spacy.tokens import Doc, Span

from ..annotation import Extent, Relation
from .link import Link, Words
from .reading import Annotated, Backbone, Reading

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_PREFIXES = frozenset("$£€¥#@")
_SUFFIXES = frozenset("%°$£€")


def annotated(doc: Doc, backbone: Backbone) -> Annotated:
    """A gold Doc's relations as links, without those that have nothing to anchor them."""
    reading = Reading(doc, backbone)
    links = (to_link(reading, relation) for relation in doc._.discourse_relations)
    return Annotated(reading, [link for link in links if (link.connective if link.explicit else link.arg2)])


def to_link(reading: Reading, relation: Relation) -> Link:
    def words(extent: Extent) -> Words:
        return tuple(
            word
            for span in extent.spans
            for word in range(bisect_left(reading.tokens, span.start), bisect_left(reading.tokens, span.end))
        )

    connective = words(relation.connective)
    head = None
    if relation.type == "Explicit" and connective:
        lower = [reading.lower[word] for word in connective]
        head = relation.connective_head or reading.lexicon.head_of(lower) or " ".join(lower)
    return Link(
        type=str(relation.type),
        connective=connective,
        head=head,
        arg1=reading.trimmed(words(relation.arg1)),
        arg2=reading.trimmed(words(relation.arg2)),
        senses=tuple(relation.senses),
        implied=relation.implied_connective,
        score=relation.score,
        sense_scores=relation.sense_scores,
    )


def known_head(reading: Reading, link: Link) -> str | None:
    """A link's head may be only its own words, which are no head to show to a user."""
    return link.head if link.head in reading.lexicon.entries else None


def to_relation(reading: Reading, link: Link) -> Relation:
    arg1, arg2 = argument_extents(reading, link)
    return Relation(
        link.type,
        connective=Extent(*(_span(reading, *run) for run in runs(link.connective))),
        arg1=arg1,
        arg2=arg2,
        senses=link.senses,
        score=link.score,
        sense_scores=link.sense_scores,
        connective_head=link.head,
        implied_connective=link.implied,
    )


def argument_extents(reading: Reading, link: Link) -> tuple[Extent, Extent]:
    """Both arguments, each piece without separating punctuation but with its own brackets and quotes."""
    taken = {*link.arg1, *link.arg2, *(link.connective if link.explicit else ())}
    extents = []
    for argument in (link.arg1, link.arg2):
        pieces = [reading.trimmed(range(*run)) for run in runs(argument)]
        free = taken.difference(argument)
        edges = [_balanced(reading.words, piece[0], piece[-1] + 1, free) for piece in pieces if piece]
        taken.update(word for run in edges for word in range(*run))
        extents.append(Extent(*(_with_whole_link(_span(reading, *run)) for run in edges)))
    return extents[0], extents[1]


def runs(words: Words) -> list[tuple[int, int]]:
    if words and words[-1] - words[0] + 1 == len(words):
        return [(words[0], words[-1] + 1)]
    members = set(words)
    starts = [word for word in words if word - 1 not in members]
    ends = [word + 1 for word in words if word + 1 not in members]
    return list(zip(starts, ends, strict=True))


def _balanced(words: list[str], start: int, end: int, taken: set[int]) -> tuple[int, int]:
    while True:
        before = words[start - 1] if start > 0 and start - 1 not in taken else ""
        after = words[end] if end < len(words) and end not in taken else ""
        inside = words[start:end]
        odd_quotes = inside.count('"') % 2 == 1
        unclosed = any(after == b and inside.count(a) > inside.count(b) for a, b in _CLOSERS.items())
        unopened = before in _CLOSERS and inside.count(_CLOSERS[before]) > inside.count(before)
        if (after in _SUFFIXES and inside[-1][-1].isdigit()) or unclosed or (after == '"' and odd_quotes):
            end += 1
        elif before in _PREFIXES or unopened or (before == '"' and odd_quotes):
            start -= 1
        else:
            return start, end


def _span(reading: Reading, start: int, end: int) -> Span:
    return reading.doc[reading.tokens[start] : reading.tokens[end - 1] + 1]


def _with_whole_link(span: Span) -> Span:
    """To the end of a Markdown link's target, if the span's last token holds the start of one."""
    doc, end = span.doc, span.end
    if "](" in doc[end - 1].text:
        while end < len(doc) and not (
            doc[end - 1].whitespace_ or doc[end].is_space or ")" in doc[end - 1].text
        ):
            end += 1
    return doc[span.start : end]
