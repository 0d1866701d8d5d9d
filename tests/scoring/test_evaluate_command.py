import json

import pytest
from scored_examples import ENGLISH, TEXT, gold_doc
from typer.testing import CliRunner

from spacy_discourse.cli import app
from spacy_discourse.formats import write_corpus
from spacy_discourse.scoring import score_documents


@pytest.fixture
def corpus(tmp_path):
    docs = [ENGLISH.create_pipe("sentencizer")(gold_doc(genre)) for genre in ("news", "fiction")]
    write_corpus([*docs, ENGLISH("Nobody annotated this.")], "docbin", tmp_path / "gold.spacy")
    return tmp_path / "gold.spacy"


def run(*arguments):
    return CliRunner().invoke(app, ["evaluate", *map(str, arguments)])


def test_json_has_the_pipelines_figures(nlp, corpus):
    result = run("default", corpus, "--json")
    report = json.loads(result.stdout)
    expected = score_documents([(gold_doc(), nlp(TEXT))])
    assert report["scores"]["connective"]["f1"] == pytest.approx(expected["discourse_connective_f"])
    assert report["scores"]["all_full"]["f1"] == pytest.approx(expected["discourse_all_full_f"])
    assert (report["documents"], report["given"], list(report["by_genre"])) == (
        2,
        "text",
        ["fiction", "news"],
    )
    assert "without annotation, left out: 1" in result.stderr


def test_tables_pictures_and_errors(corpus, tmp_path):
    confusion, reliability, errors = (tmp_path / "out" / name for name in ("c.png", "r.svg", "errors.txt"))
    options = ["--confusion", confusion, "--reliability", reliability, "--errors", errors]
    result = run("default", corpus, "--given", "syntax", "--level", 2, *options)
    for title in ("CoNLL, exact, senses at level 2", "CoNLL, partial", "By type", "By sense", "By genre"):
        assert title in result.stdout
    assert "Whole sentences (F1) 100.0" in " ".join(result.stdout.split())
    assert confusion.read_bytes().startswith(b"\x89PNG") and "<svg" in reliability.read_text("utf-8")
    assert "concert, character" in errors.read_text("utf-8")


def test_an_upstream_pipeline_sets_the_sentences(corpus, tmp_path):
    upstream = type(ENGLISH)()
    upstream.add_pipe("sentencizer", config={"punct_chars": [",", "."]})
    upstream.to_disk(tmp_path / "upstream")
    result = run("default", corpus, "--upstream", tmp_path / "upstream", "--given", "tokens", "--json")
    starts = json.loads(result.stdout)["syntax"]["sentence_starts"]
    assert (starts["predicted"], starts["gold"]) == (12, 10)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["default", "missing.spacy"], "missing.spacy does not exist"),
        (["default", "."], "Give it with --from"),
        (["default", "plain.jsonl"], "no gold relations"),
        (["no-such-pipeline", "gold.spacy"], "no-such-pipeline"),
        (["default", "gold.spacy", "--confusion", "matrix.doc"], "End it with one of .png"),
        (["default", "gold.spacy", "--confusion", "a.png", "--reliability", "a.png"], "same name"),
        (["default", "gold.spacy", "--max-length", "50"], "--max-length"),
        (["default", "gold.spacy", "--errors", "gold.spacy"], "would replace the input"),
    ],
)
def test_bad_input_gets_a_message_and_changes_nothing(corpus, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "plain.jsonl").write_text('{"text": "Only text."}\n')
    (tmp_path / "errors.txt").write_text("an earlier listing")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = run("--errors", "errors.txt", *arguments)
    assert result.exit_code == 1 and message in result.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
