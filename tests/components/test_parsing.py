"""What the bundled parser says about plain sentences."""

import pytest
import spacy

import spacy_discourse
from spacy_discourse import Extent, Relation
from spacy_discourse.components.presets import STAGES

MATCH = "The match was cancelled because the pitch had flooded."


def explicit(doc):
    return [relation for relation in doc._.discourse_relations if relation.type == "Explicit"]


def blank_with(*stages):
    nlp = spacy.blank("en")
    for name in stages:
        nlp.add_pipe(name)
    return nlp


def test_the_four_components_work_as_soon_as_they_are_added():
    doc = blank_with(*STAGES)(MATCH)
    [relation] = doc._.discourse_relations
    assert (relation.type, relation.sense) == ("Explicit", "Contingency.Cause.Reason")
    assert (relation.arg1.text, relation.arg2.text) == ("The match was cancelled", "the pitch had flooded")
    assert relation.connective_head == "because"
    assert 0.9 < relation.score <= 1
    assert [(span.text, span.label_) for span in doc.spans["connectives"]] == [("because", relation.sense)]


def test_each_stage_adds_only_its_own_part():
    found, sensed, whole = (blank_with(*STAGES[:n])(MATCH)._.discourse_relations[0] for n in (1, 2, 3))
    assert found.connective.text == "because"
    assert (found.sense, bool(found.arg1), bool(found.arg2)) == (None, False, False)
    assert sensed == found.replace(senses=["Contingency.Cause.Reason"])
    assert whole.replace(arg1=None, arg2=None) == sensed
    assert whole.arg2.text == "the pitch had flooded"


@pytest.mark.parametrize("subordinate_first", [False, True])
@pytest.mark.parametrize(
    ("main", "connective", "subordinate", "sense"),
    [
        ("we stayed at home", "because", "the road was closed", "Cause"),
        ("we will stay at home", "if", "the road is closed", "Condition"),
        ("we drove to the coast", "although", "the road was icy", "Concession"),
    ],
)
def test_the_subordinate_clause_is_arg2(nlp, main, connective, subordinate, sense, subordinate_first):
    text = (
        f"{connective} {subordinate}, {main}." if subordinate_first else f"{main} {connective} {subordinate}."
    )
    [relation] = explicit(nlp(text.capitalize()))
    assert (relation.arg1.text.lower(), relation.arg2.text) == (main, subordinate)
    assert relation.is_a(sense)


@pytest.mark.parametrize(
    ("word", "second", "senses"),
    [
        ("Meanwhile", "her brother set the table", ["Synchronous", "Contrast"]),
        ("Similarly", "her brother baked a cake", ["Similarity", "Conjunction"]),
        ("Likewise", "her brother baked a cake", ["Similarity", "Conjunction"]),
        ("Accordingly", "the kitchen smelled of yeast", ["Cause"]),
        ("Thereafter", "she cleaned the oven", ["Asynchronous"]),
        ("Previously", "she had bought the flour", ["Succession"]),
    ],
)
def test_connectives_that_the_corpus_lacks_are_found(nlp, word, second, senses):
    [relation] = explicit(nlp(f"Anna baked the bread. {word}, {second}."))
    assert (relation.connective.text, relation.arg1.text, relation.arg2.text) == (
        word,
        "Anna baked the bread",
        second,
    )
    assert any(map(relation.is_a, senses))


@pytest.mark.parametrize(
    "text",
    ["The twins were similarly dressed.", "She bought apples and pears.", "He has lived here since 1990."],
)
def test_other_uses_of_the_same_words_are_not_marked(nlp, text):
    assert explicit(nlp(text)) == []


def test_a_paired_connective_is_one_extent_in_pieces(nlp):
    [relation] = explicit(nlp("If the river rises, then we will move the sheep."))
    assert [span.text for span in relation.connective.spans] == ["If", "then"]
    assert (relation.arg1.text, relation.arg2.text) == ("we will move the sheep", "the river rises")


def test_an_argument_may_lie_on_both_sides_of_the_other(nlp):
    [relation] = explicit(nlp("The old bridge, although it was repaired last year, is unsafe."))
    assert [span.text for span in relation.arg1.spans] == ["The old bridge", "is unsafe"]


def test_an_implicit_relation_has_a_sense_and_an_implied_connective(nlp):
    [relation] = nlp("The kitchen was a mess. Dirty plates covered every surface.")._.discourse_relations
    assert (relation.type, relation.arg1.text) == ("Implicit", "The kitchen was a mess")
    assert not relation.connective
    assert relation.implied_connective
    assert relation.sense in nlp.get_pipe("implicit_relations").labels


def test_a_question_and_its_answer_are_hypophora(nlp):
    doc = nlp("Where did you grow up?\n\nI grew up on a farm in Ohio.")
    assert [(r.type, r.sense, r.arg1.text) for r in doc._.discourse_relations] == [
        ("Hypophora", None, "Where did you grow up")
    ]


def test_predicted_arguments_are_trimmed_and_apart(nlp, story):
    relations = nlp(story)._.discourse_relations
    assert len(relations) > 5
    for relation in relations:
        arg1, arg2, connective = (
            {token.i for token in part} for part in (relation.arg1, relation.arg2, relation.connective)
        )
        assert arg1 and arg2 and not arg1 & arg2
        assert relation.type != "Explicit" or not connective & (arg1 | arg2)
        for span in relation.arg1.spans + relation.arg2.spans:
            assert span.text == span.text.strip(" \n,;:.")


def test_the_middle_stages_fill_what_a_user_left_empty(nlp):
    doc = nlp.make_doc(MATCH + " We left when it rained.")
    doc._.discourse_relations = [
        Relation("Explicit", connective=doc[4:5], arg1=doc[1:4]),
        Relation("Explicit", connective=doc[12:13], senses=["Invented.Sense"]),
    ]
    first, second = nlp.get_pipe("discourse_args")(
        nlp.get_pipe("connective_sense")(doc)
    )._.discourse_relations
    assert (first.sense, first.arg1.text, first.arg2.text) == (
        "Contingency.Cause.Reason",
        "match was cancelled",
        "the pitch had flooded",
    )
    assert (second.sense, second.arg2.text, second.score) == ("Invented.Sense", "it rained", None)


def test_classify_labels_given_arguments_and_leaves_the_doc_alone(nlp):
    doc = nlp.make_doc(MATCH + " Everyone went home.")
    before = doc.to_bytes()
    marked, unmarked = spacy_discourse.classify(nlp, [(doc[:4], doc[5:9], doc[4:5]), (doc[:9], doc[10:13])])
    assert (marked.type, marked.sense) == ("Explicit", "Contingency.Cause.Reason")
    assert (unmarked.type, unmarked.arg2) == ("Implicit", Extent(doc[10:13]))
    assert sum(unmarked.sense_scores.values()) == pytest.approx(1, abs=0.15)
    assert doc.to_bytes() == before


def test_explain_names_each_expert_with_its_probability(nlp):
    explanation = spacy_discourse.explain(nlp, nlp(MATCH)._.discourse_relations[0])
    usage = {opinion.expert: opinion for opinion in explanation.opinions if opinion.task == "usage"}
    assert usage["network"].probability > 0.9
    assert usage["pitler"].features
    assert {opinion.task for opinion in explanation.opinions} == {"usage", "sense", "arguments"}
    assert "pitler" in str(explanation)


def test_a_rare_connective_is_not_also_an_implicit_relation(nlp):
    [relation] = nlp("We waited for an hour. Eventually, the bus came.")._.discourse_relations
    assert (relation.type, relation.connective.text) == ("Explicit", "Eventually")


def test_a_set_phrase_signals_an_altlex(nlp):
    [relation] = nlp("The factory closed in March. This led to the loss of 400 jobs.")._.discourse_relations
    assert (relation.type, relation.connective.text) == ("AltLex", "This led to")
    assert relation.roles["cause"].text == "The factory closed in March"


def test_a_user_s_implicit_relation_needs_only_its_arg2(nlp):
    doc = nlp.make_doc("The kitchen was a mess. Dirty plates covered every surface.")
    doc._.discourse_relations = [Relation("Implicit", arg2=doc[6:11])]
    [relation] = nlp.get_pipe("discourse_args")(nlp.get_pipe("connective_sense")(doc))._.discourse_relations
    assert relation.arg1.text == "The kitchen was a mess"
    assert relation.sense
