"""What `parse` and `profile` read, and where they write."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from .app import one_line

if TYPE_CHECKING:
    from ..formats import Report

Files = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="FILE",
        help="Text files, folders of them, or JSONL files. Without any, or for -, standard input.",
        show_default=False,
    ),
]
StoredFormat = Annotated[
    str | None,
    typer.Option(
        "--from",
        metavar="FORMAT",
        help="Use the relations that the input already has, in jsonl, docbin or another corpus format.",
    ),
]


@contextmanager
def destination(output: Path | None, report: "Report") -> Iterator[TextIO]:
    """Standard output, or a file that appears once it is whole. Both are UTF-8 whatever the locale."""
    from ..formats.output import staged

    if output is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        yield sys.stdout
        return
    with staged(output, report, inputs=report.files) as draft, draft.open("w", encoding="utf-8") as file:
        yield file


def print_notes(report: "Report") -> None:
    """Say what reading or writing a corpus format skipped or left out."""
    for note in report.notes():
        typer.echo(one_line(note), err=True)
