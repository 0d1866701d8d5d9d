"""What a corpus run is asked to do."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PipelineSettings:
    """All that a worker needs to load the pipeline."""

    preset: str = "default"
    paragraphs: str = "blank_line"
    threads: int = 1
    max_length: int = 1_000_000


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
