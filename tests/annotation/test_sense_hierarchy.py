import re
from pathlib import Path

import pytest

from spacy_discourse.annotation.roles import role_names
from spacy_discourse.annotation.senses import CONLL, PDTB2, PDTB3, canonical, convert, cut, is_a, is_known


@pytest.mark.parametrize(
    ("typed", "spelt"),
    [
        (" temporal.SYNCHRONY ", "Temporal.Synchrony"),
        ("Expansion.Exception.Arg2-as-except", "Expansion.Exception.Arg2-as-excpt"),
        ("Contingency.Negative-condition.Arg1-as-negcond", "Contingency.Negative-condition.Arg1-as-negCond"),
        ("Contingency.Cause+belief.Reason+belief", "Contingency.Cause+Belief.Reason+Belief"),
        ("Cmparison.Concession", "Comparison.Concession"),
    ],
)
def test_known_senses_get_one_spelling(typed, spelt):
    assert is_known(typed) and canonical(typed) == spelt


@pytest.mark.parametrize("sense", ["my.OWN sense", "Contingency.Cause.Blame"])
def test_unknown_senses_are_kept_as_typed(sense):
    assert not is_known(sense)
    assert canonical(sense) == convert(sense, CONLL) == convert(sense, PDTB3) == sense


@pytest.mark.parametrize(
    ("sense", "ancestor", "expected"),
    [
        ("Contingency.Cause.Reason", "contingency", True),
        ("Contingency.Cause.Reason", "Cause.Reason", True),
        ("Contingency.Cause+Belief.Reason+Belief", "Contingency.Cause.Reason", True),
        ("Expansion.Exception.Arg2-as-excpt", "arg2-as-except", True),
        ("Contingency.Cause.Reason", "Contingency.Cause+Belief", False),
        ("Contingency.Cause", "Contingency.Cause.Reason", False),
        ("Contingency.Negative-condition.Arg2-as-negCond", "Condition", False),
        ("Comparison.Contrast", "Comp", False),
        ("Comparison.Contrast", "", False),
    ],
)
def test_is_a(sense, ancestor, expected):
    assert is_a(sense, ancestor) is expected


@pytest.mark.parametrize(
    ("sense", "inventory", "expected"),
    [
        ("Temporal.Synchronous", "conll", "Temporal.Synchrony"),
        ("Contingency.Condition.Arg1-as-cond", "PDTB-2", "Contingency.Condition"),
        ("Expansion.Level-of-detail.Arg2-as-detail", CONLL, "Expansion.Restatement"),
        ("Expansion.Substitution.Arg1-as-subst", CONLL, "Expansion.Alternative.Chosen alternative"),
        ("Expansion.Manner.Arg2-as-manner", PDTB2, "Expansion"),
        ("Contingency.Pragmatic cause.Justification", CONLL, "Contingency.Cause.Reason"),
        ("Comparison.Contrast.Juxtaposition", PDTB3, "Comparison.Contrast"),
        ("Comparison.Concession.Contra-expectation", PDTB3, "Comparison.Concession.Arg2-as-denier"),
        ("EntRel", PDTB3, "EntRel"),
    ],
)
def test_conversion(sense, inventory, expected):
    assert convert(sense, inventory) == expected


@pytest.mark.parametrize("inventory", [PDTB3, PDTB2, CONLL], ids=["pdtb3", "pdtb2", "conll"])
def test_every_sense_at_every_level_lands_in_each_inventory(inventory):
    own = {cut(sense, level) for sense in inventory for level in (1, 2, 3)} | {"EntRel"}
    every = {cut(sense, level) for sense in PDTB3 + PDTB2 + CONLL for level in (1, 2, 3)}
    assert {convert(sense, inventory) for sense in every} <= own
    assert [sense for sense in own if convert(sense, inventory) != sense] == []


def test_only_manner_falls_outside_the_shared_tasks_senses():
    assert len(set(CONLL)) == 15
    assert {cut(s, 2) for s in PDTB3 + PDTB2 if convert(s, CONLL) not in CONLL} == {"Expansion.Manner"}


def test_an_unknown_inventory_is_refused():
    with pytest.raises(ValueError, match="pdtb3, pdtb2, conll"):
        convert("Temporal", "rst")


def test_the_manual_tabulates_every_sense_rightly():
    page = (Path(__file__).parents[2] / "docs/relations.md").read_text("utf-8")
    section = page.split("## Roles")[1].split("\n## ")[0]
    rows = re.findall(r"^\| `(\S+)` \| (\w*) *\| (\w*) *\|$", section, re.MULTILINE)
    assert {sense: tuple(filter(None, roles)) for sense, *roles in rows} == {
        sense: role_names(sense) for sense in (*PDTB3, "Hypophora", "EntRel")
    }
