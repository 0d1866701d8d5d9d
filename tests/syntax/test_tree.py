import pytest

from spacy_discourse.syntax import Tree

TRACED = """( (S (NP-SBJ-1 (PRP We))
     (VP (VBD hoped) (S (NP-SBJ (-NONE- *-1)) (VP (TO to) (VP=2 (VB stay)))))
     (. .)) )"""


def test_drops_function_labels_and_gives_traces_no_width():
    tree = Tree.parse(TRACED)
    assert [leaf.word for leaf in tree.leaves()] == ["We", "hoped", "to", "stay", "."]
    assert tree.brackets() == [(0, 5, "S"), (0, 1, "NP"), (1, 4, "VP"), (2, 4, "S+VP"), (3, 4, "VP")]
    (trace,) = (node for node in tree.walk() if node.label == "-NONE-")
    assert (trace.start, trace.end) == (trace.parent.start, trace.parent.end) == (2, 2)
    assert trace.parent.label == "NP"


@pytest.mark.parametrize("wrapping", ["{}", "({})", "(TOP {})", "\r\n(ROOT\r\n\t{})\r\n"])
def test_every_kind_of_root_becomes_root(wrapping):
    tree = Tree.parse(wrapping.format("(NP (-LRB- -LRB-) (PRP$ its) (CD 1\u00a0000))"))
    assert repr(tree) == "(ROOT (NP (-LRB- -LRB-) (PRP$ its) (CD 1\u00a0000)))"
    assert tree.parent is None
    assert tree.children[0].parent is tree


def test_each_tree_of_a_file_counts_from_zero():
    trees = list(Tree.parse_all(f"{TRACED}\n\n(UH Yes)"))
    assert [(tree.start, tree.end) for tree in trees] == [(0, 5), (0, 1)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "found 0"),
        ("(NN a) (NN b)", "found 2"),
        ("(NP\n(NN a)", "line 2: a bracket is never closed"),
        ("(NP (NN a)))", "outside any bracket"),
        ("(NP the cat)", "a tag of its own"),
        ("(NP the (NN cat))", "a tag of its own"),
        ("(NP (DT the) cat)", "a tag of its own"),
        ("(NP (NN))", "empty"),
    ],
)
def test_malformed_trees_are_refused(text, message):
    with pytest.raises(ValueError, match=message):
        Tree.parse(text)


def test_brackets_rebuild_the_tree():
    tree = Tree.parse("(S (NP (PRP We)) (VP (VBD hoped) (S (VP (TO to) (VP (VB stay))))) (. .))")
    rebuilt = Tree.from_brackets(tree.brackets(), [leaf.label for leaf in tree.leaves()])
    assert [(n.label, n.start, n.end) for n in rebuilt.walk()] == [
        (n.label, n.start, n.end) for n in tree.walk()
    ]
