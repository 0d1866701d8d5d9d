"""What the benchmarks share: sample text, a new process for each measurement, and tables.

Nothing here imports spaCy at the top. A child's peak memory starts from its parent's, and one
measurement begins where `import spacy` ends.
"""

import multiprocessing
import os
import platform
import random
import resource
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

DOCUMENT_CHARACTERS = 10_000


def in_new_process(function: Callable[..., T], *args: Any, cores: int = 1) -> T:
    """Call a function on so many cores, as in a plain install: nothing is warm and PyTorch is absent."""
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _prepare, (cores,)) as process:
        return process.submit(function, *args).result()


def _prepare(cores: int) -> None:
    sys.modules["torch"] = None  # type: ignore[assignment]  # or Thinc would import it
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-cores:])


def sample_documents(folder: Path, characters: int) -> list[str]:
    """The openings of a seeded random choice of the folder's files, at least this long in all."""
    from spacy_discourse.formats.text import read_text, text_files

    paths = list(text_files([folder]))
    random.Random(0).shuffle(paths)
    documents, length = [], 0
    for path in paths:
        text = read_text(path)[: min(DOCUMENT_CHARACTERS, characters)].strip()
        documents.append(text)
        length += len(text)
        if length >= characters:
            return documents
    raise SystemExit(f"{folder} gives {length:,} characters of the {characters:,} needed. Lower --size.")


def count_words(texts: Iterable[str]) -> int:
    return sum(len(text.split()) for text in texts)


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def describe_machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    processor = next(names, platform.machine())
    return f"{processor}, {os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}"


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for cells in (header, ["---", *["---:"] * (len(header) - 1)], *rows):
        print(f"| {' | '.join(cells)} |")
    print(flush=True)
