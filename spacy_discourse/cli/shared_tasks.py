"""`spacy-discourse conll-parse`, `conll-senses` and `disrpt-mark`"""

import io
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from . import options
from .app import app
from .convert import Raw, print_report

Folder = Annotated[Path, typer.Argument(exists=True, help="The task's folder, with parses.json and raw/.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="By default, standard output.")]


@app.command("conll-parse")
def conll_parse(
    folder: Folder,
    output: Output = None,
    raw: Raw = None,
    preset: options.Preset = "default",
    threads: options.Threads = 1,
) -> None:
    """Parse a CoNLL folder on its own tokens and trees, into the shared task's output.json."""
    from ..formats.shared_tasks import parse_conll

    _run(parse_conll, folder, _output_json(output), preset, threads, raw)


@app.command("conll-senses")
def conll_senses(
    folder: Folder,
    output: Output = None,
    raw: Raw = None,
    preset: options.Preset = "default",
    threads: options.Threads = 1,
) -> None:
    """Label the given arguments of a CoNLL folder's relations-no-senses.json."""
    from ..formats.shared_tasks import label_conll_senses

    _run(label_conll_senses, folder, _output_json(output), preset, threads, raw)


@app.command("disrpt-mark")
def disrpt_mark(
    file: Annotated[Path, typer.Argument(exists=True, help="A .tok or .conllu file.")],
    output: Output = None,
    preset: options.Preset = "default",
    threads: options.Threads = 1,
) -> None:
    """Mark the connectives in one of DISRPT's token files."""
    from ..formats.shared_tasks import mark_disrpt

    _run(mark_disrpt, file, output, preset, threads, things="Connectives")


def _output_json(output: Path | None) -> Path | None:
    return output / "output.json" if output and output.is_dir() else output


def _run(
    job: Callable[..., Any],
    path: Path,
    output: Path | None,
    preset: str,
    threads: int,
    raw: Path | None = None,
    things: str = "Relations",
) -> None:
    from ..formats.output import text_output
    from ..formats.source import Source

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    nlp = options.load_pipeline(preset, threads=threads)
    source = Source(path, nlp.vocab, raw=raw)
    with text_output(output, source.report) as stream:
        job(nlp, source, stream)
    print_report(source.report, things)
