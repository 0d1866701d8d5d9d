"""Making a ready pipeline, and asking it about given arguments."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Span

from .annotation import Extent, Relation
from .components.presets import PRESETS, STAGES, stage_names
from .reading.translate import known_head, to_link
from .version import VERSION


def load(
    name: str | Path = "default", *, paragraphs: str | None = None, threads: int | None = None
) -> Language:
    """A pipeline with all four stages. `name` is "default", "classic" or the folder of a trained pipeline.

    `paragraphs` is "blank_line" or "newline". Settings left out are the preset's or the folder's own.
    """
    settings = {
        key: value for key, value in (("paragraphs", paragraphs), ("threads", threads)) if value is not None
    }
    if name not in PRESETS:
        first = stage_names(name).get(STAGES[0])
        return spacy.load(Path(name), config={"components": {first: settings}} if first and settings else {})
    nlp = spacy.blank("en", meta={"name": f"discourse_{name}", "version": VERSION})
    for stage in STAGES:
        nlp.add_pipe(stage, config={"preset": name, **(settings if stage == STAGES[0] else {})})
    return nlp


def stage_of(nlp: Language, kind: str) -> Any:
    stage = next((pipe for _, pipe in nlp.components if getattr(pipe, "kind", None) == kind), None)
    if stage is None:
        raise ValueError(f"This pipeline has no {kind!r} stage. Add it, or use spacy_discourse.load().")
    return stage


def classify(nlp: Language, pairs: Iterable[Sequence[Span | Extent | None]]) -> list[Relation]:
    """A relation with a sense for each `(arg1, arg2)` or `(arg1, arg2, connective)`. No Doc is changed."""
    relations = []
    for (_, explicit), group in groupby(map(_given, pairs), key=lambda r: (id(r.doc), r.type == "Explicit")):
        given = list(group)
        stage = stage_of(nlp, STAGES[1] if explicit else STAGES[3])
        stage.check_network()
        reading = stage.read(given[0].doc)
        links = [to_link(reading, relation) for relation in given]
        for relation, link in zip(given, links, strict=True):
            if not (link.arg1 and link.arg2 and (link.connective or not explicit)):
                raise ValueError(f"{relation!r} has a part with no word in it. Give each part at least one.")
        links = (
            stage.decide(reading, links)
            if explicit
            else stage.completed(reading, stage.sensed(reading, links))
        )
        relations += [
            relation.replace(
                senses=link.senses,
                sense_scores=link.sense_scores,
                score=1.0,
                connective_head=known_head(reading, link),
                implied_connective=link.implied,
            )
            for relation, link in zip(given, links, strict=True)
        ]
    return relations


def _given(pair: Sequence[Span | Extent | None]) -> Relation:
    if isinstance(pair, Span) or len(pair) not in (2, 3):
        raise ValueError(
            "classify takes a list of (arg1, arg2) or (arg1, arg2, connective), each part a Span."
        )
    connective = pair[2] if len(pair) == 3 else None
    relation = Relation(
        "Explicit" if connective else "Implicit", arg1=pair[0], arg2=pair[1], connective=connective
    )
    if not (relation.arg1 and relation.arg2):
        raise ValueError(f"{relation!r} has an empty argument. Give each at least one word.")
    if any(part.doc is not relation.doc for part in (relation.arg1, relation.arg2)):
        raise ValueError("The parts of a pair come from different Docs. Join them first, with Doc.from_docs.")
    return relation
