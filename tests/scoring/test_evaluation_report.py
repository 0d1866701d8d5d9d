import json

import pytest
from scored_examples import CONTRAST, ENGLISH, REASON, RESULT, TEXT, gold_doc, predicted_doc, relation
from spacy.lang.en import English
from spacy.language import Language
from spacy.tokens import Doc

from spacy_discourse.lexicon import Lexicon
from spacy_discourse.reading import Backbone, Reading
from spacy_discourse.scoring.bootstrap import f1_intervals
from spacy_discourse.scoring.evaluation import Evaluation
from spacy_discourse.scoring.plots import plot_confusion, plot_reliability
from spacy_discourse.scoring.run import GIVEN, evaluate_pipeline, inventory_of, unannotated
from spacy_discourse.scoring.summary import format_report
from spacy_discourse.scoring.syntax import syntax_tallies
from spacy_discourse.scoring.tally import Tally
from spacy_discourse.syntax.sources import store_tree
from spacy_discourse.syntax.tree import Tree


@pytest.fixture(scope="module")
def evaluation():
    evaluation = Evaluation()
    evaluation.add(gold_doc(), predicted_doc())
    return evaluation


@pytest.fixture(scope="module")
def report(evaluation):
    return json.loads(json.dumps(evaluation.report(), allow_nan=False))


def test_figures_by_type_and_sense(report):
    def f1(section, label):
        return [report[section][label][how]["f1"] for how in ("found", "exact")]

    assert list(report["by_type"]) == ["AltLex", "EntRel", "Explicit", "Implicit"]
    assert f1("by_type", "Explicit") == pytest.approx([0.8, 0.4])
    assert f1("by_type", "Implicit") == pytest.approx([2 / 3, 2 / 3])
    assert f1("by_sense", CONTRAST) == pytest.approx([2 / 3, 0])
    assert f1("by_sense", REASON) == [0, 0]


def test_the_confusion_matrix_has_missed_and_spurious_relations(report):
    assert report["confusion"][REASON] == {RESULT: 1}
    assert report["confusion"][RESULT] == {"(none)": 1}
    assert report["confusion"]["(none)"] == {CONTRAST: 1, "EntRel": 1}


def test_baselines(report):
    rows = {name: (row["value"], row["baseline"], row["gold"]) for name, row in report["baselines"].items()}
    assert rows == {
        "explicit_sense": (0.5, 0.5, 2),
        "nonexplicit_sense": (1, 1, 1),
        "implied_connective": (1, 1, 1),
        "nonexplicit_type": (0.5, 0.5, 2),
        "AltLex": (0, 0, 1),
        "EntRel": (0, 0.5, 1),
    }


def test_calibration(report):
    there, sense = report["calibration"]["score"], report["calibration"]["sense_scores"]
    assert [b["accuracy"] for b in there["bins"]] == pytest.approx([2 / 3, 2 / 3])
    assert there["ece"] == pytest.approx(((2 / 3 - 0.55) + (0.95 - 2 / 3)) / 2)
    assert (sense["count"], sense["ece"]) == (4, pytest.approx((0.65 + 0.15) / 2))


def test_errors_are_listed_by_kind(evaluation, report):
    assert set(report["errors"]) == {
        "Explicit: wrong sense",
        "Explicit: wrong Arg1",
        "Explicit: spurious",
        "EntRel: wrong type",
        "EntRel: spurious",
        "AltLex: missed",
    }
    assert (
        "# Explicit: wrong Arg1 (1)\n\n"
        "concert, character 46\n"
        '  gold       Explicit "but" Comparison.Concession.Arg2-as-denier or Comparison.Contrast\n'
        "    Arg1     We left\n"
        "    Arg2     Kim stayed.\n"
        '  predicted  Explicit "but" Comparison.Contrast score 0.95\n'
        "    Arg1     band was late\n"
    ) in str(evaluation.errors)


def test_genres_and_intervals_come_from_documents(report):
    evaluation = Evaluation()
    evaluation.add(gold_doc("news"), predicted_doc())
    evaluation.add(gold_doc("fiction"), gold_doc())
    both = evaluation.report()
    assert {genre: row["all_full"] for genre, row in both["by_genre"].items()} == pytest.approx(
        {"fiction": 1, "news": 4 / 11}
    )
    assert both["scores"]["all_full"]["interval"] == pytest.approx([4 / 11, 1])
    assert both["conll"]["exact"]["all"]["parser"]["interval"] == pytest.approx([2 / 11, 1])
    assert report["scores"]["all_full"]["interval"] is None


def test_bootstrap_intervals_are_seeded_and_as_wide_as_theory_says():
    documents = [{"coin": Tally(number % 2, 1, 1)} for number in range(400)]
    intervals = f1_intervals(documents, 1000)
    assert intervals == f1_intervals(documents, 1000)
    assert intervals["coin"] == pytest.approx([0.5 - 1.96 * 0.025, 0.5 + 1.96 * 0.025], abs=0.008)


def test_a_corpus_own_labels_stay_text(tmp_path):
    doc = gold_doc("\x1b[31mred")
    doc.user_data["id"] = "\x1b[2J"
    doc._.discourse_relations = [relation(doc, "Implicit", "", "We left", "Kim", "$\\frac{$\x07")]
    evaluation = Evaluation()
    evaluation.add(doc, ENGLISH(TEXT))
    report = evaluation.report()
    assert (format_report(report) + str(evaluation.errors)).replace("\n", "").isprintable()
    for plot in (plot_confusion, plot_reliability):
        plot(report, tmp_path / "plot.png")
        assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def parsed(*brackets):
    trees = [Tree.parse(tree) for tree in brackets]
    leaves = [leaf for tree in trees for leaf in tree.leaves()]
    doc = Doc(
        ENGLISH.vocab,
        words=[leaf.word for leaf in leaves],
        tags=[leaf.label for leaf in leaves],
        sent_starts=[leaf.start == 0 for leaf in leaves],
    )
    for sentence, tree in zip(doc.sents, trees, strict=True):
        store_tree(sentence, tree)
    return doc


def syntax_of(gold, doc):
    return syntax_tallies(gold, Reading(doc, Backbone(Lexicon.bundled())))


def test_syntax_figures():
    gold = parsed("(S (NP (NNS Dogs)) (VP (VBP bark)) (. .))", "(S (VP (VB Run)))", "(INTJ (UH Oh))")
    predicted = parsed("(S (NP (NNS Dogs)) (VP (NN bark) (. .)))", "(VP (VB Run) (INTJ (UH Oh)))")
    assert syntax_of(gold, predicted) == {
        "sentence_starts": Tally(2, 2, 3),
        "sentences": Tally(1, 2, 3),
        "tags": Tally(4, 5, 5),
        "brackets": Tally(4, 5, 6),
    }


def test_a_pipeline_is_given_only_what_was_asked():
    gold = parsed("(S (NP (NN can't)) (VP (VBZ hurts)))", "(INTJ (UH Oh))")
    gold.spans["paragraphs"] = [gold[:2], gold[2:]]
    gold._.discourse_relations = [relation(gold, "EntRel", "", "can't", "Oh")]
    text, tokens, tags, syntax = (unannotated(gold, English(), given) for given in GIVEN)
    assert (len(text), len(tokens), len(syntax)) == (4, 3, 3)
    assert "paragraphs" not in text.spans and len(tokens.spans["paragraphs"]) == 2
    assert not (tokens.has_annotation("TAG") or tokens.has_annotation("SENT_START") or tokens.user_data)
    assert [token.tag_ for token in tags] == ["NN", "VBZ", "UH"]
    assert len(list(tags.sents)) == 2 and not tags.user_data
    assert all(tally.figures()["f1"] == 1 for tally in syntax_of(gold, syntax).values())
    assert syntax._.discourse_relations == () and len(gold._.discourse_relations) == 1
    with pytest.raises(ValueError, match="concert has no sentences"):
        unannotated(gold_doc(), ENGLISH, "syntax")


@Language.component("fixed_concession")
def fixed_concession(doc):
    sense = "Comparison.Concession.Arg2-as-denier"
    scores = {sense: 0.5, "Comparison.Concession.Arg1-as-denier": 0.25}
    doc._.discourse_relations = [
        relation(doc, "Explicit", "but", "We left", "Kim", sense, sense_scores=scores)
    ]
    return doc


def test_predictions_are_scored_on_the_corpus_inventory():
    gold = gold_doc()
    assert inventory_of([gold]) == "pdtb3"
    gold._.discourse_relations = [
        relation(gold, "Explicit", "but", "We left", "Kim", "Comparison.Concession", "Temporal.Synchrony")
    ]
    nlp = English()
    nlp.add_pipe("fixed_concession")
    report = evaluate_pipeline(nlp, [gold], inventory=inventory_of([gold])).report()
    assert report["scores"]["sense_level3"]["f1"] == 1
    assert report["calibration"]["sense_scores"]["bins"][0]["confidence"] == 0.75
