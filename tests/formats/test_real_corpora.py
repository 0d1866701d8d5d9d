"""The field's own files, where they are at hand."""

import json
from itertools import islice

import pytest
from small_corpora import read, run

from spacy_discourse import convert, read_corpus, write_corpus
from spacy_discourse.scoring import score_documents
from spacy_discourse.scoring.conll_files import score_files


@pytest.fixture(scope="module")
def trial(shared):
    return shared / "formats/conll16/trial"


@pytest.fixture(scope="module")
def gum_docs(gum_root):
    return list(islice(read_corpus(gum_root, "gum", split="dev"), 3))


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_the_conll_trial_set_is_written_as_it_was_read(trial, tmp_path):
    def essentials(folder):
        return sorted(
            [record["Type"], record["Sense"]]
            + [record[part].get(key, []) for part in ("Connective", "Arg1", "Arg2") for key in spans]
            for record in lines_of(folder / "relations.json")
        )

    spans = ("CharacterSpanList", "TokenList")
    assert convert(trial, "conll", "conll", tmp_path).notes() == []
    assert essentials(tmp_path) == essentials(trial)
    assert (tmp_path / "raw/wsj_1000").read_bytes() == (trial / "raw/wsj_1000").read_bytes()


def test_both_conll_jobs_run_on_the_trial_set(trial, tmp_path):
    run("conll-parse", trial, "-o", tmp_path / "parsed.json")
    parsed = score_files(trial / "relations.json", tmp_path / "parsed.json")
    assert parsed["explicit"]["connective"]["recall"] > 0.6
    run("conll-senses", trial, "-o", tmp_path / "senses.json")
    labelled = score_files(trial / "relations.json", tmp_path / "senses.json")
    assert labelled["all"]["args"]["f1"] == 1 and labelled["explicit"]["parser"]["recall"] > 0.4


@pytest.mark.parametrize("format", ["jsonl", "docbin", "pdtb3", "conll"])
def test_gum_is_read_back(gum_docs, format, tmp_path):
    write_corpus(gum_docs, format, tmp_path / "out")
    for gold, back in zip(gum_docs, read(tmp_path / "out", format)[0], strict=True):
        assert (back.text, back._.discourse_relations) == (gold.text, gold._.discourse_relations)
        assert back.user_data["meta"] == gold.user_data["meta"]


def test_gum_trees_can_be_attached_as_a_treebank(gum_docs, gum_root, tmp_path):
    write_corpus(gum_docs, "pdtb3", tmp_path)
    for gold, back in zip(gum_docs, read(tmp_path, "pdtb3", trees=gum_root / "const")[0], strict=True):
        assert [(t.text, t.is_sent_start) for t in back] == [(t.text, t.is_sent_start) for t in gold]


def test_the_disrpt_release_of_gum_gives_much_the_same_relations(shared, gum_docs):
    released = list(islice(read_corpus(shared / "formats/disrpt", "disrpt"), len(gum_docs)))
    assert [doc.text for doc in released] == [doc.text for doc in gum_docs]
    scores = score_documents(zip(gum_docs, released, strict=True))
    assert scores["discourse_connective_f"] > 0.9 and scores["discourse_all_full_f"] > 0.8
