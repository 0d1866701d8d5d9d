"""What a corpus run is asked to do."""

from dataclasses import dataclass

from spacy.language import Language

import spacy_discourse

DEFAULT_MAX_LENGTH = 1_000_000  # spaCy's own


@dataclass(frozen=True)
class PipelineSettings:
    """All that a worker needs to load the pipeline."""

    preset: str = "default"
    paragraphs: str = "blank_line"
    threads: int = 1
    max_length: int = DEFAULT_MAX_LENGTH

    def load(self) -> Language:
        nlp = spacy_discourse.load(self.preset, paragraphs=self.paragraphs, threads=self.threads)
        nlp.max_length = self.max_length
        return nlp


@dataclass(frozen=True)
class Settings:
    pipeline: PipelineSettings = PipelineSettings()
    shard_size: int = 1000
    encoding: str | None = None
    text_field: str = "text"
    id_field: str | None = None  # "id" where a record has one

    def binding(self) -> dict[str, object]:
        """The flags that shape the output, which a resumed run must repeat."""
        return {
            "--paragraphs": self.pipeline.paragraphs,
            "--max-length": self.pipeline.max_length,
            "--shard-size": self.shard_size,
            "--encoding": self.encoding,
            "--text-field": self.text_field,
            "--id-field": self.id_field,
        }
