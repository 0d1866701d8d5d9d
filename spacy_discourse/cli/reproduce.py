"""`spacy-discourse reproduce`: the two papers' tables, with our figures beside the published ones."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from .app import app


class Paper(StrEnum):
    both = "both"
    pitler = "pitler"
    devi = "devi"


def _folder(description: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="DIR", help=description, rich_help_panel="On the PDTB-2")


@app.command()
def reproduce(
    corpus: Annotated[
        Path, typer.Option(metavar="DIR", help="A folder with train.spacy, dev.spacy and test.spacy.")
    ] = Path("corpus"),
    preset: Annotated[
        str, typer.Option(help="The pipeline for Lalitha Devi et al.'s table: a preset or a folder.")
    ] = "classic",
    paper: Annotated[Paper, typer.Option(case_sensitive=False, help="Whose tables to print.")] = Paper.both,
    # Strings, since project.yml passes an empty one for a folder that the user did not give.
    pdtb2: Annotated[str, _folder("The PDTB-2's pipe files, in place of --corpus and --preset.")] = "",
    raw: Annotated[str, _folder("The raw Wall Street Journal texts.")] = "",
    trees: Annotated[str, _folder("The Penn Treebank's .mrg files.")] = "",
    output: Annotated[Path, _folder("For the converted sections and the trained pipeline.")] = Path(
        "training/pdtb2"
    ),
    config: Annotated[
        Path, typer.Option(metavar="FILE", help="The config to train.", rich_help_panel="On the PDTB-2")
    ] = Path("configs/devi2015.cfg"),
) -> None:
    """Print the tables of the two papers, with our figures beside the published ones."""
    from rich.console import Console

    from ..reproduce.corpora import Pdtb2, Splits
    from ..reproduce.devi2015 import devi_tables
    from ..reproduce.pitler2009 import pitler_tables

    given = {"--pdtb2": pdtb2, "--raw": raw, "--trees": trees}
    if any(given.values()) and (missing := [option for option, path in given.items() if not path]):
        raise ValueError(f"The PDTB-2 needs its relations, raw texts and trees. Add {' and '.join(missing)}.")
    data = Pdtb2(Path(pdtb2), Path(raw), Path(trees), config, output) if pdtb2 else Splits(corpus, preset)
    for_pitler, for_devi = paper != Paper.devi, paper != Paper.pitler
    data.check(for_pitler, for_devi)

    typer.echo(f"{data.describe()}\n")
    progress = Console(stderr=True)
    if for_pitler:
        with progress.status("Cross-validating"):
            tables = list(pitler_tables(data.for_cross_validation()))
        typer.echo("\n".join(map(str, tables)))
    if for_devi:
        nlp = data.pipeline()
        with progress.status("Parsing the development and test data"):
            tables = list(devi_tables(nlp, data.held_out("dev", nlp), data.held_out("test", nlp)))
        typer.echo("\n".join(map(str, tables)))
