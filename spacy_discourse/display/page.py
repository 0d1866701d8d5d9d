"""A self-contained web page of texts and their relations."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple, TextIO

from jinja2 import Environment, PackageLoader, Template
from spacy.tokens import Doc

from ..analysis.places import CLASSES, anchor, class_of, paragraph_bounds, relations_of
from ..annotation import Relation
from .inert import flowed, label
from .wording import Argument, arguments, counted, name_of, signal

_PARTS = ("connective", "arg1", "arg2")
_RUNNERS_UP = 2


class Page(str):
    """The HTML of a whole page. Jupyter shows it inline."""

    def _repr_html_(self) -> str:
        return self[self.index("<body>") + len("<body>") : self.rindex("</body>")]


def render(doc: Doc | Iterable[Doc]) -> Page:
    """One page of a Doc, or of several, that needs no other file and no network."""
    docs = [doc] if isinstance(doc, Doc | str) else doc
    return Page("".join(_generate(docs)))


def write_page(docs: Iterable[Doc], out: TextIO) -> None:
    out.writelines(_generate(docs))


class _Entry(NamedTuple):
    """A relation as the page describes it."""

    number: int
    relation: Relation
    kind: str
    sense: str
    signal: str
    arguments: list[Argument]
    likeliest: list[tuple[str, float]]


class _Segment(NamedTuple):
    """Text in which no connective or argument starts or ends, so that overlaps need no nesting."""

    text: str
    opens: list[_Entry]
    parts: dict[str, str]  # for "connective", "arg1" and "arg2": the numbers of the relations that it is in
    kind: str


class _Paragraph(NamedTuple):
    segments: list[_Segment]
    entries: list[_Entry]


@cache
def _template() -> Template:
    loader = PackageLoader(__package__, "assets")
    environment = Environment(loader=loader, autoescape=True, trim_blocks=True)
    environment.filters["flowed"] = flowed
    return environment.get_template("page.html")


def _generate(docs: Iterable[Doc]) -> Iterator[str]:
    return _template().generate(documents=map(_document, docs), classes=CLASSES)


def _document(doc: Doc) -> tuple[str, str, Iterator[_Paragraph]]:
    # Where relations share a place, a connective's own mark comes last, next to it.
    relations = sorted(relations_of(doc), key=lambda relation: (anchor(relation), bool(relation.connective)))
    text = doc.text
    entries = [_entry(number, relation, text) for number, relation in enumerate(relations)]
    return name_of(doc), counted(len(entries)), _paragraphs(text, paragraph_bounds(doc, text), entries)


def _entry(number: int, relation: Relation, text: str) -> _Entry:
    likeliest = sorted(relation.sense_scores.items(), key=lambda item: -item[1])[: 1 + _RUNNERS_UP]
    return _Entry(
        number,
        relation,
        kind=(class_of(relation) or "other").lower(),
        sense=label(relation.sense or relation.type),
        signal=signal(relation, text),
        arguments=arguments(relation, text),
        likeliest=[(label(sense), probability) for sense, probability in likeliest],
    )


def _paragraphs(text: str, bounds: list[tuple[int, int]], entries: Sequence[_Entry]) -> Iterator[_Paragraph]:
    # Whitespace goes with the paragraph before it, so that every offset has a place.
    breaks = [0, *(start for start, _ in bounds[1:]), len(text)]
    pieces = [
        (part, entry, start, end)
        for entry in entries
        for part in _PARTS
        for start, end in getattr(entry.relation, part).offsets
    ]
    edges = sorted({*breaks, *(edge for piece in pieces for edge in piece[2:])})
    within: dict[int, dict[str, list[_Entry]]] = defaultdict(lambda: defaultdict(list))
    for part, entry, start, end in pieces:
        for edge in edges[bisect_left(edges, start) : bisect_left(edges, end)]:
            within[edge][part].append(entry)
    opening = defaultdict(list)
    for entry in entries:
        opening[anchor(entry.relation)].append(entry)

    def segment(start: int, end: int) -> _Segment:
        parts = within[start]
        numbers = {part: " ".join(str(entry.number) for entry in found) for part, found in parts.items()}
        kind = parts["connective"][0].kind if "connective" in parts else ""
        return _Segment(flowed(text[start:end]), opening[start], numbers, kind)

    for start, end in pairwise(breaks):
        segments = [
            segment(*pair) for pair in pairwise(edges[bisect_left(edges, start) : bisect_right(edges, end)])
        ]
        yield _Paragraph(segments, [entry for segment in segments for entry in segment.opens])
