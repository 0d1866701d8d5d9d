"""`spacy-discourse score`: the CoNLL shared task's scorer."""

from pathlib import Path
from typing import Annotated

import srsly
import typer

from .app import app
from .options import Encoding


@app.command()
def score(
    gold: Annotated[Path, typer.Argument(help="The gold CoNLL relations file.")],
    predicted: Annotated[Path, typer.Argument(help="A parser's output, in the same format.")],
    partial: Annotated[
        bool, typer.Option("--partial", help="Accept arguments whose token F1 is 0.7 or more.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON in place of the table.")] = False,
    encoding: Encoding = None,
) -> None:
    """Score CoNLL relations files as the 2015 and 2016 shared tasks did."""
    from ..scoring.conll_files import score_files
    from ..scoring.tables import format_conll

    table = score_files(gold, predicted, partial=partial, encoding=encoding)
    title = "Partial match" if partial else "Exact match"
    typer.echo(srsly.json_dumps(table, indent=2) if as_json else format_conll(table, title))
