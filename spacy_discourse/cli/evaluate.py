"""`spacy-discourse evaluate`: score a pipeline on a corpus."""

from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import spacy
import srsly
import typer
from spacy.language import Language
from spacy.tokens import Doc

from .app import app, one_line
from .options import (
    DEFAULT_MAX_LENGTH,
    Encoding,
    MaxLength,
    ParagraphBreak,
    Paragraphs,
    Threads,
    load_pipeline,
)

_PICTURES = (".png", ".svg", ".pdf")


class Given(StrEnum):
    text = "text"
    tokens = "tokens"
    tags = "tags"
    syntax = "syntax"


@app.command()
def evaluate(
    pipeline: Annotated[
        str, typer.Argument(help='"default", "classic" or the folder of a trained pipeline.')
    ],
    corpus: Annotated[Path, typer.Argument(help="A file or folder with gold relations.")],
    source_format: Annotated[
        str | None,
        typer.Option(
            "--from", help="The corpus's format, as for convert. Not needed for DocBin, JSONL or GUM."
        ),
    ] = None,
    split: Annotated[str | None, typer.Option(help="Score only this split, such as dev.")] = None,
    raw: Annotated[
        Path | None, typer.Option(help="The folder of raw texts that the corpus points into.")
    ] = None,
    trees: Annotated[
        Path | None, typer.Option(help="A folder of Penn Treebank trees for the corpus.")
    ] = None,
    given: Annotated[
        Given,
        typer.Option(
            case_sensitive=False,
            help="What the pipeline gets: the text; the corpus's tokens and paragraphs; "
            "also its sentences and tags; or also its trees.",
        ),
    ] = Given.text,
    upstream: Annotated[
        str | None, typer.Option(help="A spaCy pipeline to run first, such as en_core_web_sm.")
    ] = None,
    benepar: Annotated[str | None, typer.Option(help="A benepar model whose trees the stages use.")] = None,
    level: Annotated[
        int, typer.Option(min=1, max=3, help="The level at which the tables compare senses.")
    ] = 3,
    resamples: Annotated[int, typer.Option(min=0, help="Bootstrap resamples; 0 for no intervals.")] = 1000,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON in place of the tables.")] = False,
    confusion: Annotated[Path | None, typer.Option(help="Draw the confusion matrix in this picture.")] = None,
    reliability: Annotated[
        Path | None, typer.Option(help="Draw the reliability plot in this picture.")
    ] = None,
    errors: Annotated[Path | None, typer.Option(help="List every error in this text file.")] = None,
    skip_invalid: Annotated[
        bool, typer.Option("--skip-invalid", help="Go on past faults in the corpus, and list them.")
    ] = False,
    encoding: Encoding = None,
    paragraphs: Paragraphs = ParagraphBreak.blank_line,
    threads: Threads = 1,
    max_length: MaxLength = DEFAULT_MAX_LENGTH,
) -> None:
    """Score a pipeline on a corpus with gold relations."""
    from rich.console import Console
    from rich.progress import track

    from ..formats import Report, read_corpus
    from ..formats.output import staged
    from ..scoring.run import evaluate_pipeline, inventory_of
    from ..scoring.summary import format_report

    for picture in filter(None, (confusion, reliability)):
        if picture.suffix.lower() not in _PICTURES:
            raise ValueError(f"{picture} is not a picture's name. End it with one of {', '.join(_PICTURES)}.")
    outputs = [path for path in (confusion, reliability, errors) if path]
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise ValueError("Two outputs have the same name. Give each a file of its own.")

    notes = Report(skip_invalid=skip_invalid)
    with ExitStack() as stack:
        drafts = {path: stack.enter_context(staged(path, notes, inputs=[corpus])) for path in outputs}
        source_format = source_format or _format_of(corpus)
        docs = list(
            read_corpus(
                corpus, source_format, raw=raw, trees=trees, split=split, encoding=encoding, report=notes
            )
        )
        docs = _annotated(docs, corpus, max_length)
        for note in notes.notes():
            typer.echo(one_line(note), err=True)
        nlp = load_pipeline(pipeline, paragraphs, threads, max_length)
        if benepar:
            _add_benepar(nlp, benepar, threads)
        first = spacy.load(upstream) if upstream else None
        if first:
            first.max_length = max_length

        inventory, console = inventory_of(docs), Console(stderr=True)
        shown = track(docs, "Evaluating", console=console, transient=True, disable=not console.is_terminal)
        evaluation = evaluate_pipeline(
            nlp, shown, given=given, upstream=first, inventory=inventory, level=level
        )
        report = evaluation.report(resamples)
        if errors:
            drafts[errors].write_text(str(evaluation.errors), encoding="utf-8")
        if confusion or reliability:
            from ..scoring.plots import plot_confusion, plot_reliability

            for path, plot in ((confusion, plot_confusion), (reliability, plot_reliability)):
                if path:
                    plot(report, drafts[path])

    setup = {
        "pipeline": pipeline,
        "corpus": str(corpus),
        "split": split,
        "given": str(given),
        "upstream": upstream,
        "benepar": benepar,
        "inventory": inventory,
    }
    if as_json:
        typer.echo(srsly.json_dumps(setup | report, indent=2))
    else:
        named = (f"{name}: {value}" for name, value in (setup | {"documents": len(docs)}).items() if value)
        typer.echo(f"{one_line(', '.join(named))}\n\n{format_report(report)}")


def _format_of(corpus: Path) -> str:
    if (corpus / "splits.md").is_file():
        return "gum"
    if corpus.suffix.lower() == ".jsonl":
        return "jsonl"
    if corpus.suffix.lower() == ".spacy" or not corpus.exists():  # the reader reports a missing path
        return "docbin"
    raise ValueError(f"The format of {corpus} cannot be told from its name. Give it with --from.")


def _annotated(docs: list[Doc], corpus: Path, max_length: int) -> list[Doc]:
    from ..annotation import has_relations
    from ..formats.text import check_length

    annotated = [doc for doc in docs if has_relations(doc)]
    if not any(doc._.discourse_relations for doc in annotated):
        raise ValueError(f"{corpus} has no gold relations to score against. Give an annotated corpus.")
    if len(annotated) < len(docs):
        typer.echo(f"Documents without annotation, left out: {len(docs) - len(annotated)}", err=True)
    for doc in annotated:
        check_length(doc.text, doc.user_data.get("id") or f"A document of {corpus}", max_length)
    return annotated


def _add_benepar(nlp: Language, model: str, threads: int) -> None:
    try:
        nlp.add_pipe("discourse_benepar", first=True, config={"model": model, "threads": threads})
    except ModuleNotFoundError as error:
        raise ValueError(error) from error
