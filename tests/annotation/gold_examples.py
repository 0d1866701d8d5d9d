"""A short text with a relation of each shape. The fixtures of format version 1 hold the same."""

from spacy.lang.en import English

from spacy_discourse.annotation import Extent, Relation

TEXT = (
    "The café closed because the oven 🔥 had broken. Regulars went elsewhere. "
    "If the part comes, then we will reopen.\n\nWho pays? The landlord does."
)

ENGLISH = English()


def piece(doc, text):
    start = doc.text.index(text)
    return doc.char_span(start, start + len(text))


def example_relations(doc):
    return (
        Relation(
            "Explicit",
            connective=piece(doc, "because"),
            arg1=piece(doc, "The café closed"),
            arg2=piece(doc, "the oven 🔥 had broken"),
            senses=["Contingency.Cause.Reason"],
            score=0.5,
            sense_scores={"Contingency.Cause.Reason": 0.75, "Contingency.Cause+Belief.Reason+Belief": 0.125},
            connective_head="because",
        ),
        Relation(
            "Implicit",
            arg1=piece(doc, "The café closed"),
            arg2=piece(doc, "Regulars went elsewhere"),
            senses=["Contingency.Cause.Result", "Temporal.Asynchronous.Precedence"],
            implied_connective="so",
        ),
        Relation(
            "Explicit",
            connective=Extent(piece(doc, "If"), piece(doc, "then")),
            arg1=piece(doc, "we will reopen"),
            arg2=piece(doc, "the part comes"),
            senses=["Contingency.Condition.Arg2-as-cond"],
            connective_head="if then",
        ),
        Relation("Hypophora", arg1=piece(doc, "Who pays"), arg2=piece(doc, "The landlord does")),
    )


def example_doc():
    doc = ENGLISH(TEXT)
    openings = {TEXT.index(word) for word in ("The café", "Regulars", "If", "Who", "The landlord")}
    for token in doc:
        token.is_sent_start = token.idx in openings
    doc._.discourse_relations = example_relations(doc)
    return doc


def records(doc):
    return [relation.to_dict() for relation in doc._.discourse_relations]


def wording(relations):
    return [(r.type, r.senses, r.connective.text, r.arg1.text, r.arg2.text) for r in relations]
