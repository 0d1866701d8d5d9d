"""A table of results."""

from typing import NamedTuple

from ..scoring.tables import columns

Cell = str | int | float | None


class Table(NamedTuple):
    title: str
    header: tuple[str, ...]
    rows: list[tuple[Cell, ...]]  # a float is a percentage, and None a figure that does not exist
    note: str = ""

    def __str__(self) -> str:
        grid = columns(self.header, [list(map(_text, row)) for row in self.rows])
        return "\n".join(filter(None, (self.title, self.note))) + f"\n\n{grid}\n"


def percent(part: float, whole: float) -> float | None:
    return 100 * part / whole if whole else None


def _text(cell: Cell) -> str:
    if cell is None:
        return "-"
    return f"{cell:.2f}" if isinstance(cell, float) else str(cell)
