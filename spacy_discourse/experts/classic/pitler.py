"""Pitler and Nenkova (2009): MaxEnt for discourse usage and Naive Bayes for the class of sense."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
from spacy import registry

from ...annotation.senses import cut
from ...lexicon import RARE_BELOW
from ...reading import Annotated, Link, Reading
from ..expert import Expert
from .linear import Linear
from .pitler_features import FeatureSet, syntax_of

USAGE = "spacy_discourse.PitlerUsage.v1"
SENSE = "spacy_discourse.PitlerSense.v1"

VARIANCE = 1.0
SMOOTHING = 0.1

# This many matches in training, marked or not, are enough to learn a head from.
WELL_KNOWN = 20


@registry.architectures(USAGE)
def build_usage(
    connective: bool = True,
    syntax: bool = True,
    connective_syntax: bool = True,
    syntax_syntax: bool = True,
    blind_for_rare: bool = True,
    variance: float = VARIANCE,
    min_count: int = 2,
) -> Expert:
    features = FeatureSet(connective, syntax, connective_syntax, syntax_syntax)
    return PitlerUsage(features, blind_for_rare, variance, min_count)


@registry.architectures(SENSE)
def build_sense(
    connective: bool = True,
    syntax: bool = True,
    connective_syntax: bool = True,
    syntax_syntax: bool = False,
    abstain_on_rare: bool = True,
    smoothing: float = SMOOTHING,
) -> Expert:
    features = FeatureSet(connective, syntax, connective_syntax, syntax_syntax)
    return PitlerSense(features, abstain_on_rare, smoothing)


class PitlerUsage(Expert):
    """The published model, and a connective-blind one for the heads that it had too little to learn from."""

    task = "usage"

    def __init__(self, features: FeatureSet, blind_for_rare: bool, variance: float, min_count: int) -> None:
        super().__init__(
            USAGE, **asdict(features), blind_for_rare=blind_for_rare, variance=variance, min_count=min_count
        )
        self.features = features
        self.published, self.blind = Linear(), Linear()
        self.layers.extend([self.published, self.blind])
        self.attrs["sightings"] = {}

    def fit(self, corpus: Sequence[Annotated], candidates: Sequence[Sequence[Link]]) -> None:
        settings = self.attrs["settings"]
        cases, truths = [], []
        for (reading, gold), links in zip(corpus, candidates, strict=True):
            connectives = {link.connective for link in gold if link.explicit}
            cases += [(reading, link) for link in links]
            truths += [link.connective in connectives for link in links]
        if not cases:
            return
        examples = [self._published_features(*case) for case in cases]
        self.published.fit_maxent(
            examples, truths, variance=settings["variance"], min_count=settings["min_count"]
        )
        if settings["blind_for_rare"]:
            sightings = Counter(link.head for _, link in cases)
            self.attrs["sightings"] = dict(sightings)
            # Otherwise "and" and "in" would be nearly all that the blind model learnt from.
            weights = [min(1, WELL_KNOWN / sightings[link.head]) for _, link in cases]
            examples = [_blind_features(*case) for case in cases]
            self.blind.fit_maxent(
                examples,
                truths,
                variance=settings["variance"],
                min_count=settings["min_count"],
                weights=weights,
            )

    def score(self, reading: Reading, links: Sequence[Link]) -> np.ndarray:
        scores = np.full(len(links), np.nan, dtype="f")
        if self.published.is_fitted:
            rare = np.array([self._is_for_blind(reading, link) for link in links], dtype=bool)
            examples = [self._published_features(reading, links[i]) for i in np.flatnonzero(~rare).tolist()]
            scores[~rare] = self.published.scores(examples)[:, 0]
            if rare.any():
                examples = [_blind_features(reading, links[i]) for i in np.flatnonzero(rare).tolist()]
                scores[rare] = self.blind.scores(examples)[:, 0]
        return scores

    def evidence(self, reading: Reading, link: Link) -> list[tuple[str, float]]:
        if not (link.explicit and link.connective):
            return []
        if self._is_for_blind(reading, link):
            return self.blind.heaviest(_blind_features(reading, link))
        return self.published.heaviest(self._published_features(reading, link))

    def _published_features(self, reading: Reading, link: Link) -> list[str]:
        return self.features(link.head, syntax_of(reading, link))

    def _is_for_blind(self, reading: Reading, link: Link) -> bool:
        """A head that is common in the text but seldom marked, like "such as", is known well enough."""
        entry = reading.lexicon.entries.get(link.head or "")
        return (
            entry is not None
            and entry.is_rare
            and self.attrs["sightings"].get(link.head, 0) < WELL_KNOWN
            and self.blind.is_fitted
        )


def _blind_features(reading: Reading, link: Link) -> list[str]:
    """What the lexicon says of the head stands in for its name, beside the tree and the punctuation."""
    entry = reading.lexicon.entries.get(link.head or "")
    first, after = link.connective[0], link.connective[-1] + 1
    start, end = reading.sentences[reading.sentence_of[first]]
    syntax = syntax_of(reading, link)
    opens = first == start or not reading.is_content[first - 1] or reading.tags[first - 1] == "CC"
    context = [
        *syntax.named(),
        f"opens_clause={opens}",
        f"set_off={opens and after < end and reading.words[after] == ','}",
    ]
    category, ambiguous = (entry.category, entry.ambiguous) if entry else (None, True)
    return [
        f"category={category}",
        f"ambiguous={ambiguous}",
        *context,
        *(f"category={category} & {name}" for name in context),
    ]


class PitlerSense(Expert):
    """Its labels are the top level of the corpus's senses: the four classes, in the PDTB."""

    task = "sense"

    def __init__(self, features: FeatureSet, abstain_on_rare: bool, smoothing: float) -> None:
        super().__init__(SENSE, **asdict(features), abstain_on_rare=abstain_on_rare, smoothing=smoothing)
        self.features = features
        self.bayes = Linear()
        self.layers.append(self.bayes)
        self.attrs["sightings"] = {}

    def fit(self, corpus: Sequence[Annotated], candidates: Sequence[Sequence[Link]]) -> None:
        cases = [
            (reading, link) for reading, gold in corpus for link in gold if link.explicit and link.senses
        ]
        if cases:
            self.attrs["sightings"] = dict(Counter(link.head for _, link in cases))
            self.attrs["labels"] = self.bayes.fit_naive_bayes(
                [self.features(link.head, syntax_of(reading, link)) for reading, link in cases],
                [cut(link.senses[0], 1) for _, link in cases],
                smoothing=self.attrs["settings"]["smoothing"],
            )

    def score(self, reading: Reading, links: Sequence[Link]) -> np.ndarray:
        scores = np.full((len(links), len(self.labels)), np.nan, dtype="f")
        if judged := [i for i, link in enumerate(links) if self._judges(link)]:
            joint = self.bayes.scores(
                [self.features(links[i].head, syntax_of(reading, links[i])) for i in judged]
            )
            scores[judged] = joint - np.logaddexp.reduce(joint, axis=1, keepdims=True)
        return scores

    def evidence(self, reading: Reading, link: Link) -> list[tuple[str, float]]:
        decided = cut(link.senses[0], 1) if link.senses else None
        if not self._judges(link) or decided not in self.labels:
            return []
        return self.bayes.heaviest(
            self.features(link.head, syntax_of(reading, link)), self.labels.index(decided)
        )

    def _judges(self, link: Link) -> bool:
        """With a rare connective, Naive Bayes would be sure of itself on the tree's word alone."""
        if (
            self.attrs["settings"]["abstain_on_rare"]
            and self.attrs["sightings"].get(link.head, 0) < RARE_BELOW
        ):
            return False
        return link.explicit and bool(link.connective) and self.bayes.is_fitted
