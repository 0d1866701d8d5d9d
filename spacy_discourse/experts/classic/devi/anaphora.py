"""A salience-based anaphora resolver, and the second engine of section 3, which asks it about pairs."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from spacy.util import registry

from ....reading import NON_EXPLICIT_TYPES, Annotated, Link, Reading
from ....syntax.tree import Tree
from ...expert import Expert
from .crf import floored_log
from .outline import CLAUSES, Outline, outline_of
from .pair_types import gold_types, is_sentence_pair

# What a mention earns for its place in the sentence. The sum halves with each sentence that passes.
SALIENCE = {"mention": 100, "subject": 80, "existential": 70, "object": 50, "head": 80, "not adverbial": 50}
SENTENCES_BACK = 2
BONDS = ("subject pronoun", "other pronoun", "repeated subject", "repeated noun", "no coreference")

_PRONOUNS = {
    **dict.fromkeys(("he", "him", "his"), "he"),
    **dict.fromkeys(("she", "her", "hers"), "she"),
    **dict.fromkeys(("it", "its"), "it"),
    **dict.fromkeys(("they", "them", "their", "theirs"), "they"),
}
# fmt: off
_MALE = frozenset({
    "man", "boy", "father", "dad", "son", "brother", "husband", "uncle", "king", "mr", "mr.", "sir",
})
_FEMALE = frozenset({
    "woman", "girl", "mother", "mom", "daughter", "sister", "wife", "aunt", "queen", "mrs", "mrs.", "ms.",
})
# fmt: on
_PERSON_ENDINGS = ("er", "or", "ist", "ant", "ent", "ian", "man", "person", "friend", "child")
_SMOOTHING = 20.0


class Mention(NamedTuple):
    head: int
    phrase: Tree
    pronouns: frozenset[str]  # those that could stand for it
    roles: frozenset[str]  # keys of SALIENCE


def mentions(reading: Reading, sentence: int) -> list[Mention]:
    """The sentence's third-person pronouns and its noun phrases, in the order of their heads."""
    key = (Mention, sentence)
    if key not in reading.memo:
        outline = outline_of(reading, sentence)
        found = (_mention(outline, word) for word in outline.content)
        reading.memo[key] = [mention for mention in found if mention]
    return reading.memo[key]


def _mention(outline: Outline, word: int) -> Mention | None:
    text, tag, leaf = outline.lower[word], outline.tags[word], outline.leaves[word]
    phrase = leaf.parent
    if phrase is None or phrase.label != "NP":
        return None
    if text in _PRONOUNS:
        if _is_pleonastic(outline, word):
            return None
        pronouns, phrase = {_PRONOUNS[text]}, leaf if tag == "PRP$" else phrase
    elif tag.startswith("NN") and not (word + 1 < phrase.end and outline.tags[word + 1].startswith("NN")):
        pronouns = _pronouns_for(outline.lower[max(phrase.start, word - 3) : word + 1], tag)
        if "CC" in outline.tags[phrase.start : word]:
            pronouns.add("they")
    else:
        return None
    while phrase.label == "NP" and phrase.parent and phrase.parent.label == "NP":
        if phrase.parent.children[0] is not phrase or outline.tags[phrase.end - 1] == "POS":
            break
        phrase = phrase.parent
        if any(child.label == "CC" for child in phrase.children):
            pronouns.add("they")
    return Mention(word, phrase, frozenset(pronouns), _roles(outline, word, phrase))


def _pronouns_for(words: Sequence[str], tag: str) -> set[str]:
    if tag.endswith("S"):
        return {"they"}
    if words[-1] in _MALE or (tag == "NNP" and not _MALE.isdisjoint(words)):
        return {"he"}
    if words[-1] in _FEMALE or (tag == "NNP" and not _FEMALE.isdisjoint(words)):
        return {"she"}
    return {"he", "she", "it"} if tag == "NNP" or words[-1].endswith(_PERSON_ENDINGS) else {"it"}


def _is_pleonastic(outline: Outline, word: int) -> bool:
    """As in "it is clear that" and "it seems that"."""
    if outline.lower[word] != "it":
        return False
    if outline.word(word + 1) in ("seems", "seemed", "appears", "appeared"):
        return outline.word(word + 2) in ("that", "like", "as")
    linked = outline.word(word + 1) in ("is", "was", "'s")
    return linked and outline.tag(word + 2) == "JJ" and outline.word(word + 3) in ("that", "to")


def _roles(outline: Outline, word: int, phrase: Tree) -> frozenset[str]:
    above = list(islice(outline.ancestors(word), 20))
    outer = above[above.index(phrase) + 1 :] if phrase in above else above
    labels = [node.label for node in outer]
    local = labels[: next((i for i, label in enumerate(labels) if label in CLAUSES), len(labels))]
    roles = {"mention"}
    if labels and labels[0] in CLAUSES:
        roles.add("subject")
    elif labels[:1] == ["VP"]:
        roles.add("existential" if outline.tag(phrase.start - 2) == "EX" else "object")
    if "NP" not in local:
        roles.add("head")
    if "PP" not in local or "VP" in local:
        roles.add("not adverbial")
    return frozenset(roles)


def antecedent(reading: Reading, anaphor: Mention) -> Mention | None:
    """The most salient earlier mention that agrees with a pronoun, or the last with a noun's head."""
    sentence, text = int(reading.sentence_of[anaphor.head]), reading.lower[anaphor.head]
    earlier = [
        (mention, sentence - number)
        for number in range(max(0, sentence - SENTENCES_BACK), sentence + 1)
        for mention in mentions(reading, number)
        if mention.head < anaphor.head
    ]
    if text not in _PRONOUNS:
        if reading.lower[anaphor.phrase.start] in ("a", "an", "another"):
            return None
        return next((m for m, _ in reversed(earlier) if reading.lower[m.head] == text), None)
    ranked = [
        (sum(SALIENCE[role] for role in mention.roles) / 2**distance, mention.head, mention)
        for mention, distance in earlier
        if anaphor.pronouns <= mention.pronouns and not _cannot_bind(mention, anaphor)
    ]
    return max(ranked)[2] if ranked else None


def _cannot_bind(mention: Mention, pronoun: Mention) -> bool:
    """A pronoun refers neither to a phrase that holds it nor, as an object, to its own clause's subject."""
    if mention.phrase.start <= pronoun.head < mention.phrase.end:
        return True
    clause = pronoun.phrase.parent
    while clause is not None and clause.label in ("VP", "PP"):
        clause = clause.parent
    return "subject" in mention.roles and clause is mention.phrase.parent


def bond(reading: Reading, link: Link) -> tuple[int, str]:
    """The strongest coreference from Arg2's first sentence into Arg1: its place in BONDS, and in words."""
    arg1, arg2 = set(link.arg1), set(link.arg2)
    found = [(len(BONDS) - 1, BONDS[-1])]
    for anaphor in mentions(reading, int(reading.sentence_of[link.anchor])):
        source = antecedent(reading, anaphor) if anaphor.head in arg2 else None
        if source and source.head in arg1:
            kind = 2 * (reading.lower[anaphor.head] not in _PRONOUNS) + ("subject" not in anaphor.roles)
            found.append(
                (kind, f"{BONDS[kind]}: {reading.words[anaphor.head]} = {reading.words[source.head]}")
            )
    return min(found)


@registry.architectures("spacy_discourse.DeviAnaphora.v1")
def make_anaphora_engine() -> "AnaphoraEngine":
    return AnaphoraEngine("spacy_discourse.DeviAnaphora.v1", params=["likelihoods"])


class AnaphoraEngine(Expert):
    """Scores each type by how often its sentence pairs corefer as this one does.

    The scores hold no prior, since the pair CRF's do. For a pair of clauses they are all alike.
    """

    task = "type"

    def fit(self, corpus: Sequence[Annotated], candidates: Sequence[Sequence[Link]]) -> None:
        counts = np.zeros((len(BONDS), len(NON_EXPLICIT_TYPES)))
        for (reading, gold), links in zip(corpus, candidates, strict=True):
            for link, name in zip(links, gold_types(gold, links), strict=True):
                if is_sentence_pair(reading, link):
                    counts[bond(reading, link)[0], NON_EXPLICIT_TYPES.index(name)] += 1
        overall = (counts.sum(axis=1, keepdims=True) + 1) / (counts.sum() + len(BONDS))
        rates = (counts + _SMOOTHING * overall) / (counts.sum(axis=0) + _SMOOTHING)
        shares = rates / rates.sum(axis=1, keepdims=True)
        self.set_param("likelihoods", self.ops.asarray2f(floored_log(shares).tolist()))

    def score(self, reading: Reading, links: Sequence[Link]) -> np.ndarray:
        scores = np.full((len(links), len(NON_EXPLICIT_TYPES)), -np.log(len(NON_EXPLICIT_TYPES)))
        for row, link in enumerate(links):
            if is_sentence_pair(reading, link):
                scores[row] = self.get_param("likelihoods")[bond(reading, link)[0]]
        return scores

    def evidence(self, reading: Reading, link: Link) -> list[tuple[str, float]]:
        if link.type not in NON_EXPLICIT_TYPES or not is_sentence_pair(reading, link):
            return []
        scores = self.score(reading, [link])[0]
        return [(bond(reading, link)[1], float(scores[NON_EXPLICIT_TYPES.index(link.type)] - scores[0]))]
