"""The decoders, against exhaustive search and worked cases."""

from itertools import product

import numpy as np
import pytest
import spacy

from spacy_discourse.decoding import arguments, senses
from spacy_discourse.decoding.mixing import best_weights, mixed, surprise
from spacy_discourse.lexicon import Lexicon
from spacy_discourse.reading import BEFORE, WIDTH, Backbone, Link, Reading


@pytest.mark.parametrize("seed", range(25))
def test_the_boundary_search_agrees_with_trying_everything(seed):
    words, anchor = arguments.CHOICES, 2
    reading = Reading(spacy.blank("en")("word " * words), Backbone(Lexicon.bundled()))
    scores = np.random.default_rng(seed).normal(size=(1, 4, WIDTH))

    def total(boundaries):
        first1, last1, first2, last2 = boundaries
        arg1, arg2 = set(range(first1, last1 + 1)), set(range(first2, last2 + 1))
        around = first1 < first2 and last2 < last1
        if not arg1 or len(arg2) < 2 or last2 < anchor or (arg1 & arg2 and not around):
            return -np.inf
        touch = around or last1 + 1 == first2 or last2 + 1 == first1
        return scores[0, range(4), np.array(boundaries) - anchor + BEFORE].sum() + 0.7 * touch

    everything = list(product(range(words), repeat=4))
    totals = np.array([total(boundaries) for boundaries in everything])
    [found], [chance] = arguments.best_boundaries(reading, [Link(connective=(anchor,))], scores, 0.7)
    assert tuple(found) == everything[totals.argmax()]
    assert chance == pytest.approx(np.exp(totals.max()) / np.exp(totals).sum())


def test_senses_are_decoded_from_the_top_down():
    labels = ["Contingency.Cause.Reason", "Contingency.Cause.Result", "Expansion.Conjunction"]
    [link] = senses.with_senses([Link()], np.log([[0.25, 0.35, 0.4]]), labels)
    assert link.senses == ("Contingency.Cause.Result",)
    assert link.sense_scores["Expansion.Conjunction"] == pytest.approx(0.4, abs=1e-3)


def test_an_expert_that_abstains_vetoes_nothing():
    sure, silent = np.array([-1.0, -3.0]), np.array([-1.0, np.nan])
    assert mixed([sure, silent], [0.5, 0.5]).tolist() == [-1.0, -3.0]


def test_tuning_trusts_the_expert_that_is_right():
    chance = np.random.default_rng(0)
    right = np.eye(3, dtype=bool)[chance.integers(3, size=300)]
    scores = [2 * right + chance.normal(size=right.shape), chance.normal(size=right.shape)]
    informed, guessing = best_weights(lambda weights: surprise(mixed(scores, weights), right), 2)
    assert informed > 1 > 0.3 > guessing
