"""The four stages of the parser, as spaCy components."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language

from .. import scoring  # noqa: F401  (these four register what configs name)
from ..experts import lexical, signal_phrases  # noqa: F401
from ..experts.classic import devi, pitler  # noqa: F401
from ..experts.neural import experts as neural  # noqa: F401
from .arguments import ArgumentFinder
from .connectives import ConnectiveFinder
from .implicit import ImplicitFinder
from .senses import SenseLabeller

_RELATIONS = "doc._.discourse_relations"


def _defaults(scorer: str, **settings: Any) -> dict[str, Any]:
    scorer_block = {"@scorers": f"spacy_discourse.{scorer}_scorer.v1"}
    return {"preset": "default", "experts": {}, "rules": None, "scorer": scorer_block, **settings}


@Language.factory(
    "discourse_connective",
    assigns=[_RELATIONS, "doc.spans", "token.is_sent_start"],
    default_config=_defaults("connective", paragraphs="blank_line", threads=1),
    default_score_weights={
        "discourse_connective_f": 1.0,
        "discourse_connective_p": None,
        "discourse_connective_r": None,
    },
)
def make_connective_finder(
    nlp: Language,
    name: str,
    preset: str,
    experts: dict[str, Any],
    rules: list[str] | None,
    scorer: Callable | None,
    paragraphs: str,
    threads: int,
) -> ConnectiveFinder:
    return ConnectiveFinder(nlp, name, preset, experts, rules, scorer, paragraphs=paragraphs, threads=threads)


@Language.factory(
    "connective_sense",
    requires=[_RELATIONS],
    assigns=[_RELATIONS],
    default_config=_defaults("sense"),
    default_score_weights={"discourse_sense_level1_acc": 0.0, "discourse_sense_level2_acc": 1.0},
)
def make_sense_labeller(
    nlp: Language,
    name: str,
    preset: str,
    experts: dict[str, Any],
    rules: list[str] | None,
    scorer: Callable | None,
) -> SenseLabeller:
    return SenseLabeller(nlp, name, preset, experts, rules, scorer)


@Language.factory(
    "discourse_args",
    requires=[_RELATIONS],
    assigns=[_RELATIONS],
    default_config=_defaults("arguments"),
    default_score_weights={"discourse_explicit_full_f": 1.0},
)
def make_argument_finder(
    nlp: Language,
    name: str,
    preset: str,
    experts: dict[str, Any],
    rules: list[str] | None,
    scorer: Callable | None,
) -> ArgumentFinder:
    return ArgumentFinder(nlp, name, preset, experts, rules, scorer)


@Language.factory(
    "implicit_relations",
    requires=[_RELATIONS],
    assigns=[_RELATIONS],
    default_config=_defaults("implicit", suggester=None),
    default_score_weights={"discourse_nonexplicit_full_f": 0.0, "discourse_all_full_f": 1.0},
)
def make_implicit_finder(
    nlp: Language,
    name: str,
    preset: str,
    experts: dict[str, Any],
    rules: list[str] | None,
    scorer: Callable | None,
    suggester: str | None,
) -> ImplicitFinder:
    return ImplicitFinder(nlp, name, preset, experts, rules, scorer, suggester)
