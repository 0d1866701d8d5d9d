"""An evaluation's report as tables for a terminal."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from .baselines import QUESTIONS
from .tables import columns, conll_rows

Entry = Mapping[str, Any]

_SCORES = {
    "connective": "connective (F1)",
    **{f"sense_level{level}": f"sense_level{level} (accuracy)" for level in (1, 2, 3)},
    **{
        f"{kind}_{part}": f"{kind}_{part} (F1)"
        for kind in ("explicit", "nonexplicit")
        for part in ("args", "full")
    },
    "all_full": "all_full (F1)",
}
_SYNTAX = {
    "sentence_starts": "Sentence starts (F1)",
    "sentences": "Whole sentences (F1)",
    "tags": "Tags (accuracy)",
    "brackets": "Labelled brackets (F1)",
}
_BY_GENRE = ("connective", "sense_level2", "explicit_full", "nonexplicit_full", "all_full")
_MOST_KINDS_OF_ERROR = 10


def format_report(report: Entry) -> str:
    level = report["level"]
    tables = [
        _figures("Scores", [(_SCORES[name], entry) for name, entry in report["scores"].items()]),
        _figures(f"CoNLL, exact, senses at level {level}", conll_rows(report["conll"]["exact"])),
        _figures(f"CoNLL, partial, senses at level {level}", conll_rows(report["conll"]["partial"])),
        _by_label("By type", report["by_type"]),
        _by_label("By sense", report["by_sense"]),
        _table(
            ["By genre", "Documents", *_BY_GENRE],
            (
                [genre, row["documents"], *(_percent(row[name]) for name in _BY_GENRE)]
                for genre, row in report["by_genre"].items()
            ),
        ),
        _table(
            ["Beside a baseline", "Gold", "%", "Baseline", "Baseline's answer"],
            (
                [
                    QUESTIONS[name],
                    row["gold"],
                    _percent(row["value"]),
                    _percent(row["baseline"]),
                    row["baseline_answer"],
                ]
                for name, row in report["baselines"].items()
            ),
        ),
        _figures("Syntax", [(_SYNTAX[name], entry) for name, entry in report["syntax"].items()]),
        _table(
            ["Calibration", "Predictions", "Expected error"],
            ([name, row["count"], f"{row['ece']:.3f}"] for name, row in report["calibration"].items()),
        ),
        _table(["Commonest errors", "Count"], list(report["errors"].items())[:_MOST_KINDS_OF_ERROR]),
    ]
    return "\n\n".join(filter(None, tables))


def _figures(title: str, entries: Iterable[tuple[str, Entry]]) -> str:
    rows = (
        [name, _percent(entry["f1"]), _interval(entry)]
        + (
            ["", ""]
            if name.endswith("(accuracy)")
            else [_percent(entry["precision"]), _percent(entry["recall"])]
        )
        for name, entry in entries
    )
    return _table([title, "%", "95% interval", "Precision", "Recall"], rows)


def _by_label(title: str, labels: Mapping[str, Entry]) -> str:
    rows = (
        [label, row["found"]["gold"], row["found"]["predicted"]]
        + [_percent(row["found"][figure]) for figure in ("precision", "recall", "f1")]
        + [_percent(row["exact"]["f1"])]
        for label, row in labels.items()
    )
    return _table([title, "Gold", "Predicted", "Precision", "Recall", "F1", "Exact F1"], rows)


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    listed = list(rows)
    return columns(header, listed) if listed else ""


def _interval(entry: Entry) -> str:
    return " to ".join(map(_percent, entry["interval"] or ()))


def _percent(fraction: float) -> str:
    return f"{100 * fraction:.1f}"
