"""spaCy's own binary format, which holds everything."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..annotation.storage import get_relations
from .files import files_in
from .report import Report
from .source import Source


def read(source: Source) -> Iterator[Doc]:
    for path in files_in(source.path, ".spacy"):
        with source.report.at(path):
            source.report.files[path] = None
            for doc in _docs(path, source.vocab):
                if source.wanted(str(doc.user_data.get("id"))):
                    yield doc


def _docs(path: Path, vocab: Vocab) -> Iterator[Doc]:
    try:
        doc_bin = DocBin().from_bytes(path.read_bytes())
    except (ValueError, KeyError, TypeError):
        raise ValueError("not a DocBin. Make one with `spacy-discourse convert --to docbin`") from None
    has_user_data = False
    try:
        for doc in doc_bin.get_docs(vocab):
            get_relations(doc)  # so that records of a newer version are refused with their file's name
            has_user_data |= bool(doc.user_data)
            yield doc
    except (LookupError, TypeError, OverflowError) as error:
        raise ValueError("the DocBin is damaged. Make it again") from error
    if len(doc_bin) and not has_user_data:
        raise ValueError(
            "no Doc in it has discourse relations. Assign doc._.discourse_relations and save with "
            "DocBin(store_user_data=True), or make the file with `spacy-discourse convert`"
        )


def write(docs: Iterable[Doc], path: Path, report: Report) -> None:
    doc_bin = DocBin(store_user_data=True)
    for doc in docs:
        try:
            doc_bin.add(doc)
        except (TypeError, OverflowError) as error:
            raise ValueError(
                f"The user data of {doc.user_data.get('id')!r} does not fit a DocBin: {error}"
            ) from None
    doc_bin.to_disk(path)
