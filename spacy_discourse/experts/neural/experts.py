"""The network's heads as experts. They hold no weights: those are in the pipeline's one network."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from math import exp, log

import numpy as np
from spacy.util import registry

from ...reading import Annotated, Link, Reading
from ..expert import Expert, Suggester
from .inventory import BEGINS, CONTINUES, RESUMES
from .relation_heads import boundary_scores, sense_scores

FAINTEST_OPENING = 0.08
CLEAR_SIGNAL = 0.3  # the chance of a signalling word that makes an implicit relation an AltLex


class NeuralUsage(Expert):
    task = "usage"
    screens = True

    def score(self, reading: Reading, links: Sequence[Link]) -> np.ndarray:
        """A match is right if its words are tagged so, and the further words of a longer one are not."""
        tags = reading.encoding.head("connective")
        later_words: dict[int, dict[int, float]] = defaultdict(dict)
        for link in links:
            for word in link.connective[1:]:
                tag = CONTINUES if word - 1 in link.connective else RESUMES
                later_words[link.connective[0]][word] = exp(tags[word, tag])
        odds = []
        for link in links:
            chance = exp(tags[link.connective[0], BEGINS])
            for word, belongs in later_words[link.connective[0]].items():
                chance *= belongs if word in link.connective else 1 - belongs
            odds.append(log((chance + 1e-6) / (1 - chance + 1e-6)))
        return np.array(odds)


class NeuralSense(Expert):
    task = "sense"
    reads_any_type = True

    def fit(self, corpus: Sequence[Annotated], candidates: Sequence[Sequence[Link]]) -> None:
        network = corpus[0].reading.backbone.network
        assert network is not None
        self.attrs["labels"] = network.inventory.senses

    def score(self, reading: Reading, links: Sequence[Link]) -> np.ndarray:
        return sense_scores(reading, links)[0]

    def completed(self, reading: Reading, links: list[Link]) -> list[Link]:
        """Each implicit link gets the likeliest of the connectives that suit its sense."""
        inventory = reading.encoding.network.inventory
        column = {word: number for number, word in enumerate(inventory.implied)}
        result = []
        for link in links:
            if link.type == "Implicit" and link.senses and (words := _suitable(reading, link.senses[0])):
                scores = sense_scores(reading, [link])[1][0]
                link = replace(link, implied=words[scores[[column[word] for word in words]].argmax()])
            result.append(link)
        return result


def _suitable(reading: Reading, sense: str) -> list[str]:
    """The connectives that training saw implied with a sense: if it can, those that usually have it."""
    seen = reading.encoding.network.inventory.implied_by_sense.get(sense, [])
    entries = reading.lexicon.entries
    return [word for word in seen if word not in entries or sense in entries[word].senses[:2]] or seen


class NeuralArguments(Expert):
    task = "arguments"
    reads_any_type = True

    def score(self, reading: Reading, links: Sequence[Link]) -> np.ndarray:
        return boundary_scores(reading, links)


class NeuralType(Expert):
    task = "type"
    learns = False

    def score(self, reading: Reading, links: Sequence[Link]) -> np.ndarray:
        return reading.encoding.head("opening")[[link.anchor for link in links]]

    def completed(self, reading: Reading, links: list[Link]) -> list[Link]:
        return [
            self._signalled(reading, link)
            if link.type in ("Implicit", "AltLex") and not link.connective
            else link
            for link in links
        ]

    def _signalled(self, reading: Reading, link: Link) -> Link:
        """The likeliest word of Arg2, with the neighbours that are at least half as likely."""
        chances = (
            np.exp(reading.encoding.head("signal")[list(link.arg2), 1]) * reading.is_content[list(link.arg2)]
        )
        first = last = int(chances.argmax())
        if link.type == "Implicit" and chances[first] < CLEAR_SIGNAL:
            return link
        least = chances[first] / 2
        while first > 0 and chances[first - 1] > least:
            first -= 1
        while last + 1 < len(chances) and chances[last + 1] > least:
            last += 1
        return replace(link, type="AltLex", connective=link.arg2[first : last + 1], implied=None)


def suggest_openings(reading: Reading, explicit: Sequence[Link]) -> list[Link]:
    """Words at which the network sees any chance that an Arg2 opens, as links without arguments yet."""
    likely = (reading.encoding.head("opening")[:, 0] < log(1 - FAINTEST_OPENING)) & reading.is_content
    return [Link("Implicit", arg2=(word,)) for word in likely.nonzero()[0].tolist()]


@registry.misc("spacy_discourse.neural_openings.v1")
def make_neural_openings() -> Suggester:
    return suggest_openings


@registry.architectures("spacy_discourse.NeuralUsage.v1")
def make_neural_usage() -> Expert:
    return NeuralUsage("spacy_discourse.NeuralUsage.v1")


@registry.architectures("spacy_discourse.NeuralSense.v1")
def make_neural_sense() -> Expert:
    return NeuralSense("spacy_discourse.NeuralSense.v1")


@registry.architectures("spacy_discourse.NeuralArguments.v1")
def make_neural_arguments() -> Expert:
    return NeuralArguments("spacy_discourse.NeuralArguments.v1")


@registry.architectures("spacy_discourse.NeuralType.v1")
def make_neural_type() -> Expert:
    return NeuralType("spacy_discourse.NeuralType.v1")
