"""What a corpus run tells the person who waits for it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from .run import Tally

_SECONDS_BETWEEN_LOG_LINES = 30


def describe(tally: Tally) -> str:
    failed = f", {tally.failed:,} failed" if tally.failed else ""
    speed = f", {tally.words_a_second:,.0f} words a second" if tally.words else ""
    return f"{tally.done:,} of {tally.total:,} documents{failed}{speed}"


@contextmanager
def showing_progress() -> Iterator[Callable[[Tally], None]]:
    """A function that shows a tally on standard error: as a bar in a terminal, else as occasional lines."""
    console = Console(stderr=True)
    if console.is_terminal:
        columns = BarColumn(), TextColumn("{task.description}"), TimeRemainingColumn()
        with Progress(*columns, console=console, transient=True, refresh_per_second=4) as bar:
            task = bar.add_task("Reading the input", total=None)
            yield lambda tally: bar.update(
                task,
                description=describe(tally),
                total=tally.total - tally.resumed,
                completed=tally.done - tally.resumed,
            )
        return

    last_line = time.monotonic()

    def log(tally: Tally) -> None:
        nonlocal last_line
        if time.monotonic() - last_line >= _SECONDS_BETWEEN_LOG_LINES:
            last_line = time.monotonic()
            console.out(describe(tally), highlight=False)

    yield log
