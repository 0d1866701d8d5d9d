import dataclasses
import json
import pickle

import numpy as np
import pytest
from gold_examples import ENGLISH, TEXT, example_doc, piece

from spacy_discourse.annotation import Extent, Relation
from spacy_discourse.annotation.relation import relabelled
from spacy_discourse.annotation.senses import PDTB3, cut


@pytest.fixture
def doc():
    return example_doc()


def test_an_extent_in_pieces(doc):
    extent = Extent(piece(doc, "The landlord"), piece(doc, "The café"))
    assert extent.text == str(extent) == "The café The landlord"
    assert [TEXT[start:end] for start, end in extent.offsets] == ["The café", "The landlord"]
    assert [span.text for span in extent.spans] == ["The café", "The landlord"]
    assert extent.span.text == TEXT.removesuffix(" does.")
    assert [token.text for token in extent] == ["The", "café", "The", "landlord"]
    assert len(extent) == 4
    assert [sentence.text[:8] for sentence in extent.sents] == ["The café", "The land"]


def test_an_empty_extent(doc):
    for empty in (Extent(), Extent(doc[3:3]), Extent.from_offsets(doc, [(3, 4), (5, 5)])):
        assert not empty
        assert (empty.text, empty.offsets, empty.spans, empty.span, empty.sents) == ("", (), (), None, ())
        assert (len(empty), list(empty)) == (0, [])


def test_overlapping_pieces_are_joined(doc):
    assert Extent(doc[0:3], doc[1:2], doc[2:4]) == Extent(doc[0:4])


def test_offsets_may_fall_inside_tokens(doc):
    extent = Extent.from_offsets(doc, [(4, 7)])
    assert (extent.text, extent.span.text) == ("caf", "café")


@pytest.mark.parametrize("offsets", [(-1, 3), (5, 2), (0, len(TEXT) + 1)])
def test_offsets_outside_the_text_are_refused(doc, offsets):
    with pytest.raises(ValueError, match="do not lie within the text"):
        Extent.from_offsets(doc, [offsets])


def test_an_extent_takes_spans_of_one_doc(doc):
    with pytest.raises(ValueError, match="different Docs"):
        Extent(doc[:1], ENGLISH("Other words")[:1])
    with pytest.raises(TypeError, match="made of Spans, not of str"):
        Relation("Implicit", arg1="The café")


def test_relations_compare_by_offsets_and_labels(doc):
    relation = doc._.discourse_relations[0]
    alike = {relation, example_doc()._.discourse_relations[0], relation.replace(score=0.1, sense_scores={})}
    assert alike == {relation}
    assert relation != relation.replace(senses=["Comparison.Contrast"])
    assert relation != relation.replace(arg1=doc[:2])
    assert relation != relation.replace(type="AltLex")


def test_relations_are_frozen_and_can_be_pickled(doc):
    relation = doc._.discourse_relations[0]
    with pytest.raises(dataclasses.FrozenInstanceError):
        relation.type = "Implicit"
    assert pickle.loads(pickle.dumps(relation)).to_dict() == relation.to_dict()


def test_labels_are_read_in_any_case(doc):
    relation = Relation(" altlex", arg2=doc[:1], senses="contingency.cause.REASON ")
    assert (relation.type, relation.senses) == ("AltLex", ("Contingency.Cause.Reason",))
    with pytest.raises(ValueError, match="'Explict' is not a type.*Explicit"):
        Relation("Explict")


def test_a_type_stands_in_for_a_missing_sense(doc):
    relation = Relation("EntRel", arg1=doc[:1], arg2=doc[1:2], senses=["EntRel"])
    assert (relation.sense, relation.senses, relation.sense_at(1)) == (None, (), "EntRel")
    assert relation.is_a("entrel") and not relation.is_a("Expansion")


def test_senses_by_level(doc):
    relation = doc._.discourse_relations[1]
    assert [relation.sense_at(level) for level in (1, 2, 3)] == [
        "Contingency",
        "Contingency.Cause",
        "Contingency.Cause.Result",
    ]
    assert relation.is_a("temporal") and relation.is_a("Cause") and not relation.is_a("Reason")
    with pytest.raises(ValueError, match="Use 1, 2 or 3"):
        relation.sense_at(0)


def test_probability_is_the_score_times_the_sum_over_descendants(doc):
    predicted, gold = doc._.discourse_relations[:2]
    assert predicted.probability("Contingency.Cause") == 0.5 * (0.75 + 0.125)
    assert predicted.probability("Contingency.Cause+Belief") == 0.5 * 0.125
    assert predicted.probability("Temporal") == 0
    assert (gold.score, gold.probability("Contingency"), gold.probability("Comparison")) == (None, 1, 0)


def test_records_are_plain_json_and_read_back(doc):
    for relation in doc._.discourse_relations:
        record = relation.replace(
            score=np.float32(0.25), sense_scores={np.str_("X"): np.float32(1)}
        ).to_dict()
        assert json.loads(json.dumps(record)) == record == Relation.from_dict(doc, record).to_dict()
    assert doc._.discourse_relations[1].to_dict() == {
        "type": "Implicit",
        "sense": "Contingency.Cause.Result",
        "senses": ["Contingency.Cause.Result", "Temporal.Asynchronous.Precedence"],
        "score": None,
        "sense_scores": {},
        "connective_head": None,
        "implied_connective": "so",
        "connective": {"text": "", "offsets": []},
        "arg1": {"text": "The café closed", "offsets": [[0, 15]]},
        "arg2": {"text": "Regulars went elsewhere", "offsets": [[47, 70]]},
    }


@pytest.mark.parametrize(
    "arg1", ["The café", {"text": "The café"}, {"offsets": [0, 8]}, {"offsets": [["0", 8]]}]
)
def test_a_malformed_record_is_refused(doc, arg1):
    with pytest.raises(ValueError, match="'arg1' cannot be read"):
        Relation.from_dict(doc, {"type": "Implicit", "arg1": arg1})


def test_relabelling_adds_up_merged_senses(doc):
    relation = relabelled(doc._.discourse_relations[0], lambda sense: cut(sense, 1))
    assert (relation.senses, relation.sense_scores) == (("Contingency",), {"Contingency": 0.875})


def roles(sense, type="Implicit"):
    doc = ENGLISH("first second")
    relation = Relation(type, arg1=doc[:1], arg2=doc[1:], senses=sense)
    return {role: extent.text for role, extent in relation.roles.items()}


@pytest.mark.parametrize(
    ("sense", "first", "second"),
    [
        ("Contingency.Cause.Reason", "effect", "cause"),
        ("Contingency.Cause.Result", "cause", "effect"),
        ("Contingency.Cause+Belief.Reason+Belief", "effect", "cause"),
        ("Temporal.Asynchronous.Succession", "later", "earlier"),
        ("Comparison.Concession.Arg1-as-denier", "denial", "expectation"),
        ("Expansion.Substitution.Arg2-as-subst", "replaced", "substitute"),
        ("Expansion.Restatement.Generalization", "detail", "statement"),
        ("Contingency.Condition.Unreal past", "outcome", "condition"),
    ],
)
def test_roles_follow_the_direction(sense, first, second):
    assert roles(sense) == {first: "first", second: "second"}


def test_a_question_and_its_answer():
    assert roles(None, "Hypophora") == {"question": "first", "answer": "second"}


def test_only_senses_with_a_direction_have_roles():
    assert [sense for sense in PDTB3 if bool(roles(sense)) != (sense.count(".") == 2)] == []
    assert roles("Contingency.Cause") == roles("Invented.Reason") == roles(None, "EntRel") == {}


def test_mirrored_senses_have_mirrored_roles():
    for sense in (sense for sense in PDTB3 if "Arg1-as" in sense):
        assert list(roles(sense)) == list(roles(sense.replace("Arg1", "Arg2")))[::-1]
