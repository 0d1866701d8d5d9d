"""Labelling plain text with a teacher's full distributions, for a student to learn from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from itertools import chain, zip_longest
from pathlib import Path

import numpy as np
import srsly
from spacy.language import Language
from tqdm import tqdm

from ..components.connectives import candidates
from ..components.presets import STAGES
from ..decoding.mixing import sigmoid
from ..experts.neural.experts import make_neural_usage, suggest_openings
from ..experts.neural.inputs import flags, marker_rows
from ..experts.neural.inventory import Inventory
from ..experts.neural.relation_heads import boundary_scores, likely_boundaries, sense_scores
from ..formats.text import read_text, text_files
from ..pipeline import stage_of
from ..reading import Reading
from .targets import Targets, fingerprint

MANIFEST = "labelled.json"
PASSAGE_CHARACTERS = 6000
FAINTEST_RELATION = 0.15


def label_texts(teacher: Language, paths: Sequence[Path], output: Path, words: int) -> None:
    """Write a file for each passage until there are `words` words. Passages already there are kept."""
    stage = stage_of(teacher, STAGES[0])
    network = stage.backbone.network
    passages = list(_passages(paths, words))
    manifest = {"teacher": network.hash, "labels": fingerprint(astuple(network.inventory))}
    output.mkdir(parents=True, exist_ok=True)
    if (output / MANIFEST).exists() and srsly.read_json(output / MANIFEST) != manifest:
        raise ValueError(f"{output} holds another teacher's labels. Delete it or choose another --output.")
    srsly.write_json(output / MANIFEST, manifest)
    for passage in tqdm(passages, "Labelling", unit="passage", mininterval=2):
        path = output / f"{fingerprint(passage)[:20]}.npz"
        if not path.exists() and (targets := _targets(stage.read(teacher.make_doc(passage)))):
            targets.save(path)


def read_labelled(folder: Path, inventory: Inventory) -> list[Targets]:
    if not (folder / MANIFEST).is_file():
        raise ValueError(f"{folder} holds no labelled text. Make it with `spacy-discourse label`.")
    if srsly.read_json(folder / MANIFEST)["labels"] != fingerprint(astuple(inventory)):
        raise ValueError(f"The teacher of {folder} had other labels. Train both on the same paths.train.")
    return [Targets.load(path) for path in sorted(folder.glob("*.npz"))]


def _passages(paths: Sequence[Path], words: int) -> Iterator[str]:
    """Passages from each folder in turn, so that a small genre counts as much as a large one."""
    by_folder = defaultdict(list)
    for name in text_files(paths):
        by_folder[Path(name).parent].append(name)
    folders = (chain.from_iterable(map(_cut, names)) for names in by_folder.values())
    for passage in filter(None, chain.from_iterable(zip_longest(*folders))):
        if words <= 0:
            return
        words -= len(passage.split())
        yield passage


def _cut(name: str) -> Iterator[str]:
    text, start = " ".join(filter(None, read_text(name).split(" "))), 0
    while start < len(text):
        cuts = (
            text.find(mark, start + PASSAGE_CHARACTERS, start + 2 * PASSAGE_CHARACTERS)
            for mark in ("\n\n", ".\n", ". ")
        )
        end = next((cut + 1 for cut in cuts if cut > 0), start + 2 * PASSAGE_CHARACTERS)
        yield text[start:end]
        start = end


def _targets(reading: Reading) -> Targets | None:
    """Each relation's distributions are scaled by the chance that it is there. Trees are the best ones."""
    if not len(reading):
        return None
    encoding = reading.encoding
    connectives = [link for link in candidates(reading) if reading.is_content[link.anchor]]
    openings = suggest_openings(reading, [])
    opens = 1 - np.exp(encoding.head("opening")[[link.anchor for link in openings], 0])
    chances = np.concatenate([sigmoid(make_neural_usage().score(reading, connectives)), opens])
    links = [
        link
        for link, chance in zip(connectives + openings, chances, strict=True)
        if chance > FAINTEST_RELATION
    ]
    if not links:
        return None
    chances = chances[chances > FAINTEST_RELATION, None]
    explicit = np.array([link.explicit for link in links])
    types = np.exp(encoding.head("opening")[[link.anchor for link in links]])
    has_sense = np.where(explicit[:, None], chances, types[:, 1:3].sum(axis=1, keepdims=True))
    senses, implied = sense_scores(reading, links)
    label = {name: number for number, name in enumerate(encoding.network.inventory.brackets)}
    trees = (reading.tree(number) for number in range(len(reading.sentences)))
    brackets = [(start, end, label.get(name, -1)) for tree in trees for start, end, name in tree.brackets()]
    return Targets(
        words=reading.words,
        block_starts=flags(len(reading), reading.block_starts),
        sentence_starts=flags(len(reading), (start for start, _ in reading.sentences)),
        word_labels=np.exp(encoding.word_scores).astype(np.float16),
        brackets=np.array(brackets, dtype=np.int64).reshape(-1, 3),
        markers=marker_rows(link.connective or (link.anchor,) for link in links),
        explicit=explicit.astype(np.int64),
        boundaries=likely_boundaries(reading, links),
        pointers=(np.exp(boundary_scores(reading, links)) * chances[:, None]).astype(np.float16),
        senses=(np.exp(senses) * has_sense).astype(np.float16),
        implied=(np.exp(implied) * types[:, 1:2] * ~explicit[:, None]).astype(np.float16),
    )
