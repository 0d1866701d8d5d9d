from dataclasses import replace
from pathlib import Path

import pytest
import spacy
from parsed_examples import clause, link_in, read, sentence, simple

from spacy_discourse.components.connectives import candidates

PRECEDENCE, SUCCESSION = "Temporal.Asynchronous.Precedence", "Temporal.Asynchronous.Succession"
CONDITION, CONJUNCTION = "Contingency.Condition.Arg2-as-cond", "Expansion.Conjunction"
REASON, RESULT = "Contingency.Cause.Reason", "Contingency.Cause.Result"
RAINED, LEFT, WON = clause("it", "rained"), clause("we", "left"), clause("they", "won")


def under(word):
    return f"(SBAR (IN {word}) {RAINED})"


def rule(name):
    return spacy.registry.misc.get(f"spacy_discourse.rule.{name}.v1")


# The rule, its connective, a sentence where that is none, and one where it is.
DROPPED = [
    (
        "joined_phrases",
        "and",
        simple("We", "bought", "(NP (DT any) (CC and) (DT all) (NNS shares))"),
        sentence(LEFT, "(CC and)", WON),
    ),
    (
        "embedded_question",
        "if",
        simple("We", "asked", f"(NP (PRP them)) {under('if')}"),
        sentence(LEFT, clause("you", "know"), under("if")),
    ),
    ("embedded_question", "if", f"(FRAG (WHNP (WP What)) {under('if')})", simple("We", "left", under("if"))),
    (
        "complement_clause",
        "because",
        sentence(f"(NP (DT That)) (VP (VBZ is) {under('because')})"),
        simple("We", "left", under("because")),
    ),
    (
        "complement_clause",
        "if",
        simple("We", "sold", f"(ADVP (RBR more) (IN than) {under('if')})"),
        simple("We", "sold", f"(ADVP (RBR more)) {under('if')}"),
    ),
    (
        "verbless_if",
        "if",
        simple("We", "sold", "(NP (JJ few) (IN if) (DT any) (NNS pies))"),
        simple("We", "sold", "(SBAR (IN if) (S (NP (DT any) (NNS pies)) (VP (VBD remained))))"),
    ),
]
ADDED = [
    (
        "but_before_verb",
        "but",
        simple("We", "refused", "(, ,) (CC but) (VP (VBD added) (NP (DT a) (NN note)))"),
        simple("We", "sold", "(NP (NN tea) (, ,) (CC but) (DT no) (NN cake))"),
    ),
    (
        "absolute_with",
        "with",
        simple("We", "sold", "(, ,) (PP (IN with) (S (NP (NNS prices)) (VP (VBG falling))))"),
        simple("We", "sold", "(, ,) (PP (IN with) (NP (DT a) (VBG growing) (NN regret)))"),
    ),
]
# The rule, the experts' sense, the rule's, a sentence where it applies, and one where it does not.
SENSES = [
    (
        "until_precedes",
        CONDITION,
        PRECEDENCE,
        simple("We", "waited", under("until")),
        simple("We", "did", f"(RB not) (VP (VB leave) {under('until')})"),
    ),
    (
        "and_so",
        CONJUNCTION,
        RESULT,
        sentence(RAINED, "(CC and) (RB so)", LEFT),
        sentence(RAINED, "(CC and)", LEFT),
    ),
    (
        "since_after_perfect",
        REASON,
        SUCCESSION,
        simple("We", "had", f"(VP (VBN waited) {under('since')})"),
        simple("We", "had", f"(VP (VBN waited) (, ,) {under('since')})"),
    ),
]
ARGUMENTS = [
    (
        "finish_arg2",
        sentence(LEFT, "(CC and)", clause("they", "won", "(NP (DT the) (NN cup))")),
        "[we left] *and* {they won the}",
        "[we left] *and* {they won the cup}",
    ),
    (
        "split_at_comma",
        sentence(clause("We", "left", under("after")), "(, ,) (CC and)", WON),
        "[it rained] , *and* {they won}",
        "[We left after it rained] , *and* {they won}",
    ),
    (
        "first_main_clause",
        sentence(under("When"), "(, ,)", LEFT, "(, ,) (CC and)", WON),
        "*When* {it rained} , [we left , and they won]",
        "*When* {it rained} , [we left]",
    ),
    (
        "stop_at_semicolon",
        sentence(RAINED, "(CC so)", LEFT, "(: ;)", WON),
        "[it rained] *so* {we left ; they won}",
        "[it rained] *so* {we left}",
    ),
    (
        "within_relative_clause",
        simple(
            "We",
            "saw",
            "(NP (NP (NNS firms)) (SBAR (WHNP (WDT that))"
            " (S (VP (VP (VBD tried)) (CC but) (VP (VBD failed))))))",
        ),
        "[We saw firms that tried] *but* {failed}",
        "[that tried] *but* {failed}",
    ),
]


@pytest.mark.parametrize("name, head, other_use, connective", DROPPED)
def test_a_rule_drops_other_uses(name, head, other_use, connective):
    def kept(trees):
        reading = read(trees)
        links = [link for link in candidates(reading) if link.head == head]
        assert links
        return rule(name)(reading, links)

    assert not kept(other_use) and kept(connective)


@pytest.mark.parametrize("name, head, connective, other_use", ADDED)
def test_a_rule_adds_a_missed_connective_once(name, head, connective, other_use):
    reading = read(connective)
    added = rule(name)(reading, [])
    assert added == rule(name)(reading, added) == [link_in(reading, f"*{head}*")]
    assert rule(name)(read(other_use), []) == []


@pytest.mark.parametrize("name, before, after, applies, does_not", SENSES)
def test_a_rule_chooses_another_of_the_experts_senses(name, before, after, applies, does_not):
    def corrected(trees, scores):
        reading = read(trees)
        link = replace(candidates(reading)[0], senses=(before,), sense_scores=scores)
        return rule(name)(reading, [link])[0]

    link = corrected(applies, {before: 0.9, after: 0.1})
    assert link.senses == (after,)
    assert link.sense_scores == pytest.approx({after: 0.64, before: 0.36}, abs=1e-3)
    assert corrected(does_not, {before: 0.9, after: 0.1}).senses == (before,)
    assert corrected(applies, {before: 1.0}).senses == (before,)


@pytest.mark.parametrize("name, trees, before, after", ARGUMENTS)
def test_a_rule_moves_a_boundary_and_leaves_a_right_one(name, trees, before, after):
    reading = read(trees)
    wrong, right = link_in(reading, before), link_in(reading, after)
    assert rule(name)(reading, [wrong, right]) == [right, right]


def test_every_rule_of_the_configs_is_tested_and_documented():
    root = Path(__file__).parents[2]
    configured = {
        name.split(".")[2]
        for config in ("devi2015", "classic")
        for block in spacy.util.load_config(root / "configs" / f"{config}.cfg")["components"].values()
        for name in block.get("rules", ())
    }
    assert configured == {case[0] for case in DROPPED + ADDED + SENSES + ARGUMENTS}
    page = (root / "docs" / "papers.md").read_text("utf-8")
    assert [name for name in configured if f"`{name}`" not in page] == []
