"""The fourth stage: relations that no explicit connective signals."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from spacy.tokens import Doc

from ..annotation import Relation
from ..annotation.senses import cut
from ..decoding import arguments
from ..decoding.mixing import best_weights, f_score, mixed, normalised, surprise
from ..experts.expert import Task
from ..reading import NON_EXPLICIT_TYPES, SENSELESS, Annotated, Link, Reading
from ..reading.translate import to_link, to_relation
from .presets import STAGES
from .senses import SenseStage, is_rare
from .stage import forget_reading, registered

# A candidate less likely than this to be a relation is never kept, so it needs no arguments or sense.
FAINTEST = 0.25


class ImplicitFinder(SenseStage):
    kind = "implicit_relations"
    tasks = ("type", "arguments", "sense")

    def predict(self, doc: Doc) -> list[Relation]:
        reading = self.read(doc)
        explicit = [relation for relation in doc._.discourse_relations if relation.type == "Explicit"]
        links = [link for relation in explicit if (link := to_link(reading, relation)).connective]
        return explicit + [to_relation(reading, link) for link in self.decide(reading, links)]

    def set_annotations(self, doc: Doc, relations: list[Relation]) -> None:
        super().set_annotations(doc, relations)
        forget_reading()

    def decide(self, reading: Reading, links: list[Link]) -> list[Link]:
        tuned = self.panel.tuned
        kept = [
            link
            for link, rest in self._proposals(reading, links)
            if (link.score or 0) * rest ** tuned["caution"] >= tuned["threshold"]
        ]
        return [
            link for link in self.completed(reading, self.corrected(reading, kept)) if link.arg1 and link.arg2
        ]

    def completed(self, reading: Reading, links: list[Link]) -> list[Link]:
        """With implied connectives and AltLex words. An AltLex whose words no expert finds is Implicit."""
        for expert in self.panel.experts.values() if links else ():
            links = expert.completed(reading, links)
        return [
            replace(link, type="Implicit") if link.type == "AltLex" and not link.connective else link
            for link in links
        ]

    def candidates(self, reading: Reading, explicit: Sequence[Link]) -> list[Link]:
        if len(reading) < 2:
            return []
        # The network takes a connective that training hardly saw for the start of an implicit relation.
        spoken_for = {link.anchor for link in explicit if link.arg1 and is_rare(reading, link)}
        suggested = registered(self.panel.suggester)()(reading, explicit)
        return [link for link in suggested if link.anchor not in spoken_for]

    def _type_scores(self, reading: Reading, links: Sequence[Link]) -> list[np.ndarray]:
        return [expert.score(reading, links) for expert in self.panel.experts_for("type")]

    def _proposals(self, reading: Reading, explicit: Sequence[Link]) -> list[tuple[Link, float]]:
        """Complete links, each with the probability that its arguments and label are right if it is there."""
        links = self.candidates(reading, explicit)
        if not links:
            return []
        panel = self.panel
        scores = mixed(self._type_scores(reading, links), panel.weights_for("type"))
        scores[:, 0] += panel.tuned["bias"]
        types = {
            link.anchor: row for link, row in zip(links, np.exp(normalised(scores)).tolist(), strict=True)
        }
        links = [
            replace(link, score=round(1 - types[link.anchor][0], 4))
            for link in links
            if types[link.anchor][0] <= 1 - FAINTEST
        ]
        placed = [(link, 1.0) for link in links]
        if experts := panel.experts_for("arguments"):
            bare = [replace(link, arg1=(), arg2=(link.anchor,)) for link in links]
            placed = arguments.with_arguments(
                reading, bare, experts, panel.weights_for("arguments"), panel.tuned["adjacency"]
            )
        placed = [(link, chance) for link, chance in placed if chance and link.arg1]
        sensed = self.sensed(reading, [link for link, _ in placed])
        typed = (_typed(link, types[link.anchor]) for link in sensed)
        return [
            (link, chance * label_chance)
            for (link, label_chance), (_, chance) in zip(typed, placed, strict=True)
        ]

    def _fit(self, corpus: list[Annotated]) -> None:
        if not self.panel.experts_for("type") or not self.panel.suggester:
            raise ValueError(
                f"{self.name!r} needs a suggester and an expert for the task 'type'. Add them to its config."
            )
        for expert in self.panel.experts.values():
            if expert.learns:
                expert.fit(corpus, [self._asked(expert.task, document) for document in corpus])

    def _asked(self, task: Task, document: Annotated) -> list[Link]:
        reading, gold = document
        if task == "type":
            return self.candidates(reading, [link for link in gold if link.explicit])
        return [link for link in _non_explicit(gold) if link.senses or task == "arguments"]

    def _tune(self, dev: list[Annotated]) -> None:
        cases = [
            (reading, self._explicit_links(reading, links), _non_explicit(links)) for reading, links in dev
        ]
        with_senses = [(reading, [link for link in gold if link.senses]) for reading, _, gold in cases]
        self._tune_senses(
            [(reading, [replace(link, senses=()) for link in gold], gold) for reading, gold in with_senses]
        )
        if experts := self.panel.experts_for("arguments"):
            bare = [
                (reading, [replace(g, arg1=(), arg2=(g.anchor,)) for g in gold], gold)
                for reading, _, gold in cases
            ]
            weights, self.panel.tuned["adjacency"] = arguments.tuned_weights(experts, bare)
            self.panel.set_weights("arguments", weights)
        self._tune_types(cases)
        self._tune_threshold(cases)

    def _explicit_links(self, reading: Reading, gold: list[Link]) -> list[Link]:
        """What the earlier stages find, or the gold links if the pipeline lacks one of them."""
        links: list[Link] = []
        for kind in STAGES[:3]:
            if (stage := self.sibling(kind)) is None:
                return [link for link in gold if link.explicit]
            links = stage.decide(reading, links)
        return links

    def _tune_types(self, cases: list[tuple[Reading, list[Link], list[Link]]]) -> None:
        experts = len(self.panel.experts_for("type"))
        scores, right = [np.empty((experts, 0, len(NON_EXPLICIT_TYPES)))], []
        for reading, explicit, gold in cases:
            if links := self.candidates(reading, explicit):
                kinds = {link.anchor: link.type.removesuffix("C") for link in gold}
                scores.append(np.array(self._type_scores(reading, links)))
                right += [NON_EXPLICIT_TYPES.index(kinds.get(link.anchor, "NoRel")) for link in links]
        stacked, one_hot = list(np.concatenate(scores, axis=1)), np.eye(len(NON_EXPLICIT_TYPES))
        *weights, self.panel.tuned["bias"] = best_weights(
            lambda x: surprise(mixed(stacked, x[:-1]) + x[-1] * one_hot[0], one_hot[right]), experts, 1
        )
        self.panel.set_weights("type", weights)

    def _tune_threshold(self, cases: list[tuple[Reading, list[Link], list[Link]]]) -> None:
        """Keep a relation by its score and, as far as helps, by how sure its arguments and label are."""
        rows = []
        for reading, explicit, gold in cases:
            answers = {answer for link in gold for answer in _answers(reading, link)}
            rows += [
                (link.score, rest, not answers.isdisjoint(_answers(reading, link)))
                for link, rest in self._proposals(reading, explicit)
            ]
        scores, rests, right = np.array(rows, dtype=float).reshape(-1, 3).T

        def accuracy(setting: tuple[float, float]) -> float:
            kept = scores * rests ** setting[0] >= setting[1]
            return f_score(right[kept].sum(), kept.sum(), sum(len(gold) for *_, gold in cases))

        settings = product((0.0, 0.5, 1.0), (0.1, 0.125, 0.15, 0.175, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.6))
        self.panel.tuned["caution"], self.panel.tuned["threshold"] = max(settings, key=accuracy)


def _non_explicit(links: list[Link]) -> list[Link]:
    return [link for link in links if link.type not in ("Explicit", "NoRel") and link.arg1]


def _typed(link: Link, chances: list[float]) -> tuple[Link, float]:
    """The link with its likeliest type, and the chance that its type and level-2 sense are right."""
    shares = dict(
        zip(NON_EXPLICIT_TYPES[1:], (chance / (1 - chances[0]) for chance in chances[1:]), strict=True)
    )
    kind = max(shares, key=lambda name: shares[name])
    if kind in SENSELESS:
        return replace(link, type=kind, senses=(), sense_scores={}), shares[kind]
    second_level = cut(link.senses[0], 2) if link.senses else ""
    sense_chance = sum(
        chance for sense, chance in link.sense_scores.items() if sense.startswith(second_level)
    )
    return replace(link, type=kind), (shares["Implicit"] + shares["AltLex"]) * (
        sense_chance if link.senses else 1
    )


def _answers(reading: Reading, link: Link) -> set[tuple]:
    """What must match for a link to be wholly right, once for each of its senses."""
    arg1, arg2 = (
        tuple(word for word in argument if reading.is_content[word]) for argument in (link.arg1, link.arg2)
    )
    return {(arg1, arg2, cut(label, 2)) for label in link.senses or (link.type,)}
