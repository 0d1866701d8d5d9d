"""The sense of an Implicit or AltLex relation, and the connective that it implies (section 3)."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from spacy.util import registry

from ....lexicon.word_tables import brown_cluster
from ....reading import Annotated, Link, Reading
from .crf import CrfExpert, Item, floored_log, heaviest
from .pair_features import five_features, junction, negated, pattern, sense_features, texts


@registry.architectures("spacy_discourse.DeviImplicitSense.v1")
def make_implicit_sense_crf(
    extended: bool = True, l1: float = 0.5, l2: float = 15.0, iterations: int = 50, min_count: int = 2
) -> "ImplicitSenseCrf":
    return ImplicitSenseCrf(
        "spacy_discourse.DeviImplicitSense.v1",
        extended=extended,
        l1=l1,
        l2=l2,
        iterations=iterations,
        min_count=min_count,
    )


class ImplicitSenseCrf(CrfExpert):
    task = "sense"

    def fit(self, corpus: Sequence[Annotated], candidates: Sequence[Sequence[Link]]) -> None:
        patterns: dict[str, Counter[str]] = defaultdict(Counter)
        implied: dict[str, Counter[str]] = defaultdict(Counter)
        for reading, gold in corpus:
            for link in filter(_has_sense_and_arguments, gold):
                patterns[pattern(reading, link)][link.senses[0]] += 1
                if link.type == "Implicit" and link.implied:
                    implied[link.senses[0]][link.implied] += 1
        examples = []
        for (reading, _), links in zip(corpus, candidates, strict=True):
            for link in filter(_has_sense_and_arguments, links):
                # A relation must not learn its sense from the pattern that it supplied itself.
                others = patterns[pattern(reading, link)] - Counter(link.senses[:1])
                examples.append(([self._item(reading, link, _commonest(others))], link.senses[:1]))
        self.attrs["patterns"] = {key: _commonest(seen) for key, seen in patterns.items() if _commonest(seen)}
        self.attrs["implied"] = {sense: seen.most_common(1)[0][0] for sense, seen in implied.items()}
        self.attrs["labels"] = sorted({senses[0] for _, senses in examples})
        self.attrs["crfs"] = {"sense": self.trained(examples)}

    def score(self, reading: Reading, links: Sequence[Link]) -> np.ndarray:
        crf, labels = self.crf("sense"), self.labels
        rows = [crf.marginals([self._known_item(reading, link)], labels)[0] for link in links]
        return floored_log(np.reshape(rows, (len(links), len(labels))))

    def evidence(self, reading: Reading, link: Link) -> list[tuple[str, float]]:
        if not link.senses:
            return []
        return heaviest(self.crf("sense").evidence(self._known_item(reading, link), link.senses[0]))

    def completed(self, reading: Reading, links: list[Link]) -> list[Link]:
        """Each Implicit link gets the connective that training most often gave its sense."""
        return [
            replace(link, implied=self.attrs["implied"].get(link.senses[0]))
            if link.type == "Implicit" and link.senses and not link.implied
            else link
            for link in links
        ]

    def _known_item(self, reading: Reading, link: Link) -> Item:
        return self._item(reading, link, self.attrs["patterns"].get(pattern(reading, link)))

    def _item(self, reading: Reading, link: Link, pattern_sense: str | None) -> Item:
        class1, sign1, class2, sign2 = pattern(reading, link).split()
        item = ["bias", f"pattern's sense={pattern_sense}", f"polarities={sign1} {sign2}"]
        item += [f"Arg1 verb class={class1}", f"Arg2 verb class={class2}", *sense_features(reading, link)]
        if self.extended and link.arg2:
            item += junction(reading, link) + five_features(reading, link)
            item.append(f"negated={negated(reading, link.arg1)} {negated(reading, link.arg2)}")
            for name, argument in (("Arg1", link.arg1), ("Arg2", link.arg2)):
                item += [f"{name} cluster={brown_cluster(word)}" for word in texts(reading, argument)]
        return list(dict.fromkeys(item))


def _has_sense_and_arguments(link: Link) -> bool:
    return bool(link.senses and link.arg1 and link.arg2)


def _commonest(senses: Counter[str]) -> str | None:
    """A pattern counts as common once it has had the same sense twice."""
    return next((sense for sense, count in senses.most_common(1) if count > 1), None)
