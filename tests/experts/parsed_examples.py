"""Small documents with gold trees, and links written as marked text."""

import spacy
from spacy.tokens import Doc

from spacy_discourse.lexicon import Lexicon
from spacy_discourse.reading import Annotated, Backbone, Link, Reading
from spacy_discourse.syntax.sources import store_tree
from spacy_discourse.syntax.tree import Tree

VOCAB = spacy.blank("en").vocab
BACKBONE = Backbone(Lexicon.bundled())


def read(*paragraphs):
    """Each paragraph is a string of bracketed trees."""
    trees = [list(Tree.parse_all(paragraph)) for paragraph in paragraphs]
    sentences = [tree for paragraph in trees for tree in paragraph]
    leaves = [leaf for tree in sentences for leaf in tree.leaves()]
    doc = Doc(
        VOCAB,
        words=[leaf.word for leaf in leaves],
        tags=[leaf.label for leaf in leaves],
        sent_starts=[leaf.start == 0 for leaf in leaves],
    )
    for sentence, tree in zip(doc.sents, sentences, strict=True):
        store_tree(sentence, tree)
    spans, start = [], 0
    for paragraph in trees:
        spans.append(doc[start : start + sum(tree.end for tree in paragraph)])
        start = spans[-1].end
    doc.spans["paragraphs"] = spans
    return Reading(doc, BACKBONE)


def link_in(reading, marked, *senses, type="Explicit", implied=None):
    """The link that a run of the text marks, as in "[We sold] *because* {prices fell}"."""
    pieces = marked.split()
    words = [piece.strip("[]{}*") for piece in pieces]
    start = next(i for i in range(len(reading)) if reading.words[i : i + len(words)] == words)

    def between(opening, closing):
        inside, found = False, []
        for word, piece in enumerate(pieces, start):
            inside = inside or opening in piece
            found += [word] * inside
            inside = inside and closing not in piece
        return tuple(found)

    connective = tuple(word for word, piece in enumerate(pieces, start) if "*" in piece)
    head = (
        reading.lexicon.head_of([reading.lower[word] for word in connective]) if type == "Explicit" else None
    )
    return Link(type, connective, head, between("[", "]"), between("{", "}"), senses, implied)


def gold(trees, marked=None, *senses, **fields):
    reading = read(trees)
    return Annotated(reading, [link_in(reading, marked, *senses, **fields)] if marked else [])


def clause(subject, verb, rest=""):
    tag = "PRP" if subject.lower() in ("we", "they", "it", "he", "she", "you", "i") else "NNS"
    return f"(S (NP ({tag} {subject})) (VP (VBD {verb}) {rest}))"


def sentence(*parts):
    return f"(S {' '.join(parts)} (. .))"


def simple(subject, verb, rest=""):
    return clause(subject, verb, rest)[:-1] + " (. .))"
