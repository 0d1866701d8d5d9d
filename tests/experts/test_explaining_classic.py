import json
from dataclasses import replace

import spacy
from typer.testing import CliRunner

import spacy_discourse
from spacy_discourse.cli import app

CAUSE = "The match was cancelled because the pitch had flooded."


def opinions(nlp, relation):
    return {(o.task, o.expert): o for o in spacy_discourse.explain(nlp, relation).opinions}


def test_an_explicit_relation_is_explained_by_both_papers(classic):
    (relation,) = classic(CAUSE)._.discourse_relations
    heard = opinions(classic, relation)
    assert set(heard) == {
        ("usage", "pitler"),
        ("usage", "devi"),
        ("sense", "pitler"),
        ("sense", "devi"),
        ("sense", "lexicon"),
        ("arguments", "devi"),
    }
    assert all(opinion.probability > 0.5 and opinion.features for opinion in heard.values())
    assert any("because" in feature and weight > 0 for feature, weight in heard["sense", "pitler"].features)


def test_a_non_explicit_relation_is_explained_by_its_coreference(classic):
    doc = classic("The farmers sold the wheat. They needed the money.")
    relation = spacy_discourse.Relation(
        "Implicit", arg1=doc[:5], arg2=doc[6:10], senses=["Contingency.Cause.Reason"]
    )
    heard = opinions(classic, relation)
    assert {task for task, _ in heard} == {"type", "arguments", "sense"}
    assert heard["type", "devi_anaphora"].features[0][0] == "subject pronoun: They = farmers"


def test_an_expert_that_never_saw_the_connective_abstains(classic):
    doc = classic("The cooks made the soup. Meanwhile, the waiters laid the tables.")
    (relation,) = (r for r in doc._.discourse_relations if r.connective_head == "meanwhile")
    assert opinions(classic, relation)["sense", "pitler"].probability is None


def test_a_rule_is_named_only_for_the_relation_that_it_changed():
    name = "tests.rule.one_word_after_but"
    spacy.registry.misc.register(
        name,
        func=lambda _, links: [replace(x, arg2=x.arg2[:1]) if x.head == "but" else x for x in links],
    )
    nlp = spacy.blank("en")
    for stage in ("discourse_connective", "connective_sense", "discourse_args"):
        nlp.add_pipe(stage, config={"preset": "classic", "rules": [name] * (stage == "discourse_args")})
    doc = nlp(f"{CAUSE} The fans were angry, but they went home.")
    fired = {r.connective_head: spacy_discourse.explain(nlp, r).rules for r in doc._.discourse_relations}
    assert fired == {"because": [], "but": [name]}


def test_the_command_explains():
    arguments = ["parse", "--preset", "classic", "--explain", "--format", "jsonl"]
    result = CliRunner().invoke(app, arguments, input=CAUSE, catch_exceptions=False)
    (relation,) = json.loads(result.stdout)["relations"]
    assert {opinion["expert"] for opinion in relation["explanation"]["opinions"]} >= {"pitler", "devi"}
