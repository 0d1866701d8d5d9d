"""Gather every measure over a corpus, one document at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from spacy.tokens import Doc

from .baselines import Baselines
from .bootstrap import f1_intervals
from .calibration import Bet, bets, reliability
from .components import headline_tallies
from .conll import as_table, conll_tallies
from .conll_docs import GoldWords
from .errors import ErrorListing
from .letters import locate_both
from .pairing import Pair, pair_up
from .tally import Tally, summed

REPORT_VERSION = 1
NO_RELATION = "(none)"

Tallies = dict[tuple[str, ...], Tally]  # the key's first part names a section of the report


class Evaluation:
    """`level` is the depth at which senses are compared, except in figures that name their own."""

    def __init__(self, level: int = 3) -> None:
        self.level = level
        self.errors = ErrorListing(level)
        self._documents: list[Tallies] = []
        self._genres: dict[str, list[Tallies]] = defaultdict(list)
        self._confusion: dict[str, Counter[str]] = defaultdict(Counter)
        self._bets: dict[str, list[Bet]] = defaultdict(list)
        self._baselines = Baselines()

    def add(self, gold: Doc, predicted: Doc, syntax: Mapping[str, Tally] | None = None) -> None:
        true, found = locate_both(gold, predicted)
        pairs = pair_up(true, found)
        tallies = summed(self._label_tallies(pairs))
        tallies |= {("scores", name): tally for name, tally in headline_tallies(true, found).items()}
        tallies |= {("syntax", name): tally for name, tally in (syntax or {}).items()}
        words = GoldWords(gold)
        sides = words.relations(true, self.level), words.relations(found, self.level)
        for match in ("exact", "partial"):
            rows = conll_tallies([sides], partial=match == "partial")
            tallies |= {(match, *row): tally for row, tally in rows.items()}
        self._documents.append(tallies)
        if genre := (gold.user_data.get("meta") or {}).get("genre"):
            self._genres[str(genre)].append(tallies)

        for true_sense, found_sense in (pair.senses(self.level) for pair in pairs):
            self._confusion[true_sense or NO_RELATION][found_sense or NO_RELATION] += 1
        for name, bet in bets(true, found):
            self._bets[name].append(bet)
        self._baselines.add(pairs)
        self.errors.add(str(gold.user_data.get("id", f"document {len(self._documents)}")), pairs)

    def report(self, resamples: int = 1000) -> dict[str, Any]:
        """Plain JSON, with every figure a fraction."""
        total = summed(self._documents)
        intervals = f1_intervals(self._documents, resamples)

        def entry(*key: str) -> dict[str, Any]:
            tally = total.get(key, Tally())
            counts = {"predicted": tally.predicted, "gold": tally.gold}
            return {**tally.figures(), "interval": intervals.get(key), **counts}

        def names(section: str) -> list[str]:
            return list(dict.fromkeys(key[1] for key in total if key[0] == section))

        def by_label(section: str) -> dict[str, Any]:
            labels = sorted(names(section))
            return {
                label: {how: entry(section, label, how) for how in ("found", "exact")} for label in labels
            }

        def conll(match: str) -> dict[str, Any]:
            table = as_table({key[1:]: tally for key, tally in total.items() if key[0] == match})
            return {
                group: {
                    name: {**row, "interval": intervals.get((match, group, name))}
                    for name, row in rows.items()
                }
                for group, rows in table.items()
            }

        return {
            "version": REPORT_VERSION,
            "documents": len(self._documents),
            "level": self.level,
            "scores": {name: entry("scores", name) for name in names("scores")},
            "conll": {"exact": conll("exact"), "partial": conll("partial")},
            "by_type": by_label("type"),
            "by_sense": by_label("sense"),
            "by_genre": {genre: _genre_row(documents) for genre, documents in sorted(self._genres.items())},
            "baselines": self._baselines.report(),
            "syntax": {name: entry("syntax", name) for name in names("syntax")},
            "calibration": {name: reliability(made) for name, made in self._bets.items()},
            "confusion": {true: dict(sorted(row.items())) for true, row in sorted(self._confusion.items())},
            "errors": self.errors.counts(),
        }

    def _label_tallies(self, pairs: Sequence[Pair]) -> Iterator[Tallies]:
        for pair in pairs:
            types = [side.type if side else None for side in pair]
            for section, (true, found) in (("type", types), ("sense", pair.senses(self.level))):
                for label in filter(None, dict.fromkeys((true, found))):
                    for how, right in (("found", true == found), ("exact", true == found and pair.is_exact)):
                        yield {(section, label, how): Tally(right, label == found, label == true)}


def _genre_row(documents: Sequence[Tallies]) -> dict[str, float]:
    scores = {key[1]: tally.figures()["f1"] for key, tally in summed(documents).items() if key[0] == "scores"}
    return {"documents": len(documents), **scores}
