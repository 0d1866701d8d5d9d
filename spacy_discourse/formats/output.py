"""Output that appears whole or not at all."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from spacy.tokens import Doc

from .files import files_in
from .report import Report

_MAX_NAME_BYTES = 200
_UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*#\ufeff]|[^\S ]|\.(?=(?:pipes?|ann)$)', re.IGNORECASE)


@contextmanager
def staged(
    output: Path, report: Report, *, folder: bool = False, inputs: Iterable[Path] = ()
) -> Iterator[Path]:
    """A scratch path that takes the place of `output` if the block ends well.

    It never replaces one of the `inputs`, or a file that the `report` saw read. In an existing folder,
    only files of the same names are replaced.
    """
    given, output = output, output.resolve()
    if given.exists() and output.is_dir() != folder:
        kind, other = ("folder", "file") if folder else ("file", "folder")
        raise ValueError(
            f"{given} is a {other}, and this format is written as a {kind}. Choose another output."
        )
    protected = {path.resolve() for path in inputs}
    _check_targets([] if folder else [output], protected)
    # Scratch space beside the output is on the same file system, so a move cannot be left half done.
    is_device = given.is_char_device() or given.is_fifo()
    nearest = None if is_device else next(path for path in (output, *output.parents) if path.is_dir())
    with tempfile.TemporaryDirectory(dir=nearest, prefix=".partial-") as scratch:
        draft = Path(scratch) / (output.name or "output")
        if folder:
            draft.mkdir()
        yield draft
        if is_device:  # such as /dev/null, which must be written to and not replaced
            with draft.open("rb") as written, given.open("wb") as device:
                shutil.copyfileobj(written, device)
            return
        moves = {draft: output}
        if output.is_dir():
            moves = {path: output / path.relative_to(draft) for path in files_in(draft)}
            report.count(
                f"Other files already in {given}, left there", len({*files_in(output)} - {*moves.values()})
            )
        _check_targets(moves.values(), protected.union(path.resolve() for path in report.files))
        for path, target in moves.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            os.replace(path, target)


@contextmanager
def text_output(output: Path | None, report: Report) -> Iterator[TextIO]:
    """A UTF-8 stream to a file or to standard output. Neither gets anything unless the block ends well."""
    if output is not None:
        with staged(output, report) as draft, draft.open("w", encoding="utf-8", newline="\n") as stream:
            yield stream
        return
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n") as held:
        yield held
        held.seek(0)
        shutil.copyfileobj(held, sys.stdout)


def _check_targets(targets: Iterable[Path], inputs: set[Path]) -> None:
    for target in targets:
        if target.resolve() in inputs:
            raise ValueError(f"Writing {target} would replace the input. Choose another output.")
        if target.is_dir() or target.parent.is_file():
            raise ValueError(f"A file or folder is in the way of {target}. Choose another output.")


def named(docs: Iterable[Doc], report: Report) -> Iterator[tuple[str, Doc]]:
    """Each Doc with its id made into a file name that is safe and is no other's, in any letter case."""
    taken: dict[str, int] = {}
    for number, doc in enumerate(docs, 1):
        given = doc.user_data.get("id")
        name = "" if given is None else str(given)
        name = name.encode(errors="replace")[-_MAX_NAME_BYTES:].decode(errors="ignore")
        name = _UNSAFE.sub("_", name.lstrip("./\\ ").rstrip(".~ ")) or f"doc{number}"
        while (key := name.lower()) in taken:
            taken[key] += 1
            name = f"{name}-{taken[key]}"
        taken[key] = 1
        report.count(
            "Documents renamed, for a safe and unique file name", given is not None and name != str(given)
        )
        yield name, doc
