import json
import re

import pytest
import small_corpora as corpora
from small_corpora import REASON, RELATIONS, TEXT, edit, in_words, read, run, save, snapshot

from spacy_discourse import convert
from spacy_discourse.formats import WRITE_FORMATS


def test_jsonl_goes_to_standard_output_and_notes_to_standard_error(tmp_path):
    result = run("convert", corpora.conll(tmp_path), "--from", "conll", "--to", "jsonl")
    record = json.loads(result.stdout)
    assert list(record) == ["version", "id", "model", "meta", "text", "sentences", "relations"]
    assert (record["text"], record["relations"][1]["connective"]["text"]) == (TEXT, "If then")
    assert result.stderr.splitlines() == [
        "Documents whose tags were left out: 1",
        "Documents whose trees were left out: 1",
        "Documents: 1. Relations: 3.",
    ]


def test_raw_texts_may_lie_elsewhere(tmp_path):
    (corpora.pdtb3(tmp_path / "in") / "raw").rename(tmp_path / "texts")
    command = "convert", tmp_path / "in", "--from", "pdtb3", "--to", "docbin", "-o", tmp_path / "a.spacy"
    assert "with --raw" in run(*command).stderr
    assert run(*command, "--raw", tmp_path / "texts").exit_code == 0
    assert in_words(read(tmp_path / "a.spacy", "docbin")[0][0]) == RELATIONS


@pytest.mark.parametrize(
    ("options", "senses"),
    [
        (["--senses", "conll"], [REASON, "Contingency.Condition", "Expansion.Conjunction"]),
        (["--level", 1], ["Contingency", "Contingency", "Expansion"]),
        (
            ["--senses", "PDTB-2", "--level", 2],
            ["Contingency.Cause", "Contingency.Condition", "Expansion.Conjunction"],
        ),
    ],
)
def test_senses_are_mapped_and_cut(options, senses, tmp_path):
    result = run("convert", corpora.jsonl(tmp_path), "--from", "jsonl", "--to", "jsonl", *options)
    assert [relation["sense"] for relation in json.loads(result.stdout)["relations"]] == senses


@pytest.mark.parametrize(
    ("split", "sections"),
    [
        ("pitler-train", range(2, 23)),
        ("pitler-dev", [0, 1]),
        ("devi-train", range(2, 22)),
        ("devi-dev", [22]),
        ("DEVI-TEST", [23]),
        ("conll-test", [23]),
        ("ji-train", range(2, 21)),
        ("ji-dev", [0, 1]),
        ("ji-test", [21, 22]),
    ],
)
def test_the_pdtb_splits_go_by_section(split, sections, tmp_path):
    records = [{"id": f"wsj_{section:02}07", "text": "News."} for section in range(25)]
    docs, _ = read(save(tmp_path / "a.jsonl", corpora.json_lines(records)), "jsonl", split=split)
    assert [int(doc.user_data["id"][4:6]) for doc in docs] == list(sections)


@pytest.mark.parametrize("format", ["pdtb3", "pdtb2"])
def test_files_outside_the_split_are_not_opened(format, tmp_path):
    for name in ("wsj_2201", "wsj_2301"):
        corpora.CORPORA[format](tmp_path, name=name)
    (tmp_path / "raw/wsj_2201").unlink()
    assert [doc.user_data["id"] for doc in read(tmp_path, format, split="devi-test")[0]] == ["wsj_2301"]


@pytest.fixture
def gum(tmp_path):
    for name in ("GUM_whow_loaf", "GUM_news_loaf"):
        corpora.gum(tmp_path / "gum", name)
    listing = (
        "# Splits\n\n## dev\n\n  * GUM_reddit_loaf\n  * GUM_whow_loaf\n\n## train\n\n  * GUM_news_loaf\n"
    )
    return save(tmp_path / "gum/splits.md", listing).parent


def test_gum_has_its_own_splits_and_skips_documents_without_text(gum):
    for name in ("GUM_reddit_loaf", "GENTLE_poetry_loaf"):
        corpora.gum(gum, name)
    assert [doc.user_data["id"] for doc in read(gum, "gum", split="dev")[0]] == ["GUM_whow_loaf"]
    docs, report = read(gum, "gum")
    skipped = {what.split()[0]: n for what, n in report.counts.items() if "skipped" in what}
    assert (len(docs), skipped) == (2, {"GENTLE": 1, "Reddit": 1})


def test_a_checksum_covers_only_what_is_read(gum, tmp_path):
    def check(checksum):
        return convert(gum, "gum", "docbin", tmp_path / "dev.spacy", split="dev", checksum=checksum)

    with pytest.raises(ValueError, match="nothing was written") as error:
        check("0")
    assert not (tmp_path / "dev.spacy").exists()
    checksum = re.search("have checksum (\\w+)", str(error.value))[1]

    for name in ("GUM_reddit_loaf", "GENTLE_poetry_loaf"):
        corpora.gum(gum, name)
    edit(gum / "dep/GUM_whow_loaf.conllu", "\n", "\r\n")
    assert check(checksum).documents == 1
    edit(gum / "rst/gdtb/pdtb/gold/00/GUM_whow_loaf", "Reason", "Result")
    with pytest.raises(ValueError, match=f"not {checksum}"):
        check(checksum)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--to", "conll"], "written to a folder. Name one with --output"),
        (["--to", "pdtb2", "-o", "out"], "cannot be written. Use one of jsonl"),
        (["--to", "jsonl", "-o", "."], "is a folder, and this format is written as a file"),
        (["--to", "conll", "-o", "corpus.jsonl"], "is a file, and this format is written as a folder"),
        (["--to", "jsonl", "--raw", "."], "holds its own text"),
        (["--to", "jsonl", "--trees", "missing"], "missing does not exist"),
        (["--to", "jsonl", "--split", "dev"], "The PDTB has pitler-train"),
        (["--to", "jsonl", "--split", "ji-test"], "no documents of the split ji-test"),
        (["--to", "jsonl", "--senses", "rst"], "Use one of pdtb3, pdtb2, conll"),
        (["--to", "jsonl", "--encoding", "morse"], "Unknown encoding"),
    ],
)
def test_wrong_options_get_a_message_and_write_nothing(options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(corpora.jsonl(tmp_path).parent)
    before = snapshot(tmp_path)
    result = run("convert", "corpus.jsonl", "--from", "jsonl", *options)
    assert result.exit_code == 1 and message in result.stderr
    assert snapshot(tmp_path) == before


def test_other_files_in_the_output_folder_stay_and_are_counted(tmp_path):
    notes = save(tmp_path / "out/notes.txt", "Mine.")
    report = convert(corpora.jsonl(tmp_path), "jsonl", "pdtb3", tmp_path / "out")
    assert notes.read_text() == "Mine."
    assert report.notes() == [f"Other files already in {tmp_path / 'out'}, left there: 1"]


@pytest.mark.parametrize("format", WRITE_FORMATS)
def test_parse_writes_the_same_formats(format, tmp_path):
    text = save(tmp_path / "match.txt", "The match was cancelled because the pitch had flooded.\n")
    assert run("parse", text, "--format", format, "--output", tmp_path / "out").exit_code == 0
    [doc], _ = read(tmp_path / "out", format)
    expected = "Explicit", ("because",), "The match was cancelled", "the pitch had flooded", (REASON,)
    assert in_words(doc) == [expected]
