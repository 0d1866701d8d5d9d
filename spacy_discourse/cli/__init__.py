"""The `spacy-discourse` command, which is also `python -m spacy discourse`."""

import importlib
import pkgutil

import spacy.cli

from .app import app

__all__ = ["app", "main"]

# A module adds its commands to the application as it is imported.
for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")

# spaCy only imports its `spacy_cli` entry points, and leaves the rest to them.
spacy.cli.app.add_typer(app)


def main() -> None:
    app(prog_name="spacy-discourse")
