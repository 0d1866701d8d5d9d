"""JSONL with only the relations asked for and, if wanted, the reasons for each."""

import json
from collections.abc import Callable, Iterable
from typing import Any, TextIO

from spacy.tokens import Doc

from ..analysis import Query
from ..annotation import Relation
from ..formats.jsonl import doc_to_record


def write_records(
    docs: Iterable[Doc], out: TextIO, query: Query, explain: Callable[[Relation], Any] | None = None
) -> None:
    for doc in docs:
        # An explanation may depend on relations that the query drops.
        explanations = [explain(relation).to_dict() for relation in query.select(doc)] if explain else []
        record = doc_to_record(query.narrow(doc))
        for relation, explanation in zip(record["relations"], explanations, strict=False):
            relation["explanation"] = explanation
        print(json.dumps(record), file=out, flush=True)
