"""Gold corpora for training and scoring."""

from os import PathLike

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..formats import Report, read_corpus


def read_docs(path: str | PathLike[str], vocab: Vocab | None = None) -> list[Doc]:
    """The Docs of a DocBin file, or of a folder of them. A file without gold relations is refused."""
    docs = list(read_corpus(path, "docbin", vocab=vocab, report=Report()))
    if not any(doc._.discourse_relations for doc in docs):
        raise ValueError(
            f"{path} has no discourse relations. Make a corpus with `spacy-discourse convert --to docbin`."
        )
    return docs
