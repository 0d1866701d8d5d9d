"""CRFsuite models as bytes in an expert's attributes, opened on first use in each process."""

import tempfile
import threading
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pycrfsuite

from ...expert import Expert

# No marginal is lower, so that a confident CRF cannot veto the other experts.
FLOOR = 1e-4

_CRFSUITE_NAMES = {"l1": "c1", "l2": "c2", "iterations": "max_iterations", "min_count": "feature.minfreq"}

Item = list[str]  # the features of one position
Labelled = tuple[Sequence[Item], Sequence[str]]


class Crf:
    """An open model. Without bytes it stands for one that had nothing to learn from."""

    def __init__(self, model: bytes) -> None:
        self._model = zlib.decompress(model) if model else b""  # CRFsuite reads this memory in place
        self._tagger = pycrfsuite.Tagger()
        self.labels: list[str] = []
        if model:
            self._tagger.open_inmemory(self._model)
            self.labels = self._tagger.labels()

    def marginals(self, items: Sequence[Item], labels: Sequence[str]) -> np.ndarray:
        """(items, labels) probabilities. A label that training never saw has none."""
        table = np.zeros((len(items), len(labels)))
        if self.labels and items:
            self._tagger.set(items)
            for column, label in enumerate(labels):
                if label in self.labels:
                    table[:, column] = [self._tagger.marginal(label, row) for row in range(len(items))]
        return np.nan_to_num(table, posinf=0.0)

    @cached_property
    def _weights(self) -> dict[tuple[str, str], float]:
        return self._tagger.info().state_features if self.labels else {}

    def evidence(self, item: Item, label: str) -> list[tuple[str, float]]:
        """Each feature's weight for the label, less its weight for the item's strongest other label."""
        totals = {other: sum(self._weights.get((f, other), 0.0) for f in item) for other in self.labels}
        rival = max(totals.keys() - {label}, key=lambda other: (totals[other], other), default="")
        return [(f, self._weights.get((f, label), 0.0) - self._weights.get((f, rival), 0.0)) for f in item]


@lru_cache(maxsize=256)
def _opened(model: bytes, thread: int) -> Crf:
    """A tagger holds the sequence that it was last given, so threads do not share one."""
    return Crf(model)


def floored_log(probabilities: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(probabilities, FLOOR))


def heaviest(weights: Iterable[tuple[str, float]], count: int = 10) -> list[tuple[str, float]]:
    totals: dict[str, float] = defaultdict(float)
    for feature, weight in weights:
        totals[feature] += weight
    return sorted((pair for pair in totals.items() if pair[1]), key=lambda pair: -abs(pair[1]))[:count]


class CrfExpert(Expert):
    """An expert made of named CRFs.

    Its settings: `extended` adds our features to the paper's; `l1` and `l2` are the penalties;
    `iterations` limits the fit; a feature gets a weight for a label seen with it `min_count` times.
    """

    def __init__(self, architecture: str, **settings: Any) -> None:
        super().__init__(architecture, **settings)
        self.attrs["crfs"] = {}

    @property
    def extended(self) -> bool:
        return self.attrs["settings"]["extended"]

    def trained(self, sequences: Iterable[Labelled]) -> bytes:
        """A compressed model, fitted by L-BFGS."""
        trainer = pycrfsuite.Trainer("lbfgs", verbose=False)
        trainer.set_params({name: self.attrs["settings"][ours] for ours, name in _CRFSUITE_NAMES.items()})
        empty = True
        for items, labels in sequences:
            trainer.append(items, labels)
            empty = False
        if empty:
            return b""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model.crfsuite")
            trainer.train(str(path))
            return zlib.compress(path.read_bytes())

    def crf(self, name: str) -> Crf:
        if name not in self.attrs["crfs"]:
            raise ValueError(
                f"{self.name} has not been fitted. Train it with `spacy train` (see configs/devi2015.cfg), "
                "or load a trained pipeline."
            )
        return _opened(self.attrs["crfs"][name], threading.get_ident())
