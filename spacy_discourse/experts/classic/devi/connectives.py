"""Which lexicon matches are connectives: a CRF tagger with a dictionary (section 2.2)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from spacy.util import registry

from ....reading import Annotated, Link, Reading
from .crf import FLOOR, CrfExpert, Item, Labelled, heaviest
from .features import category, crossed, surroundings, window
from .outline import outline_at

# A half of a paired connective begins with P, so that "if" and "if … then" get different scores.
TAGS = ("B", "P", "I", "O")


@registry.architectures("spacy_discourse.DeviConnective.v1")
def make_connective_crf(
    extended: bool = True, l1: float = 0.2, l2: float = 2.0, iterations: int = 60, min_count: int = 2
) -> "ConnectiveCrf":
    return ConnectiveCrf(
        "spacy_discourse.DeviConnective.v1",
        extended=extended,
        l1=l1,
        l2=l2,
        iterations=iterations,
        min_count=min_count,
    )


class ConnectiveCrf(CrfExpert):
    """Tags only the runs of words that the lexicon matched. The features see the words around them."""

    task = "usage"

    def fit(self, corpus: Sequence[Annotated], candidates: Sequence[Sequence[Link]]) -> None:
        def sequences() -> Iterator[Labelled]:
            for (reading, gold), links in zip(corpus, candidates, strict=True):
                tags = {word: tag for link in _connectives(links, gold) for word, tag in _tags(link).items()}
                for words, items in self._runs(reading, links):
                    yield items, [tags.get(word, "O") for word in words]

        self.attrs["crfs"] = {"connective": self.trained(sequences())}

    def score(self, reading: Reading, links: Sequence[Link]) -> np.ndarray:
        crf = self.crf("connective")
        marginals = {
            word: dict(zip(TAGS, row, strict=True))
            for words, items in self._runs(reading, links)
            for word, row in zip(words, crf.marginals(items, TAGS).tolist(), strict=True)
        }

        def probability(link: Link) -> float:
            """That of the least likely tag, or of the connective's stopping where it does."""
            tags = _tags(link)
            beyond = [word + 1 for word in tags if word + 1 not in tags and word + 1 in marginals]
            going_on = max((marginals[word]["I"] for word in beyond), default=0.0)
            return min(1 - going_on, *(marginals[word][tag] for word, tag in tags.items()))

        probabilities = np.clip([probability(link) for link in links], FLOOR, 1 - FLOOR)
        return np.log(probabilities / (1 - probabilities))

    def evidence(self, reading: Reading, link: Link) -> list[tuple[str, float]]:
        word = link.connective[0]
        matches = reading.lexicon.match(reading.lower, [reading.sentences[reading.sentence_of[word]]])
        links = [Link(connective=words, head=head) for words, head in matches if word in words]
        item = self._item(reading, word, links or [link])
        return heaviest(self.crf("connective").evidence(item, _tags(link)[word]))

    def _runs(self, reading: Reading, links: Sequence[Link]) -> Iterator[tuple[list[int], list[Item]]]:
        covering = defaultdict(list)
        for link in links:
            for word in link.connective:
                covering[word].append(link)
        runs: list[list[int]] = []
        for word in sorted(covering):
            if word - 1 not in covering or reading.sentence_of[word - 1] != reading.sentence_of[word]:
                runs.append([])
            runs[-1].append(word)
        for run in runs:
            yield run, [self._item(reading, word, covering[word]) for word in run]

    def _item(self, reading: Reading, word: int, links: Sequence[Link]) -> Item:
        outline = outline_at(reading, word)
        item = ["bias", *window(outline, word)]
        for link in links:
            entry = reading.lexicon.entries.get(link.head or "")
            if entry and not entry.ambiguous:
                item.append(f"dictionary={_tags(link)[word]}")
        if self.extended:
            for link in links:
                item += _match_features(reading, link, word)
        return list(dict.fromkeys(item))


def _match_features(reading: Reading, link: Link, word: int) -> Item:
    tags = _tags(link)
    tag, kind = tags[word], category(reading, link)
    first = max(other for other in tags if other <= word and tags[other] != "I")
    last = min(other for other in tags if other >= word and other + 1 not in tags)
    name = f"{tag}-{link.head}" + (" again" if first > link.connective[0] else "")
    features = [f"match={name}", f"category={tag}-{kind}"]
    if tag == "I" and len(link.connective) > 1:
        return features
    outline = outline_at(reading, word)
    around = surroundings(reading, first, last)
    words = [f"word[-1]={outline.word(first - 1)}", f"word[1]={outline.word(last + 1)}"]
    words += [f"tag[-1]={outline.tag(first - 1)}", f"tag[1]={outline.tag(last + 1)}"]
    words += [f"tag[0]={outline.tag(first)}", f"capital={reading.words[first][0].isupper()}"]
    return features + crossed(f"{tag}-{kind}", around) + crossed(name, around + words)


def _tags(link: Link) -> dict[int, str]:
    words = link.connective
    opening = "B" if words[-1] - words[0] + 1 == len(words) else "P"
    return {word: "I" if word - 1 in words else opening for word in words}


def _connectives(candidates: Sequence[Link], gold: Sequence[Link]) -> list[Link]:
    """For each gold connective, the longest candidate within it: modifiers are not always matched."""
    starting = defaultdict(list)
    for link in candidates:
        starting[link.connective[0]].append(link)
    found = []
    for true in gold:
        if true.explicit:
            near = (link for word in true.connective for link in starting[word])
            within = [link for link in near if set(link.connective) <= set(true.connective)]
            found += sorted(within, key=lambda link: (len(link.connective), link.head == true.head))[-1:]
    return found
