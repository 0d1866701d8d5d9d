"""The corpora that the experiments run on: GDTB's three splits, or the PDTB-2 with the papers' sections."""

import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

import spacy_discourse

from ..formats import convert, read_corpus

SPLITS = ("train", "dev", "test")


@dataclass
class Splits:
    """A folder with train.spacy, dev.spacy and test.spacy, and a pipeline that is already trained."""

    folder: Path
    preset: str

    def describe(self) -> str:
        return (
            "The corpora differ, so the figures are not directly comparable.\n"
            "Published figures: the PDTB-2, which is Wall Street Journal text with PDTB-2 senses.\n"
            f"Ours: the corpus in {self.folder}, on its own connectives and senses.\n"
            f"The parser for Lalitha Devi et al.'s table is {self.preset}."
        )

    def check(self, for_pitler: bool, for_devi: bool) -> None:
        for split, is_needed in zip(SPLITS, (for_pitler, True, for_devi), strict=True):
            if is_needed and not (path := self.folder / f"{split}.spacy").is_file():
                raise FileNotFoundError(
                    f"{path} does not exist. Make it with `spacy-discourse convert --to docbin`, "
                    "or name another folder with --corpus."
                )

    def for_cross_validation(self) -> list[Doc]:
        return [
            doc for split in ("train", "dev") for doc in read_corpus(self.folder / f"{split}.spacy", "docbin")
        ]

    def pipeline(self) -> Language:
        return spacy_discourse.load(self.preset)

    def held_out(self, split: str, nlp: Language) -> Iterator[Doc]:
        return read_corpus(self.folder / f"{split}.spacy", "docbin", vocab=nlp.vocab)


@dataclass
class Pdtb2:
    """The LDC's files. The second paper's parser is trained on them by `config`, into `output`."""

    pipes: Path
    raw: Path
    trees: Path
    config: Path
    output: Path

    def describe(self) -> str:
        return (
            "Ours: the PDTB-2, with each paper's own sections and gold trees.\n"
            "Lalitha Devi et al. had the shared task's automatic parses, so their input differs from ours."
        )

    def check(self, for_pitler: bool, for_devi: bool) -> None:
        for option, path in (("--pdtb2", self.pipes), ("--raw", self.raw), ("--trees", self.trees)):
            if not path.exists():
                raise FileNotFoundError(f"{path} does not exist. Check the path given as {option}.")
        if for_devi and not self.config.is_file():
            raise FileNotFoundError(
                f"{self.config} does not exist. Give --config the path of the project's configs/devi2015.cfg."
            )

    def for_cross_validation(self) -> list[Doc]:
        return list(read_corpus(self.pipes, "pdtb2", raw=self.raw, trees=self.trees, split="pitler-train"))

    def pipeline(self) -> Language:
        from spacy.cli.train import train

        self.output.mkdir(parents=True, exist_ok=True)
        for split in SPLITS:
            convert(
                self.pipes,
                "pdtb2",
                "docbin",
                self.output / f"{split}.spacy",
                raw=self.raw,
                trees=self.trees,
                split=f"devi-{split}",
                senses="conll",
            )
        paths = {f"paths.{split}": str(self.output / f"{split}.spacy") for split in ("train", "dev")}
        with redirect_stdout(sys.stderr):
            train(self.config, self.output, overrides=paths)
        return spacy_discourse.load(str(self.output / "model-last"))

    def held_out(self, split: str, nlp: Language) -> Iterator[Doc]:
        return read_corpus(self.output / f"{split}.spacy", "docbin", vocab=nlp.vocab)
