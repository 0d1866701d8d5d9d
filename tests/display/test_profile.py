import json

import pytest
from sample_docs import english, ferry, relate

from spacy_discourse import profile


def test_counts_rates_and_shares():
    numbers = profile(ferry())
    expected = {
        "words": 36,
        "sentences": 6,
        "relations": 6,
        "contingency": 2,
        "contingency_per_1000": 2000 / 36,
        "temporal": 1,
        "explicit": 4,
        "entrel": 1,
        "hypophora": 0,
        "distinct_connectives": 4,
        "connective_variety": 1,
        "explicit_share": 4 / 6,
    }
    assert {key: numbers[key] for key in expected} == pytest.approx(expected)


def test_transitions_follow_the_classes_of_adjacent_sentences():
    steps = {key: share for key, share in profile(ferry()).items() if "_to_" in key and share}
    order = ["contingency", "comparison", "contingency", "expansion", "temporal", "none"]
    assert steps == {f"{a}_to_{b}": 0.2 for a, b in zip(order, order[1:], strict=False)}


def test_a_pair_of_sentences_is_shared_among_its_classes_and_norel_is_no_relation():
    doc = english("Al left. But Bo sang and Cy hummed, AND Di slept.")
    doc._.discourse_relations = [
        relate(doc, "Explicit", "But", "Al left", "Bo sang", "Comparison.Contrast"),
        relate(doc, "Explicit", "and", "Bo sang", "Cy hummed", "Expansion.Conjunction"),
        relate(doc, "Explicit", "AND", "Cy hummed", "Di slept", "Expansion.Conjunction"),
        relate(doc, "NoRel", "", "Al left", "Di slept"),
    ]
    numbers = profile(doc)
    assert numbers["none_to_comparison"] == numbers["none_to_expansion"] == 0.5
    assert (numbers["relations"], numbers["connective_variety"]) == (3, 2 / 3)


@pytest.mark.parametrize("text", ["", " \n", "?!", "Yes."])
def test_every_doc_has_the_same_keys_and_finite_numbers(text):
    doc = english(text)
    doc._.discourse_relations = []
    assert list(json.loads(json.dumps(profile(doc), allow_nan=False))) == list(profile(ferry()))


def test_a_string_is_refused():
    with pytest.raises(TypeError, match="nlp\\(text\\)"):
        profile("Some text.")
