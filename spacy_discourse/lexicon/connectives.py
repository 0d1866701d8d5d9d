"""The connective lexicon: heads, their forms and usual senses, and what a corpus adds to them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

import srsly
from spacy.lang.en.stop_words import STOP_WORDS

from .connective_forms import GAP, FormMatcher, Match, generalised

FORMAT_VERSION = 1

# With fewer examples than this, a model has hardly seen a connective and the lexicon speaks for it.
RARE_BELOW = 5

# A function word or punctuation mark is everywhere, so a slip of annotation must not make it a candidate.
MIN_SIGHTINGS_OF_COMMON_WORD = 3

# The lexicon's first sense keeps its place until the corpus has shown another one twice more often.
_FIRST_SENSE_LEAD = 1.5

Category = Literal["coordinator", "subordinator", "preposition", "adverbial", "paired"]
Pieces = tuple[tuple[str, ...], ...]
Observation = tuple[Pieces, str | None, Sequence[str]]


@dataclass(frozen=True)
class Entry:
    head: str
    category: Category
    senses: tuple[str, ...]  # the usual ones, commonest first
    ambiguous: bool = True  # whether the same words often have another use
    swappable: bool = False  # whether it fits the usual slot of its category, with its first sense
    forms: tuple[str, ...] = ()
    count: int = 0  # how often training saw it as a connective

    @property
    def is_rare(self) -> bool:
        return self.count < RARE_BELOW


class Lexicon:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = {entry.head: entry for entry in entries}
        self._heads = {form: entry.head for entry in self.entries.values() for form in entry.forms}

    @staticmethod
    @cache
    def bundled() -> Lexicon:
        return Lexicon(map(_entry, srsly.read_jsonl(Path(__file__).with_name("connectives.jsonl"))))

    def to_dict(self) -> dict[str, Any]:
        return {"version": FORMAT_VERSION, "entries": [asdict(entry) for entry in self.entries.values()]}

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> Lexicon:
        if record["version"] > FORMAT_VERSION:
            raise ValueError(
                f"This lexicon has format version {record['version']}, but this release reads only "
                f"version {FORMAT_VERSION}. Upgrade spacy-discourse."
            )
        return cls(map(_entry, record["entries"]))

    @cached_property
    def _matcher(self) -> FormMatcher:
        return FormMatcher(self._heads)

    @cached_property
    def _heads_without_gaps(self) -> dict[str, str]:
        return {form.replace(GAP, " "): head for form, head in self._heads.items()} | self._heads

    def match(self, lower_words: Sequence[str], sentences: Iterable[tuple[int, int]]) -> list[Match]:
        """The word numbers and head of every form inside a sentence, overlapping ones too, sorted."""
        return self._matcher(lower_words, sentences)

    def head_of(self, lower_words: Sequence[str]) -> str | None:
        """The head of a whole connective, which may have modifiers: "after" for "two days after"."""
        if head := self._heads_without_gaps.get(" ".join(lower_words)):
            return head

        def rank(match: Match) -> tuple[bool, int, int]:
            # Bare prepositions belong to the modifier in "in part because" and "for a while after".
            numbers, head = match
            return len(numbers) > 1 or self.entries[head].category != "preposition", numbers[-1], len(numbers)

        matches = self.match(lower_words, [(0, len(lower_words))])
        return max(matches, key=rank)[1] if matches else None

    def grown(self, observations: Iterable[Observation]) -> Lexicon:
        """This lexicon with a corpus's counts, senses, new heads and modified forms."""
        counts: Counter[str] = Counter()
        senses: dict[str, Counter[str]] = defaultdict(Counter)
        sightings: dict[str, Counter[str]] = defaultdict(Counter)
        for pieces, given, observed in observations:
            words = [word for piece in pieces for word in piece]
            if not words:
                continue
            head = self._resolved(given, words)
            counts[head] += 1
            senses[head].update(observed)
            sightings[self._form(pieces, head)][head] += 1

        heads = dict(self._heads)
        for form, seen in sightings.items():
            if form in heads or not _is_common_word(form) or seen.total() >= MIN_SIGHTINGS_OF_COMMON_WORD:
                heads[form] = seen.most_common(1)[0][0]
        forms = defaultdict(list)
        for form, head in heads.items():
            forms[head].append(form)

        inventory = {sense for seen in senses.values() for sense in seen}
        entries = []
        for head in dict.fromkeys([*self.entries, *forms]):
            entry = self.entries.get(head) or Entry(head, self._likely_category(forms[head][0]), ())
            entry = replace(entry, forms=tuple(forms[head]), count=entry.count + counts[head])
            entries.append(_with_senses(entry, senses[head], inventory))
        return Lexicon(entries)

    def _resolved(self, given: str | None, words: list[str]) -> str:
        if not given:
            return self.head_of(words) or " ".join(words)
        given, known = given.lower(), self._heads_without_gaps
        return given if given in self.entries else known.get(given) or known.get(" ".join(words), given)

    def _form(self, pieces: Pieces, head: str) -> str:
        literal = GAP.join(" ".join(piece) for piece in pieces)
        if literal in self._heads:
            return literal
        own = head.split()
        return GAP.join(" ".join(w if w in own else generalised(w) for w in piece) for piece in pieces)

    def _likely_category(self, form: str) -> Category:
        if GAP in form:
            return "paired"
        last = form.rpartition(" ")[2]
        if last in ("of", "to", "than"):
            return "preposition"
        if last == "that":
            return "subordinator"
        return self.entries[last].category if last in self.entries else "adverbial"


def _entry(record: Mapping[str, Any]) -> Entry:
    return Entry(**{**record, "senses": tuple(record["senses"]), "forms": tuple(record["forms"])})


def _is_common_word(form: str) -> bool:
    """Whether a form, or every piece of it, is one function word or punctuation mark."""
    return all(piece in STOP_WORDS or not any(map(str.isalpha, piece)) for piece in form.split(GAP))


def _with_senses(entry: Entry, seen: Counter[str], inventory: set[str]) -> Entry:
    """The corpus's senses first, then the usual ones that it did not show."""
    weights: dict[str, float] = dict(seen)
    usual = entry.senses[0] if entry.senses and entry.senses[0] in inventory else None
    if usual:
        weights[usual] = seen[usual] + _FIRST_SENSE_LEAD
    senses = tuple(dict.fromkeys([*sorted(weights, key=lambda sense: -weights[sense]), *entry.senses]))
    return replace(entry, senses=senses, swappable=entry.swappable and (not usual or usual == senses[0]))
