import json
import runpy
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
TEXTS = sorted(EXAMPLES.glob("texts/*.txt"))


@pytest.fixture
def run(monkeypatch, capsys):
    def lines_of(script):
        monkeypatch.setattr(sys, "argv", [script, *map(str, TEXTS)])
        runpy.run_path(str(EXAMPLES / script), run_name="__main__")
        return capsys.readouterr().out.splitlines()

    return lines_of


def test_mine_causes(run):
    expected = "'the floods had cracked one of its piers' -> 'The footbridge closed in March'"
    assert any(line.endswith(expected) for line in run("mine_causes.py"))


def test_score_essays(run):
    _, *rows = map(str.split, run("score_essays.py"))
    reasons = {name: float(contingency) for name, contingency, *_ in rows}
    assert list(reasons) == [path.name for path in TEXTS] and reasons["footbridge.txt"] > 0


def test_chunk_for_retrieval(run):
    passages = [json.loads(line)["text"].split() for line in run("chunk_for_retrieval.py")]
    assert max(map(len, passages)) <= 60
    assert sum(passages, []) == [word for path in TEXTS for word in path.read_text(encoding="utf-8").split()]


def test_study_corpus(run):
    assert ["2", "because", "Contingency.Cause", "100%"] in map(str.split, run("study_corpus.py"))
