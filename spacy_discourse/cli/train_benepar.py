"""The train-benepar command."""

from pathlib import Path
from typing import Annotated

import typer

from .app import app


@app.command("train-benepar")
def train_benepar(
    train: Annotated[Path, typer.Argument(help="A .spacy corpus with trees, to learn from.")],
    dev: Annotated[Path, typer.Argument(help="A .spacy corpus with trees, to score the model on.")],
    output: Annotated[Path, typer.Argument(help="The folder to write the model to.")],
    encoder: Annotated[
        str, typer.Option(help="A Hugging Face model's name or folder.")
    ] = "google-t5/t5-small",
    minutes: Annotated[float, typer.Option(min=0.01, help="Stop after this much training time.")] = 30,
    epochs: Annotated[int, typer.Option(min=1, help="Stop after this many epochs, if that is sooner.")] = 10,
    resume: Annotated[bool, typer.Option("--resume", help="Train the model in OUTPUT further.")] = False,
    seed: Annotated[int, typer.Option(help="The random seed.")] = 0,
) -> None:
    """Train a benepar model for the discourse_benepar component."""
    from ..components.benepar import import_benepar

    try:
        import_benepar()
    except ModuleNotFoundError as error:
        raise ValueError(error) from error
    from ..training import benepar

    train_trees, dev_trees = benepar.read_trees(train), benepar.read_trees(dev)
    parser = benepar.train_parser(
        train_trees,
        output,
        encoder=encoder,
        minutes=minutes,
        epochs=epochs,
        resume=resume,
        seed=seed,
        log=typer.echo,
    )
    typer.echo(f"Wrote {output}. Bracket F1 on {dev}: {100 * benepar.bracket_f1(parser, dev_trees):.1f}")
