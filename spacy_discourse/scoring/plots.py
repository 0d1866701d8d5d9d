"""An evaluation's confusion matrix and reliability plot, as pictures."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from .evaluation import NO_RELATION
from .tables import printable

_CURVES = {
    "score": ("score: the relation is there", "o"),
    "sense_scores": ("sense_scores: the best sense", "s"),
}


def plot_confusion(report: Mapping[str, Any], path: Path) -> None:
    """Cells give counts, and are shaded by their share of the gold sense."""
    confusion = report["confusion"]
    labels = [*sorted(set(confusion).union(*confusion.values()) - {NO_RELATION}), NO_RELATION]
    counts = np.array([[confusion.get(true, {}).get(found, 0) for found in labels] for true in labels])
    shares = counts / np.maximum(1, counts.sum(axis=1, keepdims=True))
    side = max(3.0, 0.36 * len(labels))
    figure = Figure(figsize=(side, side))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for row, column in zip(*counts.nonzero(), strict=True):
        colour = "white" if shares[row, column] > 0.6 else "black"
        axes.text(column, row, str(counts[row, column]), ha="center", va="center", size=8, color=colour)
    names = [printable(label) for label in labels]
    axes.set_xticks(
        range(len(names)), names, rotation=60, ha="right", rotation_mode="anchor", parse_math=False
    )
    axes.set_yticks(range(len(names)), names, parse_math=False)
    axes.set(xlabel="Predicted", ylabel="Gold", title=f"Senses at level {report['level']}")
    figure.savefig(path, dpi=120, bbox_inches="tight")


def plot_reliability(report: Mapping[str, Any], path: Path) -> None:
    """How often predictions are right at each stated probability, above how many there are."""
    figure = Figure(figsize=(5.5, 6.5), layout="constrained")
    curves, sizes = figure.subplots(2, sharex=True, height_ratios=[4, 1])
    curves.plot([0, 1], [0, 1], color="grey", linestyle="--", linewidth=1, label="perfect calibration")
    for name, row in report["calibration"].items():
        label, marker = _CURVES[name]
        stated, right, count = ([b[key] for b in row["bins"]] for key in ("confidence", "accuracy", "count"))
        curves.plot(stated, right, marker=marker, clip_on=False, label=f"{label} (error {row['ece']:.3f})")
        sizes.plot(stated, count, marker=marker, clip_on=False)
    curves.set(xlim=(0, 1), ylim=(0, 1), ylabel="Share that is right")
    curves.legend(loc="upper left")
    sizes.set(xlabel="Stated probability", ylabel="Predictions", ylim=(0, None))
    figure.savefig(path, dpi=120)
