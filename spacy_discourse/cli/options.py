"""Options that several commands share, and the pipeline that they describe."""

from enum import StrEnum
from typing import Annotated

import typer
from spacy.language import Language

from ..batch.settings import DEFAULT_MAX_LENGTH, PipelineSettings


class ParagraphBreak(StrEnum):
    blank_line = "blank_line"
    newline = "newline"


Preset = Annotated[
    str,
    typer.Option(
        "--preset", metavar="NAME", help='"default", "classic" or the folder of a trained pipeline.'
    ),
]
Paragraphs = Annotated[
    ParagraphBreak,
    typer.Option(
        "--paragraphs",
        metavar="END",
        case_sensitive=False,
        help="What ends a paragraph: blank_line or newline.",
    ),
]
Threads = Annotated[
    int, typer.Option("--threads", metavar="N", min=1, help="Threads that work on one document.")
]
Encoding = Annotated[
    str | None,
    typer.Option(
        "--encoding", metavar="NAME", help="The input's encoding, if not UTF-8, UTF-16 or Windows-1252."
    ),
]
MaxLength = Annotated[
    int,
    typer.Option(
        "--max-length", metavar="N", min=1, help="Refuse a document with more characters than this."
    ),
]
TextField = Annotated[
    str, typer.Option("--text-field", metavar="NAME", help="The field of a JSONL record with its text.")
]
IdField = Annotated[
    str | None, typer.Option("--id-field", metavar="NAME", help='The field with its id, if not "id".')
]


def load_pipeline(
    preset: str = "default",
    paragraphs: str = ParagraphBreak.blank_line,
    threads: int = 1,
    max_length: int = DEFAULT_MAX_LENGTH,
) -> Language:
    return PipelineSettings(preset, str(paragraphs), threads, max_length).load()
