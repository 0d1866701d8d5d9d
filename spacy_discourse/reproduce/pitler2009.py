"""The tables of Pitler and Nenkova (2009), and the figures in their text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from spacy.tokens import Doc

from ..experts.classic.pitler_features import FeatureSet
from .crossvalidation import FOLDS, Instances, SenseDecision, find_instances, sense_decisions, usage_decisions
from .tables import Cell, Table, percent

# Each row's features and published figures.
USAGE_ROWS = {
    "(1) Connective Only": (FeatureSet(True, False, False, False), 85.86, 75.33),
    "(2) Syntax Only": (FeatureSet(False, True, False, False), 92.25, 88.19),
    "(3) Connective+Syntax": (FeatureSet(True, True, False, False), 95.04, 92.28),
    "(3)+Conn-Syn": (FeatureSet(True, True, True, False), 95.99, 93.63),
    "(3)+Conn-Syn+Syn-Syn": (FeatureSet(True, True, True, True), 96.26, 94.19),
}
SENSE_ROWS = {
    "Connective Only": (FeatureSet(True, False, False, False), 93.67),
    "Connective+Syntax+Conn-Syn": (FeatureSet(True, True, True, False), 94.15),
}
PUBLISHED_SHARES = {
    **dict.fromkeys(
        (
            "in turn",
            "afterward",
            "consequently",
            "additionally",
            "alternatively",
            "whereas",
            "on the contrary",
            "if and when",
            "lest",
            "on the one hand on the other hand",
        ),
        "over 90",
    ),
    "although": "91.4",
    "or": "2.8",
}
PUBLISHED_SECOND_SENSES = {"when": (205, 989), "and": (183, 2999), "as": (180, 743)}


def pitler_tables(docs: Iterable[Doc]) -> Iterator[Table]:
    """From documents with gold relations, sentences, tags and trees."""
    corpus = find_instances(docs)
    yield _usage(corpus)
    yield _shares(corpus)
    decisions = {name: sense_decisions(corpus, features) for name, (features, _) in SENSE_ROWS.items()}
    yield _senses(decisions)
    *_, best = decisions.values()
    yield _confusions(best)
    yield _error_analysis(corpus, best)


def _usage(corpus: Sequence[Instances]) -> Table:
    rows: list[tuple[Cell, ...]] = []
    for name, (features, published_accuracy, published_f) in USAGE_ROWS.items():
        counts = Counter(usage_decisions(corpus, features))
        found, wrong = counts[True, True], counts[True, False] + counts[False, True]
        accuracy = percent(counts.total() - wrong, counts.total())
        rows.append((name, accuracy, published_accuracy, percent(found, found + wrong / 2), published_f))
    return Table(
        "Pitler and Nenkova, Table 1: discourse versus non-discourse usage",
        ("Features", "Accuracy", "Published", "F-score", "Published"),
        rows,
        f"{FOLDS}-fold cross-validation over {len(corpus):,} documents, with "
        f"{sum(len(document.connectives) for document in corpus):,} connectives and "
        f"{sum(len(document.others) for document in corpus):,} other uses of the same strings.",
    )


def _shares(corpus: Sequence[Instances]) -> Table:
    marked = Counter(link.head or "" for document in corpus for link in document.connectives)
    uses = Counter(link.head or "" for document in corpus for link in document.candidates)
    heads = sorted(marked, key=lambda head: (-marked[head], head))
    return Table(
        "Pitler and Nenkova, section 3: the share of discourse uses",
        ("Connective", "Discourse uses", "All uses", "Share", "Published"),
        [(h, marked[h], uses[h], percent(marked[h], uses[h]), PUBLISHED_SHARES.get(h)) for h in heads],
        f"{sum(marked[head] > 0.9 * uses[head] for head in heads)} of {len(heads)} connectives have a share "
        "over 90%. Published: 11 of 100.",
    )


def _accuracy(decisions: Sequence[SenseDecision], n_senses: int | None = None) -> float | None:
    return percent(sum(predicted in gold[:n_senses] for gold, predicted in decisions), len(decisions))


def _senses(decisions: dict[str, list[SenseDecision]]) -> Table:
    rows: list[tuple[Cell, ...]] = [
        (name, _accuracy(decisions[name]), published, _accuracy(decisions[name], 1))
        for name, (_, published) in SENSE_ROWS.items()
    ]
    return Table(
        "Pitler and Nenkova, Table 2: four-way sense classification of explicits",
        ("Features", "Accuracy", "Published", "First sense only"),
        [*rows, ("Interannotator agreement", None, 94, None)],
        "Either annotated sense counts as right. With the first only, the paper reports about 1 point less.",
    )


def _confusions(decisions: Sequence[SenseDecision]) -> Table:
    cells = Counter((predicted if predicted in gold else gold[0], predicted) for gold, predicted in decisions)
    labels = sorted({label for cell in cells for label in cell})
    return Table(
        "Pitler and Nenkova, section 4: sense confusions",
        ("Gold \\ predicted", *labels),
        [(gold, *(cells[gold, predicted] for predicted in labels)) for gold in labels],
    )


def _error_analysis(corpus: Sequence[Instances], decisions: Sequence[SenseDecision]) -> Table:
    errors = [(gold[0], predicted) for gold, predicted in decisions if predicted not in gold]
    temporal = sum(gold[0] == "Temporal" for gold, _ in decisions)
    rows: list[tuple[Cell, ...]] = [
        ("Relations that are Temporal", percent(temporal, len(decisions)), 19),
        (
            "Errors that involve Temporal",
            percent(sum("Temporal" in e for e in errors), len(errors)),
            "over 50",
        ),
        (
            "Errors that take Contingency for Temporal",
            percent(errors.count(("Contingency", "Temporal")), len(errors)),
            29,
        ),
    ]
    for head, published in PUBLISHED_SECOND_SENSES.items():
        links = [link for document in corpus for link in document.connectives if link.head == head]
        doubled = sum(len(set(link.senses)) > 1 for link in links)
        rows.append(
            (f'Relations of "{head}" with two senses', percent(doubled, len(links)), percent(*published))
        )
    return Table("Pitler and Nenkova, section 4: error analysis", ("Share of", "Ours", "Published"), rows)
