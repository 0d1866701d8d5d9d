"""Polarity, VerbNet class and Brown cluster of lower-case words. tables/NOTICE.txt names the sources."""

from functools import cache
from pathlib import Path
from typing import Any

import srsly

TABLES = Path(__file__).parent / "tables"


@cache
def _table(name: str) -> dict[str, Any]:
    groups: Any = srsly.read_gzip_json(TABLES / f"{name}.json.gz")
    return {word: value for value, words in groups for word in words}


def polarity(word: str) -> float:
    """From -4 for the most negative to 4 for the most positive; 0 for neutral and unknown words."""
    return _table("polarity").get(word, 0.0)


def verb_class(word: str) -> str | None:
    """The top-level VerbNet class of a verb in any of its forms."""
    return _table("verb_classes").get(word)


def brown_cluster(word: str) -> int | None:
    """The word's path in the cluster tree, with the first branching as the lowest bit."""
    return _table("clusters").get(word)
