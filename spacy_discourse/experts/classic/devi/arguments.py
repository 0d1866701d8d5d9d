"""Arguments by their four boundaries, with CRFs apart for one sentence and for two (section 2.3)."""

from collections.abc import Iterator, Sequence

import numpy as np
from spacy.util import registry

from ....reading import BEFORE, WIDTH, Annotated, Link, Reading
from .boundary_features import ARG1_LAST, BOUNDARY_NAMES, ORDER, Found, Search, scope_item
from .crf import CrfExpert, Item, Labelled, floored_log, heaviest

SCOPES = ("within", "between")

_BEAM = 4
_NEGLIGIBLE = 0.02


@registry.architectures("spacy_discourse.DeviArguments.v1")
def make_boundary_crfs(
    extended: bool = True,
    reach: int = 3,
    l1: float = 0.5,
    l2: float = 2.0,
    iterations: int = 40,
    min_count: int = 3,
) -> "BoundaryCrfs":
    """`reach` is how many sentences back Arg1 may start. The paper's is 1."""
    if reach < 1:
        raise ValueError(f"DeviArguments needs a reach of at least 1 sentence, not {reach}.")
    name = "spacy_discourse.DeviArguments.v1"
    return BoundaryCrfs(
        name, extended=extended, reach=reach, l1=l1, l2=l2, iterations=iterations, min_count=min_count
    )


class BoundaryCrfs(CrfExpert):
    """Each CRF goes outwards over its boundary's options, tagging them "near", "here" and then "far".

    So exactly one is chosen, and what an argument would have to cross counts too.
    """

    task = "arguments"

    def fit(self, corpus: Sequence[Annotated], candidates: Sequence[Sequence[Link]]) -> None:
        searches = [
            self._gold_search(reading, link)
            for (reading, _), links in zip(corpus, candidates, strict=True)
            for link in links
            if link.arg1 and link.arg2
        ]
        scopes = (([scope_item(s.reading, s.link, self.extended)], [SCOPES[s.between]]) for s in searches)
        crfs = {"scope": self.trained(scopes)}
        for between, scope in enumerate(SCOPES):
            chosen = [search for search in searches if search.between == between]
            for boundary in ORDER:
                crfs[f"{scope} {boundary}"] = self.trained(self._sequences(chosen, boundary))
        self.attrs["crfs"] = crfs

    def _gold_search(self, reading: Reading, link: Link) -> Search:
        between = reading.sentence_of[link.boundaries[ARG1_LAST]] < reading.sentence_of[link.anchor]
        return Search(reading, link, bool(between), self.attrs["settings"]["reach"])

    def _sequences(self, searches: Sequence[Search], boundary: int) -> Iterator[Labelled]:
        for search in searches:
            gold = dict(enumerate(search.link.boundaries))
            options = search.options(boundary, gold)
            if gold[boundary] in options and len(options) > 1:
                position = options.index(gold[boundary])
                tags = ["near"] * (position + 1) + ["here"] + ["far"] * (len(options) - position)
                yield self._items(search, boundary, gold, options), tags

    def _items(self, search: Search, boundary: int, found: Found, options: list[int]) -> list[Item]:
        items = [
            search.extended_item(boundary, found, word)
            if self.extended
            else search.published_item(boundary, word)
            for word in options
        ]
        return [["start"] * 5, *items, ["end"] * 5]

    def score(self, reading: Reading, links: Sequence[Link]) -> np.ndarray:
        scores = np.full((len(links), 4, WIDTH), np.nan, dtype=np.float32)
        for row, link in enumerate(links):
            searches = [Search(reading, link, b, self.attrs["settings"]["reach"]) for b in (False, True)]
            marginals = self._marginals(searches)
            if marginals is not None:
                sentences, origin = searches[0].visible, link.anchor - BEFORE
                start, end = reading.sentences[sentences[0]][0], reading.sentences[sentences[-1]][1]
                seen = slice(max(0, start - origin), end - origin)
                scores[row, :, seen] = floored_log(marginals[:, seen])
        return scores

    def _marginals(self, searches: list[Search]) -> np.ndarray | None:
        """(4, WIDTH) probabilities, merged over the likeliest ways to place the earlier boundaries."""
        reading, link = searches[0].reading, searches[0].link
        priors = self.crf("scope").marginals([scope_item(reading, link, self.extended)], SCOPES)[0]
        beam: list[tuple[float, Search, Found]] = [
            (prior + 1e-6, search, {}) for prior, search in zip(priors, searches, strict=True)
        ]
        marginals = np.zeros((4, WIDTH))
        for boundary in ORDER:
            grown: list[tuple[float, Search, Found]] = []
            for probability, search, found in sorted(beam, key=lambda entry: -entry[0]):
                if grown and probability < _NEGLIGIBLE * max(entry[0] for entry in beam):
                    break
                for word, chance in self._choices(search, boundary, found):
                    marginals[boundary, word - link.anchor + BEFORE] += probability * chance
                    grown.append((probability * chance, search, {**found, boundary: word}))
            if not grown:
                return None
            beam = sorted(grown, key=lambda entry: -entry[0])[:_BEAM]
        return marginals / marginals.sum(axis=1, keepdims=True)

    def _choices(self, search: Search, boundary: int, found: Found) -> list[tuple[int, float]]:
        options = search.options(boundary, found)
        if len(options) < 2:
            return [(word, 1.0) for word in options]
        crf = self.crf(f"{SCOPES[search.between]} {boundary}")
        chances = crf.marginals(self._items(search, boundary, found, options), ["here"])[1:-1, 0] + 1e-9
        return list(zip(options, (chances / chances.sum()).tolist(), strict=True))

    def evidence(self, reading: Reading, link: Link) -> list[tuple[str, float]]:
        if not (link.arg1 and link.arg2):
            return []
        search, found = self._gold_search(reading, link), dict(enumerate(link.boundaries))
        weights = []
        for boundary in ORDER:
            item = self._items(search, boundary, found, [found[boundary]])[1]
            crf = self.crf(f"{SCOPES[search.between]} {boundary}")
            weights += [(f"{BOUNDARY_NAMES[boundary]}: {f}", w) for f, w in crf.evidence(item, "here")]
        return heaviest(weights)
