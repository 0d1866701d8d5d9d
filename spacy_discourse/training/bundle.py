"""Copying trained pipelines into the package as its presets: `python -m spacy_discourse.training.bundle`."""

import shutil
from pathlib import Path

import typer

from ..components.panel import NETWORK
from ..components.presets import BUNDLED, PRESETS, STAGES, preset_files, write_files


def bundle(preset: str, pipeline: Path) -> None:
    """The presets share one network, which comes with "default"."""
    if preset not in PRESETS:
        raise ValueError(f"There is no preset {preset!r}. Use {' or '.join(PRESETS)}.")
    stages = {stage: preset_files(str(pipeline.resolve()), stage) for stage in STAGES}
    network = {
        name: stages[STAGES[0]].pop(name) for name in list(stages[STAGES[0]]) if name.startswith(NETWORK)
    }
    if preset == PRESETS[0]:
        write_files(BUNDLED, network)
    elif any((BUNDLED / name).read_bytes() != data for name, data in network.items()):
        raise ValueError(f"{pipeline} was fitted with another network than the bundled one. Fit it again.")
    shutil.rmtree(BUNDLED / preset, ignore_errors=True)
    for stage, files in stages.items():
        write_files(BUNDLED / preset / stage, files)


if __name__ == "__main__":
    typer.run(bundle)
