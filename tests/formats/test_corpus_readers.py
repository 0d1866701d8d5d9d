import json

import pytest
import small_corpora as corpora
from small_corpora import (
    CONJUNCTION,
    CORPORA,
    NAME,
    REASON,
    RELATIONS,
    TEXT,
    WORDS,
    edit,
    in_words,
    pdtb3_row,
    read,
    save,
)

from spacy_discourse import read_corpus
from spacy_discourse.annotation import has_relations
from spacy_discourse.formats import READ_FORMATS


@pytest.mark.parametrize("format", READ_FORMATS)
def test_each_format_gives_the_same_text_and_relations(format, tmp_path):
    [doc], report = read(CORPORA[format](tmp_path), format)
    assert (doc.text, in_words(doc)) == (TEXT, RELATIONS)
    assert doc.user_data["id"].endswith(NAME)
    assert not report.invalid and not report.unknown_senses


@pytest.mark.parametrize("format", ["gum", "conll", "disrpt"])
def test_a_corpus_own_tokens_sentences_and_tags_are_kept(format, tmp_path):
    [doc], _ = read(CORPORA[format](tmp_path), format)
    tagged = [[(t.tag_, t.text) for t in sentence if not t.is_space] for sentence in doc.sents]
    assert tagged == corpora.SENTENCES


def test_biodrb_rows_are_shorter(tmp_path):
    [doc], _ = read(corpora.pdtb3(tmp_path, width=27), "pdtb3")
    assert in_words(doc) == RELATIONS


def test_heads_and_implied_connectives_come_from_their_columns(tmp_path):
    [doc], _ = read(corpora.pdtb2(tmp_path), "pdtb2")
    words = [(r.connective_head, r.implied_connective) for r in doc._.discourse_relations]
    assert words == [("because", None), ("if then", None), (None, "and")]


def test_rejected_rows_are_counted_and_norel_rows_kept(tmp_path):
    rows = [
        pdtb3_row(TEXT, "Explicit", ["because"], "", "", others={27: "Rejected"}),
        pdtb3_row(TEXT, "NoRel", [], "shut", "If it rises", ["NoRel"]),
        pdtb3_row(TEXT, "Implicit", [], "we eat it", "It was warm", [REASON], others={7: "as", 10: "and"}),
    ]
    save(corpora.pdtb3(tmp_path) / "gold" / NAME, "".join(rows))
    [doc], report = read(tmp_path, "pdtb3")
    assert in_words(doc)[0] == ("NoRel", (), "shut", "If it rises", ())
    assert [r.implied_connective for r in doc._.discourse_relations] == [None, "as"]
    assert report.notes() == ["Rejected rows skipped: 1", "Second implied connectives left out: 1"]


def test_overlapping_nested_and_repeated_relations_are_kept(tmp_path):
    relations = [
        ("Implicit", (), "Zoë baked a café loaf", "the shop had shut", (REASON,)),
        ("Implicit", (), "Zoë baked a café loaf", "the shop had shut", (CONJUNCTION,)),
        ("AltLex", ("had",), "a café", "shop had", (REASON,)),
        ("EntRel", (), "shut.\n\nIf it", "it rises, then", ()),
    ]
    save(corpora.pdtb3(tmp_path) / "gold" / NAME, "".join(pdtb3_row(TEXT, *row) for row in relations))
    assert in_words(read(tmp_path, "pdtb3")[0][0]) == relations


def test_the_ldc_layout_with_sections_latin1_and_start_lines(tmp_path):
    for name, baker in (("wsj_0001", "Zoë"), ("wsj_2301", "Renée")):
        text = f".START \n\n{baker} left because it rained.\n"
        save(tmp_path / "raw" / name[4:6] / name, text, "latin-1")
        row = pdtb3_row(text, "Explicit", ["because"], f"{baker} left", "it rained", [REASON])
        save(tmp_path / "gold" / name[4:6] / name, row)
    docs, _ = read(tmp_path / "gold", "pdtb3")
    assert [doc._.discourse_relations[0].arg1.text for doc in docs] == ["Zoë left", "Renée left"]
    [doc], _ = read(tmp_path / "gold/23/wsj_2301", "pdtb3", raw=tmp_path / "raw")
    assert doc.user_data["id"] == "wsj_2301" and doc.text.startswith(".START")


def test_annotations_may_lie_beside_their_texts(tmp_path):
    corpora.pdtb3(tmp_path / "apart")
    for old, new in (("raw", "loaf.txt"), ("gold", "loaf.pipe")):
        save(tmp_path / "beside" / new, (tmp_path / "apart" / old / NAME).read_text("utf-8"))
    [doc], _ = read(tmp_path / "beside", "pdtb3")
    assert in_words(doc) == RELATIONS


def test_an_encoding_can_be_named(tmp_path):
    text = "Šárka left because it rained."
    save(tmp_path / "raw/a", text, "cp852")
    save(tmp_path / "gold/a", pdtb3_row(text, "Explicit", ["because"], "Šárka left", "it rained"))
    assert read(tmp_path, "pdtb3", encoding="cp852")[0][0].text == text


def test_conll_needs_no_parses_where_relations_have_characters(tmp_path):
    (corpora.conll(tmp_path) / "parses.json").unlink()
    [doc], report = read(tmp_path, "conll")
    assert in_words(doc) == RELATIONS
    assert report.notes() == ["Documents without a parse, read without sentences, tags or trees: 1"]


def test_a_systems_conll_output_is_placed_by_token_numbers(tmp_path):
    corpora.conll(tmp_path, text=".START \n\n" + TEXT)
    parts = {"Connective": [6], "Arg1": [0, 1, 4], "Arg2": [7, 8, 9, 10]}
    row = {"DocID": NAME, "Type": "Explicit", "Sense": [REASON]}
    output = save(tmp_path / "output.json", json.dumps(row | {k: {"TokenList": n} for k, n in parts.items()}))
    [doc], _ = read(output, "conll")
    assert in_words(doc) == [("Explicit", ("because",), "Zoë baked…loaf", "the shop had shut", (REASON,))]


def test_a_disrpt_token_file_alone_gives_connectives(tmp_path):
    marks = {"because": "Seg=B-Conn", "had": "Seg=B-Conn", "shut": "Seg=I-Conn"}
    lines = ("\t".join([str(n), word, *"_______", marks.get(word, "_")]) for n, word in enumerate(WORDS, 1))
    [doc], report = read(save(tmp_path / "dev.tok", "# newdoc id = a\n" + "\n".join(lines)), "disrpt")
    assert [r.connective.text for r in doc._.discourse_relations] == ["because", "had shut"]
    assert not doc.has_annotation("SENT_START")
    assert report.notes() == ["Connectives that no row claims, kept without arguments: 2"]


def test_masked_disrpt_documents_are_counted(tmp_path):
    masked = "# newdoc id = hidden\n1\t____" + "\t_" * 8 + "\n\n"
    edit(corpora.disrpt(tmp_path) / "dev.conllu", "# newdoc", masked + "# newdoc")
    docs, report = read(tmp_path, "disrpt")
    assert [doc.user_data["id"] for doc in docs] == [NAME]
    assert report.notes() == ["Documents skipped, since their text is masked by underscores: 1"]


def test_multiword_tokens_are_written_without_a_space(tmp_path):
    rows = [("1-2", "can't", "SpaceAfter=No"), ("1", "ca", "_"), ("2", "n't", "_"), ("2.1", "go", "_")]
    lines = ("\t".join([number, word, *"_______", misc]) for number, word, misc in [*rows, ("3", "!", "_")])
    [doc], _ = read(save(tmp_path / "a.conllu", "\n".join(lines)), "disrpt")
    assert (doc.text, [token.text for token in doc]) == ("can't!", ["ca", "n't", "!"])


def test_gum_gives_genre_paragraphs_and_units(tmp_path):
    [doc], _ = read(corpora.gum(tmp_path), "gum")
    assert doc.user_data["meta"] == {"genre": "whow"}
    assert [paragraph.text for paragraph in doc.spans["paragraphs"]] == TEXT.split("\n\n")
    assert [(unit[0].text, unit.label_) for unit in doc.spans["units"]] == [
        ("Zoë", "ROOT"),
        ("because", "causal-cause<"),
    ]


def test_jsonl_keeps_other_fields_and_tells_unannotated_text_apart(tmp_path):
    records = [
        {"text": "Plain.", "id": 7, "url": "here", "meta": {"a": 1}},
        {"text": "None.", "relations": []},
    ]
    docs, _ = read(save(tmp_path / "a.jsonl", corpora.json_lines(records)), "jsonl")
    assert (docs[0].user_data["id"], docs[0].user_data["meta"]) == (7, {"url": "here", "a": 1})
    assert [has_relations(doc) for doc in docs] == [False, True]


def test_documents_are_read_as_they_are_asked_for(tmp_path):
    path = save(tmp_path / "a.jsonl", corpora.json_lines([corpora.record()]) + "not JSON\n")
    docs = read_corpus(path, "JSONL")
    assert in_words(next(docs)) == RELATIONS
    with pytest.raises(ValueError, match="line 2"):
        next(docs)
