import pickle

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc

from spacy_discourse.experts.classic.linear import Linear
from spacy_discourse.experts.classic.pitler import build_sense, build_usage
from spacy_discourse.experts.classic.pitler_features import FeatureSet, Syntax, syntax_of
from spacy_discourse.experts.lexical import build_lexicon_sense
from spacy_discourse.lexicon import Lexicon
from spacy_discourse.reading import Annotated, Backbone, Link, Reading
from spacy_discourse.syntax.sources import store_tree
from spacy_discourse.syntax.tree import Tree

VOCAB = spacy.blank("en").vocab
BACKBONE = Backbone(Lexicon.bundled())
REASON, SUCCESSION = "Contingency.Cause.Reason", "Temporal.Asynchronous.Succession"
CONTRAST, CONJUNCTION = "Comparison.Contrast", "Expansion.Conjunction"
SYNCHRONOUS = "Temporal.Synchronous"


def marked(bracketed, sense=None):
    """A one-sentence document and the link over its starred words, which is gold if it has a sense."""
    tree = Tree.parse(bracketed)
    leaves = tree.leaves()
    doc = Doc(
        VOCAB,
        words=[leaf.word.lstrip("*") for leaf in leaves],
        tags=[leaf.label for leaf in leaves],
        sent_starts=[i == 0 for i in range(len(leaves))],
    )
    store_tree(doc[:], tree)
    reading = Reading(doc, BACKBONE)
    words = tuple(leaf.start for leaf in leaves if leaf.word.startswith("*"))
    head = BACKBONE.lexicon.head_of([reading.lower[word] for word in words])
    link = Link(connective=words, head=head, senses=(sense,) if sense else ())
    return Annotated(reading, [link] if sense else []), link


def asked(bracketed, sense=None):
    document, link = marked(bracketed, sense)
    return document.reading, link


CLAUSE = "(S (NP (NNS prices)) (VP (VBD fell)))"
JOINED_CLAUSES = f"(S {CLAUSE} (CC *and) {CLAUSE})"
JOINED_NOUNS = "(S (NP (PRP I)) (VP (VBP like) (NP (NP (NN tea)) (CC *and) (NP (NN cake)))))"


def fronted(word):
    return f"(S (ADVP (RB *{word})) (, ,) (NP (NNS prices)) (VP (VBD fell)))"


def modifying(word):
    return f"(S (NP (PRP They)) (VP (VBD were) (ADJP (RB *{word}) (VBN dressed))))"


def subordinate(word):
    return f"(S (NP (PRP We)) (VP (VBD sold) (SBAR (IN *{word}) {CLAUSE})))"


def subordinate_first(word):
    return f"(S (SBAR (IN *{word}) {CLAUSE}) (, ,) (NP (PRP we)) (VP (VBD sold)))"


@pytest.mark.parametrize(
    "bracketed, expected",
    [
        pytest.param(JOINED_CLAUSES, ("CC", "S", "S", "S", True, False), id="and between clauses"),
        pytest.param(JOINED_NOUNS, ("CC", "NP", "NP", "NP", False, False), id="and between nouns"),
        pytest.param(subordinate("once"), ("IN", "SBAR", "NONE", "S", True, False), id="once with a clause"),
        pytest.param(
            "(NP (NP (DT a) (NN dye)) (VP (ADVP-TMP (RB *once)) (VBN used) (PP (IN in) (NP (NN ink)))))",
            ("ADVP", "VP", "NONE", "VBN", False, False),
            id="once meaning formerly",
        ),
        pytest.param(
            subordinate_first("After"), ("IN", "SBAR", "NONE", "S", True, False), id="after a clause"
        ),
        pytest.param(
            "(S (PP (IN *After) (NP (NNP June))) (, ,) (NP (PRP we)) (VP (VBD sold)))",
            ("IN", "PP", "NONE", "NP", False, False),
            id="after a date",
        ),
        pytest.param(
            "(S (PP (IN *In) (NP (NN *addition))) (, ,) (NP (PRP we)) (VP (VBD sold)))",
            ("PP", "S", "NONE", ",", False, False),
            id="a phrase is its own category",
        ),
        pytest.param(
            "(S (NP (PRP We)) (VP (VBD sold) (ADVP (RB *too))))",
            ("ADVP", "VP", "VBD", "NONE", False, False),
            id="no right sibling",
        ),
        pytest.param(
            f"(VP (VB guess) (SBAR (SBAR (IN whether) {CLAUSE}) (CC *and)"
            " (SBAR (WHADVP-1 (WRB where)) (S (-NONE- *?*)))))",
            ("CC", "SBAR", "SBAR", "SBAR", False, True),
            id="a clause of one word and a trace",
        ),
        pytest.param(
            "(SBAR (IN *after) (S (NP-SBJ (-NONE- *-1)) (VP (VBG selling))))",
            ("IN", "SBAR", "NONE", "S", True, True),
            id="a verb phrase and a trace",
        ),
        pytest.param(
            "(VP (VP (VBD came) (NP (-NONE- *T*))) (CC *and) (VP (VBD went)))",
            ("CC", "VP", "VP", "VP", True, False),
            id="a trace on the left does not count",
        ),
        pytest.param(
            f"(ADVP (ADVP (RB *as) (RB *soon)) (SBAR (IN *as) {CLAUSE}))",
            ("ADVP+IN", "SBAR", "NONE", "S", True, False),
            id="no constituent",
        ),
        pytest.param(
            f"(S (CC *Either) {CLAUSE} (CC *or) {CLAUSE})",
            ("CC+CC", "S", "NONE", "S", True, False),
            id="a pair",
        ),
        pytest.param(
            "(ADVP (RB *Still))", ("ADVP", "ROOT", "NONE", "NONE", False, False), id="a whole sentence"
        ),
    ],
)
def test_syntactic_features(bracketed, expected):
    assert syntax_of(*asked(bracketed)) == Syntax(*expected)


def test_each_group_of_features():
    syntax = syntax_of(*asked(JOINED_NOUNS))

    def only(group):
        return FeatureSet(**{name: name == group for name in vars(FeatureSet())})("and", syntax)

    assert only("connective") == ["connective=and"]
    assert len(only("syntax")) == 6 and "parent=NP" in only("syntax")
    assert len(only("connective_syntax")) == 6 and "connective=and & parent=NP" in only("connective_syntax")
    assert len(only("syntax_syntax")) == 15 and "self_category=CC & parent=NP" in only("syntax_syntax")
    assert len(set(FeatureSet()("and", syntax))) == 28
    with pytest.raises(ValueError, match="needs features"):
        only("nothing")


def fitted(expert, examples):
    pairs = [marked(*example) for example in examples]
    expert.fit([document for document, _ in pairs], [[link] for _, link in pairs])
    return expert


def scored(expert, bracketed):
    reading, link = asked(bracketed)
    return expert.score(reading, [link])[0]


def best(expert, bracketed):
    return expert.labels[scored(expert, bracketed).argmax()]


USAGES = [
    (JOINED_CLAUSES, CONJUNCTION),
    (JOINED_NOUNS, None),
    (fronted("However"), CONTRAST),
    (modifying("however"), None),
] * 20

SENSES = [
    (subordinate("since"), SUCCESSION),
    (f"(S (NP (PRP We)) (VP (VBD sold) (PP (IN *since) {CLAUSE})))", REASON),
    (subordinate("because"), REASON),
    (subordinate("when"), SYNCHRONOUS),
    (fronted("However"), CONTRAST),
    (JOINED_CLAUSES, CONJUNCTION),
] * 5


def test_usage_is_learnt_from_the_tree():
    expert = fitted(build_usage(), USAGES)
    assert scored(expert, JOINED_CLAUSES) > 2 and scored(expert, JOINED_NOUNS) < -2
    without_syntax = fitted(build_usage(True, False, False, False, blind_for_rare=False), USAGES)
    assert scored(without_syntax, JOINED_CLAUSES) == scored(without_syntax, JOINED_NOUNS)


def test_an_unseen_connective_goes_to_the_blind_model():
    expert = fitted(build_usage(), USAGES)
    assert scored(expert, fronted("Meanwhile")) > 1 and scored(expert, modifying("similarly")) < -1

    def names(expert, bracketed):
        return " ".join(name for name, _ in expert.evidence(*asked(bracketed)))

    assert "category=adverbial" in names(expert, fronted("Meanwhile"))
    assert "category=adverbial" not in names(expert, fronted("However"))
    as_published = fitted(build_usage(blind_for_rare=False), USAGES)
    assert "category=adverbial" not in names(as_published, fronted("Meanwhile"))


def test_usage_evidence_is_signed_and_heaviest_first():
    weights = [weight for _, weight in fitted(build_usage(), USAGES).evidence(*asked(JOINED_NOUNS))]
    assert weights[0] < 0
    assert weights == sorted(weights, key=abs, reverse=True)


def test_usage_fits_a_corpus_without_negative_examples():
    assert scored(fitted(build_usage(), [(JOINED_CLAUSES, CONJUNCTION)] * 3), JOINED_CLAUSES) > 0


def test_naive_bayes_gives_the_four_classes():
    expert = fitted(build_sense(), SENSES)
    assert expert.labels == ["Comparison", "Contingency", "Expansion", "Temporal"]
    assert [best(expert, bracketed) for bracketed, _ in SENSES[:2]] == ["Temporal", "Contingency"]
    assert np.exp(scored(expert, JOINED_CLAUSES)).sum() == pytest.approx(1, abs=1e-4)
    name, weight = expert.evidence(*asked(subordinate("because"), REASON))[0]
    assert "connective=because" in name and weight > 0


def test_naive_bayes_abstains_on_a_rare_connective_unless_told():
    assert np.isnan(scored(fitted(build_sense(), SENSES), fronted("Meanwhile"))).all()
    assert np.isfinite(scored(fitted(build_sense(abstain_on_rare=False), SENSES), fronted("Meanwhile"))).all()


def test_linear_scores_equal_scikit_learns():
    from sklearn.naive_bayes import MultinomialNB

    model = Linear()
    model.fit_naive_bayes([["a", "b"], ["b"], ["c", "a"]], ["x", "y", "z"], smoothing=0.5)
    reference = MultinomialNB(alpha=0.5).fit([[1, 1, 0], [0, 1, 0], [1, 0, 1]], ["x", "y", "z"])
    expected = reference.predict_joint_log_proba([[0, 0, 0], [1, 0, 1], [0, 0, 0], [0, 1, 0], [0, 0, 0]])
    assert np.allclose(model.scores([[], ["a", "c", "new"], ["new"], ["b"], []]), expected)


def test_the_lexicon_speaks_for_unseen_heads_and_counts_for_seen_ones():
    expert = fitted(build_lexicon_sense(), [*SENSES, *[(subordinate("once"), REASON)] * 9])
    assert best(expert, fronted("Meanwhile")) == SYNCHRONOUS
    assert best(expert, subordinate("once")) == REASON
    assert np.exp(scored(expert, fronted("Meanwhile"))).sum() == pytest.approx(1)
    ((name, weight),) = expert.evidence(*asked(fronted("Meanwhile"), SYNCHRONOUS))
    assert name == "connective=meanwhile (0 in training)" and weight > 0


@pytest.mark.parametrize(
    "inventory, word, expected",
    [
        (["Temporal.Asynchronous.Precedence", "Temporal.Synchrony"], "Meanwhile", "Temporal.Synchrony"),
        (["Expansion.Conjunction", "Expansion.Restatement"], "Specifically", "Expansion.Restatement"),
        (["Comparison", "Contingency"], "Accordingly", "Contingency"),
        (["Mood.Gloom", "Mood.Glee", "Mood.Gloom"], "Meanwhile", "Mood.Gloom"),
    ],
)
def test_usual_senses_are_mapped_into_the_corpus_inventory(inventory, word, expected):
    expert = fitted(build_lexicon_sense(), [(JOINED_CLAUSES, sense) for sense in inventory])
    assert best(expert, fronted(word)) == expected


def test_rare_only_abstains_from_five_examples_on():
    examples = [(subordinate("because"), REASON)] * 5 + [(subordinate("when"), SYNCHRONOUS)] * 4
    expert = fitted(build_lexicon_sense(rare_only=True), examples)
    assert np.isnan(scored(expert, subordinate("because"))).all()
    assert best(expert, subordinate("when")) == SYNCHRONOUS


@pytest.mark.parametrize("build", [build_sense, build_lexicon_sense])
def test_sense_experts_abstain_without_a_connective(build):
    reading, _ = asked(JOINED_CLAUSES)
    implicit = Link("Implicit", arg1=(0, 1), arg2=(3, 4), senses=(REASON,))
    expert = fitted(build(), SENSES)
    assert np.isnan(expert.score(reading, [implicit])).all()
    assert expert.evidence(reading, implicit) == []


@pytest.mark.parametrize("name", ["PitlerUsage", "PitlerSense", "LexiconSense"])
def test_an_expert_is_rebuilt_from_its_name_settings_and_bytes(name):
    build = spacy.registry.architectures.get(f"spacy_discourse.{name}.v1")
    reading, link = asked(JOINED_CLAUSES)
    assert np.isnan(build().from_bytes(fitted(build(), []).to_bytes()).score(reading, [link])).all()

    expert = fitted(build(), USAGES + SENSES)
    rebuilt = spacy.registry.architectures.get(expert.name)(**expert.attrs["settings"])
    rebuilt.score(reading, [link])
    for copy in (rebuilt.from_bytes(expert.to_bytes()), pickle.loads(pickle.dumps(expert))):
        assert len(copy.score(reading, [])) == 0
        for bracketed in (JOINED_CLAUSES, fronted("Meanwhile")):
            np.testing.assert_array_equal(scored(copy, bracketed), scored(expert, bracketed))
