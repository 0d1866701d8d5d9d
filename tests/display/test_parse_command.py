"""`parse` and `profile` with the bundled pipeline."""

import gzip
import json
import os
import threading
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_discourse.cli import app

TEXT = "The café closed because the “new” oven broke."
posix = pytest.mark.skipif(os.name != "posix", reason="needs named pipes")


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text(TEXT, encoding="utf-8")


def run(*arguments, input=None):
    return CliRunner().invoke(app, arguments, input=input, catch_exceptions=False)


def records(*arguments, input=None):
    result = run("parse", *arguments, "--format", "jsonl", input=input)
    assert (result.exit_code, result.stderr) == (0, "")
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_files_folders_records_and_standard_input_come_in_the_order_given(nlp):
    Path("more/deeper").mkdir(parents=True)
    Path("more/deeper/b.md").write_text("")
    Path("more/picture.png").write_bytes(b"\x89PNG")
    Path("c.jsonl.gz").write_bytes(gzip.compress(b'{"id": 7, "text": "Hello.", "year": 1999}\n'))
    found = records("more", "-", "./a.txt", "c.jsonl.gz", input=TEXT.encode("utf-16"))
    assert [record["id"] for record in found] == [str(Path("more/deeper/b.md")), "stdin", "./a.txt", 7]
    assert list(found[2]) == ["version", "id", "model", "meta", "text", "sentences", "relations"]
    assert found[2]["model"] == f"{nlp.meta['name']}-{nlp.meta['version']}"
    expected = [relation.to_dict() for relation in nlp(TEXT)._.discourse_relations]
    assert expected and found[1]["relations"] == found[2]["relations"] == expected
    assert found[3]["meta"] == {"year": 1999}


def test_standard_input_is_the_default():
    assert "because  Contingency.Cause.Reason" in run("parse", input=TEXT.encode()).stdout


def test_settings_reach_the_pipeline(classic):
    Path("lines.txt").write_bytes("Привет and welcome\nto the second line".encode("koi8-r"))
    flags = ["--encoding", "koi8-r", "--preset", "classic", "--paragraphs", "newline", "--threads", "2"]
    [record] = records("lines.txt", *flags)
    assert record["text"].startswith("Привет") and record["sentences"][-1][0] == len("Привет and welcome\n")
    assert record["model"].startswith(classic.meta["name"])


def test_explain_gives_the_reasons_for_each_relation(nlp):
    from spacy_discourse import explain

    explanation = explain(nlp, nlp(TEXT)._.discourse_relations[0])
    assert records("a.txt", "--explain")[0]["relations"][0]["explanation"] == json.loads(
        json.dumps(explanation.to_dict())
    )
    output = run("parse", "a.txt", "--explain").stdout
    assert all(line in output for line in str(explanation).splitlines())


@pytest.mark.parametrize(
    "content, flags, message",
    [
        (b"x" * 101, ["--max-length", "100"], "--max-length 101"),
        (b"x" * 3_000_000, ["--max-length", "100"], "raise --max-length"),
        (b"x" * 1_000_001, [], "--max-length 1000001"),
        (b"%PDF-1.7", [], "not plain text"),
        (b"fine", ["missing.txt"], "missing.txt does not exist"),
        (b"fine", ["--preset", "clasic"], "clasic"),
        (b"fine", ["--sense", "Resaon"], "'Reason'"),
    ],
    ids=range(7),
)
def test_a_fault_in_a_later_file_is_refused_before_any_output(content, flags, message):
    Path("b.txt").write_bytes(content)
    result = run("parse", "a.txt", "b.txt", "--format", "csv", *flags)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_max_length_raises_spacy_s_limit():
    Path("long.txt").write_text(TEXT + " " * 1_000_000, encoding="utf-8")
    assert records("long.txt", "--max-length", "1100000")[0]["relations"]


def test_profile_parses_text():
    header, row = run("profile", "a.txt").stdout.splitlines()
    numbers = dict(zip(header.split(","), row.split(","), strict=True))
    assert (numbers["id"], numbers["words"], numbers["contingency"]) == ("a.txt", "8", "1")


@posix
def test_a_named_pipe_is_read_once():
    os.mkfifo("pipe")
    threading.Thread(target=Path("pipe").write_bytes, args=[TEXT.encode()], daemon=True).start()
    assert records("pipe")[0]["text"] == TEXT


@pytest.mark.parametrize(
    "name, content, advice",
    [
        ("b.json", '[{"text": "Hi."}]', "on each line"),
        ("b.CSV", "text\nHi.", "as JSONL"),
        ("b.spacy", "", "--from docbin"),
    ],
)
def test_data_files_are_not_read_as_prose(name, content, advice):
    Path(name).write_text(content)
    result = run("parse", name)
    assert result.exit_code == 1 and advice in result.stderr


def test_the_input_is_never_overwritten():
    assert "would replace the input" in run("parse", "a.txt", "-o", "a.txt").stderr
    assert Path("a.txt").read_text(encoding="utf-8") == TEXT
