"""The sense of a connective: one model a sense, merged by confidence (section 2.2)."""

from collections.abc import Sequence

import numpy as np
from pycrfsuite import ItemSequence
from spacy.util import registry

from ....lexicon.word_tables import verb_class
from ....reading import Annotated, Link, Reading
from .crf import FLOOR, CrfExpert, Item, floored_log, heaviest
from .features import category, crossed, surroundings, window
from .outline import outline_at
from .pair_features import main_verb, negated, tense

_CONTEXT = 12  # words on either side that stand in for the arguments, which are not known yet


@registry.architectures("spacy_discourse.DeviExplicitSense.v1")
def make_explicit_sense_crfs(
    extended: bool = True, l1: float = 0.7, l2: float = 2.0, iterations: int = 30, min_count: int = 2
) -> "ExplicitSenseCrfs":
    return ExplicitSenseCrfs(
        "spacy_discourse.DeviExplicitSense.v1",
        extended=extended,
        l1=l1,
        l2=l2,
        iterations=iterations,
        min_count=min_count,
    )


class ExplicitSenseCrfs(CrfExpert):
    task = "sense"

    def fit(self, corpus: Sequence[Annotated], candidates: Sequence[Sequence[Link]]) -> None:
        examples = [
            (ItemSequence([self._item(reading, link)]), link.senses)
            for (reading, _), links in zip(corpus, candidates, strict=True)
            for link in links
            if link.senses and link.connective
        ]
        self.attrs["labels"] = sorted({sense for _, senses in examples for sense in senses})
        self.attrs["crfs"] = {
            sense: self.trained((items, ["yes" if sense in senses else "no"]) for items, senses in examples)
            for sense in self.labels
        }

    def score(self, reading: Reading, links: Sequence[Link]) -> np.ndarray:
        crfs = [self.crf(sense) for sense in self.labels]
        scores = np.full((len(links), len(crfs)), np.nan)
        for row, link in enumerate(links):
            if link.connective and crfs:
                items = ItemSequence([self._item(reading, link)])
                confidence = np.array([crf.marginals(items, ["yes"])[0, 0] for crf in crfs]) + FLOOR**2
                scores[row] = floored_log(confidence / confidence.sum())
        return scores

    def evidence(self, reading: Reading, link: Link) -> list[tuple[str, float]]:
        if not link.connective or not link.senses or link.senses[0] not in self.labels:
            return []
        return heaviest(self.crf(link.senses[0]).evidence(self._item(reading, link), "yes"))

    def _item(self, reading: Reading, link: Link) -> Item:
        first, last = link.connective[0], link.connective[-1]
        outline = outline_at(reading, first)
        name = f"connective={link.head}"
        neighbours = [f"word before={outline.word(first - 1)}", f"word after={outline.word(last + 1)}"]
        neighbours += [f"tag before={outline.tag(first - 1)}", f"tag after={outline.tag(last + 1)}"]
        item = ["bias", name, *window(outline, first), *crossed(name, neighbours)]
        if not self.extended:
            return item
        entry = reading.lexicon.entries.get(link.head or "")
        usual = entry.senses if entry else ()
        item += [f"usual sense={sense}" for sense in usual[:1]] + [f"listed sense={s}" for s in usual]
        left = range(max(0, first - _CONTEXT), first)
        right = range(last + 1, min(outline.end, last + 1 + _CONTEXT))
        verb = main_verb(reading, right)
        context = [
            f"tenses={tense(reading, left[::-1])} {tense(reading, right)}",
            f"negated={negated(reading, left)} {negated(reading, right)}",
            f"verb class={None if verb is None else verb_class(reading.lower[verb])}",
        ]
        nearby = [f"soon after={word}" for word in dict.fromkeys(reading.lower[word] for word in right[:4])]
        around = surroundings(reading, first, min(last, outline.end - 1))[:7]
        kind = category(reading, link)
        return item + nearby + crossed(name, around + context + nearby) + crossed(kind, context[:2])
