"""One JSON record a document: the format that `parse` prints."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TextIO

from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..annotation import Relation
from .documents import Offset, from_text, name_doc
from .files import field, files_in, json_object
from .losses import count_losses
from .report import Report
from .rows import offset_pairs
from .source import Source

FORMAT_VERSION = 1

_FIELDS = ("version", "id", "model", "meta", "text", "sentences", "relations")


def doc_to_record(doc: Doc, model: Any = None) -> dict[str, Any]:
    """`model` names the pipeline that found the relations. Gold relations have none."""
    sentences = doc.sents if len(doc) and doc.has_annotation("SENT_START") else ()
    return {
        "version": FORMAT_VERSION,
        "id": doc.user_data.get("id"),
        "model": model or doc.user_data.get("model"),
        "meta": dict(doc.user_data.get("meta") or {}),
        "text": doc.text,
        "sentences": [[sentence.start_char, sentence.end_char] for sentence in sentences],
        "relations": [relation.to_dict() for relation in doc._.discourse_relations],
    }


def record_to_doc(vocab_or_nlp: Vocab | Language, record: Mapping[str, Any]) -> Doc:
    """The reverse of `doc_to_record`. Only "text" is required, and unknown fields join "meta"."""
    version = field(record, "version", int, FORMAT_VERSION)
    if version > FORMAT_VERSION:
        raise ValueError(
            f"this record has format version {version}, and this release of spacy-discourse reads up to "
            f"version {FORMAT_VERSION}. Run: pip install -U spacy-discourse"
        )
    text = record.get("text")
    if not isinstance(text, str):
        raise ValueError('the record needs a "text" that is a string')
    relations = [_checked_relation(relation) for relation in field(record, "relations", list, [])]
    spans = [
        span
        for relation in relations
        for name in ("connective", "arg1", "arg2")
        for span in _spans(relation, name, text)
    ]
    vocab = vocab_or_nlp.vocab if isinstance(vocab_or_nlp, Language) else vocab_or_nlp
    doc = from_text(vocab, text, spans, offset_pairs(field(record, "sentences", list, []), text))
    others = {key: value for key, value in record.items() if key not in _FIELDS}
    name_doc(doc, record.get("id"), others | field(record, "meta", dict, {}))
    if record.get("model"):
        doc.user_data["model"] = record["model"]
    if record.get("relations") is not None:
        doc._.discourse_relations = [Relation.from_dict(doc, relation) for relation in relations]
    return doc


def _checked_relation(relation: Any) -> dict[str, Any]:
    if not isinstance(relation, dict):
        raise ValueError(f"a relation must be a JSON object, not {repr(relation)[:40]}")
    for name in ("type", "sense", "connective_head", "implied_connective"):
        field(relation, name, str)
    field(relation, "score", int | float)
    senses = field(relation, "senses", list | tuple | str, ())
    scores = field(relation, "sense_scores", dict, {}).values()
    if not all(isinstance(sense, str) for sense in senses) or not all(
        isinstance(p, int | float) for p in scores
    ):
        raise ValueError('"senses" must hold strings, and "sense_scores" numbers')
    return relation


def _spans(relation: dict[str, Any], name: str, text: str) -> tuple[Offset, ...]:
    return offset_pairs(field(field(relation, name, dict, {}), "offsets", list, []), text)


def read(source: Source) -> Iterator[Doc]:
    for path in files_in(source.path, ".jsonl", ".ndjson"):
        for number, line in source.lines(path):
            if not line:
                continue
            with source.report.at(path, number):
                record = json_object(line)
                if source.wanted(str(record.get("id"))):
                    yield record_to_doc(source.vocab, record)


def write(docs: Iterable[Doc], stream: TextIO, report: Report) -> None:
    for doc in docs:
        count_losses(doc, report, "tags", "trees")
        stream.write(json.dumps(doc_to_record(doc)) + "\n")
