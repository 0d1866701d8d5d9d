import pytest
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_discourse.syntax import Tree
from spacy_discourse.syntax.sources import adopt_benepar_trees, store_tree, upstream_tree

FIRST = "(S (NP (PRP We)) (VP (VBD hoped) (S (NP (-NONE- *)) (VP (TO to) (VP (VB stay))))) (. .))"
SECOND = "(S (LST (: -)) (NP (NN Rain)) (VP (VBD fell)) (. .))"


@pytest.fixture
def doc():
    words = ["We", "hoped", "\n", "to", "stay", ".", "-", "Rain", "fell", "."]
    doc = Doc(Vocab(), words, sent_starts=[word in ("We", "-") for word in words])
    for sentence, tree in zip(doc.sents, (FIRST, SECOND), strict=True):
        store_tree(sentence, Tree.parse(tree))
    return doc


def shown(doc, tokens, first_word=0):
    tree = upstream_tree(doc, tokens, first_word)
    return tree and repr(tree)


def test_renumbers_words_and_keeps_traces(doc):
    expected = "(ROOT (S (NP (PRP 7)) (VP (VBD 8) (S (NP (-NONE- *)) (VP (TO 9) (VP (VB 10))))) (. 11)))"
    assert shown(doc, [0, 1, 3, 4, 5], 7) == expected


def test_prunes_other_leaves_and_the_phrases_they_empty(doc):
    assert shown(doc, [7, 8]) == "(ROOT (S (NP (NN 0)) (VP (VBD 1))))"


@pytest.mark.parametrize(
    ("copy", "shift"),
    [
        (lambda doc: Doc(Vocab()).from_bytes(doc.to_bytes()), 0),
        (lambda doc: next(DocBin(docs=[doc], store_user_data=True).get_docs(Vocab())), 0),
        (lambda doc: Doc.from_docs([doc, doc]), 10),
        (lambda doc: doc[6:].as_doc(copy_user_data=True), -6),
    ],
)
def test_trees_survive_copying(doc, copy, shift):
    assert (
        shown(copy(doc), [6 + shift, 7 + shift, 8 + shift, 9 + shift]) == shown(doc, [6, 7, 8, 9]) is not None
    )


def test_no_tree_for_a_split_sentence(doc):
    doc[3].is_sent_start = True
    assert shown(doc, [0, 1]) is shown(doc, [3, 4, 5]) is None


def test_no_tree_for_joined_sentences(doc):
    doc[6].is_sent_start = False
    assert shown(doc, [0, 1, 3, 4, 5, 6, 7, 8, 9]) is None


def test_no_tree_for_a_sentence_cut_short(doc):
    assert shown(doc[:2].as_doc(copy_user_data=True), [0, 1]) is None


def test_no_tree_for_part_of_a_sentence_in_a_doc_without_sentences():
    doc = Doc(Vocab(), ["We", "hoped", "to", "stay", "."])
    store_tree(doc[:], Tree.parse(FIRST))
    assert shown(doc, [0, 1]) is shown(doc, [2, 3, 4]) is None
    assert shown(doc, range(5))


def test_merging_tokens_spoils_only_their_own_sentence(doc):
    before = shown(doc, [6, 7, 8, 9])
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[3:5])
    assert shown(doc, [0, 1, 3, 4]) is None
    assert shown(doc, [5, 6, 7, 8]) == before


def test_a_tree_of_other_words_is_refused(doc):
    with pytest.raises(ValueError, match="5 words does not fit the 4 tokens"):
        store_tree(doc[6:], Tree.parse(FIRST))


def test_a_newer_format_is_refused(doc):
    for record in doc.user_data.values():
        record["version"] = 2
    with pytest.raises(ValueError, match="Upgrade"):
        shown(doc, [7, 8])


def test_adopting_changes_nothing_when_benepar_did_not_run(doc):
    before = doc.to_bytes()
    adopt_benepar_trees(doc)
    assert doc.to_bytes() == before


def test_depth_is_no_limit():
    n = 5000
    tree = Tree.parse("(VP (VB go) " * n + ")" * n)
    doc = Doc(Vocab(), ["go"] * n)
    store_tree(doc[:], tree)
    restored = upstream_tree(Doc(Vocab()).from_bytes(doc.to_bytes()), range(n), 0)
    assert restored.brackets() == [(start, n, "VP") for start in range(n)]
    assert repr(Tree.from_brackets(tree.brackets(), ["VB"] * n)) == repr(restored)
