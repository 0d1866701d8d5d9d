"""What a stage asks of an expert."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Literal, NoReturn

import numpy as np
from thinc.api import Model

from ..reading import Annotated, Link, Reading

Task = Literal["usage", "sense", "arguments", "type"]

# A rule corrects a stage's decoded links: it returns them changed, added to or thinned out.
Rule = Callable[[Reading, list[Link]], list[Link]]

# A stage's candidates, given the links that the earlier stages found.
Suggester = Callable[[Reading, Sequence[Link]], list[Link]]


class Expert(Model):
    """A Thinc model that scores links for one task. NaN in any cell means that it abstains there.

    | Task      | Links                               | Scores                                            |
    |-----------|-------------------------------------|---------------------------------------------------|
    | usage     | lexicon matches                     | (links,) log-odds of being a connective           |
    | sense     | connectives, or pairs of arguments  | (links, labels) log-probabilities                 |
    | arguments | anything with an anchor             | (links, 4, WIDTH) log-probabilities that the word |
    |           |                                     | `anchor - BEFORE + i` is each of `boundaries`     |
    | type      | neighbouring sentences or clauses   | (links, NON_EXPLICIT_TYPES) log-probabilities     |

    All that an expert learns lives in Thinc parameters and plain attributes, which `to_bytes` saves.
    """

    task: ClassVar[Task]
    learns: ClassVar[bool] = True  # if not, a stage need not make candidates for `fit`
    screens: ClassVar[bool] = False  # whether, as the first usage expert, it may settle clear cases alone
    knows_rare_heads: ClassVar[bool] = False  # if so, it counts in full where training hardly saw a head
    reads_any_type: ClassVar[bool] = False  # whether it scores explicit and other links alike

    def __init__(self, architecture: str, *, params: Sequence[str] = (), **settings: Any) -> None:
        """`architecture` and `settings` are the registered function and arguments that rebuild it."""
        attrs = {"settings": settings, "labels": []}
        super().__init__(architecture, _forward, attrs=attrs, params=dict.fromkeys(params))

    @property
    def labels(self) -> list[str]:
        """The senses of a sense expert's columns. A coarse one stands for its descendants too."""
        return list(self.attrs["labels"])

    def fit(self, corpus: Sequence[Annotated], candidates: Sequence[Sequence[Link]]) -> None:
        """Learn from gold documents and, for each, the links that the stage would ask about."""

    def score(self, reading: Reading, links: Sequence[Link]) -> np.ndarray:
        raise NotImplementedError

    def evidence(self, reading: Reading, link: Link) -> list[tuple[str, float]]:
        """The features that weighed most for or against a decided link, heaviest first."""
        return []

    def completed(self, reading: Reading, links: list[Link]) -> list[Link]:
        """Decided non-explicit links, with the implied connectives or AltLex words that this expert knows."""
        return links


def _forward(model: Any, inputs: tuple[Reading, Sequence[Link]], is_train: bool) -> tuple[Any, Callable]:
    return model.score(*inputs), _no_backprop


def _no_backprop(gradient: Any) -> NoReturn:
    raise NotImplementedError("Experts are fitted on a whole corpus at once, not by gradient steps.")
