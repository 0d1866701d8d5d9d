"""`spacy-discourse profile`"""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from ..batch.settings import PipelineSettings, Settings
from . import options
from .app import app
from .streams import Files, StoredFormat, destination, print_notes


@app.command()
def profile(
    files: Files = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write to this file.")] = None,
    stored_format: StoredFormat = None,
    preset: options.Preset = "default",
    paragraphs: options.Paragraphs = options.ParagraphBreak.blank_line,
    threads: options.Threads = 1,
    encoding: options.Encoding = None,
    max_length: options.MaxLength = options.DEFAULT_MAX_LENGTH,
    text_field: options.TextField = "text",
    id_field: options.IdField = None,
) -> None:
    """Write a CSV row of counts and rates for each document."""
    from ..batch.foreground import Documents
    from ..display.table import write_profiles

    pipeline = PipelineSettings(preset, str(paragraphs), threads, max_length)
    settings = Settings(pipeline, encoding=encoding, text_field=text_field, id_field=id_field)
    documents = Documents(files or (), settings, stored_format)
    with closing(documents.read()) as docs, destination(output, documents.report) as out:
        write_profiles(docs, out)
    print_notes(documents.report)
