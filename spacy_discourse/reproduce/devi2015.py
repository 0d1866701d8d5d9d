"""Table 1 of Lalitha Devi et al. (2015)."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..scoring.conll_docs import score_conll
from ..scoring.run import unannotated
from ..scoring.tables import GROUP_NAMES, MEASURE_NAMES
from .tables import Cell, Table

FIGURES = ("f1", "precision", "recall")
BLIND, TEST, DEV = range(3)

# FIGURES on the blind test, test and development data.
PUBLISHED = {
    ("all", "args"): ((0.3317, 0.3512, 0.3143), (0.3126, 0.3176, 0.3079), (0.439, 0.4407, 0.4373)),
    ("all", "arg1"): ((0.3998, 0.4233, 0.3788), (0.3807, 0.3867, 0.3749), (0.5173, 0.5193, 0.5153)),
    ("all", "arg2"): ((0.5447, 0.5767, 0.5161), (0.4624, 0.4697, 0.4554), (0.59, 0.5923, 0.5877)),
    ("all", "connective"): ((0.8449, 0.9232, 0.7788), (0.8644, 0.9436, 0.7974), (0.928, 0.9804, 0.8809)),
    ("all", "sense"): ((0.1232, 0.1357, 0.1253), (0.132, 0.2579, 0.1284), (0.213, 0.4087, 0.203)),
    ("all", "parser"): ((0.1502, 0.159, 0.1423), (0.1461, 0.1484, 0.1439), (0.2635, 0.2646, 0.2625)),
    ("explicit", "args"): ((0.3473, 0.3795, 0.3201), (0.3077, 0.3359, 0.2839), (0.5469, 0.5777, 0.5191)),
    ("explicit", "arg1"): ((0.4449, 0.4861, 0.4101), (0.3664, 0.4, 0.338), (0.629, 0.6645, 0.5971)),
    ("explicit", "arg2"): ((0.642, 0.7015, 0.5917), (0.4968, 0.5423, 0.4583), (0.7591, 0.802, 0.7206)),
    ("explicit", "connective"): ((0.8449, 0.9232, 0.7788), (0.8644, 0.9436, 0.7974), (0.928, 0.9804, 0.8809)),
    ("explicit", "sense"): ((0.2175, 0.2639, 0.2028), (0.1924, 0.347, 0.1779), (0.3745, 0.5425, 0.3494)),
    ("explicit", "parser"): ((0.2673, 0.2921, 0.2464), (0.2678, 0.2923, 0.247), (0.4911, 0.5188, 0.4662)),
    ("nonexplicit", "args"): ((0.3191, 0.3295, 0.3093), (0.3166, 0.3045, 0.3297), (0.3503, 0.3378, 0.3638)),
    ("nonexplicit", "arg1"): ((0.357, 0.3687, 0.3461), (0.3828, 0.3682, 0.3986), (0.4089, 0.3943, 0.4246)),
    ("nonexplicit", "arg2"): ((0.466, 0.4812, 0.4518), (0.4329, 0.4164, 0.4508), (0.4683, 0.4349, 0.4683)),
    ("nonexplicit", "sense"): ((0.0393, 0.2081, 0.043), (0.0301, 0.1015, 0.0334), (0.0643, 0.2122, 0.0647)),
    ("nonexplicit", "parser"): ((0.0553, 0.0571, 0.0536), (0.0482, 0.0464, 0.0502), (0.0764, 0.0737, 0.0794)),
}

# The shared task's baseline parser, for which the paper gives no development figures.
PUBLISHED_BASELINE = {
    "all": ((0.0386, 0.0376, 0.0397), (0.0306, 0.0285, 0.033)),
    "explicit": ((0.0, 1.0, 0.0), (0.0, 1.0, 0.0)),
    "nonexplicit": ((0.0498, 0.0376, 0.0735), (0.0393, 0.0285, 0.063)),
}


def devi_tables(nlp: Language, dev: Iterable[Doc], test: Iterable[Doc]) -> Iterator[Table]:
    """The pipeline gets the corpus's words, sentences, tags and trees, as in the shared task."""
    yield _table("development data", _scores(nlp, dev), DEV)
    yield _table("test data", _scores(nlp, test), TEST)
    yield _table("blind test data, which only the shared task had", None, BLIND)


def _scores(nlp: Language, docs: Iterable[Doc]) -> Mapping[str, Any]:
    return score_conll((gold, nlp(unannotated(gold, nlp, "syntax"))) for gold in docs)


def _table(data: str, scores: Mapping[str, Any] | None, column: int) -> Table:
    rows: list[tuple[Cell, ...]] = []

    def add(name: str, ours: Mapping[str, float] | None, published: Iterable[float]) -> None:
        own = [100.0 * ours[figure] if ours else None for figure in FIGURES] if scores else []
        rows.append((name, *own, *(100.0 * figure for figure in published)))

    for (group, measure), published in PUBLISHED.items():
        name = f"{GROUP_NAMES[group]}: {MEASURE_NAMES[measure]}"
        add(name, scores[group][measure] if scores else None, published[column])
        if measure == "parser" and column != DEV:
            add(f"{name}, CoNLL baseline", None, PUBLISHED_BASELINE[group][column])
    own_header = ("F1", "Precision", "Recall") if scores else ()
    header = ("Exact match", *own_header, "Published F1", "Precision", "Recall")
    return Table(f"Lalitha Devi et al., Table 1: {data}", header, rows)
