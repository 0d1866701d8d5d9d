"""`spacy-discourse convert`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from . import options
from .app import app, one_line

if TYPE_CHECKING:
    from ..formats import Report


def _option(flag: str, metavar: str, help: str, **settings: Any) -> Any:
    return typer.Option(flag, metavar=metavar, help=help, **settings)


Raw = Annotated[Path | None, _option("--raw", "DIR", "The texts that the offsets point into.")]


@app.command()
def convert(
    source: Annotated[Path, typer.Argument(help="A corpus file or folder.")],
    source_format: Annotated[
        str, _option("--from", "FORMAT", "gum, pdtb3, pdtb2, conll, disrpt, jsonl or docbin.")
    ],
    target_format: Annotated[str, _option("--to", "FORMAT", "jsonl, docbin, conll, pdtb3 or disrpt.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A file for jsonl and docbin, else a folder. JSONL needs none."),
    ] = None,
    raw: Raw = None,
    trees: Annotated[Path | None, _option("--trees", "DIR", "Penn Treebank files to attach.")] = None,
    split: Annotated[
        str | None,
        _option("--split", "NAME", "GUM's train, dev or test; or the PDTB's, such as ji-train or devi-test."),
    ] = None,
    senses: Annotated[str | None, _option("--senses", "NAME", "Map senses to pdtb3, pdtb2 or conll.")] = None,
    level: Annotated[int | None, _option("--level", "N", "Cut senses to this level.", min=1, max=3)] = None,
    skip_invalid: Annotated[
        bool, typer.Option("--skip-invalid", help="Go on past faulty rows and files, and list them.")
    ] = False,
    checksum: Annotated[
        str | None, _option("--checksum", "HEX", "Fail unless the files that are read have this checksum.")
    ] = None,
    encoding: options.Encoding = None,
) -> None:
    """Convert a corpus from one format to another, and say what was left out."""
    from .. import formats
    from ..formats.report import CorpusError

    try:
        report = formats.convert(
            source,
            source_format,
            target_format,
            output,
            raw=raw,
            trees=trees,
            split=split,
            senses=senses,
            level=level,
            encoding=encoding,
            skip_invalid=skip_invalid,
            checksum=checksum,
        )
    except CorpusError as error:
        hint = "" if skip_invalid else " --skip-invalid goes on past faulty rows and files."
        raise ValueError(f"{str(error).rstrip('.')}.{hint}") from error
    print_report(report)


def print_report(report: "Report", things: str = "Relations") -> None:
    for note in (*report.notes(), f"Documents: {report.documents}. {things}: {report.relations}."):
        typer.echo(one_line(note), err=True)
