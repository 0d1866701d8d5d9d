import pickle
from dataclasses import replace

import numpy as np
import pytest
import spacy
from parsed_examples import clause, gold, link_in, read, sentence, simple

from spacy_discourse.components.connectives import candidates
from spacy_discourse.decoding.arguments import with_arguments
from spacy_discourse.experts.classic.devi.crf import FLOOR
from spacy_discourse.experts.classic.devi.pairs import sentence_pairs
from spacy_discourse.reading import BEFORE, NON_EXPLICIT_TYPES

REASON, CONJUNCTION = "Contingency.Cause.Reason", "Expansion.Conjunction"
CONTRAST, SUCCESSION = "Comparison.Contrast", "Temporal.Asynchronous.Succession"


def since(subject, verb):
    return simple("We", "sold", f"(SBAR (IN since) {clause(subject, verb)})")


EXPLICIT = [
    gold(since("it", "hurt"), "[We sold] *since* {it hurt}", REASON),
    gold(since("prices", "fell"), "[We sold] *since* {prices fell}", SUCCESSION),
    gold(simple("We", "sold", "(PP (IN since) (NP (NNP June)))")),
    gold(
        sentence(clause("We", "sold"), "(CC and)", clause("they", "won"), "(: ;)", clause("it", "hurt")),
        "[We sold] *and* {they won}",
        CONJUNCTION,
    ),
    gold(simple("We", "sold", "(NP (NN tea) (CC and) (NN cake))")),
    gold(
        sentence(f"(SBAR (IN Because) {clause('it', 'rained')})", "(, ,) (NP (PRP we)) (VP (VBD left))"),
        "*Because* {it rained} , [we left]",
        REASON,
    ),
    gold(
        simple("Banks", "paid")
        + simple("We", "sold")
        + sentence("(NP (PRP They)) (, ,) (ADVP (RB however)) (, ,) (VP (VBD won))"),
        "[We sold] . {They} , *however* , {won}",
        CONTRAST,
    ),
]
NON_EXPLICIT = [
    gold(
        simple("Cooks", "cheered") + simple("They", "failed"),
        "[Cooks cheered] . {They failed}",
        CONTRAST,
        type="Implicit",
        implied="however",
    ),
    gold(simple("Banks", "paid") + simple("Banks", "paid"), "[Banks paid] . {Banks paid}", type="EntRel"),
    gold(
        simple("We", "sold") + sentence("(NP (DT The) (NN reason)) (VP (VBD was) (VP (VBN sold)))"),
        "[We sold] . {*The* *reason* *was* sold}",
        REASON,
        type="AltLex",
    ),
    gold(simple("Ships", "sailed") + simple("Bells", "rang")),
]


def with_sense(document):
    return [link for link in document.links if link.senses]


def pairs(document):
    return sentence_pairs(document.reading, [])


# Each expert's corpus, and the links of a document that its stage asks about.
LESSONS = {
    "DeviConnective": (EXPLICIT, lambda document: candidates(document.reading)),
    "DeviExplicitSense": (EXPLICIT, with_sense),
    "DeviArguments": (EXPLICIT, with_sense),
    "DeviPair": (NON_EXPLICIT, pairs),
    "DeviAnaphora": (NON_EXPLICIT, pairs),
    "DeviImplicitSense": (NON_EXPLICIT, with_sense),
}
both_feature_sets = pytest.mark.parametrize("extended", [False, True], ids=["published", "extended"])


def build(name, **settings):
    return spacy.registry.architectures.get(f"spacy_discourse.{name}.v1")(**settings)


def fitted(name, **settings):
    corpus, asked = LESSONS[name]
    expert = build(name, **settings)
    expert.fit(corpus * 25, [asked(document) for document in corpus] * 25)
    return expert


@both_feature_sets
def test_connectives_are_learnt(extended):
    expert = fitted("DeviConnective", extended=extended)
    for reading, links in EXPLICIT:
        proposed = candidates(reading)
        kept = [
            link for link, odds in zip(proposed, expert.score(reading, proposed), strict=True) if odds > 0
        ]
        assert [link.connective for link in kept] == [link.connective for link in links]


def test_the_dictionary_of_unambiguous_connectives_is_a_feature():
    def opening(word):
        return sentence(f"(ADVP (RB {word})) (, ,)", clause("we", "left"))

    corpus = [gold(opening("Moreover"), "*Moreover*"), gold(opening("Still"))] * 25
    expert = build("DeviConnective", extended=False)
    expert.fit(corpus, [candidates(reading) for reading, _ in corpus])
    listed, unlisted = read(opening("Furthermore")), read(opening("Later"))
    assert expert.score(listed, candidates(listed)) > expert.score(unlisted, candidates(unlisted))
    assert dict(expert.evidence(listed, candidates(listed)[0]))["dictionary=B"] > 0


@both_feature_sets
@pytest.mark.parametrize("name", ["DeviExplicitSense", "DeviImplicitSense"])
def test_senses_are_learnt(name, extended):
    expert = fitted(name, extended=extended)
    for document in LESSONS[name][0]:
        for link in with_sense(document):
            (scores,) = expert.score(document.reading, [replace(link, senses=())])
            assert expert.labels[scores.argmax()] == link.senses[0]
            assert np.exp(scores).sum() == pytest.approx(1, abs=0.01)


def test_each_explicit_sense_has_its_own_model():
    assert set(fitted("DeviExplicitSense").attrs["crfs"]) == {REASON, CONJUNCTION, CONTRAST, SUCCESSION}


@both_feature_sets
def test_arguments_are_learnt(extended):
    expert = fitted("DeviArguments", extended=extended)
    for reading, links in EXPLICIT:
        bare = [replace(link, arg1=(), arg2=()) for link in links]
        found = with_arguments(reading, bare, [expert], [1.0], 0.0)
        assert [link.boundaries for link, _ in found] == [link.boundaries for link in links]


def test_boundaries_are_floored_within_reach_and_not_judged_beyond_it():
    reading, (link,) = EXPLICIT[-1]
    (scores,) = fitted("DeviArguments", reach=1).score(reading, [link])
    by_word = scores[:, BEFORE - link.anchor :][:, : len(reading)]
    assert np.isnan(by_word[:, :3]).all()
    assert by_word[:, 3:].min() == pytest.approx(np.log(FLOOR))


@both_feature_sets
def test_types_are_learnt(extended):
    expert = fitted("DeviPair", extended=extended)
    scores = [expert.score(document.reading, pairs(document))[0] for document in NON_EXPLICIT]
    assert [NON_EXPLICIT_TYPES[row.argmax()] for row in scores] == ["Implicit", "EntRel", "AltLex", "NoRel"]


def test_coreference_speaks_for_the_type_that_it_came_with():
    expert = fitted("DeviAnaphora")
    reading = read(simple("Dogs", "barked") + simple("They", "ran"))
    (link,) = sentence_pairs(reading, [])
    assert NON_EXPLICIT_TYPES[expert.score(reading, [link]).argmax()] == "Implicit"
    ((feature, weight),) = expert.evidence(reading, link)
    assert feature == "subject pronoun: They = Dogs" and weight > 0


def test_altlex_words_and_implied_connectives_are_filled_in():
    reading, (altlex,) = NON_EXPLICIT[2]
    assert fitted("DeviPair").completed(reading, [replace(altlex, connective=())]) == [altlex]
    reading, (implicit,) = NON_EXPLICIT[0]
    assert fitted("DeviImplicitSense").completed(reading, [replace(implicit, implied=None)]) == [implicit]


def test_a_pattern_of_verb_classes_and_polarities_carries_its_sense_to_other_words():
    reading = read(simple("Fans", "cheered") + simple("Engines", "failed"))
    link = link_in(reading, "[Fans cheered] . {Engines failed}", CONTRAST, type="Implicit")
    expert = fitted("DeviImplicitSense", extended=False)
    assert f"pattern's sense={CONTRAST}" in expert._known_item(reading, link)


@pytest.mark.parametrize("name", LESSONS)
def test_a_saved_expert_scores_and_explains_as_before(name):
    expert, (corpus, asked) = fitted(name), LESSONS[name]
    rebuilt = spacy.registry.architectures.get(expert.name)(**expert.attrs["settings"])
    reading, (link,) = corpus[0]
    assert expert.evidence(reading, link)
    for copy in (rebuilt.from_bytes(expert.to_bytes()), pickle.loads(pickle.dumps(expert))):
        assert copy.evidence(reading, link) == expert.evidence(reading, link)
        for document in corpus:
            question = document.reading, asked(document)
            np.testing.assert_array_equal(copy.score(*question), expert.score(*question))


def test_an_unfitted_expert_says_how_to_fit_it():
    reading, links = EXPLICIT[0]
    with pytest.raises(ValueError, match="has not been fitted. Train it with `spacy train`"):
        build("DeviConnective").score(reading, links)


def test_a_reach_of_no_sentences_is_refused():
    with pytest.raises(ValueError, match="at least 1 sentence"):
        build("DeviArguments", reach=0)
