"""What each rule of a pipeline's first three stages changes on a gold corpus, as a Markdown table.

python benchmarks/rules.py classic corpus/dev.spacy
"""

from collections import Counter, defaultdict
from pathlib import Path

import typer
from harness import print_table
from spacy.util import registry

import spacy_discourse
from spacy_discourse.components.presets import STAGES
from spacy_discourse.reading import Link, Reading
from spacy_discourse.reading.plain import plain_copy
from spacy_discourse.reading.translate import annotated
from spacy_discourse.scoring.components import plain_sense


def answers(kind: str, reading: Reading, link: Link) -> set[object]:
    """A stage has a link right if it shares one of these with a gold link of the same connective."""
    if kind == "connective_sense":
        return {plain_sense(sense, 2) for sense in link.senses}
    if kind == "discourse_args":
        return {tuple(tuple(w for w in words if reading.is_content[w]) for words in (link.arg1, link.arg2))}
    return {link.connective}


def is_right(kind: str, reading: Reading, link: Link | None, gold: list[Link]) -> bool:
    """Having no link is right where gold has none."""
    if link is None:
        return not gold
    return any(answers(kind, reading, link) & answers(kind, reading, true) for true in gold)


def effect(kind: str, reading: Reading, before: list[Link], after: list[Link], gold: list[Link]) -> Counter:
    old, new = ({link.connective: link for link in links} for links in (before, after))
    counts: Counter[str] = Counter()
    for words in old.keys() | new.keys():
        if old.get(words) != new.get(words):
            true = [link for link in gold if link.explicit and link.connective == words]
            was, now = (is_right(kind, reading, links.get(words), true) for links in (old, new))
            counts.update(Changed=1, Mended=int(now > was), Broken=int(was > now))
    return counts


def main(pipeline: str, corpus: Path) -> None:
    """The pipeline gets the corpus's tokens and paragraphs, and applies its rules in their order."""
    nlp = spacy_discourse.load(pipeline)
    stages = [pipe for _, pipe in nlp.pipeline if getattr(pipe, "kind", None) in STAGES[:3]]
    rules = {}
    for stage in stages:
        rules[stage.kind], stage.panel.rules = stage.panel.rules, []
    totals: dict[tuple[str, str], Counter] = defaultdict(Counter)
    connectives = 0
    for doc in spacy_discourse.read_corpus(corpus, "docbin", vocab=nlp.vocab):
        backbone = stages[0].backbone
        reading, gold = Reading(plain_copy(doc), backbone), annotated(doc, backbone).links
        connectives += len({link.connective for link in gold if link.explicit})
        links: list[Link] = []
        for stage in stages:
            links = stage.decide(reading, links)
            if stage.kind == "discourse_args":
                links = [link for link in links if link.arg1 and link.arg2]
            for name in rules[stage.kind]:
                before, links = links, registry.misc.get(name)(reading, list(links))
                totals[stage.kind, name].update(effect(stage.kind, reading, before, links, gold))
    columns = ("Changed", "Mended", "Broken")
    print_table(
        ("Rule", "Stage", *columns),
        ([name, kind, *(str(counts[c]) for c in columns)] for (kind, name), counts in totals.items()),
    )
    print(f"{corpus} has {connectives:,} connectives.")


if __name__ == "__main__":
    typer.run(main)
