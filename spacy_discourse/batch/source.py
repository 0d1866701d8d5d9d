"""The input of a corpus run, as a stream of documents that are not decoded until they are parsed."""

import gzip
import hashlib
import io
import json
import os
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from ..formats.files import json_object
from ..formats.text import TEXT_SUFFIXES, check_encoding, read_text, text_files
from .settings import Settings

JSONL_SUFFIXES = (".jsonl", ".jsonl.gz", ".ndjson", ".ndjson.gz", ".json.gz")
MOST_BYTES_A_CHARACTER = 4
_RECORDS_TO_TRY = 100
_SURROGATE = re.compile("[\ud800-\udfff]")  # JSON can spell one, but no Doc can hold it


@dataclass(frozen=True)
class Document:
    """A text file, or one line of a JSONL file."""

    path: str
    data: bytes = b""
    line: int | None = None
    unreadable: str | None = None  # why there is no data

    @property
    def place(self) -> str:
        return self.path if self.line is None else f"{self.path}:{self.line}"

    def digest(self) -> str:
        return hashlib.blake2b(self.data, digest_size=8).hexdigest()

    def decode(self, settings: Settings) -> tuple[Any, str, dict[str, Any]]:
        """The document's id, text and other fields."""
        if self.unreadable:
            raise ValueError(self.unreadable)
        if self.line is None:
            return self.path, read_text(self.data, settings.encoding, name=self.path), {}
        # Where the user named the encoding, the line was turned into UTF-8 as it was read.
        line = read_text(self.data, settings.encoding and "utf-8", name=self.place)
        try:
            fields = json_object(line)
        except ValueError as error:
            raise ValueError(f'{self.place}: {error}. Write one {{"text": ...}} on each line.') from None
        for flag, field in (("--text-field", settings.text_field), ("--id-field", settings.id_field)):
            if field is not None and field not in fields:
                raise ValueError(f"{self.place} has no field {field!r}, only {list(fields)}. Set {flag}.")
        text = fields.pop(settings.text_field)
        if not isinstance(text, str):
            raise ValueError(f"{self.place}: the field {settings.text_field!r} is not a string.")
        if half := _SURROGATE.search(text):
            raise ValueError(
                f"{self.place} has half of a character, {half[0]!a}, such as a cut emoji. Remove it."
            )
        identifier = fields.pop(settings.id_field or "id", None)
        if {"version", "relations"} <= fields.keys() and isinstance(fields.get("meta"), dict):
            fields = fields["meta"]  # our own output, being parsed again
        return self.place if identifier is None else identifier, text, fields


def read_documents(source: Path, settings: Settings, *, leave_out: Path) -> Iterator[Document]:
    """The documents of a file, or of the text and JSONL files in a folder, always in the same order."""
    check_encoding(settings.encoding)
    output = leave_out.resolve()
    if output == source.resolve():
        raise ValueError(f"{source} is both the input and the output. Give --output a folder of its own.")
    output_is_inside = output.is_relative_to(source.resolve())
    for path in text_files([source], TEXT_SUFFIXES + JSONL_SUFFIXES):
        if output_is_inside and Path(path).resolve().is_relative_to(output):
            continue
        if path.lower().endswith(TEXT_SUFFIXES):
            yield _whole_file(path, settings.pipeline.max_length)
        else:
            yield from read_lines(path, settings.encoding)


def check_readable(documents: Iterator[Document], settings: Settings) -> None:
    """Refuse JSONL whose first records all fail: that is a wrong flag or format, not bad documents."""
    first_error = None
    for document in islice(documents, _RECORDS_TO_TRY):
        if document.line is None:
            return
        try:
            document.decode(settings)
            return
        except ValueError as error:
            first_error = first_error or error
    if first_error is None:
        raise ValueError("The input has no documents. Give a folder of text files, or a JSONL file.")
    raise ValueError(f"The input does not begin with a usable JSONL record. {first_error}")


def _whole_file(path: str, max_length: int) -> Document:
    try:
        size = os.path.getsize(path)
        if size > MOST_BYTES_A_CHARACTER * (max_length + 1):
            reason = f"{path} has {size:,} bytes, far over {max_length:,} characters. Raise --max-length."
            return Document(path, unreadable=reason)
        return Document(path, Path(path).read_bytes())
    except OSError as error:
        return Document(path, unreadable=f"{path} cannot be read: {error.strerror}.")


def read_lines(path: str, encoding: str | None) -> Iterator[Document]:
    """The records of a JSONL file, gzipped or not."""
    check_encoding(encoding)
    if not os.path.isfile(path):
        raise ValueError(f"{path} is not a file. A run reads its input more than once, so save it first.")
    try:
        with gzip.open(path) if path.lower().endswith(".gz") else open(path, "rb") as stream:
            encoding = encoding or json.detect_encoding(stream.peek(4)[:4])
            # Bytes that do not decode pass through, so that they fail one document and not the run.
            with io.TextIOWrapper(stream, encoding, errors="surrogateescape") as lines:
                for number, line in enumerate(lines, start=1):
                    if line.strip():
                        yield Document(path, line.strip().encode("utf-8", "surrogateescape"), number)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ValueError(f"{path} is not a whole gzip file: {error}. Copy or compress it again.") from None
    except UnicodeError as error:
        raise ValueError(f"{path} is not in {encoding}: {error}. Try another --encoding.") from None
