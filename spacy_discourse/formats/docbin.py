"""spaCy's own binary format, which holds everything."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc, DocBin

from ..annotation import has_relations
from .files import files_in
from .report import Report
from .source import Source


def read(source: Source) -> Iterator[Doc]:
    for path in files_in(source.path, ".spacy"):
        with source.report.at(path):
            source.report.files[path] = None
            docs = _load(path).get_docs(source.vocab)
            annotated = total = 0
            for doc in docs:
                total, annotated = total + 1, annotated + has_relations(doc)
                if source.wanted(str(doc.user_data.get("id"))):
                    yield doc
            if total and not annotated:
                raise ValueError(
                    "no Doc in it has discourse relations. Assign doc._.discourse_relations and save with "
                    "DocBin(store_user_data=True), or make the file with `spacy-discourse convert`"
                )


def _load(path: Path) -> DocBin:
    data = path.read_bytes()
    try:
        return DocBin().from_bytes(data)
    except (ValueError, KeyError, TypeError):
        raise ValueError("not a DocBin. Make one with `spacy-discourse convert --to docbin`") from None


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
