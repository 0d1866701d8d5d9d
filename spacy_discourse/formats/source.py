"""A corpus to be read: its place, its options, and the files that have been read from it."""

import hashlib
import io
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from spacy.vocab import Vocab

from .report import CorpusError, Report

# The PDTB's own files are Latin-1, most others UTF-8. A byte that is not UTF-8 is one character of
# Latin-1, in Windows's superset of it.
_SINGLE_BYTES = {0xDC00 + n: bytes([n]).decode("cp1252", "ignore") or chr(n) for n in range(128, 256)}
_UNDECODED = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True)
class Source:
    path: Path
    vocab: Vocab
    report: Report = field(default_factory=Report)
    raw: Path | None = None
    encoding: str | None = None
    wanted: Callable[[str], bool] = lambda name: True  # whether a document is in the chosen split

    def text(self, path: Path) -> str:
        """Every character as stored, since offsets count carriage returns and a UTF-8 byte order mark."""
        return "".join(self._stored_lines(path))

    def lines(self, path: Path) -> Iterator[tuple[int, str]]:
        """The numbered lines, one at a time, without the space around them."""
        for number, line in enumerate(self._stored_lines(path), 1):
            yield number, line.removeprefix("\ufeff").strip()

    def _stored_lines(self, path: Path) -> Iterator[str]:
        if not path.is_file() and not path.is_fifo():
            raise CorpusError(f"{path}: the file is missing")
        self.report.files[path] = None
        with path.open("rb") as file:
            encoding = self.encoding or json.detect_encoding(file.peek()[:4]).removesuffix("-sig")
            with io.TextIOWrapper(file, encoding, "surrogateescape", newline="") as text:
                try:
                    for line in text:
                        yield line.translate(_SINGLE_BYTES) if _UNDECODED.search(line) else line
                except UnicodeError:
                    raise CorpusError(
                        f"{path}: not {encoding} text; name its encoding with --encoding"
                    ) from None


def checksum(report: Report) -> str:
    """Of the files that were read, without their line ends, which git changes on Windows."""
    digest = hashlib.sha256()
    for path in report.files:
        with path.open("rb") as file:
            for line in file:
                digest.update(line.rstrip(b"\r\n") + b"\n")
    return digest.hexdigest()[:16]
