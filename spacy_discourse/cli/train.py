"""`spacy-discourse train` and `spacy-discourse label`"""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer
from spacy.cli._util import parse_config_overrides

from . import options
from .app import app

TRAINING_LIBRARIES = ("torch", "transformers", "onnx")


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def train(
    context: typer.Context,
    config: Annotated[
        Path, typer.Argument(exists=True, dir_okay=False, help="A config such as configs/network.cfg.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A folder for the checkpoint and the trained pipeline.")
    ],
) -> None:
    """Train the network, or go on from its checkpoint. Override settings like --paths.train FILE."""
    if missing := [name for name in TRAINING_LIBRARIES if not find_spec(name)]:
        raise ValueError(f'Training needs {", ".join(missing)}. Run: pip install "spacy-discourse[train]"')
    from ..training.settings import Settings

    settings = Settings.read(config, parse_config_overrides(context.args))
    from ..training import train as training

    training.train(settings, output)
    typer.echo(f"Wrote {output / training.PIPELINE}.")


@app.command()
def label(
    teacher: Annotated[Path, typer.Argument(help="The folder of a trained pipeline.")],
    texts: Annotated[list[Path], typer.Argument(help="Plain text files, or folders of them.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder for the labels.")],
    words: Annotated[int, typer.Option(min=1, help="Stop after about this many words.")] = 1_000_000,
    threads: options.Threads = 1,
) -> None:
    """Label text with a teacher's distributions, for a student to learn from. Run it again to resume."""
    from ..training.teach import label_texts

    label_texts(options.load_pipeline(str(teacher), threads=threads), texts, output, words)
