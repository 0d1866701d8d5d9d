"""One JSON record a document: the format that `parse` prints."""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any, TextIO

from spacy.tokens import Doc

from ..annotation import Relation
from .documents import Offset, from_text, name_doc
from .files import field, files_in, json_record
from .losses import count_losses
from .report import Report
from .rows import count_cut_words, offset_pairs
from .source import Source

FORMAT_VERSION = 1

_FIELDS = ("version", "id", "model", "meta", "text", "sentences", "relations")
_HIGHEST_SCORE = 1.001  # a sum of probabilities may be rounded up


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


def _record_to_doc(source: Source, record: Mapping[str, Any]) -> Doc:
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
    spans = [_spans(relation, text) for relation in relations]
    count_cut_words(spans, text, source.report)
    sentences = offset_pairs(field(record, "sentences", list, []), text)
    doc = from_text(source.vocab, text, chain(*spans), sentences)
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
    if not all(isinstance(sense, str) for sense in field(relation, "senses", list | tuple | str, ())):
        raise ValueError('"senses" must hold strings')
    scores = [field(relation, "score", int | float, 1), *field(relation, "sense_scores", dict, {}).values()]
    if not all(isinstance(score, int | float) and 0 <= score <= _HIGHEST_SCORE for score in scores):
        raise ValueError('"score" and "sense_scores" must be numbers from 0 to 1')
    return relation


def _spans(relation: dict[str, Any], text: str) -> tuple[Offset, ...]:
    extents = (field(relation, name, dict, {}) for name in ("connective", "arg1", "arg2"))
    return offset_pairs([pair for extent in extents for pair in field(extent, "offsets", list, [])], text)


def read(source: Source) -> Iterator[Doc]:
    for path in files_in(source.path, ".jsonl", ".ndjson"):
        for number, line in source.lines(path):
            if not line:
                continue
            with source.report.at(path, number):
                record = json_record(line)
                if source.wanted(str(record.get("id"))):
                    yield _record_to_doc(source, record)


def write(docs: Iterable[Doc], stream: TextIO, report: Report) -> None:
    for doc in docs:
        count_losses(doc, report, "tags", "trees", "groups")
        stream.write(json.dumps(doc_to_record(doc)) + "\n")
