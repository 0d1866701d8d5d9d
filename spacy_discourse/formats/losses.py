"""Counting what a Doc holds and an output format cannot."""

from collections.abc import Callable

from spacy.tokens import Doc

from ..syntax.sources import upstream_tree
from .documents import implied_meta
from .report import Report
from .rows import head_of


def _has_sentences(doc: Doc) -> bool:
    return len(doc) > 1 and doc.has_annotation("SENT_START")


def _has_trees(doc: Doc) -> bool:
    sentences = doc.sents if _has_sentences(doc) else ()
    return any(upstream_tree(doc, [t.i for t in sentence if not t.is_space], 0) for sentence in sentences)


def _has_meta(doc: Doc) -> bool:
    return doc.user_data.get("meta") not in (None, {}, implied_meta(doc.user_data.get("id")))


def _has_span_groups(doc: Doc) -> bool:
    """Connectives and paragraphs come back from the relations and the text."""
    return any(spans for name, spans in doc.spans.items() if name not in ("connectives", "paragraphs"))


def _scores(doc: Doc) -> int:
    return sum(r.score is not None or bool(r.sense_scores) for r in doc._.discourse_relations)


def _own_heads(doc: Doc) -> int:
    """A reader gets the lexicon's heads back by itself."""
    return sum(
        r.connective_head not in (None, head_of(r.connective))
        for r in doc._.discourse_relations
        if r.connective
    )


_LOSSES: dict[str, tuple[str, Callable[[Doc], int]]] = {
    "sentences": ("Documents whose sentence boundaries were left out", _has_sentences),
    "tags": ("Documents whose tags were left out", lambda doc: len(doc) > 0 and doc.has_annotation("TAG")),
    "trees": ("Documents whose trees were left out", _has_trees),
    "meta": ("Documents whose metadata was left out", _has_meta),
    "groups": ("Documents whose span groups were left out", _has_span_groups),
    "scores": ("Relations whose scores were left out", _scores),
    "heads": ("Connective heads left out", _own_heads),
    "implied": (
        "Implied connectives left out",
        lambda doc: sum(bool(r.implied_connective) for r in doc._.discourse_relations),
    ),
}


def count_losses(doc: Doc, report: Report, *names: str) -> None:
    for name in names:
        description, times = _LOSSES[name]
        report.count(description, times(doc))
