"""Rebuild the polarity, verb-class and Brown-cluster tables in spacy_discourse/lexicon/tables.

pip install vaderSentiment==3.3.2 spacy-lookups-data==1.0.5
python scripts/build_word_tables.py VERBNET_FOLDER
"""

import gzip
import re
from collections import defaultdict
from importlib.resources import files
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import srsly
import typer

from spacy_discourse.lexicon.word_tables import TABLES

CLUSTERED_WORDS = 40_000


def spacy_table(name: str) -> Any:
    return srsly.read_gzip_json(str(files("spacy_lookups_data") / f"data/en_{name}.json.gz"))


def polarities() -> dict[str, float]:
    lines = (files("vaderSentiment") / "vader_lexicon.txt").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines)
    return {word: float(score) for word, score, *_ in rows if word.isalpha() and word.islower()}


def clusters() -> dict[str, int]:
    """The commonest words, in lower case, each with the cluster of its commonest spelling."""
    frequency, table = spacy_table("lexeme_prob"), {}
    clustered = {word: id_ for word, id_ in spacy_table("lexeme_cluster").items() if id_ and word.isalpha()}
    for word in sorted(clustered, key=lambda word: -frequency.get(word, -99))[:CLUSTERED_WORDS]:
        table.setdefault(word.lower(), clustered[word])
    return table


def verb_classes(verbnet: Path) -> dict[str, str]:
    """Each form of each verb, with the top-level class that covers most of its WordNet senses."""
    senses: dict[str, dict[str, int]] = defaultdict(dict)
    for path in sorted(verbnet.glob("*.xml")):
        for member in ElementTree.parse(path).iter("MEMBER"):
            if (verb := member.attrib["name"]).isalpha():
                senses[verb][path.stem] = len(member.get("wn", "").split())
    if not senses:
        raise typer.BadParameter(f"{verbnet} holds no VerbNet XML files.")
    lemmas = {verb: max(counts, key=counts.__getitem__) for verb, counts in senses.items()}
    regular = {form: name for verb, name in lemmas.items() for form in regular_forms(verb)}
    exceptions = spacy_table("lemma_exc")["verb"]
    irregular = {form: lemmas[verbs[0]] for form, verbs in exceptions.items() if verbs[0] in lemmas}
    return regular | lemmas | irregular


def regular_forms(verb: str) -> tuple[str, str, str]:
    if re.search("[^aeiou]y$", verb):
        return verb[:-1] + "ies", verb[:-1] + "ied", verb + "ing"
    third_person = verb + ("es" if re.search("([sxzo]|[cs]h)$", verb) else "s")
    if re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]", verb):  # "hatted", since "hated" is another verb's
        verb += verb[-1]
    return third_person, verb.removesuffix("e") + "ed", re.sub("(?<=[^eoy])e$", "", verb) + "ing"


def main(verbnet: Path) -> None:
    tables = {"polarity": polarities(), "verb_classes": verb_classes(verbnet), "clusters": clusters()}
    for name, table in tables.items():
        groups = defaultdict(list)
        for word, value in sorted(table.items()):
            groups[value].append(word)
        text = srsly.json_dumps(sorted(groups.items()))
        (TABLES / f"{name}.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
        print(f"{name}: {len(table)} words")


if __name__ == "__main__":
    typer.run(main)
