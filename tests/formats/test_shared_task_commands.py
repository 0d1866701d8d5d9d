import json

import pytest
import small_corpora as corpora
from small_corpora import NAME, REASON, TEXT, edit, run, save, snapshot

from spacy_discourse.annotation.senses import CONLL


@pytest.fixture
def folder(tmp_path):
    return corpora.conll(tmp_path / "task", ".START \n\n" + TEXT)


def records(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.mark.parametrize("preset", ["default", "classic"])
def test_a_conll_folder_is_parsed_into_output_that_can_be_scored(folder, preset, tmp_path):
    (folder / "relations.json").rename(tmp_path / "gold.json")
    assert run("conll-parse", folder, "--output", tmp_path, "--preset", preset).exit_code == 0
    found = records((tmp_path / "output.json").read_text())
    [because] = [record for record in found if record["Connective"]["TokenList"] == [6]]
    assert (because["DocID"], because["Type"], because["Sense"]) == (NAME, "Explicit", [REASON])
    assert because["Arg2"] == {"TokenList": [7, 8, 9, 10]}
    assert all(record["Sense"][0] in CONLL for record in found)
    table = json.loads(run("score", tmp_path / "gold.json", tmp_path / "output.json", "--json").stdout)
    assert table["explicit"]["arg2"]["recall"] >= 0.5


def test_given_arguments_get_senses_and_keep_their_order_and_ids(folder):
    given = folder / "relations-no-senses.json"
    save(given, "".join(reversed(given.read_text("utf-8").splitlines(keepends=True))))
    implicit, condition, because = records(run("conll-senses", folder).stdout)
    assert (because["ID"], because["Type"], because["Sense"]) == (71, "Explicit", [REASON])
    assert (condition["Connective"]["TokenList"], condition["Sense"]) == ([12, 16], ["Contingency.Condition"])
    assert implicit["Type"] in ("Implicit", "EntRel") and implicit["Sense"][0] in CONLL
    assert implicit["Arg2"]["TokenList"] == [21, 22, 23]


@pytest.mark.parametrize(("no", "yes"), [("Conn=O", "Conn=B-conn"), ("_", "Seg=B-Conn")])
def test_connectives_are_marked_in_a_token_file_in_its_own_style(no, yes, tmp_path):
    sentence = "The match was cancelled because the pitch had flooded ."

    def token_file(marked):
        words = enumerate(sentence.split(), 1)
        rows = ("\t".join([str(n), word, *"_______", yes if word == marked else no]) for n, word in words)
        return "# newdoc id = match\n" + "\n".join(rows) + "\n\n"

    result = run("disrpt-mark", save(tmp_path / "dev.tok", token_file("pitch")))
    assert result.stdout == token_file("because")
    assert result.stderr == "Documents: 1. Connectives: 1.\n"


def test_a_conllu_file_keeps_everything_else(tmp_path):
    given = corpora.conllu(NAME, {"Zoë": "Bridge=1<2|Conn=B-conn|Entity=(1)"})
    run("disrpt-mark", save(tmp_path / "dev.conllu", given), "-o", tmp_path / "marked.conllu")
    marked = (tmp_path / "marked.conllu").read_text("utf-8").splitlines()
    assert [line.split("\t")[:9] for line in marked] == [line.split("\t")[:9] for line in given.splitlines()]
    last = {cells[1]: cells[9] for line in marked if len(cells := line.split("\t")) == 10}
    assert (last["Zoë"], last["because"], last["shut"]) == (
        "Bridge=1<2|Conn=O|Entity=(1)",
        "Conn=B-conn",
        "Conn=O|SpaceAfter=No",
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["conll-parse", "raw"], "has no parses.json"),
        (["conll-parse", ".", "-o", "parses.json"], "would replace the input"),
        (["conll-senses", ".", "-o", "out.json"], "relations-no-senses.json, line 1: the span 41..4900"),
        (["disrpt-mark", "parses.json"], "Give a .tok or .conllu file"),
    ],
)
def test_bad_input_gets_a_message_and_writes_nothing(folder, arguments, message, monkeypatch):
    monkeypatch.chdir(folder)
    edit(folder / "relations-no-senses.json", "[41, 58]", "[41, 4900]")
    before = snapshot(folder)
    result = run(*arguments)
    assert result.exit_code == 1 and message in result.stderr
    assert snapshot(folder) == before
