"""The Typer application that every command adds itself to."""

import typer

app = typer.Typer(
    name="discourse",
    help="Find, score and convert discourse relations.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
