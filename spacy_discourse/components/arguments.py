"""The third stage: the two arguments of each explicit connective."""

from dataclasses import replace

from spacy.tokens import Doc

from ..annotation import Relation
from ..decoding import arguments
from ..reading import Annotated, Link, Reading
from ..reading.translate import argument_extents, to_link
from .stage import Stage


class ArgumentFinder(Stage):
    kind = "discourse_args"
    tasks = ("arguments",)

    def predict(self, doc: Doc) -> list[Relation]:
        relations = list(doc._.discourse_relations)
        if not relations:
            return relations
        reading = self.read(doc)
        any_type = all(expert.reads_any_type for expert in self.panel.experts.values())
        links = {}
        for row, relation in enumerate(relations):
            if (
                relation.type == "Explicit"
                and relation.score is not None
                and (relation.arg1 or relation.arg2)
            ):
                relation = relations[row] = relation.replace(arg1=None, arg2=None)
            if not (relation.arg1 and relation.arg2):
                link = to_link(reading, relation)
                if link.connective if link.explicit else any_type and (link.arg2 or link.connective):
                    links[row] = link
        for (row, given), found in zip(
            links.items(), self.decide(reading, list(links.values())), strict=True
        ):
            arg1, arg2 = argument_extents(reading, _keeping(given, found))
            relations[row] = relations[row].replace(
                arg1=relations[row].arg1 or arg1, arg2=relations[row].arg2 or arg2
            )
        return relations

    def decide(self, reading: Reading, links: list[Link]) -> list[Link]:
        panel = self.panel
        found = arguments.with_arguments(
            reading,
            links,
            panel.experts_for("arguments"),
            panel.weights_for("arguments"),
            panel.tuned["adjacency"],
        )
        whole = [link for link, chance in found if chance and not _points_outside(reading, link)]
        corrected = iter(self.corrected(reading, whole))
        return [
            next(corrected)
            if chance and not _points_outside(reading, link)
            else _by_sentences(reading, given)
            for given, (link, chance) in zip(links, found, strict=True)
        ]

    def _fit(self, corpus: list[Annotated]) -> None:
        for expert in self.panel.experts.values():
            expert.fit(corpus, [_with_arguments(links) for _, links in corpus])

    def _tune(self, dev: list[Annotated]) -> None:
        known = [(reading, _with_arguments(links)) for reading, links in dev]
        cases = [
            (reading, [replace(link, arg1=(), arg2=()) for link in gold], gold) for reading, gold in known
        ]
        weights, self.panel.tuned["adjacency"] = arguments.tuned_weights(
            self.panel.experts_for("arguments"), cases
        )
        self.panel.set_weights("arguments", weights)


def _with_arguments(links: list[Link]) -> list[Link]:
    return [link for link in links if link.explicit and link.arg1 and link.arg2]


def _keeping(given: Link, found: Link) -> Link:
    """The arguments that a user gave, and whatever was found outside them."""
    if not (given.arg1 or given.arg2):
        return found
    taken = {*given.arg1, *given.arg2}
    arg1, arg2 = (
        tuple(word for word in argument if word not in taken) for argument in (found.arg1, found.arg2)
    )
    return replace(found, arg1=given.arg1 or arg1, arg2=given.arg2 or arg2)


def _points_outside(reading: Reading, link: Link) -> bool:
    """Whether the text opens with a word like "However", whose Arg1 it does not hold."""
    entry = reading.lexicon.entries.get(link.head or "")
    looks_back = entry is not None and entry.category in ("adverbial", "coordinator")
    return looks_back and not reading.is_content[: link.anchor].any()


def _by_sentences(reading: Reading, link: Link) -> Link:
    """Where the experts find nothing that fits: the rest of the sentence, and what comes before it."""
    sentence = reading.sentence_of[link.anchor]
    start, end = reading.sentences[sentence]
    outside = link.connective if link.explicit else ()
    arg1 = reading.trimmed(range(start, link.anchor))
    arg2 = reading.trimmed(word for word in range(link.anchor, end) if word not in outside)
    if not arg2:
        arg1, arg2 = (), arg1
    if not arg1 and sentence:
        arg1 = reading.trimmed(range(*reading.sentences[sentence - 1]))
    return replace(link, arg1=arg1, arg2=arg2)
