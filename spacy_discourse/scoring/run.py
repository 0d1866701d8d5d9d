"""Run a pipeline over a gold corpus, showing it only as much of each document as asked."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotation.relation import relabelled
from ..annotation.senses import convert
from .evaluation import Evaluation
from .syntax import syntax_tallies

GIVEN = ("text", "tokens", "tags", "syntax")


def evaluate_pipeline(
    nlp: Language,
    corpus: Iterable[Doc],
    *,
    given: str = "text",
    upstream: Language | None = None,
    inventory: str | None = None,
    level: int = 3,
) -> Evaluation:
    """Predicted senses are converted to `inventory`. `upstream` sees each document before `nlp`."""
    evaluation = Evaluation(level)
    for gold in corpus:
        doc = unannotated(gold, upstream or nlp, given)
        doc = nlp(upstream(doc) if upstream else doc)
        syntax = None
        if nlp.has_pipe("discourse_connective"):
            first_stage: Any = nlp.get_pipe("discourse_connective")
            syntax = syntax_tallies(gold, first_stage.read(doc))
        if inventory:
            renamed = partial(convert, inventory=inventory)
            doc._.discourse_relations = [relabelled(r, renamed) for r in doc._.discourse_relations]
        evaluation.add(gold, doc, syntax)
    return evaluation


def inventory_of(corpus: Iterable[Doc]) -> str | None:
    """The first inventory that has all of a corpus's known senses."""
    senses = {sense for doc in corpus for relation in doc._.discourse_relations for sense in relation.senses}
    fitting = (name for name in ("pdtb3", "conll", "pdtb2") if all(convert(s, name) == s for s in senses))
    return next(fitting, None)


def unannotated(gold: Doc, nlp: Language, given: str) -> Doc:
    """A gold Doc's text; its tokens and paragraphs; also its sentences and tags; or also its trees."""
    if given not in GIVEN:
        raise ValueError(f"A pipeline cannot be given {given!r}. Use one of {', '.join(GIVEN)}.")
    if given == "text":
        return nlp.make_doc(gold.text)
    doc = Doc(nlp.vocab, words=[t.text for t in gold], spaces=[bool(t.whitespace_) for t in gold])
    if gold.spans.get("paragraphs"):
        doc.spans["paragraphs"] = [Span(doc, span.start, span.end) for span in gold.spans["paragraphs"]]
    if given != "tokens" and len(gold):
        if not gold.has_annotation("SENT_START"):
            raise ValueError(
                f"{gold.user_data.get('id', 'A document')} has no sentences to give the pipeline. "
                "Use --given text or --given tokens."
            )
        for tag in {token.tag_ for token in gold}:
            doc.vocab.strings.add(tag)
        columns: Any = gold.to_array(["TAG", "SENT_START"])
        doc.from_array(["TAG", "SENT_START"], columns)
    if given == "syntax":
        doc.user_data.update(gold.user_data)  # for the trees
        doc._.discourse_relations = ()
    return doc
