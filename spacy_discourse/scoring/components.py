"""The headline figures, and the scorers through which `nlp.evaluate` reports them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import spacy
from spacy.tokens import Doc
from spacy.training import Example

from ..annotation import has_relations
from .letters import Located, locate_both
from .tally import Tally, summed

Scorer = Callable[..., dict[str, float | None]]

# Each figure's tally, and what is read from it.
FIGURES = {
    "discourse_connective_p": ("connective", "precision"),
    "discourse_connective_r": ("connective", "recall"),
    "discourse_connective_f": ("connective", "f1"),
    "discourse_sense_level1_acc": ("sense_level1", "recall"),
    "discourse_sense_level2_acc": ("sense_level2", "recall"),
    "discourse_sense_level3_acc": ("sense_level3", "recall"),
    "discourse_explicit_args_f": ("explicit_args", "f1"),
    "discourse_explicit_full_f": ("explicit_full", "f1"),
    "discourse_nonexplicit_args_f": ("nonexplicit_args", "f1"),
    "discourse_nonexplicit_full_f": ("nonexplicit_full", "f1"),
    "discourse_all_full_f": ("all_full", "f1"),
}


def score_documents(pairs: Iterable[tuple[Doc, Doc]]) -> dict[str, float]:
    """Every figure, as a fraction, over (gold, predicted) Docs that may be tokenized differently."""
    total = summed(headline_tallies(*locate_both(gold, predicted)) for gold, predicted in pairs)
    return {key: total.get(name, Tally()).figures()[figure] for key, (name, figure) in FIGURES.items()}


def headline_tallies(gold: Sequence[Located], predicted: Sequence[Located]) -> dict[str, Tally]:
    explicit, others = (
        (
            [r for r in gold if bool(r.connective) == wanted],
            [r for r in predicted if bool(r.connective) == wanted],
        )
        for wanted in (True, False)
    )
    true, found = _labels_by("connective", *explicit)
    n_found = len(true.keys() & found.keys())
    tallies = {"connective": Tally(n_found, len(found), len(true))}
    for level in (1, 2, 3):
        tallies[f"sense_level{level}"] = Tally(_agreements(true, found, level), n_found, n_found)
    for name, relations in (("explicit", explicit), ("nonexplicit", others)):
        true, found = _labels_by("key", *relations)
        tallies[f"{name}_args"] = Tally.matching(true.keys(), found.keys())
        tallies[f"{name}_full"] = Tally(_agreements(true, found, 2), len(found), len(true))
    tallies["all_full"] = tallies["explicit_full"] + tallies["nonexplicit_full"]
    return tallies


def plain_sense(sense: str, level: int) -> str:
    """A sense as the headline figures compare it: cut, in lower case, without +Belief or +SpeechAct."""
    return ".".join(part.partition("+")[0] for part in sense.lower().split(".")[:level])


def _labels_by(
    attribute: str, gold: Sequence[Located], predicted: Sequence[Located]
) -> tuple[dict[Hashable, set[str]], dict[Hashable, set[str]]]:
    """Merge repeats, keeping every gold sense but only a prediction's best."""
    true: dict[Hashable, set[str]] = defaultdict(set)
    found: dict[Hashable, set[str]] = defaultdict(set)
    for relation in gold:
        true[getattr(relation, attribute)].update(relation.labels)
    for relation in predicted:
        found[getattr(relation, attribute)].add(relation.labels[0])
    return true, found


def _agreements(true: Mapping[Hashable, set[str]], found: Mapping[Hashable, set[str]], level: int) -> int:
    return sum(
        {plain_sense(s, level) for s in found[key]} <= {plain_sense(s, level) for s in true[key]}
        for key in true.keys() & found.keys()
    )


def _score_examples(names: tuple[str, ...], examples: Iterable[Example], **_: Any) -> dict[str, float | None]:
    """As in spaCy, examples without gold annotation are left out, and with none the figures are None."""
    pairs = [
        (example.reference, example.predicted) for example in examples if has_relations(example.reference)
    ]
    scores = score_documents(pairs)
    return {key: scores[key] if pairs else None for key, (name, _) in FIGURES.items() if name in names}


@spacy.registry.scorers("spacy_discourse.connective_scorer.v1")
def make_connective_scorer() -> Scorer:
    return partial(_score_examples, ("connective",))


@spacy.registry.scorers("spacy_discourse.sense_scorer.v1")
def make_sense_scorer() -> Scorer:
    return partial(_score_examples, ("sense_level1", "sense_level2", "sense_level3"))


@spacy.registry.scorers("spacy_discourse.arguments_scorer.v1")
def make_arguments_scorer() -> Scorer:
    return partial(_score_examples, ("explicit_args", "explicit_full"))


@spacy.registry.scorers("spacy_discourse.implicit_scorer.v1")
def make_implicit_scorer() -> Scorer:
    return partial(_score_examples, ("nonexplicit_args", "nonexplicit_full", "all_full"))
