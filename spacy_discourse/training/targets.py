"""What the network should say about a document: gold labels and a teacher's distributions take one form."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
import srsly

from ..experts.neural.inputs import flags, marker_rows
from ..experts.neural.inventory import BEGINS, CONTINUES, RESUMES, Inventory
from ..reading import BEFORE, NON_EXPLICIT_TYPES, WIDTH
from .gold import GoldText, senses_of


@dataclass
class Targets:
    """A row of zeros in any distribution teaches nothing, and a row's sum is its weight."""

    words: list[str]
    block_starts: np.ndarray  # (words,) flags
    sentence_starts: np.ndarray  # (words,) flags
    word_labels: np.ndarray  # (words, Inventory.word_columns)
    brackets: np.ndarray  # (brackets, 3) start, end, label
    markers: np.ndarray  # (relations, 6) the connective's words or the anchor alone; the anchor is first
    explicit: np.ndarray  # (relations,)
    boundaries: np.ndarray  # (relations, 4)
    pointers: np.ndarray  # (relations, 4, WIDTH)
    senses: np.ndarray  # (relations, senses)
    implied: np.ndarray  # (relations, implied)

    def save(self, path: Path) -> None:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        arrays["words"] = np.frombuffer("\0".join(self.words).encode(), dtype=np.uint8)
        partial = path.with_suffix(".partial")
        with partial.open("wb") as file:
            np.savez(file, **arrays)
        partial.replace(path)

    @classmethod
    def load(cls, path: Path) -> "Targets":
        with np.load(path) as file:
            arrays = dict(file)
        return cls(**{**arrays, "words": arrays["words"].tobytes().decode().split("\0")})


def fingerprint(value: object) -> str:
    return hashlib.sha256(srsly.json_dumps(value, sort_keys=True).encode()).hexdigest()


def gold_targets(text: GoldText, inventory: Inventory) -> Targets:
    length = len(text.words)
    sentence_starts = flags(length, text.sentence_starts)
    classes = {head: np.zeros(length, dtype=int) for head in ("connective", "opening", "signal")}
    for link in text.links:
        if link.explicit:
            for word in link.connective[1:]:
                classes["connective"][word] = CONTINUES if word - 1 in link.connective else RESUMES
        else:
            classes["opening"][link.anchor] = NON_EXPLICIT_TYPES.index(link.type.removesuffix("C"))
            classes["signal"][list(link.connective)] = 1
    classes["connective"][[link.anchor for link in text.links if link.explicit]] = BEGINS
    classes["sentence"] = sentence_starts.astype(int)
    classes["tag"] = _numbers(text.tags, inventory.tags)
    classes["unit"] = _numbers((text.units.get(word, "") for word in range(length)), inventory.units)
    word_labels = np.zeros((length, inventory.word_columns), dtype=np.float16)
    for head, numbers in classes.items():
        known = np.flatnonzero(numbers >= 0)
        word_labels[known, inventory.columns[head].start + numbers[known]] = 1

    links = [link for link in text.links if link.arg1 and link.arg2]
    pointers = np.zeros((len(links), 4, WIDTH), dtype=np.float16)
    for row, link in enumerate(links):
        for side, word in enumerate(link.boundaries):
            if 0 <= (place := word - link.anchor + BEFORE) < WIDTH:
                pointers[row, side, place] = 1
    brackets = np.array([(start, end, 0) for start, end, _ in text.brackets], dtype=np.int64).reshape(-1, 3)
    brackets[:, 2] = _numbers((label for *_, label in text.brackets), inventory.brackets)
    return Targets(
        words=text.words,
        block_starts=flags(length, text.block_starts),
        sentence_starts=sentence_starts,
        word_labels=word_labels,
        brackets=brackets,
        markers=marker_rows(link.connective if link.explicit else (link.anchor,) for link in links),
        explicit=np.array([link.explicit for link in links], dtype=np.int64),
        boundaries=np.array([link.boundaries for link in links], dtype=np.int64).reshape(-1, 4),
        pointers=pointers,
        senses=_shares([senses_of(link) for link in links], inventory.senses),
        implied=_shares(
            [[link.implied] if link.type == "Implicit" else [] for link in links], inventory.implied
        ),
    )


def _numbers(labels: Iterable[str], known: list[str]) -> np.ndarray:
    number = {label: i for i, label in enumerate(known)}
    return np.array([number.get(label, -1) for label in labels], dtype=np.int64)


def _shares(rows: Sequence[Sequence[str | None]], known: list[str]) -> np.ndarray:
    chosen = np.array([[label in row for label in known] for row in rows], dtype=np.float16).reshape(
        -1, len(known)
    )
    return chosen / np.maximum(chosen.sum(axis=1, keepdims=True), 1)
