"""The experts, candidates and rules of Lalitha Devi et al. (CoNLL 2015). Importing registers them."""

from . import anaphora, arguments, connectives, explicit_senses, implicit_senses, pair_types, pairs, rules

__all__ = [
    "anaphora",
    "arguments",
    "connectives",
    "explicit_senses",
    "implicit_senses",
    "pair_types",
    "pairs",
    "rules",
]
