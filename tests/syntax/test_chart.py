from itertools import combinations

import numpy as np
import pytest

from spacy_discourse.syntax.chart import best_tree

LABELS = ["NP", "VP", "S+VP"]


def binary_trees(start, end):
    if end - start == 1:
        yield [(start, end)]
    for split in range(start + 1, end):
        for left in binary_trees(start, split):
            for right in binary_trees(split, end):
                yield [(start, end), *left, *right]


@pytest.mark.parametrize("n", range(1, 8))
@pytest.mark.parametrize("mean", [-2, -0.7, 0, 2])
def test_equals_exhaustive_search(n, mean):
    random = np.random.default_rng(n)
    for _ in range(10):
        scores = random.normal(mean, size=(n + 1, n + 1)).astype("float32")
        label_ids = random.integers(len(LABELS), size=scores.shape)
        best = max(binary_trees(0, n), key=lambda spans: sum(max(scores[span], 0) for span in spans))
        kept = [span for span in best if scores[span] > 0 or (span == (0, n) and n > 1)]
        tree = best_tree(scores, label_ids, LABELS, ["NN"] * n, 5)
        assert set(tree.brackets()) == {(i + 5, j + 5, LABELS[label_ids[i, j]]) for i, j in kept}


def test_builds_unary_chains_over_the_tags():
    scores = np.full((4, 4), -1.0)
    scores[0, 1] = scores[1, 3] = 1
    label_ids = np.zeros((4, 4), int)
    label_ids[1, 3], label_ids[0, 3] = 2, 1
    tree = best_tree(scores, label_ids, LABELS, ["PRP", "TO", "VB"], 10)
    assert repr(tree) == "(ROOT (VP (NP (PRP 10)) (S (VP (TO 11) (VB 12)))))"


def test_reads_only_above_the_diagonal_of_a_view_and_leaves_it_alone():
    whole = np.random.default_rng(0).normal(size=(40, 40))
    whole[np.tril_indices(40)] = np.nan
    scores, before = whole[:31, :31], whole.copy()
    tree = best_tree(scores, np.zeros((31, 31), int), LABELS, ["NN"] * 30, 0)
    clean = best_tree(np.nan_to_num(scores), np.zeros((31, 31), int), LABELS, ["NN"] * 30, 0)
    assert tree.brackets() == clean.brackets()
    assert not any(a[0] < b[0] < a[1] < b[1] for a, b in combinations(tree.brackets(), 2))
    np.testing.assert_array_equal(whole, before)
