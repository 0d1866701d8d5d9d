"""Two views for a terminal: a list of relations, and a concordance."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from typing import TextIO

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text
from spacy.tokens import Doc

from ..analysis import Query
from ..analysis.places import anchor, class_of
from ..annotation import Relation
from .inert import flowed, label, visible
from .wording import arguments, counted, name_of, signal

_COLOURS = {"Temporal": "magenta", "Contingency": "yellow", "Comparison": "cyan", "Expansion": "green"}
_LINE_END = re.compile(r"\r\n?|\n")
_INDENT = 6
_ROLE_WIDTH = len("Arg1 expectation ")
_KEY_WIDTH = 10
_SENSE_WIDTH = len("Negative-condition")
_LABELS_WIDTH = 46  # what a concordance line leaves for the sense, score and place
_PIPED_WIDTH = 140


def write_list(
    docs: Iterable[Doc], out: TextIO, query: Query, explain: Callable[[Relation], object] | None = None
) -> None:
    """Each relation under its line number. Only a terminal gets wrapped lines, so that grep finds phrases."""
    console = Console(file=out)
    for number, doc in enumerate(docs):
        text, relations = doc.text, query.select(doc)
        line_of = _line_finder(text)
        heading = Text.assemble((name_of(doc), "bold underline"), (f"  {counted(len(relations))}", "dim"))
        lines = [Text(), heading] if number else [heading]
        for relation in relations:
            place = Text(f"{line_of(anchor(relation)):>{_INDENT - 2}}  ", "dim")
            lines += [Text(), Text.assemble(place, _summary(relation, text, query))]
            for name, role, words in arguments(relation, text):
                lines += _hanging(console, " " * _INDENT + f"{name} {role} ".ljust(_ROLE_WIDTH), words)
            if explain:
                reasons = visible(str(explain(relation))).splitlines()
                lines += [Text(" " * _INDENT + reason, "dim") for reason in reasons]
        _write(console, lines)


def write_concordance(docs: Iterable[Doc], out: TextIO, query: Query) -> None:
    """One line a relation, lined up on the connective or, without one, on the start of Arg2."""
    console = Console(file=out)
    width = console.width if console.is_terminal else _PIPED_WIDTH
    context = max(12, (width - _LABELS_WIDTH - _KEY_WIDTH) // 2)
    for doc in docs:
        text = doc.text
        line_of = _line_finder(text)
        lines = []
        for relation in query.select(doc):
            line = _in_context(relation, text, context)
            sense = _runner_up(relation, query) or label(relation.sense_at(2).rpartition(".")[2])
            line.append(f"  {sense:{_SENSE_WIDTH}}", _colour(relation))
            line.append(f" {_score(relation, query):4}  {name_of(doc)}:{line_of(anchor(relation))}", "dim")
            lines.append(line)
        _write(console, lines)


def _summary(relation: Relation, text: str, query: Query) -> Text:
    parts = (
        (signal(relation, text), f"bold {_colour(relation)}"),
        (label(relation.sense or ""), _colour(relation)),
        (f"{relation.type} {_score(relation, query)} {_runner_up(relation, query)}".strip(), "dim"),
    )
    return Text("  ").join(Text(words, style) for words, style in parts if words)


def _hanging(console: Console, prefix: str, words: str) -> list[Text]:
    room = max(20, console.width - len(prefix))
    lines = Text(words).wrap(console, room) if console.is_terminal else [Text(words)]
    return [Text.assemble((" " * len(prefix) if i else prefix, "dim"), line) for i, line in enumerate(lines)]


def _in_context(relation: Relation, text: str, context: int) -> Text:
    start = anchor(relation)
    # Of a paired connective the first half is the key, and the second is part of the context.
    end = relation.connective.offsets[0][1] if relation.connective else start
    key = flowed(text[start:end]) or f"{signal(relation, text) or '|'} "
    left = flowed(text[max(0, start - 4 * context) : start])[-context:]
    while cell_len(left) > context:
        left = left[1:]
    right = Text.assemble((key, f"bold {_colour(relation)}"), flowed(text[end : end + 4 * context]))
    right.truncate(context + _KEY_WIDTH, overflow="crop", pad=True)
    return Text.assemble(" " * (context - cell_len(left)), left, right)


def _colour(relation: Relation) -> str:
    return _COLOURS.get(class_of(relation) or "", "default")


def _score(relation: Relation, query: Query) -> str:
    score = query.score(relation)
    return "" if score is None else f"{score:.2f}"


def _runner_up(relation: Relation, query: Query) -> str:
    """Names the sense that the score is for, where that is not the relation's own."""
    if not query.senses or any(map(relation.is_a, query.senses)):
        return ""
    return f"as {label(max(query.senses, key=relation.probability))}"


def _line_finder(text: str) -> Callable[[int], int]:
    starts = [0, *(match.end() for match in _LINE_END.finditer(text))]
    return lambda character: bisect_right(starts, character)


def _write(console: Console, lines: list[Text]) -> None:
    # Rich would end the process itself if the pipe closed while it wrote.
    with console.capture() as captured:
        for line in lines:
            console.print(line, soft_wrap=True)
    console.file.write(captured.get())
    console.file.flush()
