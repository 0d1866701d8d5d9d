"""The second stage: the sense of each explicit connective."""

from dataclasses import replace

from spacy.tokens import Doc

from ..annotation import Relation
from ..decoding import senses
from ..decoding.mixing import mixed
from ..reading import SENSELESS, Annotated, Link, Reading
from ..reading.translate import known_head, to_link
from .stage import Stage


class SenseStage(Stage):
    """A stage with sense experts."""

    def sensed(self, reading: Reading, links: list[Link]) -> list[Link]:
        labels = self.panel.labels
        if not links or not labels:
            return links
        experts, weights = self.panel.experts_for("sense"), self.panel.weights_for("sense")
        scores = senses.expert_scores(experts, labels, reading, links)
        totals = mixed(scores, weights)
        if rare := [row for row, link in enumerate(links) if is_rare(reading, link)]:
            # Dev has too few rare connectives to tune on, and only the lexicon knows what they mean.
            full = [1.0 if e.knows_rare_heads else w for e, w in zip(experts, weights, strict=True)]
            totals[rare] = mixed(scores, full)[rare]
        return senses.with_senses(links, totals, labels)

    def _tune_senses(self, dev: list[tuple[Reading, list[Link], list[Link]]]) -> None:
        experts = self.panel.experts_for("sense")
        self.panel.labels = senses.inventory_of(experts)
        if experts:
            self.panel.set_weights("sense", senses.tuned_weights(experts, self.panel.labels, dev))


class SenseLabeller(SenseStage):
    kind = "connective_sense"
    tasks = ("sense",)

    def predict(self, doc: Doc) -> list[Relation]:
        relations = list(doc._.discourse_relations)
        if not relations:
            return relations
        reading = self.read(doc)
        explicit, others = {}, {}
        for row, relation in enumerate(relations):
            predicted = relation.score is not None
            if relation.type == "Explicit" and (predicted or not relation.senses):
                link = to_link(reading, relation)
                if link.connective:
                    explicit[row] = _bare(link) if predicted else link
            elif not (predicted or relation.senses or relation.type in SENSELESS):
                link = to_link(reading, relation)
                if link.arg2 or link.connective:
                    others[row] = link
        decided = dict(zip(explicit, self.decide(reading, list(explicit.values())), strict=True))
        if others:
            decided.update(zip(others, self._between_arguments(reading, list(others.values())), strict=True))
        for row, link in decided.items():
            relations[row] = relations[row].replace(
                senses=link.senses,
                sense_scores=link.sense_scores,
                connective_head=relations[row].connective_head or known_head(reading, link),
            )
        return relations

    def _between_arguments(self, reading: Reading, links: list[Link]) -> list[Link]:
        """Senses for the non-explicit relations that a user assigned."""
        last = self.sibling("implicit_relations")
        stage = last or self
        if any(expert.reads_any_type for expert in stage.panel.experts_for("sense")):
            return stage.sensed(reading, links)
        return [
            last.sensed(reading, [link])[0] if last and link.arg1 and link.arg2 else link for link in links
        ]

    def decide(self, reading: Reading, links: list[Link]) -> list[Link]:
        return self.corrected(reading, self.sensed(reading, links))

    def _fit(self, corpus: list[Annotated]) -> None:
        for expert in self.panel.experts.values():
            expert.fit(corpus, [_with_senses(links) for _, links in corpus])

    def _tune(self, dev: list[Annotated]) -> None:
        known = [(reading, _with_senses(links)) for reading, links in dev]
        self._tune_senses([(reading, [_bare(link) for link in gold], gold) for reading, gold in known])


def is_rare(reading: Reading, link: Link) -> bool:
    entry = reading.lexicon.entries.get(link.head or "")
    return link.explicit and entry is not None and entry.is_rare


def _with_senses(links: list[Link]) -> list[Link]:
    return [link for link in links if link.explicit and link.senses]


def _bare(link: Link) -> Link:
    """The link as the first stage leaves it."""
    return replace(link, arg1=(), arg2=(), senses=(), sense_scores={})
