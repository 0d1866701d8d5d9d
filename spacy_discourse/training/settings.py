"""The settings of `spacy-discourse train`, as read from a config file."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from spacy.util import load_config


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Paths(_Section):
    train: Path
    dev: Path
    labelled: Path | None = None  # a teacher's labels, to learn from instead of `train`
    start_from: Path | None = None  # an earlier run's output, whose network goes on learning
    pipeline: Path | None = None  # the config of the stages; by default the bundled one


class Shape(_Section):
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    width: int = Field(default=384, gt=0)
    keep: float = Field(default=1.0, gt=0, le=1)  # the share of the encoder's work that pruning leaves
    window: int = Field(default=256, ge=32)
    margin: int = Field(default=24, ge=0)
    quantize: bool = True


class Schedule(_Section):
    seed: int = 0
    epochs: int = Field(default=5, gt=0)
    batch_pieces: int = Field(default=768, gt=0)
    encoder_rate: float = Field(default=2e-4, gt=0)
    head_rate: float = Field(default=1e-3, gt=0)
    dropout: float = Field(default=0.1, ge=0, lt=1)
    frozen_layers: int = Field(default=0, ge=0)
    bfloat16: bool = True
    lower_case: float = Field(default=0.1, ge=0, le=1)
    swap_connectives: float = Field(default=0.15, ge=0, le=1)


class Settings(_Section):
    paths: Paths
    network: Shape = Shape()
    training: Schedule = Schedule()

    @classmethod
    def read(cls, path: Path, overrides: dict[str, Any]) -> "Settings":
        try:
            return cls.model_validate(dict(load_config(path, overrides=overrides, interpolate=True)))
        except ValidationError as error:
            faults = "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            raise ValueError(
                f"{path} cannot be used. {faults}. Override a value like --paths.train FILE."
            ) from None
