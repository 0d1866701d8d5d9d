import pytest
from parsed_examples import clause, link_in, read, sentence, simple

from spacy_discourse.experts.classic.devi import anaphora
from spacy_discourse.experts.classic.devi.boundary_features import ORDER, Search
from spacy_discourse.experts.classic.devi.features import window
from spacy_discourse.experts.classic.devi.outline import outline_of
from spacy_discourse.experts.classic.devi.pair_features import five_features, pattern, sense_features
from spacy_discourse.experts.classic.devi.pairs import sentence_and_clause_pairs, sentence_pairs

AFTER_SELLING = (
    "(S (NP (DT The) (NN baker)) (VP (VBD had) (VP (VBN left) (PP (IN after)"
    " (S (NP-SBJ (-NONE- *-1)) (VP (VBG selling) (NP (NN bread))))))) (. .))"
)
BECAUSE = simple("We", "sold", f"(SBAR (IN because) {clause('prices', 'fell')})")


def texts(reading, links):
    return [
        tuple(" ".join(reading.words[w] for w in arg) for arg in (link.arg1, link.arg2)) for link in links
    ]


def test_chunks_and_clauses_come_from_the_tree_and_pass_over_traces():
    outline = outline_of(read(AFTER_SELLING), 0)
    assert " ".join(map(outline.chunk, range(8))) == "B-NP I-NP B-VP I-VP B-PP B-VP B-NP O"
    assert " ".join(map(outline.clause, range(8))) == "(S* * * * * (S* *S) *"


def test_the_window_is_three_words_wide_and_stops_at_the_sentence():
    outline = outline_of(read(BECAUSE + AFTER_SELLING), 1)
    features = window(outline, 10)
    assert len(features) == 15
    assert {"word[-1]=left", "word tag chunk[0]=after IN B-PP", "tag[1]=VBG", "clause[1]=(S*"} < set(features)
    assert window(outline, 6)[0] == "sentence edge[-1]"


@pytest.mark.parametrize(
    "trees, marked, between",
    [
        (BECAUSE, "[We sold] *because* {prices fell}", False),
        (AFTER_SELLING, "[The baker had left] *after* {selling bread}", False),
        (
            sentence(f"(SBAR (IN If) {clause('it', 'rained')})", "(, ,) (NP (PRP we)) (VP (VBD left))"),
            "*If* {it rained} , [we left]",
            False,
        ),
        (
            BECAUSE + sentence("(NP (PRP We)) (ADVP (RB then)) (VP (VBD left))"),
            "[We sold because prices fell] . {We} *then* {left}",
            True,
        ),
    ],
)
def test_each_true_boundary_is_among_its_options(trees, marked, between):
    reading = read(trees)
    link = link_in(reading, marked)
    found = dict(enumerate(link.boundaries))
    for boundary in ORDER:
        assert found[boundary] in Search(reading, link, between, 1).options(boundary, found)


@pytest.mark.parametrize("reach, earliest", [(1, "They"), (2, "We")])
def test_reach_limits_how_far_back_arg1_starts(reach, earliest):
    reading = read(simple("We", "sold") + simple("They", "won") + sentence("(CC But)", clause("it", "hurt")))
    link = link_in(reading, "[They won] . *But* {it hurt}")
    starts = Search(reading, link, True, reach).options(0, dict(enumerate(link.boundaries)))
    assert reading.words[min(starts)] == earliest


def pair(one, two):
    reading = read(one + two)
    return reading, sentence_pairs(reading, [])[0]


def test_the_five_features_of_a_pair():
    loved = simple("Cooks", "loved", "(NP (DT the) (JJ new) (NN oven))")
    assert five_features(*pair(loved, loved.replace("loved", "hated"))) == [
        "common words=<=3",
        "polarity=1:-1",
        "same first=True same last=True",
        "common clusters=<=5",
        "common bigram=True trigram=True",
    ]
    assert five_features(*pair(loved, simple("We", "won"))) == [
        "common words=<=0",
        "polarity=0:0",
        "same first=False same last=False",
        "common clusters=<=0",
        "common bigram=False trigram=False",
    ]


def test_a_pattern_has_each_arguments_verb_class_and_polarity():
    class1, sign1, class2, sign2 = pattern(*pair(simple("We", "loved"), simple("They", "despised"))).split()
    assert class1 == class2 and class1.startswith("admire")
    assert (sign1, sign2) == ("1", "-1")


def test_sense_features_have_edge_words_and_tag_ngrams():
    assert {
        "Arg1 first=we",
        "Arg1 last=fell",
        "Arg2 first three=the baker had",
        "Arg1 tags=PRP VBD",
        "Arg2 tags=IN VBG NN",
    } < set(sense_features(*pair(BECAUSE, AFTER_SELLING)))


def test_sentence_pairs_leave_out_paragraph_breaks_and_explicit_relations():
    reading = read(
        simple("We", "sold") + simple("They", "won") + sentence("(CC But)", clause("it", "hurt")),
        "(SBARQ (WHNP (WP Who)) (SQ (VP (VBD paid))) (. ?))",
        simple("Banks", "did"),
    )
    but = link_in(reading, "[They won] . *But* {it hurt}")
    assert texts(reading, sentence_pairs(reading, [but])) == [
        ("We sold", "They won"),
        ("Who paid", "Banks did"),
    ]


def test_clause_pairs_leave_out_what_a_connective_opens():
    purpose = "(S (VP (TO to) (VP (VB rest))))"
    reading = read(simple("We", "left", f"{purpose} (, ,) (SBAR (IN because) {clause('it', 'hurt')})"))
    because = link_in(reading, "*because*")
    assert texts(reading, sentence_and_clause_pairs(reading, [because])) == [("We left", "to rest")]


def noun(tag, word, determiner="the"):
    return f"(NP (DT {determiner}) ({tag} {word}))"


def saw(subject, thing):
    return sentence(subject, f"(VP (VBD saw) {thing})")


@pytest.mark.parametrize(
    "one, two, expected",
    [
        pytest.param(
            saw(noun("NNS", "cats"), noun("NNS", "birds")),
            simple("They", "ran"),
            "subject pronoun: They = cats",
            id="a subject is more salient than a nearer object",
        ),
        pytest.param(
            saw(noun("NN", "cat"), noun("NNS", "birds")),
            simple("They", "ran"),
            "subject pronoun: They = birds",
            id="number",
        ),
        pytest.param(
            saw(noun("NN", "king"), noun("NN", "queen")),
            simple("She", "ran"),
            "subject pronoun: She = queen",
            id="gender",
        ),
        pytest.param(
            saw("(NP (PRP We))", noun("NNS", "birds")),
            saw(noun("NNS", "cats"), "(NP (PRP them))"),
            "other pronoun: them = birds",
            id="an object is not its own clause's subject",
        ),
        pytest.param(
            saw("(NP (PRP We))", noun("NN", "cat", "a")),
            sentence(noun("NN", "cat"), "(VP (VBD ran))"),
            "repeated subject: cat = cat",
            id="a definite noun",
        ),
        pytest.param(
            saw("(NP (PRP We))", noun("NN", "cat")),
            sentence(noun("NN", "cat", "another"), "(VP (VBD ran))"),
            "no coreference",
            id="an indefinite noun",
        ),
        pytest.param(
            saw("(NP (PRP We))", noun("NN", "cat")),
            simple("It", "seemed", f"(SBAR (IN that) {clause('we', 'won')})"),
            "no coreference",
            id="an empty it",
        ),
    ],
)
def test_anaphora(one, two, expected):
    assert anaphora.bond(*pair(one, two))[1] == expected


def test_salience_fades_with_each_sentence():
    reading = read(
        simple("Cats", "ran") + saw("(NP (PRP We))", noun("NNS", "birds")) + simple("They", "sang")
    )
    (they,) = anaphora.mentions(reading, 2)
    assert reading.words[anaphora.antecedent(reading, they).head] == "birds"
