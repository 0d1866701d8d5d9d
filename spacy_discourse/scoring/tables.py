"""Figures as plain text."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

GROUP_NAMES = {"all": "All", "explicit": "Explicit only", "nonexplicit": "Non-explicit only"}
MEASURE_NAMES = {
    "args": "Arg1 and Arg2 extraction",
    "arg1": "Arg1 extraction",
    "arg2": "Arg2 extraction",
    "connective": "Explicit connective",
    "sense": "Sense",
    "parser": "Parser",
}


def conll_rows(table: Mapping[str, Mapping[str, Any]]) -> list[tuple[str, Any]]:
    """Named rows, in the order of Lalitha Devi et al.'s Table 1."""
    return [
        (f"{GROUP_NAMES[group]}: {name}", table[group][measure])
        for group in GROUP_NAMES
        for measure, name in MEASURE_NAMES.items()
        if (group, measure) != ("nonexplicit", "connective")
    ]


def format_conll(table: Mapping[str, Mapping[str, Any]], title: str) -> str:
    rows = [
        [name, *(f"{row[key]:.4f}" for key in ("f1", "precision", "recall"))]
        for name, row in conll_rows(table)
    ]
    return columns([title, "F1", "Precision", "Recall"], rows)


def columns(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Names on the left and figures on the right, never cut short to fit a terminal."""
    cells = [[printable(str(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in cells
    )


def printable(text: str) -> str:
    """A corpus's text on one line, with its control codes spelt out."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in " ".join(text.split()))
