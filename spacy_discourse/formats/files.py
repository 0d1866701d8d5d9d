"""Finding corpus files, and the JSON in them."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

ANNOTATION_SUFFIXES = (".pipe", ".pipes", ".ann")
_SUFFIXES = (*ANNOTATION_SUFFIXES, ".txt", ".raw", ".mrg", ".ptb", ".tree", ".trees")
_SURROGATE = re.compile("[\ud800-\udfff]")


def json_object(text: str) -> dict[str, Any]:
    # The standard library's JSON, because srsly's rounds scores and does not say where a fault is.
    try:
        record = json.loads(text)
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column" if error.lineno > 1 else "column"
        raise ValueError(f"not valid JSON ({error.msg}: {place} {error.colno})") from None
    if not isinstance(record, dict):
        raise ValueError(f"expected a JSON object, not {text[:40]!r}")
    return record


def json_record(text: str) -> dict[str, Any]:
    """An object whose strings a Doc and a UTF-8 file can hold: JSON can also spell half a character."""
    record = json_object(text)
    if "\\ud" in text.lower() and (half := _SURROGATE.search(json.dumps(record, ensure_ascii=False))):
        raise ValueError(f"{half[0]!a} is half of a character, as when an emoji is cut short; remove it")
    return record


def field(record: Mapping[str, Any], name: str, kind: Any, default: Any = None) -> Any:
    """A JSON object's value, which must be of the given kind or null."""
    value = record.get(name)
    if value is not None and not isinstance(value, (list, tuple) if kind is list else kind):
        raise ValueError(f'"{name}" cannot be {repr(value)[:40]}')
    return default if value is None else value


def files_in(source: Path, *suffixes: str) -> list[Path]:
    """A file itself, or those below a folder, by name, without hidden files and editors' backups."""
    if not source.is_dir():
        return [source]
    return sorted(
        path
        for path in source.rglob("*")
        if path.is_file()
        and (not suffixes or path.suffix.lower() in suffixes)
        and not path.name.endswith("~")
        and not any(part.startswith(".") for part in path.relative_to(source).parts)
    )


def bare_name(path: Path) -> str:
    """A document's name: its file's, without a suffix that only says what kind of file it is."""
    return path.stem if path.suffix.lower() in _SUFFIXES else path.name


class Companions:
    """The raw texts or tree files in a folder, found by their document's name."""

    def __init__(self, folder: Path, what: str) -> None:
        if not folder.exists():
            raise FileNotFoundError(f"{folder} does not exist. Give the folder that holds the {what}s.")
        self.folder, self.what = folder, what
        self._by_name: dict[str, list[Path]] = defaultdict(list)
        for path in files_in(folder):
            self._by_name[bare_name(path).lower()].append(path)

    def find(self, name: str, near: Path = Path()) -> Path:
        """Of namesakes, the one whose folders are called like `near`'s, as the PDTB's sections are."""
        found = self._by_name.get(bare_name(Path(name)).lower(), [])
        found = [path for path in found if path != near]
        found = [path for path in found if path.name == name] or found
        for depth in range(len(near.parts)):
            alike = [
                path for path in found if path.parent.parts[-depth - 1 :] == near.parent.parts[-depth - 1 :]
            ]
            found = alike or found
        if not found:
            raise ValueError(f"there is no {self.what} named {name} in {self.folder}")
        if len(found) > 1:
            raise ValueError(f"its {self.what} could be {found[0]} or {found[1]}; keep only one of them")
        return found[0]
