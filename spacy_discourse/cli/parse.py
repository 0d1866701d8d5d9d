"""`spacy-discourse parse`"""

from collections.abc import Callable, Iterable
from contextlib import closing
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TextIO

import typer

import spacy_discourse

from ..batch.settings import PipelineSettings, Settings
from . import options
from .app import app
from .streams import Files, StoredFormat, destination, print_notes


class Format(StrEnum):
    text = "text"
    concordance = "concordance"
    html = "html"
    csv = "csv"
    jsonl = "jsonl"
    docbin = "docbin"
    conll = "conll"
    pdtb3 = "pdtb3"
    disrpt = "disrpt"


_BY_SUFFIX = {
    ".html": Format.html,
    ".htm": Format.html,
    ".csv": Format.csv,
    ".jsonl": Format.jsonl,
    ".json": Format.jsonl,
    ".spacy": Format.docbin,
}


def _filter(flag: str, metavar: str, help: str, **settings: Any) -> Any:
    return typer.Option(flag, metavar=metavar, help=help, rich_help_panel="Choosing relations", **settings)


@app.command()
def parse(
    files: Files = None,
    format: Annotated[
        Format | None,
        typer.Option(
            "--format",
            "-f",
            metavar="FORMAT",
            case_sensitive=False,
            help=f"One of {', '.join(Format)}. By default text, or what --output ends in.",
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write to this file or folder.")
    ] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Say why each relation was found.")] = False,
    types: Annotated[
        list[str] | None, _filter("--type", "TYPE", "Such as Explicit. May be repeated.")
    ] = None,
    senses: Annotated[
        list[str] | None, _filter("--sense", "SENSE", "Such as Cause, at any level. May be repeated.")
    ] = None,
    connectives: Annotated[
        list[str] | None, _filter("--connective", "WORDS", "Such as however. May be repeated.")
    ] = None,
    min_score: Annotated[
        float | None,
        _filter("--min-score", "SCORE", "With --sense, the score is that sense's probability.", min=0, max=1),
    ] = None,
    stored_format: StoredFormat = None,
    preset: options.Preset = "default",
    paragraphs: options.Paragraphs = options.ParagraphBreak.blank_line,
    threads: options.Threads = 1,
    encoding: options.Encoding = None,
    max_length: options.MaxLength = options.DEFAULT_MAX_LENGTH,
    text_field: options.TextField = "text",
    id_field: options.IdField = None,
) -> None:
    """Find the discourse relations in text, and show or save them."""
    from ..analysis import Query
    from ..batch.foreground import Documents
    from ..display import page, records, table, terminal
    from ..formats import write_corpus

    format = format or _BY_SUFFIX.get(output.suffix.lower() if output else "", Format.text)
    if explain and (stored_format or format not in (Format.text, Format.jsonl)):
        raise ValueError("--explain needs text to parse, and --format text or jsonl. Leave one of them out.")
    pipeline = PipelineSettings(preset, str(paragraphs), threads, max_length)
    settings = Settings(pipeline, encoding=encoding, text_field=text_field, id_field=id_field)
    documents = Documents(files or (), settings, stored_format)
    query = Query(_listed(types), _listed(senses), _listed(connectives), min_score)

    with closing(documents.read()) as docs:
        query.check(documents.senses())
        explainer = partial(spacy_discourse.explain, documents.nlp) if explain else None
        views: dict[Format, Callable[[TextIO], None]] = {
            Format.text: lambda out: terminal.write_list(docs, out, query, explainer),
            Format.concordance: lambda out: terminal.write_concordance(docs, out, query),
            Format.html: lambda out: page.write_page(map(query.narrow, docs), out),
            Format.csv: lambda out: table.write_relations(docs, out, query),
            Format.jsonl: lambda out: records.write_records(docs, out, query, explainer),
        }
        if format in views:
            with destination(output, documents.report) as out:
                views[format](out)
        else:
            write_corpus(map(query.narrow, docs), format, output, report=documents.report)
    print_notes(documents.report)


def _listed(values: Iterable[str] | None) -> tuple[str, ...]:
    """The values of a flag that was repeated, or given a list with commas."""
    return tuple(name.strip() for value in values or () for name in value.split(",") if name.strip())
