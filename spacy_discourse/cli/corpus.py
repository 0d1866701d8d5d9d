"""`spacy-discourse corpus`"""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from . import options
from .app import app, one_line

SOME_DOCUMENTS_FAILED = 3  # 1 is a run that stopped, 2 a wrong use of the command


@app.command()
def corpus(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="INPUT", help="A JSONL file, gzipped or not, or a folder of text or JSONL files."
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for the shards.")],
    workers: Annotated[int, typer.Option(metavar="N", min=1, help="Processes on this machine.")] = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster instead.")
    ] = None,
    shard_size: Annotated[int, typer.Option(metavar="N", min=1, help="Documents in a shard.")] = 1000,
    text_field: options.TextField = "text",
    id_field: options.IdField = None,
    preset: options.Preset = "default",
    paragraphs: options.Paragraphs = options.ParagraphBreak.blank_line,
    threads: options.Threads = 1,
    encoding: options.Encoding = None,
    max_length: options.MaxLength = options.DEFAULT_MAX_LENGTH,
) -> None:
    """Parse a large corpus into shards of JSONL. Run it again to resume."""
    from ..batch.progress import describe, showing_progress
    from ..batch.run import run_corpus
    from ..batch.settings import PipelineSettings, Settings
    from ..batch.workers import DaskWorkers, LocalWorkers

    if scheduler and workers > 1:
        raise ValueError("With --scheduler the cluster decides how many workers there are. Drop --workers.")
    pipeline = PipelineSettings(preset, str(paragraphs), threads, max_length)
    settings = Settings(pipeline, shard_size, encoding, text_field, id_field)
    pool = DaskWorkers(scheduler) if scheduler else LocalWorkers(workers)
    with closing(pool), showing_progress() as report:
        tally = run_corpus(source, output, settings, pool, report)

    earlier = f" {tally.resumed:,} were done before." if tally.resumed else ""
    typer.echo(one_line(f"{output}: {describe(tally)}.{earlier}"), err=True)
    if tally.failed:
        typer.echo(one_line(f"The failures and their reasons are in {output / '*.failures'}."), err=True)
        raise typer.Exit(SOME_DOCUMENTS_FAILED)
