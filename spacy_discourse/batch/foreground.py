"""The input of `parse` and `profile`: checked before any work, then parsed a document at a time."""

import os
import sys
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn
from spacy.language import Language
from spacy.tokens import Doc

from ..annotation.senses import CONLL, PDTB2, PDTB3
from ..formats import Report, read_corpus
from ..formats.text import check_length, read_text, text_files
from .job import model_name
from .settings import Settings
from .source import JSONL_SUFFIXES, MOST_BYTES_A_CHARACTER, read_lines

_STDIN = "-"
_LONG_WORK = 10_000  # characters, which take a second or more
_TABLE = 'is a table, not plain text. Save it as JSONL, with one {"text": ...} on each line.'
_NOT_PROSE = {".csv": _TABLE, ".tsv": _TABLE, ".spacy": "is a DocBin, not plain text. Add --from docbin."}


@dataclass
class Documents:
    paths: Sequence[str]
    settings: Settings
    stored_format: str | None = None
    report: Report = field(default_factory=Report)  # knows the files, so that no output replaces one
    _piped: dict[str, str] = field(default_factory=dict)  # texts that cannot be read twice

    @cached_property
    def nlp(self) -> Language:
        return self.settings.pipeline.load()

    @cached_property
    def files(self) -> list[str]:
        if self.stored_format:
            if not self.paths or _STDIN in self.paths:
                raise ValueError("--from reads files and folders, not standard input. Name one.")
            return list(self.paths)
        if not self.paths and sys.stdin.isatty():
            raise ValueError("There is nothing to parse. Name a text file or a folder, or pipe text in.")
        given = self.paths or [_STDIN]
        return [file for path in given for file in ([path] if path == _STDIN else text_files([path]))]

    def read(self) -> Generator[Doc, None, None]:
        """Docs with their relations. A text that would be refused is refused now, before any is parsed."""
        if self.stored_format:
            return self._stored(self.stored_format, self.report)
        self.report.files.update((Path(path), None) for path in self.files if path != _STDIN)
        sizes = [len(text) for _, text, _ in self._texts()]
        return self._parsed(self.nlp, len(sizes), sum(sizes))

    def senses(self) -> Iterator[str]:
        """The senses that the relations can have. A corpus is only read for them if the usual ones fail."""
        if self.stored_format:
            yield from (*PDTB3, *PDTB2, *CONLL)
            for doc in self._stored(self.stored_format, Report()):
                yield from (sense for relation in doc._.discourse_relations for sense in relation.senses)
            return
        for name in self.nlp.pipe_names:
            if self.nlp.get_pipe_meta(name).factory in ("connective_sense", "implicit_relations"):
                yield from self.nlp.pipe_labels[name]

    def _stored(self, format: str, report: Report) -> Generator[Doc, None, None]:
        encoding = self.settings.encoding
        corpora = [read_corpus(path, format, encoding=encoding, report=report) for path in self.files]
        return (doc for corpus in corpora for doc in corpus)

    def _parsed(self, nlp: Language, documents: int, characters: int) -> Generator[Doc, None, None]:
        bar = _progress_bar(shown=characters >= _LONG_WORK)
        task = bar.add_task("", total=characters)
        try:
            for number, (identifier, text, meta) in enumerate(self._texts(), start=1):
                bar.update(task, description=f"Parsing {number:,} of {documents:,}")
                bar.start()
                doc = nlp(text)
                doc.user_data.update(id=identifier, meta=meta, model=model_name(nlp))
                bar.advance(task, len(text))
                if sys.stdout.isatty():  # the bar makes way for the output
                    bar.stop()
                yield doc
        finally:
            bar.stop()

    def _texts(self) -> Iterator[tuple[Any, str, dict[str, Any]]]:
        for path in self.files:
            if not path.lower().endswith((*JSONL_SUFFIXES, ".json")):
                yield "stdin" if path == _STDIN else path, self._text(path), {}
                continue
            for record in read_lines(path, self.settings.encoding):
                identifier, text, meta = record.decode(self.settings)
                check_length(text, record.place, self.settings.pipeline.max_length)
                yield identifier, text, meta

    def _text(self, path: str) -> str:
        if path in self._piped:
            return self._piped[path]
        if advice := _NOT_PROSE.get(Path(path).suffix.lower()):
            raise ValueError(f"{path} {advice}")
        if path == _STDIN:
            text = self._decoded(sys.stdin.buffer, "Standard input")
        else:
            with open(path, "rb") as file:
                text = self._decoded(file, path)
        if path == _STDIN or not os.path.isfile(path):
            self._piped[path] = text
        return text

    def _decoded(self, stream: BinaryIO, name: str) -> str:
        limit = self.settings.pipeline.max_length
        data = bytearray()
        while block := stream.read(1 << 20):
            data += block
            if len(data) > MOST_BYTES_A_CHARACTER * (limit + 1) and stream.read(1):
                raise ValueError(f"{name} is far over {limit:,} characters. Split it, or raise --max-length.")
        text = read_text(bytes(data), self.settings.encoding, name=name)
        check_length(text, name, limit)
        return text


def _progress_bar(shown: bool) -> Progress:
    console = Console(stderr=True)
    console.quiet = not (shown and console.is_terminal)  # older releases print a line for a disabled bar
    return Progress(
        *(SpinnerColumn(), TextColumn("{task.description}"), BarColumn(), TimeElapsedColumn()),
        console=console,
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
        disable=console.quiet,
    )
