"""The folder that a corpus run writes, and its memory of how the run began."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import TextIO

from filelock import FileLock, Timeout

from .job import Outcome
from .source import Document

FORMAT_VERSION = 1
_FAILURES = "shard-*.failures"
_WAY_OUT = "Undo the change to resume, or give another --output to start again."


class OutputFolder:
    """Complete shards, their failures, and what is needed to tell that a later run is the same run."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._manifest = path / "run.json"
        self._listing = path / "run.inputs"  # a digest and a place for each document

    @contextmanager
    def locked(self) -> Iterator[None]:
        if self.path.exists() and not self.path.is_dir():
            raise ValueError(f"{self.path} is a file. Give --output a folder.")
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.path / "run.lock").acquire(timeout=0)
        except Timeout:
            raise ValueError(f"Another run is writing to {self.path}. Stop it, or let it finish.") from None
        with lock:
            yield

    def begin(self, settings: dict[str, object], documents: Iterable[Document]) -> int:
        """Note a new run, or check that this is the run that wrote the shards. Returns its documents."""
        if next(self.path.glob("*.jsonl"), None) is not None:
            self._check_settings(settings)
            return sum(1 for _ in self.unchanged(documents))
        for stale in self.path.glob(_FAILURES):
            stale.unlink()
        total = 0
        with _atomic(self._listing) as listing:
            for document in documents:
                listing.write(_entry(document))
                total += 1
        with _atomic(self._manifest) as manifest:
            record = {"version": FORMAT_VERSION, "documents": total, "settings": settings}
            manifest.write(json.dumps(record, indent=2) + "\n")
        return total

    def unchanged(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Pass the documents on, as long as they are those that the run began with."""
        with self._listing.open(encoding="utf-8") as listing:
            for document, entry in zip_longest(documents, listing):
                if document is None or entry != _entry(document):
                    change = _describe_change(document, entry)
                    raise ValueError(f"The input changed since {self.path} was begun: {change}. {_WAY_OUT}")
                yield document

    def has_shard(self, number: int) -> bool:
        return self._shard(number).exists()

    def write_shard(self, number: int, outcomes: Iterable[Outcome]) -> None:
        # The shard takes its name last, so whenever it exists its failures do too.
        failures = self._shard(number).with_suffix(".failures")
        with _atomic(self._shard(number)) as parsed, _atomic(failures, keep_empty=False) as failed:
            for outcome in outcomes:
                (failed if outcome.failed else parsed).write(outcome.line + "\n")

    def count_failures(self) -> int:
        return sum(path.read_bytes().count(b"\n") for path in self.path.glob(_FAILURES))

    def _shard(self, number: int) -> Path:
        return self.path / f"shard-{number:06}.jsonl"

    def _check_settings(self, settings: dict[str, object]) -> None:
        try:
            manifest = json.loads(self._manifest.read_bytes())
            version = int(manifest["version"])
            earlier = dict(manifest["settings"]) if version <= FORMAT_VERSION else None
        except (FileNotFoundError, ValueError, LookupError, TypeError):
            raise ValueError(
                f"{self.path} has .jsonl files, but no readable run.json. Give --output a new folder."
            ) from None
        if earlier is None:
            raise ValueError(f"{self._manifest} has format version {version}. Upgrade spacy-discourse.")
        changes = [
            f"{name} was {_shown(earlier.get(name))} and is now {_shown(value)}"
            for name, value in settings.items()
            if earlier.get(name) != value
        ]
        if changes:
            raise ValueError(
                f"Settings changed since {self.path} was begun: {'; '.join(changes)}. {_WAY_OUT}"
            )


def _shown(value: object) -> str:
    return "not given" if value is None else str(value)


def _entry(document: Document) -> str:
    return json.dumps([document.digest(), document.place]) + "\n"


def _describe_change(document: Document | None, entry: str | None) -> str:
    place = json.loads(entry)[1] if entry else None
    if document is None:
        return f"{place} is gone"
    if place is None:
        return f"{document.place} is new"
    if place == document.place:
        return f"{place} has other content"
    return f"{document.place} now comes where {place} did, so a document was added, removed or renamed"


@contextmanager
def _atomic(path: Path, *, keep_empty: bool = True) -> Iterator[TextIO]:
    """A file that takes its name only once all of it is on the disk."""
    partial = path.with_name(f"{path.name}.partial")
    try:
        with partial.open("w", encoding="utf-8", newline="\n") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if keep_empty or partial.stat().st_size:
            partial.replace(path)
        else:
            path.unlink(missing_ok=True)
    finally:
        partial.unlink(missing_ok=True)
