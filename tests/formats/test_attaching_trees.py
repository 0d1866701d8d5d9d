import pytest
import small_corpora as corpora
from small_corpora import NAME, RELATIONS, TREES, in_words, read, save

from spacy_discourse import convert
from spacy_discourse.syntax.sources import upstream_tree

WITH_TRACE = """*x*  A banner, as on the LDC's files  *x*

( (S (NP-SBJ-1 (PRP We))
     (VP (VBD tried)
         (S (NP-SBJ (-NONE- *-1)) (VP (TO to) (VP (VB leave)))))
     (. .)) )
"""


def trees_of(doc):
    return [upstream_tree(doc, [t.i for t in sentence if not t.is_space], 0) for sentence in doc.sents]


def attached(folder, text, trees):
    source = save(folder / "a.jsonl", corpora.json_lines([{"id": "wsj_0001", "text": text, "relations": []}]))
    save(folder / "trees/00/wsj_0001.mrg", trees)
    [doc], report = read(source, "jsonl", trees=folder / "trees")
    assert doc.text == text
    return doc, report


@pytest.mark.parametrize("format", ["pdtb3", "pdtb2", "jsonl", "docbin"])
def test_trees_bring_tokens_sentences_and_tags_and_relations_stay(format, tmp_path):
    save(tmp_path / f"trees/{NAME}.mrg", "\n".join(TREES))
    [doc], _ = read(corpora.CORPORA[format](tmp_path / "in"), format, trees=tmp_path / "trees")
    assert in_words(doc) == RELATIONS
    assert [[(t.tag_, t.text) for t in s if not t.is_space] for s in doc.sents] == corpora.SENTENCES
    assert repr(trees_of(doc)[2]) == "(ROOT (S (NP (PRP 0)) (VP (VBD 1) (ADJP (JJ 2))) (. 3)))"


@pytest.mark.parametrize("format", ["docbin", "conll"])
def test_traces_are_kept_and_written(format, tmp_path):
    attached(tmp_path, ".START \n\nWe tried to leave.\n", WITH_TRACE)
    convert(tmp_path / "a.jsonl", "jsonl", format, tmp_path / "out", trees=tmp_path / "trees")
    [doc], _ = read(tmp_path / "out", format)
    assert [sentence.text.strip() for sentence in doc.sents] == [".START", "We tried to leave."]
    assert "(S (NP (-NONE- *)) (VP (TO 2) (VP (VB 3))))" in repr(trees_of(doc)[1])


@pytest.mark.parametrize(
    ("text", "leaves", "tokens"),
    [
        ('"Yes" (twice)', "`` Yes '' -LRB- twice -RRB-", '" Yes " ( twice )'),
        ("“Up 1/2” {sic}", r"`` Up 1\/2 '' -LCB- sic -RCB-", "“ Up 1/2 ” { sic }"),
        ("We can't go", "We ca n't go", "We ca n't go"),
        ("It went to the U.S.", "It went to the U.S. .", "It went to the U.S."),
        ('"It went far, then home', "It went far then home", '" It went far , then home'),
        (
            "They recieved the parcel today",
            "They received the parcel today",
            "They recieved the parcel today",
        ),
    ],
)
def test_words_are_found_though_the_treebank_respells_them(text, leaves, tokens, tmp_path):
    doc, _ = attached(tmp_path, text, f"( (S {' '.join(f'(X {leaf})' for leaf in leaves.split())}) )")
    [tree] = trees_of(doc)
    assert [token.text for token in doc] == tokens.split()
    assert len(tree.leaves()) == len(doc)


@pytest.mark.parametrize(
    ("trees", "message"),
    [
        (TREES[2], "wsj_0001.mrg: the words of its trees are not those of its text"),
        ("", "not those of its text"),
        (WITH_TRACE.replace("(TO to)", "(TO to go)"), "wsj_0001.mrg: Malformed tree on line 5"),
    ],
)
def test_the_wrong_trees_are_refused(trees, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        attached(tmp_path, "We tried to leave.", trees)


def test_a_document_without_a_tree_file_is_named_or_skipped(tmp_path):
    for name in ("a", "b"):
        corpora.pdtb3(tmp_path / "in", name=name)
    trees = save(tmp_path / "trees/b.mrg", "\n".join(TREES)).parent
    with pytest.raises(ValueError, match="no tree file named a"):
        read(tmp_path / "in", "pdtb3", trees=trees)
    docs, report = read(tmp_path / "in", "pdtb3", trees=trees, skip_invalid=True)
    assert ([doc.user_data["id"] for doc in docs], len(report.invalid)) == (["b"], 1)
