"""Plain text files, as people save them."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from charset_normalizer import from_bytes

TEXT_SUFFIXES = (".txt", ".text", ".md")
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # strictest first
_NOT_TEXT = {
    b"%PDF-": "a PDF file",
    b"PK\x03\x04": "a Word file or another zip archive",
    b"\xd0\xcf\x11\xe0": "a Word file or another Office document",
    b"{\\rtf": "an RTF file",
    b"\x1f\x8b": "a gzip archive",
}


def read_text(
    source: str | os.PathLike[str] | bytes, encoding: str | None = None, *, name: str = "The input"
) -> str:
    """The text of a file, less any BOM, with its line ends as they are. Errors call bytes by `name`."""
    if isinstance(source, bytes):
        data = source
    else:
        name, data = os.fspath(source), Path(source).read_bytes()
    for signature, kind in _NOT_TEXT.items():
        if data.startswith(signature):
            raise ValueError(f"{name} is {kind}, not plain text. Save or export it as text first.")
    if encoding is not None:
        check_encoding(encoding)
        try:
            return data.decode(encoding).removeprefix("\ufeff")
        except UnicodeError as error:
            raise ValueError(f"{name} is not in {encoding}: {error}. Try another --encoding.") from None
    # The strictest encoding that fits is the right one. The library's own ranking goes by how tidy the
    # text looks, and garbles or turns down a short one with a few symbols.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=float("inf"), preemptive_behaviour=False)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or "\0" in str(match):
        cause = "has NUL bytes, so it " if match is not None else ""
        raise ValueError(
            f"{name} {cause}is not plain text in UTF-8, UTF-16 with a byte order mark, or Windows-1252. "
            "If it is text, name its encoding, such as --encoding utf-16-le."
        )
    return str(match).removeprefix("\ufeff")


def check_encoding(encoding: str | None) -> None:
    try:
        "a".encode(encoding or "utf-8")
    except LookupError:
        raise ValueError(f"Unknown encoding {encoding!r}. Use a name such as utf-8 or latin-1.") from None


def text_files(
    paths: Iterable[str | os.PathLike[str]], suffixes: tuple[str, ...] = TEXT_SUFFIXES
) -> Iterator[str]:
    """Each path as given or, for a folder, the files below it with these suffixes, in order of name."""
    for path in (os.fspath(path) for path in paths):
        if not os.path.exists(path):
            raise FileNotFoundError(f"{path} does not exist. Give a file, or a folder of text files.")
        files = _below(path, suffixes) if os.path.isdir(path) else iter([path])
        first = next(files, None)
        if first is None:
            raise ValueError(f"{path} has no file that ends in {', '.join(suffixes)}. Give another folder.")
        yield first
        yield from files


def _below(folder: str, suffixes: tuple[str, ...]) -> Iterator[str]:
    for name in sorted(os.listdir(folder)):
        path = os.path.join(folder, name)
        if name.startswith("."):
            continue
        if os.path.isdir(path):
            if not os.path.islink(path):  # a link may lead back up
                yield from _below(path, suffixes)
        elif name.lower().endswith(suffixes):
            yield path


def check_length(text: str, name: object, max_length: int) -> None:
    """Refuse a document past the pipeline's limit, in the command's terms and before any work."""
    if len(text) > max_length:
        raise ValueError(
            f"{name} has {len(text):,} characters, over the limit of {max_length:,}. "
            f"Split it, or pass --max-length {len(text)}."
        )
