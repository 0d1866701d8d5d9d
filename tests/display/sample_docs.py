"""Docs with known relations, so that no test here depends on what a model decides."""

import spacy

from spacy_discourse.annotation import Extent, Relation

english = spacy.blank("en")
english.add_pipe("sentencizer")

REASON = "Contingency.Cause.Reason"
RESULT = "Contingency.Cause.Result"


def relate(doc, type, connective, arg1, arg2, sense=None, **fields):
    """Extents are quoted from the text, with " ... " between their pieces."""

    def extent(quote):
        starts = [(doc.text.index(piece), piece) for piece in quote.split(" ... ") if piece]
        return Extent.from_offsets(doc, [(start, start + len(piece)) for start, piece in starts])

    return Relation(
        type, connective=extent(connective), arg1=extent(arg1), arg2=extent(arg2), senses=sense, **fields
    )


def ferry():
    doc = english(
        "The ferry stayed in port because the wind rose. However, the buses ran.\r\n\r\n"
        "If the storm\r\npasses, then it sails at noon. The crew is ready. "
        "The captain, when asked, said nothing. She is from Oban."
    )
    doc.user_data["id"] = "ferry.txt"
    doc._.discourse_relations = [
        relate(
            *(doc, "Explicit", "because", "The ferry stayed in port", "the wind rose", REASON),
            score=0.9,
            sense_scores={REASON: 0.9, "Temporal.Synchronous": 0.1},
            connective_head="because",
        ),
        relate(
            *(doc, "Explicit", "However", "The ferry stayed in port because the wind rose", "the buses ran"),
            "Comparison.Contrast",
            score=0.8,
            connective_head="however",
        ),
        relate(
            *(doc, "Explicit", "If ... then", "it sails at noon", "the storm\r\npasses"),
            "Contingency.Condition.Arg2-as-cond",
            score=0.95,
            connective_head="if then",
        ),
        relate(
            *(doc, "Implicit", "", "it sails at noon", "The crew is ready", "Expansion.Conjunction"),
            score=0.5,
            sense_scores={"Expansion.Conjunction": 0.6, REASON: 0.2, RESULT: 0.2},
            implied_connective="and",
        ),
        relate(
            *(doc, "Explicit", "when", "The captain ... said nothing", "asked", "Temporal.Synchronous"),
            score=0.7,
            connective_head="when",
        ),
        relate(doc, "EntRel", "", "The captain, when asked, said nothing", "She is from Oban", score=0.3),
    ]
    return doc


def hostile():
    """Markup, control codes and formulas, in every field that a user can fill."""
    first = '=1+1 </p></body><script>window.ran = 1</script> [bold]$5 & "$6" \x1b[2J \x9b\u202e ended'
    second = "@SUM(A1) <img src=x onerror=window.ran=1> began"
    doc = english(f"{first} -so- {second}. Next \x07 one.")
    doc.user_data["id"] = '+<i onclick="x">\x1b]0;title\x07\n.txt'
    doc._.discourse_relations = [
        relate(doc, "Explicit", "-so-", first, second, '=Own"><u>\x1b[1m', sense_scores={"<u>\x1b": 1.0}),
        relate(doc, "Implicit", "", second, "Next \x07 one", REASON, implied_connective='"><u>\x1b[5m'),
    ]
    return doc
