"""A Doc without its annotation."""

from spacy.tokens import Doc


def plain_copy(doc: Doc) -> Doc:
    """The same tokens and paragraphs, with no sentences, tags, trees or relations."""
    copy = Doc(doc.vocab, [token.text for token in doc], [bool(token.whitespace_) for token in doc])
    copy.spans["paragraphs"] = [copy[span.start : span.end] for span in doc.spans.get("paragraphs", ())]
    return copy
