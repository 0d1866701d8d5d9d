"""Pitler and Nenkova's two experiments: their instances, and cross-validation of the experts as published."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from typing import NamedTuple

from spacy.tokens import Doc

from ..annotation.senses import cut
from ..experts.classic.pitler import build_sense, build_usage
from ..experts.classic.pitler_features import FeatureSet
from ..lexicon import Lexicon
from ..reading import Annotated, Backbone, Link, Reading
from ..reading.translate import annotated, runs

FOLDS = 10


class Instances(NamedTuple):
    """A document's connectives, without their modifiers, and the other uses of the same strings."""

    reading: Reading
    connectives: list[Link]
    others: list[Link]

    @property
    def gold(self) -> Annotated:
        return Annotated(self.reading, self.connectives)

    @property
    def candidates(self) -> list[Link]:
        return self.connectives + self.others


class SenseDecision(NamedTuple):
    gold: tuple[str, ...]  # classes, the first sense's first
    predicted: str


def find_instances(docs: Iterable[Doc]) -> list[Instances]:
    backbone = Backbone(Lexicon.bundled())
    corpus = [annotated(doc, backbone) for doc in docs]
    if len(corpus) < FOLDS:
        raise ValueError(
            f"{FOLDS}-fold cross-validation needs {FOLDS} documents or more, and there are {len(corpus)}. "
            "Give a larger corpus."
        )
    backbone.lexicon = backbone.lexicon.grown(
        (tuple(tuple(reading.lower[slice(*run)]) for run in runs(link.connective)), link.head, link.senses)
        for reading, links in corpus
        for link in links
        if link.explicit
    )
    instances = [_instances(*document) for document in corpus]
    if sum(any(link.senses for link in document.connectives) for document in instances) < FOLDS:
        raise ValueError(
            f"Fewer than {FOLDS} documents have a connective with a sense. Give an annotated corpus."
        )
    return instances


def usage_decisions(corpus: Sequence[Instances], features: FeatureSet) -> list[tuple[bool, bool]]:
    """The (gold, predicted) usage of every instance, decided while its document was held out."""
    decisions = []
    for training, held_out in _folds(corpus):
        expert = build_usage(**asdict(features), blind_for_rare=False, min_count=1)
        expert.fit([document.gold for document in training], [document.candidates for document in training])
        for document in held_out:
            odds = expert.score(document.reading, document.candidates).tolist()
            decisions += [(i < len(document.connectives), score > 0) for i, score in enumerate(odds)]
    return decisions


def sense_decisions(corpus: Sequence[Instances], features: FeatureSet) -> list[SenseDecision]:
    decisions = []
    for training, held_out in _folds(corpus):
        expert = build_sense(**asdict(features), abstain_on_rare=False)
        expert.fit([document.gold for document in training], [document.connectives for document in training])
        for document in held_out:
            links = [link for link in document.connectives if link.senses]
            for link, column in zip(links, expert.score(document.reading, links).argmax(axis=1), strict=True):
                decisions.append(SenseDecision(_classes(link), expert.labels[column]))
    return decisions


def _classes(link: Link) -> tuple[str, ...]:
    return tuple(dict.fromkeys(cut(sense, 1) for sense in link.senses))


def _folds(corpus: Sequence[Instances]) -> Iterator[tuple[list[Instances], Sequence[Instances]]]:
    """Documents are dealt in turn, from the one with most connectives down, so that the folds are even."""
    ranked = sorted(corpus, key=lambda document: -len(document.connectives))
    for fold in range(FOLDS):
        yield [document for i, document in enumerate(ranked) if i % FOLDS != fold], ranked[fold::FOLDS]


def _instances(reading: Reading, links: list[Link]) -> Instances:
    lexicon = reading.lexicon
    matches_at: dict[int, list[Link]] = {}
    for words, head in lexicon.match(reading.lower, reading.sentences):
        if lexicon.entries[head].count:
            matches_at.setdefault(words[0], []).append(Link(connective=words, head=head))

    def within(link: Link) -> list[Link]:
        words = set(link.connective)
        return [m for word in link.connective for m in matches_at.get(word, ()) if words >= set(m.connective)]

    def bare(link: Link) -> Link:
        """A modifier would give the answer away, since only marked connectives have one."""
        heads = [match.connective for match in within(link) if match.head == link.head]
        spelt = [words for words in heads if " ".join(reading.lower[word] for word in words) == link.head]
        return replace(link, connective=min(spelt or heads, key=len, default=link.connective))

    connectives: dict[tuple[int, ...], Link] = {}
    for link in links:
        if link.explicit:  # a second sense may be a second relation
            earlier = connectives[link.connective].senses if link.connective in connectives else ()
            lower = [reading.lower[word] for word in link.connective]
            head = link.head if link.head in lexicon.entries else lexicon.head_of(lower) or " ".join(lower)
            connectives[link.connective] = replace(link, head=head, senses=earlier + link.senses)

    marked = {word for words in connectives for word in words}
    matches = [match for found in matches_at.values() for match in found if bare(match) == match]
    nested = {inner for match in matches for inner in within(match) if inner != match}
    others = [match for match in matches if match not in nested and marked.isdisjoint(match.connective)]
    return Instances(reading, [bare(link) for link in connectives.values()], others)
