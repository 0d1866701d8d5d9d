import pickle
import random
import runpy
from itertools import islice

import pytest
import spacy
from scored_examples import ENGLISH, TEXT, gold_doc, predicted_doc
from spacy.tokens import Doc
from spacy.training import Example

from spacy_discourse.annotation import Extent
from spacy_discourse.annotation.senses import PDTB3
from spacy_discourse.formats import read_corpus
from spacy_discourse.scoring import score_documents

EXPECTED = {
    "connective": {
        "discourse_connective_p": 2 / 3,
        "discourse_connective_r": 1,
        "discourse_connective_f": 0.8,
    },
    "sense": {
        "discourse_sense_level1_acc": 1,
        "discourse_sense_level2_acc": 1,
        "discourse_sense_level3_acc": 0.5,
    },
    "arguments": {"discourse_explicit_args_f": 0.4, "discourse_explicit_full_f": 0.4},
    "implicit": {
        "discourse_nonexplicit_args_f": 2 / 3,
        "discourse_nonexplicit_full_f": 1 / 3,
        "discourse_all_full_f": 4 / 11,
    },
}
ALL_EXPECTED = {key: value for figures in EXPECTED.values() for key, value in figures.items()}


def scorer(name):
    return spacy.registry.scorers.get(f"spacy_discourse.{name}_scorer.v1")()


@pytest.mark.parametrize("name", EXPECTED)
def test_each_scorer_gives_its_figures_across_tokenizations(name):
    unannotated = Example(predicted_doc(), ENGLISH(TEXT))
    score = pickle.loads(pickle.dumps(scorer(name)))
    assert score([Example(predicted_doc(), gold_doc()), unannotated]) == pytest.approx(EXPECTED[name])
    assert score([unannotated]) == dict.fromkeys(EXPECTED[name])


def test_score_documents_gives_them_all():
    assert score_documents([(gold_doc(), predicted_doc())]) == pytest.approx(ALL_EXPECTED)
    assert (
        score_documents([(gold_doc(), ENGLISH(TEXT))])
        == score_documents([])
        == dict.fromkeys(ALL_EXPECTED, 0)
    )


def test_spacing_does_not_matter():
    gold = gold_doc()
    spaced = Doc(ENGLISH.vocab, words=[token.text for token in gold])

    def moved(extent):
        return Extent(*(spaced[span.start : span.end] for span in extent.spans))

    spaced._.discourse_relations = [
        r.replace(connective=moved(r.connective), arg1=moved(r.arg1), arg2=moved(r.arg2))
        for r in gold._.discourse_relations
    ]
    assert score_documents([(gold, spaced)]) == dict.fromkeys(ALL_EXPECTED, 1)


def test_another_text_is_refused():
    with pytest.raises(ValueError, match="differ in their letters"):
        score_documents([(gold_doc(), ENGLISH(TEXT.replace("Kim", "Sam")))])


def test_nlp_evaluate_reports_every_figure(nlp):
    scores = nlp.evaluate([Example(nlp.make_doc(TEXT), gold_doc())])
    assert {key: scores[key] for key in ALL_EXPECTED} == score_documents([(gold_doc(), nlp(TEXT))])
    assert scores["discourse_connective_r"] > 0


def spoilt(gold, rng):
    """Gold relations on spaCy's own tokens, a good share of them dropped or changed."""
    doc = ENGLISH(gold.text)
    relations = []
    for relation in gold._.discourse_relations:
        span = relation.arg1.span
        changes = [
            {},
            {},
            {"senses": rng.choice(PDTB3)},
            {"type": "EntRel", "senses": ()},
            {"arg1": span and span[1:]},
        ]
        changes.append({"connective": relation.arg2.span[:1]})
        if rng.random() < 0.9:
            relations.append(relation.replace(**rng.choice(changes)))
    doc._.discourse_relations = relations
    return doc


def test_figures_agree_with_the_yardstick(shared, gum_root):
    yardstick = runpy.run_path(str(shared / "yardstick.py"))
    rng = random.Random(0)
    pairs = [(gold, spoilt(gold, rng)) for gold in islice(read_corpus(gum_root, "gum", split="dev"), 8)]
    theirs = dict(islice(yardstick["read_split"]("dev"), 8))
    expected = yardstick["score"]((theirs[gold.text], yardstick["predictions"](doc)) for gold, doc in pairs)
    ours = {
        key.removeprefix("discourse_").rpartition("_")[0]: round(100 * value, 1)
        for key, value in score_documents(pairs).items()
        if key.endswith(("_f", "_acc"))
    }
    assert ours == {name: expected[name] for name in ours}
    assert len(ours) == 9 and all(20 < value < 95 for value in ours.values())
