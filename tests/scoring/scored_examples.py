"""A gold text and a parse of it whose every figure can be worked out by hand."""

from spacy.lang.en import English
from spacy.tokens import Doc

from spacy_discourse.annotation import Relation

TEXT = (
    "We left because the well-known band was late, but Kim stayed. The hall was cold. "
    "It was built in 1920. Nobody complained. That is why it never changed."
)
REASON, RESULT = "Contingency.Cause.Reason", "Contingency.Cause.Result"
DENIAL, CONTRAST = "Comparison.Concession.Arg2-as-denier", "Comparison.Contrast"

ENGLISH = English()


def relation(doc, type, connective, arg1, arg2, *senses, **fields):
    starts = [doc.text.index(text) for text in (connective, arg1, arg2)]
    record = {
        name: {"offsets": [[start, start + len(text)]]}
        for name, start, text in zip(
            ("connective", "arg1", "arg2"), starts, (connective, arg1, arg2), strict=True
        )
    }
    return Relation.from_dict(doc, {"type": type, "senses": senses, **record, **fields})


def gold_doc(genre="news"):
    doc = ENGLISH(TEXT)
    doc.user_data.update(id="concert", meta={"genre": genre})
    doc._.discourse_relations = [
        relation(doc, "Explicit", "because", "We left", "because the well-known band was late,", REASON),
        relation(doc, "Explicit", "but", "We left", "Kim stayed.", DENIAL, CONTRAST),
        relation(doc, "Implicit", "", "Kim stayed.", "The hall was cold.", DENIAL, implied_connective="yet"),
        relation(doc, "EntRel", "", "The hall was cold.", "It was built in 1920."),
        relation(doc, "NoRel", "", "It was built in 1920.", "Nobody complained."),
        relation(doc, "AltLex", "That is why", "Nobody complained.", "That is why it never changed.", RESULT),
    ]
    return doc


def predicted_doc():
    """Split at spaces only. It has a wrong direction, Arg1 and type, misses one and invents two."""
    words = TEXT.split()
    doc = Doc(ENGLISH.vocab, words=words, spaces=[True] * (len(words) - 1) + [False])

    def sure(score, sense, chance):
        return {"score": score, "sense_scores": {sense: chance}}

    doc._.discourse_relations = [
        relation(
            doc,
            "Explicit",
            "because",
            "We left",
            "the well-known band was late",
            RESULT,
            **sure(0.95, RESULT, 0.65),
        ),
        relation(
            doc, "Explicit", "but", "band was late", "Kim stayed", CONTRAST, **sure(0.95, CONTRAST, 0.85)
        ),
        relation(
            doc,
            "Implicit",
            "",
            "Kim stayed",
            "The hall was cold",
            DENIAL,
            implied_connective="Yet",
            **sure(0.55, DENIAL, 0.85),
        ),
        relation(
            doc,
            "Implicit",
            "",
            "The hall was cold",
            "It was built in 1920",
            REASON,
            **sure(0.55, REASON, 0.65),
        ),
        relation(doc, "EntRel", "", "It was built in 1920", "Nobody complained", score=0.55),
        relation(
            doc, "Explicit", "never", "Nobody complained", "changed", CONTRAST, **sure(0.95, CONTRAST, 0.5)
        ),
    ]
    return doc
