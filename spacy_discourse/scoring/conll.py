"""The measures of the CoNLL-2015 and CoNLL-2016 shared tasks, exact and partial."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from .alignment import CUTOFF, align, overlaps
from .tally import Tally, summed

GROUPS = ("all", "explicit", "nonexplicit")
MEASURES = ("connective", "arg1", "arg2", "args", "sense", "parser")

Table = dict[str, dict[str, dict[str, float]]]  # by group, measure, and precision, recall or f1
Tallies = dict[tuple[str, ...], Tally]  # by (group, measure), or by (group, "sense", sense)


class TokenRelation(NamedTuple):
    """A relation as sets of token numbers within its document."""

    explicit: bool
    senses: tuple[str, ...]
    connective: frozenset[int]
    head: frozenset[int]
    arg1: frozenset[int]
    arg2: frozenset[int]


Relations = Sequence[TokenRelation]
_Pair = tuple[TokenRelation | None, TokenRelation | None]


def conll_table(
    documents: Iterable[tuple[Relations, Relations]],
    *,
    partial: bool = False,
    inventory: Collection[str] | None = None,
) -> Table:
    """Score each document's (gold, predicted) relations.

    With an `inventory`, senses are counted as the shared task counts them: see `conll_tallies`.
    """
    return as_table(conll_tallies(list(documents), partial=partial, inventory=inventory))


def conll_tallies(
    documents: Sequence[tuple[Relations, Relations]],
    *,
    partial: bool = False,
    inventory: Collection[str] | None = None,
) -> Tallies:
    """Gold relations whose first sense is outside `inventory` are left out of the sense and parser rows."""
    tallies: Tallies = {}
    for group, kinds in zip(GROUPS, ((True, False), (True,), (False,)), strict=True):
        parts, pairs = [], []
        for sides in documents:
            gold, predicted = ([r for r in side if r.explicit in kinds] for side in sides)
            arguments, linked = (_partial if partial else _exact)(gold, predicted)
            parts.append({"connective": _connectives(gold, predicted), **arguments})
            pairs += linked
        by_sense = summed(_sense_tallies(pairs, inventory, partial))
        tallies |= {(group, measure): tally for measure, tally in summed(parts).items()}
        tallies |= {(group, "sense", sense): tally for sense, tally in by_sense.items()}
        tallies[group, "parser"] = sum(by_sense.values(), Tally())
    return tallies


def as_table(tallies: Mapping[tuple[str, ...], Tally]) -> Table:
    """The `sense` row is the mean over the senses that gold relations have."""
    table: Table = {}
    for group in GROUPS:
        rows = {measure: tallies.get((group, measure), Tally()).figures(empty=1.0) for measure in MEASURES}
        senses = [
            t.figures(empty=1.0) for key, t in tallies.items() if key[:2] == (group, "sense") and t.gold
        ]
        rows["sense"] = {name: fmean(s[name] for s in senses or [rows["parser"]]) for name in rows["sense"]}
        table[group] = rows
    return table


def _connectives(gold: Relations, predicted: Relations) -> Tally:
    """A connective is right if it lies within a gold one and covers its head."""
    found = [r.connective for r in predicted if r.explicit]
    true = [r for r in gold if r.explicit]
    starting_at = defaultdict(list)
    for number, connective in enumerate(found):
        starting_at[min(connective, default=None)].append(number)
    used: set[int] = set()
    for relation in true:
        near = sorted(
            n for token in relation.connective or [None] for n in starting_at[token] if n not in used
        )
        used.update([n for n in near if relation.head <= found[n] <= relation.connective][:1])
    return Tally(len(used), len(found), len(true))


def _exact(gold: Relations, predicted: Relations) -> tuple[dict[str, Tally], list[_Pair]]:
    true, found = ([(r.arg1, r.arg2) for r in side] for side in (gold, predicted))
    tallies = {
        "arg1": Tally.matching((r.arg1 for r in gold), (r.arg1 for r in predicted)),
        "arg2": Tally.matching((r.arg2 for r in gold), (r.arg2 for r in predicted)),
        "args": Tally.matching(true, found),
    }
    # Of several predictions with a gold relation's arguments, the last is scored and the rest ignored.
    last, known = dict(zip(found, predicted, strict=True)), set(true)
    pairs: list[_Pair] = [(r, last.get((r.arg1, r.arg2))) for r in gold]
    return tallies, pairs + [(None, r) for r in predicted if (r.arg1, r.arg2) not in known]


def _partial(gold: Relations, predicted: Relations) -> tuple[dict[str, Tally], list[_Pair]]:
    arg1 = overlaps([r.arg1 for r in gold], [r.arg1 for r in predicted])
    arg2 = overlaps([r.arg2 for r in gold], [r.arg2 for r in predicted])
    aligned = align({pair: (arg1[pair] + arg2[pair]) / 2 for pair in arg1 if pair in arg2})
    right = {
        "arg1": len(align(arg1)),
        "arg2": len(align(arg2)),
        "args": sum(min(arg1[pair], arg2[pair]) >= CUTOFF for pair in aligned.items()),
    }
    taken = set(aligned.values())
    pairs: list[_Pair] = [(r, predicted[aligned[g]] if g in aligned else None) for g, r in enumerate(gold)]
    pairs += [(None, r) for p, r in enumerate(predicted) if p not in taken]
    return {measure: Tally(n, len(predicted), len(gold)) for measure, n in right.items()}, pairs


def _sense_tallies(
    pairs: Sequence[_Pair], inventory: Collection[str] | None, partial: bool
) -> Iterator[dict[str, Tally]]:
    pairs = [(g, p) for g, p in pairs if g is None or inventory is None or g.senses[0] in inventory]
    seen = {gold.senses[0] for gold, _ in pairs if gold}
    # The task's partial scorer accepts only a gold relation's first sense.
    accepted = slice(1 if inventory and partial else None)
    for gold, predicted in pairs:
        if gold and predicted and predicted.senses[0] in gold.senses[accepted]:
            seen.add(predicted.senses[0])
            yield {predicted.senses[0]: Tally(1, 1, 1)}
            continue
        if gold:
            yield {gold.senses[0]: Tally(gold=1)}
        # The task's exact scorer takes right arguments with a sense that gold never has as no answer.
        if predicted and (inventory is None or partial or not gold or predicted.senses[0] in seen):
            yield {predicted.senses[0]: Tally(predicted=1)}
