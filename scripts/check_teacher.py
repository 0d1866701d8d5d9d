"""Exit with an error unless a teacher is good enough to be worth labelling with."""

from pathlib import Path

import typer

import spacy_discourse
from spacy_discourse.scoring.components import score_documents
from spacy_discourse.training.corpus import read_docs


def main(teacher: Path, student: Path, dev: Path, lead: float = 3.0) -> None:
    docs = read_docs(dev)
    ahead, behind = (
        100 * score_documents((gold, nlp(gold.text)) for gold in docs)["discourse_all_full_f"]
        for nlp in map(spacy_discourse.load, (teacher, student))
    )
    print(f"all_full on {dev}: teacher {ahead:.1f}, small network {behind:.1f}")
    if ahead - behind < lead:
        raise SystemExit(f"The teacher leads by less than {lead:g}. Train it longer, or on a larger encoder.")


if __name__ == "__main__":
    typer.run(main)
