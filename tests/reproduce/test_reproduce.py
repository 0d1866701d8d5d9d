import re
from pathlib import Path

import pytest
import spacy
from invented_pdtb2 import write_pdtb2
from spacy.cli.train import train
from typer.testing import CliRunner

import spacy_discourse
from spacy_discourse.cli import app
from spacy_discourse.reproduce.crossvalidation import FOLDS, _folds, find_instances

CONFIGS = Path(__file__).parents[2] / "configs"


@pytest.fixture(scope="module")
def ldc(tmp_path_factory):
    root = tmp_path_factory.mktemp("ldc")
    write_pdtb2(root)
    return root


@pytest.fixture(scope="module")
def splits(ldc):
    for split in ("train", "dev", "test"):
        output = ldc / "corpus" / f"{split}.spacy"
        sources = {"raw": ldc / "raw", "trees": ldc / "mrg"}
        spacy_discourse.convert(ldc / "pipes", "pdtb2", "docbin", output, split=f"devi-{split}", **sources)
    return ldc / "corpus"


def reproduce(*arguments):
    return CliRunner().invoke(app, ["reproduce", *map(str, arguments)], catch_exceptions=False)


def on_pdtb2(ldc, *arguments):
    return reproduce("--pdtb2", ldc / "pipes", "--raw", ldc / "raw", "--trees", ldc / "mrg", *arguments)


@pytest.fixture(scope="module")
def printed(ldc):
    result = on_pdtb2(ldc, "--output", ldc / "trained", "--config", CONFIGS / "devi2015.cfg")
    assert result.exit_code == 0, result.output
    return result.stdout


def row(printed, title, name):
    """The cells of a row in the table with this title."""
    lines = (re.split(" {2,}", line) for line in printed[printed.index(title) :].splitlines())
    return next(cells[1:] for cells in lines if cells[0] == name)


def test_usage_is_cross_validated_on_sections_2_to_22(printed):
    assert "13 documents, with 52 connectives and 26 other uses" in printed
    # Half the uses of "and" and "after" are connectives, and only the tree tells which.
    assert row(printed, "Table 1: discourse", "(1) Connective Only")[:2] == ["66.67", "85.86"]
    assert row(printed, "Table 1: discourse", "(3)+Conn-Syn+Syn-Syn") == [
        "100.00",
        "96.26",
        "100.00",
        "94.19",
    ]
    assert row(printed, "share of discourse uses", "and") == ["13", "26", "50.00", "-"]


def test_senses_are_classed_four_ways(printed):
    assert row(printed, "Table 2", "Connective+Syntax+Conn-Syn") == ["100.00", "94.15", "100.00"]
    assert row(printed, "sense confusions", "Temporal") == ["0", "0", "0", "13"]


def test_the_second_papers_parser_is_trained_on_the_tasks_sections_and_senses(ldc, printed):
    assert row(printed, "test data", "All: Explicit connective") == [
        *["100.00"] * 3,
        "86.44",
        "94.36",
        "79.74",
    ]
    assert row(printed, "development data", "Explicit only: Parser")[0] == "100.00"
    assert row(printed, "blind test data", "All: Parser") == ["15.02", "15.90", "14.23"]
    (test,) = spacy_discourse.read_corpus(ldc / "trained" / "test.spacy", "docbin")
    assert test.user_data["id"] == "wsj_2301"
    assert spacy.load(ldc / "trained" / "model-last").get_pipe("implicit_relations").labels == (
        "Expansion.Restatement",
    )


def test_another_corpus_is_said_to_differ(splits):
    result = reproduce("--corpus", splits, "--pdtb2", "", "--raw", "", "--trees", "")
    assert result.stdout.startswith("The corpora differ")
    assert "13 documents" in result.stdout
    assert float(row(result.stdout, "test data", "All: Explicit connective")[0]) > 50


def test_one_papers_tables_can_be_asked_for(splits):
    printed = reproduce("--corpus", splits, "--paper", "pitler").stdout
    assert "Pitler and Nenkova, Table 2" in printed and "Devi et al., Table 1" not in printed


def test_each_document_is_held_out_once(ldc):
    corpus = find_instances(
        spacy_discourse.read_corpus(ldc / "pipes", "pdtb2", trees=ldc / "mrg", raw=ldc / "raw")
    )
    folds = [[{id(document) for document in part} for part in fold] for fold in _folds(corpus)]
    assert len(folds) == FOLDS
    assert all(training.isdisjoint(held) and len(training | held) == len(corpus) for training, held in folds)
    assert sorted(number for _, held in folds for number in held) == sorted(map(id, corpus))


@pytest.mark.parametrize(
    "name, sense", [("pitler2009", "Contingency"), ("classic", "Contingency.Cause.Reason")]
)
def test_a_config_trains(splits, tmp_path, name, sense):
    paths = {f"paths.{split}": str(splits / f"{split}.spacy") for split in ("train", "dev")}
    train(CONFIGS / f"{name}.cfg", tmp_path, overrides=paths)
    doc = spacy.load(tmp_path / "model-last")("Farmers sold wheat because demand fell.")
    assert [(r.connective.text, r.sense) for r in doc._.discourse_relations] == [("because", sense)]


def test_missing_input_names_the_next_step(ldc, splits, tmp_path):
    (tmp_path / "train.spacy").write_bytes((splits / "dev.spacy").read_bytes())
    (tmp_path / "dev.spacy").write_bytes((splits / "dev.spacy").read_bytes())
    for result, advice in (
        (reproduce("--corpus", tmp_path), "test.spacy does not exist. Make it with"),
        (reproduce("--corpus", tmp_path, "--paper", "pitler"), "needs 10 documents or more, and there are 2"),
        (reproduce("--pdtb2", ldc / "pipes"), "Add --raw and --trees"),
        (on_pdtb2(tmp_path), "Check the path given as --pdtb2"),
        (on_pdtb2(ldc, "--config", tmp_path / "absent.cfg"), "Give --config the path"),
    ):
        assert result.exit_code == 1
        assert advice in result.stderr
