"""The Typer application that every command adds itself to, and how a command ends."""

import os
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from ..version import VERSION

# What a shell reports for a process that SIGINT or SIGPIPE ended.
INTERRUPTED = 130
PIPE_CLOSED = 141

_LISTED_FIRST = ("parse", "profile", "corpus")


def one_line(message: object) -> str:
    """A message as one line that is safe in a terminal: it may quote a user's file name or text."""
    joined = " ".join(filter(None, (line.strip() for line in str(message).split("\n"))))
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in joined)


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror and error.filename:
        return f"{error.filename}: {error.strerror}. Check the path and its permissions."
    return str(error)


class _Commands(TyperGroup):
    """Ends every command in the same way, whether spaCy's command line or ours started it."""

    def list_commands(self, ctx: Any) -> list[str]:
        return [*_LISTED_FIRST, *sorted(set(self.commands) - set(_LISTED_FIRST))]

    def invoke(self, ctx: Any) -> Any:
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
            return result
        except BrokenPipeError:
            # Python flushes standard output once more as it exits, and would complain again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise typer.Exit(PIPE_CLOSED) from None
        except KeyboardInterrupt:
            raise typer.Exit(INTERRUPTED) from None
        except (ValueError, OSError) as error:
            typer.echo(f"Error: {one_line(_describe(error))}", err=True)
            raise typer.Exit(1) from error


app = typer.Typer(
    name="discourse",
    cls=_Commands,
    help="Find, score and convert discourse relations.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"spacy-discourse {VERSION}")
        raise typer.Exit()


@app.callback()
def _common_options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    pass
