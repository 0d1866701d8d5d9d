"""Linear classifiers over named features. scikit-learn fits them, and Thinc stores the coefficients."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from thinc.api import Model

Features = Sequence[str]

_HEAVIEST = 8


class Linear(Model):
    """A score for each class: its bias plus the weights of those features that training knew.

    `W` is (features, classes) and `b` is (classes,). Before fitting there are no classes.
    """

    def __init__(self) -> None:
        params: dict[str, Any] = {"W": np.zeros((0, 0), dtype="f"), "b": np.zeros(0, dtype="f")}
        super().__init__("linear", _forward, attrs={"features": []}, params=params)
        self._indexed: list[str] | None = None
        self._index: dict[str, int] = {}

    @property
    def is_fitted(self) -> bool:
        return len(self.get_param("b")) > 0

    @property
    def index(self) -> dict[str, int]:
        """The row of `W` for each feature. Fitting and loading both replace the list of names."""
        names = self.attrs["features"]
        if names is not self._indexed:
            self._index, self._indexed = {name: row for row, name in enumerate(names)}, names
        return self._index

    def scores(self, examples: Sequence[Features]) -> np.ndarray:
        """(examples, classes)"""
        rows, edges = self._rows(examples)
        totals = np.tile(self._array("b"), (len(examples), 1))
        filled = np.flatnonzero(np.diff(edges))
        if len(filled):
            totals[filled] += np.add.reduceat(self._array("W")[rows], edges[filled])
        return totals

    def heaviest(self, features: Features, column: int = 0) -> list[tuple[str, float]]:
        """The features that most set one class apart from the mean of any others."""
        index = self.index
        known = [name for name in features if name in index]
        if not known:
            return []
        weights = self._array("W")[[index[name] for name in known]]
        margins = weights[:, column]
        if weights.shape[1] > 1:
            margins = margins - np.delete(weights, column, axis=1).mean(axis=1)
        return sorted(zip(known, margins.tolist(), strict=True), key=lambda pair: -abs(pair[1]))[:_HEAVIEST]

    def fit_maxent(
        self,
        examples: Sequence[Features],
        truths: Sequence[bool],
        *,
        variance: float,
        min_count: int = 1,
        weights: Sequence[float] | None = None,
    ) -> None:
        """One column of log-odds, by logistic regression with a Gaussian prior of this variance."""
        from sklearn.linear_model import LogisticRegression

        matrix = self._learn_features(examples, min_count)
        n_true = sum(truths)
        if 0 < n_true < len(truths) and matrix.shape[1]:
            fitted = LogisticRegression(C=variance, solver="liblinear", random_state=0)
            fitted.fit(matrix, truths, sample_weight=weights)
            self._store(fitted.coef_.T, fitted.intercept_)
        else:  # nothing to tell apart, which scikit-learn refuses
            self._store(np.zeros((matrix.shape[1], 1)), np.log([(n_true + 1) / (len(truths) - n_true + 1)]))

    def fit_naive_bayes(
        self, examples: Sequence[Features], labels: Sequence[str], *, smoothing: float
    ) -> list[str]:
        """Joint log-probabilities, by multinomial Naive Bayes. Returns the label of each column."""
        from sklearn.naive_bayes import MultinomialNB

        fitted = MultinomialNB(alpha=smoothing).fit(self._learn_features(examples, 1), labels)
        self._store(fitted.feature_log_prob_.T, fitted.class_log_prior_)
        return fitted.classes_.tolist()

    def _learn_features(self, examples: Sequence[Features], min_count: int) -> Any:
        from scipy.sparse import csr_matrix

        counts = Counter(name for features in examples for name in features)
        self.attrs["features"] = sorted(name for name, count in counts.items() if count >= min_count)
        rows, edges = self._rows(examples)
        return csr_matrix((np.ones(len(rows)), rows, edges), shape=(len(examples), len(self.index)))

    def _rows(self, examples: Sequence[Features]) -> tuple[np.ndarray, np.ndarray]:
        """The rows of all known features, and where each example's begin and end among them."""
        index = self.index
        rows: list[int] = []
        edges = [0]
        for features in examples:
            rows += [index[name] for name in features if name in index]
            edges.append(len(rows))
        return np.array(rows, dtype=np.int32), np.array(edges, dtype=np.int32)

    def _array(self, name: str) -> np.ndarray:
        return self.ops.to_numpy(self.get_param(name))

    def _store(self, weights: Any, bias: Any) -> None:
        for name, values in (("W", weights), ("b", bias)):
            array: Any = np.ascontiguousarray(values, dtype="f")
            self.set_param(name, self.ops.asarray_f(array))


def _forward(model: Any, examples: Sequence[Features], is_train: bool) -> tuple[np.ndarray, Any]:
    return model.scores(examples), None
