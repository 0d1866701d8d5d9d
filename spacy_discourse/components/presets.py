"""Where a preset's files are: bundled with the package, or in a saved pipeline's folder."""

from collections.abc import Mapping
from pathlib import Path

from spacy.util import load_config

from .panel import NETWORK, Files

BUNDLED = Path(__file__).parents[1] / "bundled"
PRESETS = ("default", "classic")
STAGES = ("discourse_connective", "connective_sense", "discourse_args", "implicit_relations")


def stage_names(folder: str | Path) -> dict[str, str]:
    """A saved pipeline's stages, from factory to component name."""
    path = Path(folder) / "config.cfg"
    components = load_config(path)["components"] if path.is_file() else {}
    names = {block["factory"]: name for name, block in components.items() if block.get("factory") in STAGES}
    if not names:
        raise ValueError(
            f"{str(folder)!r} is not a preset of spacy-discourse. Use {' or '.join(map(repr, PRESETS))}, "
            "or the folder of a trained discourse pipeline (the one that holds its config.cfg)."
        )
    return names


def stage_folder(preset: str, factory: str) -> Path:
    if preset in PRESETS:
        return BUNDLED / preset / factory
    names = stage_names(preset)
    if factory not in names:
        raise ValueError(
            f"The pipeline in {preset!r} has no {factory!r} stage. Train one, or use another preset."
        )
    return Path(preset) / names[factory]


def preset_files(preset: str, factory: str) -> Files:
    files = read_files(stage_folder(preset, factory))
    if preset in PRESETS and factory == STAGES[0]:
        files |= {NETWORK + name: data for name, data in read_files(BUNDLED / NETWORK).items()}
    return files


def read_files(folder: Path) -> Files:
    if not folder.is_dir():
        raise FileNotFoundError(
            f"The model files in {folder} are missing. Install or save the pipeline again."
        )
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)
