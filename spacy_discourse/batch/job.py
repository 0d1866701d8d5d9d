"""The work itself, the same in a local process and on a Dask worker."""

import hashlib
import json
import threading
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..components.presets import BUNDLED, PRESETS
from ..formats.jsonl import doc_to_record
from ..formats.text import check_length
from ..version import VERSION
from .settings import PipelineSettings, Settings
from .source import Document

# A Dask worker may have several threads, but they share one pipeline, which is not thread-safe.
_pipeline_in_use = threading.Lock()


@dataclass(frozen=True)
class Outcome:
    """A line for a shard or, if the document failed, for the shard's failures."""

    line: str
    failed: bool = False
    words: int = 0

    @classmethod
    def failure(cls, document: Document, reason: str, identifier: Any = None) -> "Outcome":
        identifier = document.place if identifier is None else identifier
        return cls(json.dumps({"id": identifier, "source": document.place, "error": reason}), failed=True)


def identify_model(settings: PipelineSettings) -> str:
    """A name for the pipeline that changes whenever its weights or this package do."""
    with _pipeline_in_use:
        return _load(settings)[1]


def parse_batch(documents: list[Document], settings: Settings, model: str) -> list[Outcome]:
    with _pipeline_in_use:
        nlp, own_model = _load(settings.pipeline)
        if own_model != model:
            raise ValueError(f"A worker has {own_model}, but the run uses {model}. Install the same on all.")
        # Otherwise spaCy keeps every word that it has ever seen.
        with nlp.memory_zone():
            return [_parse(nlp, document, settings) for document in documents]


def _parse(nlp: Language, document: Document, settings: Settings) -> Outcome:
    identifier = None
    try:
        identifier, text, meta = document.decode(settings)
        check_length(text, document.place, nlp.max_length)
        doc = nlp(text)
        doc.user_data.update(id=identifier, meta=meta)
        return Outcome(json.dumps(doc_to_record(doc, model_name(nlp))), words=len(text.split()))
    except Exception as error:  # whatever one document does, the run goes on
        reason = str(error) if type(error) is ValueError else f"{type(error).__name__}: {error}"
        return Outcome.failure(document, reason, identifier)


def model_name(nlp: Language) -> str:
    return f"{nlp.meta['name']}-{nlp.meta['version']}"


@lru_cache(maxsize=1)
def _load(settings: PipelineSettings) -> tuple[Language, str]:
    nlp = settings.load()
    folder = BUNDLED if settings.preset in PRESETS else Path(settings.preset)
    weights = hashlib.sha256()
    for path in sorted(folder.rglob("*"), key=Path.as_posix):
        if path.is_file():
            with path.open("rb") as file:
                weights.update(hashlib.file_digest(file, "sha256").digest())
    return nlp, f"{model_name(nlp)} (spacy-discourse {VERSION}, weights {weights.hexdigest()[:12]})"
