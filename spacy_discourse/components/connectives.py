"""The first stage: which words are explicit connectives."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..annotation import Relation
from ..decoding.mixing import best_weights, binary_surprise, f_score, mixed, sigmoid
from ..lexicon import Lexicon
from ..reading import Annotated, Backbone, Link, Reading
from ..reading.segments import set_segments
from ..reading.translate import annotated, runs, to_relation
from ..reading.words import PARAGRAPH_BREAKS
from ..syntax.sources import adopt_benepar_trees
from . import presets
from .panel import Files, backbone_from_files, backbone_to_files
from .stage import Stage, forget_reading

# Log-odds past which the network's word is final, so that its sentence needs no tree.
SURE = 2.5
SURE_OF_RARE = 7.0


def candidates(reading: Reading) -> list[Link]:
    return [
        Link(connective=words, head=head)
        for words, head in reading.lexicon.match(reading.lower, reading.sentences)
    ]


class ConnectiveFinder(Stage):
    kind = "discourse_connective"
    tasks = ("usage",)

    def __init__(self, *stage: Any, paragraphs: str, threads: int) -> None:
        super().__init__(*stage)
        if paragraphs not in PARAGRAPH_BREAKS:
            known = " or ".join(map(repr, PARAGRAPH_BREAKS))
            raise ValueError(f"{self.name!r} has no paragraphs={paragraphs!r}. Use {known}.")
        if threads < 1:
            raise ValueError(f"{self.name!r} cannot run on threads={threads}. Use 1 or more.")
        self.paragraphs, self.threads = paragraphs, threads

    @property
    def backbone(self) -> Backbone:
        if self._backbone is None:
            if self._experts:
                self._backbone = backbone_from_files(presets.preset_files(self.preset, self.kind))
            else:
                self._restore(presets.preset_files(self.preset, self.kind))
        assert self._backbone is not None
        return self._backbone

    @backbone.setter
    def backbone(self, backbone: Backbone) -> None:
        self._backbone = backbone

    def segment(self, doc: Doc) -> Doc:
        """Set only the sentences and paragraphs, for a parser that runs ahead of this stage."""
        set_segments(self.read(doc))
        return doc

    def predict(self, doc: Doc) -> list[Relation]:
        reading = self.read(doc)
        if "decided" in reading.memo:  # a second run, and the Doc's tags, trees or paragraphs may be new
            forget_reading()
            reading = self.read(doc)
        reading.memo["decided"] = True
        others = [relation for relation in doc._.discourse_relations if relation.type != "Explicit"]
        return others + [to_relation(reading, link) for link in self.decide(reading, [])]

    def __call__(self, doc: Doc) -> Doc:
        adopt_benepar_trees(doc)
        return super().__call__(doc)

    def set_annotations(self, doc: Doc, relations: list[Relation]) -> None:
        self.segment(doc)
        super().set_annotations(doc, relations)

    def decide(self, reading: Reading, links: list[Link]) -> list[Link]:
        found = candidates(reading)
        if found:
            log_odds = self._log_odds(self._scores(reading, found), self._rare(reading, found))
            found = _without_overlaps(found, sigmoid(log_odds), self.panel.tuned["threshold"])
        # A connective that only a rule found has no probability from the experts.
        return [
            replace(link, score=0.5) if link.score is None else link
            for link in self.corrected(reading, found)
        ]

    def _rare(self, reading: Reading, links: Sequence[Link]) -> np.ndarray:
        """Flags for the heads that training hardly saw. It saw bare prepositions, in their other uses."""
        entries = [reading.lexicon.entries[link.head or ""] for link in links]
        return np.array([entry.is_rare and entry.category != "preposition" for entry in entries])

    def _scores(self, reading: Reading, links: Sequence[Link]) -> list[np.ndarray]:
        first, *others = self.panel.experts_for("usage")
        scores = [first.score(reading, links)]
        rows = np.arange(len(links))
        if first.screens:
            rows = np.flatnonzero(abs(scores[0]) < np.where(self._rare(reading, links), SURE_OF_RARE, SURE))
        for expert in others:
            scores.append(np.full(len(links), np.nan))
            if len(rows):
                scores[-1][rows] = expert.score(reading, [links[row] for row in rows.tolist()])
        return scores

    def _log_odds(self, scores: list[np.ndarray], rare: np.ndarray) -> np.ndarray:
        """Dev has too few rare connectives to tune on, so for those the experts count alike."""
        weights = self.panel.weights_for("usage")
        log_odds = mixed(scores, weights) + self.panel.tuned["bias"]
        return (
            np.where(rare, mixed(scores, [1 / len(weights)] * len(weights)), log_odds)
            if rare.any()
            else log_odds
        )

    def _prepare(self, train: Sequence[Doc]) -> None:
        backbone = Backbone(Lexicon.bundled(), self.backbone.network)
        documents = (annotated(doc, backbone) for doc in train)
        observations = (
            (_pieces(reading, link), link.head, link.senses)
            for reading, links in documents
            for link in links
            if link.explicit
        )
        self.backbone = Backbone(backbone.lexicon.grown(observations), backbone.network)

    def _fit(self, corpus: list[Annotated]) -> None:
        proposed = [candidates(reading) for reading, _ in corpus]
        for expert in self.panel.experts.values():
            expert.fit(corpus, proposed)
        self.panel.labels = ["Explicit"]

    def _tune(self, dev: list[Annotated]) -> None:
        experts = len(self.panel.experts)
        self.panel.set_weights("usage", [1 / experts] * experts)
        self.panel.tuned = {"bias": 0.0, "threshold": 0.5}
        cases = [
            (
                links,
                self._scores(reading, links),
                self._rare(reading, links),
                {g.connective for g in gold if g.explicit},
            )
            for reading, gold in dev
            if (links := candidates(reading))
        ]
        if not cases:
            return
        common = ~np.concatenate([rare for _, _, rare, _ in cases])
        stacked = list(np.concatenate([np.array(scores) for _, scores, _, _ in cases], axis=1)[:, common])
        right = np.array([link.connective in gold for links, *_, gold in cases for link in links])[common]
        *weights, bias = best_weights(
            lambda x: binary_surprise(mixed(stacked, x[:-1]) + x[-1], right), experts, 1
        )
        self.panel.set_weights("usage", weights)
        self.panel.tuned["bias"] = bias

        def accuracy(threshold: float) -> float:
            hits = [
                link.connective in gold
                for links, scores, rare, gold in cases
                for link in _without_overlaps(links, sigmoid(self._log_odds(scores, rare)), threshold)
            ]
            return f_score(sum(hits), len(hits), sum(len(gold) for *_, gold in cases))

        self.panel.tuned["threshold"] = max((0.45, 0.4, 0.5, 0.35, 0.55, 0.3), key=accuracy)

    def _files(self) -> Files:
        files = super()._files()
        return files and files | backbone_to_files(self.backbone)


def _without_overlaps(links: Sequence[Link], chances: np.ndarray, threshold: float) -> list[Link]:
    taken: set[int] = set()
    kept = []
    for row in sorted(np.flatnonzero(chances >= threshold).tolist(), key=lambda row: -chances[row]):
        if taken.isdisjoint(links[row].connective):
            taken.update(links[row].connective)
            kept.append(replace(links[row], score=round(float(chances[row]), 4)))
    return sorted(kept, key=lambda link: link.anchor)


def _pieces(reading: Reading, link: Link) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(reading.lower[start:end]) for start, end in runs(link.connective))
