import csv
import json
import re
from itertools import permutations
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scored_examples import gold_doc, predicted_doc
from typer.testing import CliRunner

from spacy_discourse.cli import app
from spacy_discourse.scoring.alignment import align
from spacy_discourse.scoring.conll import GROUPS
from spacy_discourse.scoring.conll_docs import score_conll
from spacy_discourse.scoring.conll_files import score_files
from spacy_discourse.scoring.heads import head_positions

REASON, CONTRAST, LIST = "Contingency.Cause.Reason", "Comparison.Contrast", "Expansion.Conjunction"
OFFICIAL_LINES = {
    "connective": "Explicit connectives",
    "arg1": "Arg 1 extractor",
    "arg2": "Arg 2 extractor",
    "args": "Arg1 Arg2 extractor|Conjunctive",
    "parser": "Overall parser.*\n",
}


def row(arg1, arg2, *senses, connective=(), words="", doc="a"):
    return {
        "DocID": doc,
        "Type": "Explicit" if connective else "Implicit",
        "Sense": list(senses),
        "Arg1": {"TokenList": list(arg1)},
        "Arg2": {"TokenList": list(arg2)},
        "Connective": {"TokenList": list(connective), "RawText": words},
    }


def save(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture
def score(tmp_path):
    def precision_and_recall(gold, predicted, measure="parser", **options):
        table = score_files(save(tmp_path / "gold", gold), save(tmp_path / "predicted", predicted), **options)
        return table["all"][measure]["precision"], table["all"][measure]["recall"]

    return precision_and_recall


def run(*arguments):
    return CliRunner().invoke(app, ["score", *map(str, arguments)])


@pytest.mark.parametrize("match", ["exact", "partial"])
@pytest.mark.parametrize("name", ["tutorial", "perturbed-1", "perturbed-2", "perturbed-3"])
def test_figures_equal_the_official_scorers(shared, name, match):
    folder = shared / "formats/conll16"
    flags = ["--json", "--partial"] if match == "partial" else ["--json"]
    table = json.loads(
        run(folder / "trial/relations.json", folder / f"predictions/{name}.json", *flags).stdout
    )
    sections = (folder / f"predictions/{name}.official-{match}.txt").read_text().split("Evaluation for")[1:]
    for group, section in zip(GROUPS, sections, strict=True):
        official = {
            measure: [float(figure) for figure in found.groups()]
            for measure, line in OFFICIAL_LINES.items()
            if (
                found := re.search(
                    rf"^(?:{line}).*Precision (\S+) Recall (\S+) F1 (\S+)", section, re.MULTILINE
                )
            )
        }
        if match == "exact":
            senses = re.findall(r"^\w.* precision (\S+)\trecall (\S+)\tF1 (\S+)", section, re.MULTILINE)
            official["sense"] = [fmean(map(float, column)) for column in zip(*senses, strict=True)]
        else:  # the official line leaves failed pairs out of its totals, so it can only be higher
            ours, theirs = table[group]["args"].values(), official.pop("args")
            assert all(a <= b + 1e-4 for a, b in zip(ours, theirs, strict=True))
        assert len(official) == (6 if match == "exact" else 3)
        for measure, figures in official.items():
            assert list(table[group][measure].values()) == pytest.approx(figures, abs=6e-5), (group, measure)


def test_heads_are_those_of_the_pdtb2(shared):
    with (shared / "formats/conll16/connective-heads.tsv").open() as table:
        heads = {row["as_annotated"].lower(): row["head"] for row in csv.DictReader(table, delimiter="\t")}
    ours = {text: " ".join(text.split()[at] for at in head_positions(text.split())) for text in heads}
    assert {text: head.replace("afterwards", "afterward") for text, head in ours.items()} == heads


@pytest.mark.parametrize(
    ("tokens", "right"), [([4, 5, 6], 1), ([5, 6], 1), ([6], 1), ([4, 5], 0), ([6, 7], 0)]
)
def test_a_connective_lies_within_the_gold_one_and_covers_its_head(score, tokens, right):
    gold = [row([0], [9], REASON, connective=[4, 5, 6], words="Nine weeks after")]
    assert score(gold, [row([0], [9], REASON, connective=tokens)], "connective") == (right, right)


def test_any_gold_sense_is_right_except_in_partial_scoring(score):
    gold, predicted = [row([0], [1], REASON, CONTRAST)], [row([0], [1], CONTRAST)]
    assert score(gold, predicted) == (1, 1)
    assert score(gold, predicted, partial=True) == (0, 0)


def test_gold_senses_outside_the_task_are_skipped(score):
    rows = [row([0], [1], REASON), row([2], [3], "Expansion")]
    assert score(rows, [rows[0], row([2], [3], REASON)]) == score(rows, rows[:1]) == (1, 1)
    assert score(rows, rows[:1], "args") == (1, 0.5)


def test_of_predictions_with_the_same_arguments_the_last_is_scored(score):
    gold = [row([0], [1], REASON), row([2], [3], CONTRAST)]
    assert score(gold, [row([0], [1], CONTRAST), gold[0]]) == (1, 0.5)
    assert score(gold, [gold[0], row([0], [1], CONTRAST)]) == (0, 0)


def test_an_unmatched_prediction_with_an_unseen_sense_is_wrong(score):
    gold = [row([0], [1], REASON)]
    assert score(gold, [*gold, row([5], [6], LIST)]) == (0.5, 1)


def test_documents_are_kept_apart(score):
    gold = [row([0], [1], REASON), row([2], [3], REASON, doc="b")]
    assert score(gold, [row([2], [3], REASON), row([0], [1], REASON, doc="c")], partial=True) == (0, 0)


def test_precision_without_predictions_is_1(score):
    assert score([row([0], [1], REASON)], []) == (1, 0)


def test_an_aligned_pair_with_one_poor_argument_stays_in_both_totals(score):
    gold = [row(range(10), range(10, 20), REASON), row([30], [31], REASON)]
    predicted = [row(range(10), range(10, 14), REASON), gold[1]]
    assert score(gold, predicted, "args", partial=True) == (0.5, 0.5)
    assert score(gold, predicted, "parser", partial=True) == (1, 1)


@pytest.mark.parametrize(("shift", "right"), [(3, 1), (4, 0)])
def test_partial_matches_count_from_a_token_f1_of_70_percent(score, shift, right):
    gold, predicted = ([row(range(n, n + 10), [20], REASON)] for n in (0, shift))
    assert score(gold, predicted, "arg1", partial=True) == (right, right)


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.dictionaries(
        st.tuples(st.integers(0, 3), st.integers(0, 3)), st.sampled_from([0.5, 0.7, 0.8, 0.95, 1])
    )
)
def test_alignment_is_as_good_as_exhaustive_search(scores):
    counted = {pair: value for pair, value in scores.items() if value >= 0.7}
    best = max(sum(counted.get(pair, 0) for pair in enumerate(order)) for order in permutations(range(4)))
    aligned = align(scores)
    assert len(set(aligned.values())) == len(aligned)
    assert sum(counted[pair] for pair in aligned.items()) == pytest.approx(best)


def test_docs_are_scored_on_their_own_senses():
    pairs = [(gold_doc(), predicted_doc())]
    exact = score_conll(pairs)["all"]
    assert exact["args"] == pytest.approx({"precision": 3 / 6, "recall": 3 / 5, "f1": 6 / 11})
    assert exact["parser"]["f1"] == pytest.approx(2 / 11)
    assert score_conll(pairs, level=2)["all"]["parser"]["f1"] == pytest.approx(4 / 11)


def test_the_command_prints_the_papers_table(tmp_path):
    gold = [row([0], [2], REASON, connective=[1], words="since"), row([3], [4], CONTRAST)]
    files = save(tmp_path / "gold.json", gold), save(tmp_path / "out.json", gold[:1])
    lines = [" ".join(line.split()) for line in run(*files).stdout.splitlines()]
    assert lines[0] == "Exact match F1 Precision Recall" and len(lines) == 2 + 17
    assert {"All: Parser 0.6667 1.0000 0.5000", "All: Sense 0.5000 1.0000 0.5000"} <= set(lines)
    table = json.loads(run(*files, "--json").stdout)
    assert list(table) == ["all", "explicit", "nonexplicit"]
    assert set(table["explicit"]) == {"connective", "arg1", "arg2", "args", "parser", "sense"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_people_save_them_score_like_clean_ones(tmp_path, encoding):
    rows = [row([0], [2], REASON, connective=[1], words="since"), row([3], [4], CONTRAST)]
    gold = save(tmp_path / "gold.json", rows)
    untidy = (
        gold.read_text()
        .replace("\n", "  \r\n\r\n")
        .replace(REASON, REASON.upper())
        .replace("Explicit", "explicit")
    )
    (tmp_path / "untidy.json").write_bytes(untidy.encode(encoding))
    assert score_files(gold, tmp_path / "untidy.json") == score_files(gold, gold)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"DocID": "a"', "line 2: it is not a JSON object"),
        ('{"DocID": "a", "Type": "Implicit"}', "line 2: it has no Sense, Arg1, Arg2"),
        (json.dumps(row([0], [1])), "line 2: its Sense is not a list"),
        (json.dumps(row(["0"], [1], REASON)), "line 2: its Arg1's TokenList"),
        (json.dumps(row([0], [1], REASON) | {"Arg2": "text"}), "line 2: its Arg2 has no TokenList"),
        (json.dumps(row([0], [1], REASON) | {"Type": "Overt"}), "line 2: the Type 'Overt'"),
        (json.dumps(row([0], [1], REASON, doc="a.txt")), "no DocID in common"),
    ],
)
def test_bad_input_gets_its_file_and_line(tmp_path, line, message):
    (tmp_path / "out.json").write_text(f"\n{line}\n")
    result = run(save(tmp_path / "gold.json", [row([0], [1], REASON)]), tmp_path / "out.json")
    assert result.exit_code == 1 and message in result.stderr and "out.json" in result.stderr
