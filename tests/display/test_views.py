"""The command's formats and filters, on stored relations."""

import csv
import io
import json
import re

import pytest
from sample_docs import english, ferry, hostile, relate
from typer.testing import CliRunner

from spacy_discourse import profile
from spacy_discourse.cli import app
from spacy_discourse.formats import read_corpus, write_corpus

CONTROL_CODES = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")
COLOUR = re.compile(r"\x1b\[[\d;]*m")


@pytest.fixture
def run(tmp_path):
    def invoke(*flags, docs=None, command="parse", status=0, env=None):
        write_corpus(docs or [ferry()], "jsonl", tmp_path / "in.jsonl")
        arguments = [command, tmp_path / "in.jsonl", "--from", "jsonl", *flags]
        result = CliRunner().invoke(app, list(map(str, arguments)), env={"FORCE_COLOR": None, **(env or {})})
        assert result.exit_code == status, result.stderr or result.exception
        return result.stderr if status else result.stdout

    return invoke


def rows(output):
    return list(csv.DictReader(io.StringIO(output)))


def test_the_list_gives_line_sense_score_and_roles(run):
    output = run()
    assert output.startswith("ferry.txt  6 relations\n")
    assert (
        "   3  If … then  Contingency.Condition.Arg2-as-cond  Explicit 0.95\n"
        "      Arg1 outcome     it sails at noon\n"
        "      Arg2 condition   the storm passes\n"
    ) in output
    assert "   4  (and)  Expansion.Conjunction  Implicit 0.50\n" in output


def test_a_terminal_gets_colours_and_wrapped_lines(run):
    terminal = {"FORCE_COLOR": "1", "TERM": "xterm", "COLUMNS": "50", "NO_COLOR": None}
    output = run(env=terminal)
    assert "\x1b[1;33mbecause" in output and "\x1b[1;36mHowever" in output
    assert f"\n{' ' * 23}because the wind rose\n" in COLOUR.sub("", output)
    assert "33m" not in run(env=terminal | {"NO_COLOR": "1"})


@pytest.mark.parametrize(
    "flags, expected",
    [
        ("--type implicit", ["The crew is ready"]),
        ("--type Implicit --type EntRel", ["The crew is ready", "She is from Oban"]),
        ("--sense contingency", ["the wind rose", "the storm passes"]),
        ("--sense Cause,Contrast", ["the wind rose", "the buses ran"]),
        ("--sense EntRel", ["She is from Oban"]),
        ("--connective HOWEVER", ["the buses ran"]),
        ("--min-score 0.9", ["the wind rose", "the storm passes"]),
        # The probability of a cause is 0.9 * 0.9 for "because", and 0.5 * 0.4 for the implicit relation.
        ("--sense cause --min-score 0.85", []),
        ("--sense cause --min-score 0.8", ["the wind rose"]),
        ("--sense cause --min-score 0.2", ["the wind rose", "The crew is ready"]),
        ("--sense cause --min-score 0", ["the wind rose", "The crew is ready"]),
        ("--sense cause --min-score 0.2 --type explicit", ["the wind rose"]),
    ],
)
def test_filters_choose_the_same_relations_in_every_format(run, flags, expected):
    flags = flags.split()
    assert [row["arg2"] for row in rows(run(*flags, "-f", "csv"))] == expected
    assert len(json.loads(run(*flags, "-f", "jsonl"))["relations"]) == len(expected)
    assert run(*flags).count("  Arg2 ") == len(expected)
    assert run(*flags, "-f", "concordance").count("\n") == len(expected)
    assert run(*flags, "-f", "html").count("<li ") == len(expected)


def test_with_a_sense_its_probability_is_shown(run):
    assert "Explicit 0.81" in run("--sense", "cause")
    assert "Conjunction  Implicit 0.20 as cause" in run("--sense", "cause", "--min-score", "0.1")
    assert re.search("as cause +0.20", run("--sense", "cause", "--min-score", "0.1", "-f", "concordance"))
    found = rows(run("--sense", "cause", "--min-score", "0.1", "-f", "csv"))
    assert [(row["score"], row["probability"]) for row in found] == [("0.9", "0.81"), ("0.5", "0.2")]


@pytest.mark.parametrize(
    "flag, typed, nearest",
    [
        ("--sense", "Contingency.Cuase", "Contingency.Cause"),
        ("--sense", "consession", "Concession"),
        ("--type", "Explict", "Explicit"),
    ],
)
def test_a_misspelling_gets_the_nearest_name(run, flag, typed, nearest):
    assert f"{typed!r}. The nearest is {nearest!r}" in run(flag, typed, status=1)


def test_a_sense_of_the_corpus_s_own_can_be_asked_for(run):
    doc = english("Mix, then bake.")
    doc._.discourse_relations = [relate(doc, "Explicit", "then", "Mix", "bake", "Recipe.Step")]
    assert "Recipe.Step" in run("--sense", "recipe", docs=[doc])


def test_csv_has_the_id_first_and_offsets_into_the_text(run):
    output = run("--format", "CSV")
    assert output.startswith("id,type,sense,") and output.count("\n") == 7
    row = rows(output)[4]
    pieces = [map(int, piece.split("..")) for piece in row["arg1_offsets"].split(";")]
    assert [ferry().text[start:end] for start, end in pieces] == ["The captain", "said nothing"]
    assert (rows(output)[0]["arg2_role"], row["id"]) == ("cause", "ferry.txt")


def test_the_concordance_lines_up_across_documents(run):
    wide = english("東京と大阪 stayed dry because the wind fell.")
    wide.user_data["id"] = "wide.txt"
    wide._.discourse_relations = [relate(wide, "Explicit", "because", "stayed dry", "the wind fell")]
    first, second = run("-f", "concordance", "--connective", "because", docs=[ferry(), wide]).splitlines()
    assert first.index("because") == second.index("because") + len("東京と大阪")
    assert re.search(r"in port because the wind rose.* Cause +0.90  ferry.txt:1$", first)
    assert second.endswith("wide.txt:1")


@pytest.mark.parametrize("format", ["text", "concordance", "csv", "html", "jsonl"])
def test_control_codes_are_spelt_out(run, format):
    output = run("-f", format, docs=[hostile()])
    assert not CONTROL_CODES.search(output)
    assert r"\x1b" in output or r"\u001b" in output


def test_terminal_markup_stays_text(run):
    assert "[bold]$5" in run(docs=[hostile()])


def test_no_cell_is_a_formula(run):
    row = rows(run("-f", "csv", docs=[hostile()]))[0]
    assert [row[name][:2] for name in ("id", "sense", "connective", "arg1", "arg2")] == [
        "'+",
        "'=",
        "'-",
        "'=",
        "'@",
    ]
    assert rows(run(command="profile", docs=[hostile()]))[0]["id"].startswith("'+")


def test_profile_writes_a_row_a_document(run):
    first, _ = rows(run(command="profile", docs=[ferry(), hostile()]))
    assert list(first) == ["id", *profile(ferry())]
    assert first.pop("id") == "ferry.txt"
    assert {key: float(value) for key, value in first.items()} == pytest.approx(profile(ferry()), abs=1e-4)


@pytest.mark.parametrize("format", ["jsonl", "docbin", "conll", "pdtb3"])
def test_corpus_formats_hold_the_chosen_relations(run, tmp_path, format):
    run("-f", format, "-o", tmp_path / "out", "--connective", "because")
    [doc] = read_corpus(tmp_path / "out", format)
    assert [relation.arg2.text for relation in doc._.discourse_relations] == ["the wind rose"]


def test_the_output_s_suffix_chooses_the_format(run, tmp_path):
    assert run("-o", tmp_path / "new" / "page.html") == ""
    assert (tmp_path / "new" / "page.html").read_text(encoding="utf-8").startswith("<!DOCTYPE html>")


def test_wrong_combinations_are_refused(run, tmp_path):
    assert "--output" in run("-f", "docbin", status=1)
    assert "--explain needs" in run("--explain", status=1)
    assert "would replace the input" in run("-o", tmp_path / "in.jsonl", status=1)
