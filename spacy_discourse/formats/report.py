"""What a conversion skipped, repaired or had to leave out."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path


class CorpusError(ValueError):
    """A fault in a corpus file. The message begins with the file and, where there is one, the line."""


@dataclass
class Report:
    """Filled in as documents are read and written, so complete only once they all have been."""

    skip_invalid: bool = False
    documents: int = 0
    relations: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    invalid: list[str] = field(default_factory=list)
    unknown_senses: Counter[str] = field(default_factory=Counter)
    files: dict[Path, None] = field(default_factory=dict, repr=False)  # those read, in order

    def count(self, what: str, times: int = 1) -> None:
        if times:
            self.counts[what] += int(times)

    @contextmanager
    def at(self, path: Path | str, line: int | None = None) -> Iterator[None]:
        """Give a ValueError in the block its place, then raise it or, with `skip_invalid`, list it."""
        try:
            yield
        except ValueError as error:
            place = f"{path}, line {line}" if line else f"{path}"
            message = str(error) if isinstance(error, CorpusError) else f"{place}: {error}"
            if not self.skip_invalid:
                raise CorpusError(message) from error
            self.invalid.append(message)

    def notes(self) -> list[str]:
        """One line for each thing that a user should know."""
        notes = [f"Skipped {message}" for message in self.invalid]
        notes += [f"{what}: {times}" for what, times in self.counts.items()]
        if self.unknown_senses:
            listed = ", ".join(f"{sense!r} ({times})" for sense, times in self.unknown_senses.most_common())
            notes.append(f"Kept senses that are in no known inventory: {listed}")
        return notes
