"""A Doc's relations, and where they, its sentences and its paragraphs lie."""

import warnings
from itertools import pairwise

from spacy.tokens import Doc

from ..annotation import Relation, has_relations
from ..reading.words import PARAGRAPH_BREAKS

CLASSES = ("Temporal", "Contingency", "Comparison", "Expansion")


def relations_of(doc: Doc) -> tuple[Relation, ...]:
    """The relations, with a warning where their absence is likely to be an oversight."""
    if not isinstance(doc, Doc):
        raise TypeError(
            f"Expected a Doc, not {type(doc).__name__}. Pass nlp(text), or for a Span its as_doc."
        )
    if len(doc) and not has_relations(doc):
        warnings.warn(
            "This Doc was never given discourse relations. Make it with the pipeline from "
            "spacy_discourse.load(), and load a DocBin that was saved with store_user_data=True.",
            stacklevel=3,
        )
    return doc._.discourse_relations


def class_of(relation: Relation) -> str | None:
    """One of the four classes, or None for a relation with no sense or one of the user's own."""
    top = relation.sense_at(1)
    return top if top in CLASSES else None


def anchor(relation: Relation) -> int:
    """The character at which the connective starts or, without one, Arg2."""
    return (relation.connective or relation.arg2 or relation.arg1).offsets[0][0]


def bounds(relation: Relation) -> tuple[int, int]:
    """The characters from the start of the first piece to the end of the last."""
    pieces = relation.connective.offsets + relation.arg1.offsets + relation.arg2.offsets
    return min(start for start, _ in pieces), max(end for _, end in pieces)


def sentence_starts(doc: Doc) -> list[int]:
    """The first token of each sentence that is not whitespace. A Doc without sentences is one."""
    sentences = doc.sents if doc.has_annotation("SENT_START") else [doc[:]]
    firsts = (next((token.i for token in sentence if not token.is_space), None) for sentence in sentences)
    return [first for first in firsts if first is not None]


def paragraph_bounds(doc: Doc, text: str) -> list[tuple[int, int]]:
    """Each paragraph's characters, without the whitespace around it. No other text is left out."""
    if doc.spans.get("paragraphs"):
        breaks = {edge for span in doc.spans["paragraphs"] for edge in (span.start_char, span.end_char)}
    else:
        breaks = {match.end() for match in PARAGRAPH_BREAKS["blank_line"].finditer(text)}
    edges = sorted({0, *breaks, len(text)})
    pieces = ((start, text[start:end]) for start, end in pairwise(edges))
    return [
        (start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip()))
        for start, piece in pieces
        if piece.strip()
    ]
