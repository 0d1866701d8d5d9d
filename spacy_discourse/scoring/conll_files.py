"""Score one CoNLL relations file against another."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import srsly

from ..annotation import TYPES
from ..annotation.senses import CONLL, canonical
from ..formats.text import read_text
from .conll import Table, TokenRelation, conll_table
from .heads import head_positions

_TYPES = {name.lower(): name for name in TYPES}


def score_files(gold: Path, predicted: Path, *, partial: bool = False, encoding: str | None = None) -> Table:
    """The shared task's table, on its 15 senses. Either file may be in the gold or the output layout."""
    true, found = read_relations(gold, encoding), read_relations(predicted, encoding)
    if not true:
        raise ValueError(
            f"{gold} has no relations. Give the gold relations.json first, then the predictions."
        )
    if found and not true.keys() & found.keys():
        raise ValueError(
            f"{gold} and {predicted} have no DocID in common: one has {next(iter(true))!r} and the other "
            f"{next(iter(found))!r}. Give predictions for the gold file's documents."
        )
    documents = [(true.get(name, []), found.get(name, [])) for name in true | found]
    return conll_table(documents, partial=partial, inventory=CONLL)


def read_relations(path: Path, encoding: str | None = None) -> dict[str, list[TokenRelation]]:
    """Each document's relations, without NoRel."""
    documents = defaultdict(list)
    for number, line in enumerate(re.split(r"\r\n|\r|\n", read_text(path, encoding)), 1):
        if not line.strip():
            continue
        try:
            record = _record(line.strip())
            kind = _TYPES.get(str(record["Type"]).strip().lower())
            if kind is None:
                raise ValueError(f"the Type {record['Type']!r} is not one of {', '.join(TYPES)}")
            if kind != "NoRel":
                documents[str(record["DocID"]).strip()].append(_relation(record, kind))
        except ValueError as error:
            raise ValueError(
                f"{path}, line {number}: {error}. A CoNLL relations file has one JSON object a line, "
                "with DocID, Type, Sense, and a TokenList for Arg1, Arg2 and Connective."
            ) from None
    return dict(documents)


def _record(line: str) -> dict[str, Any]:
    try:
        record = srsly.json_loads(line)
    except ValueError:
        record = None
    if not isinstance(record, dict):
        raise ValueError("it is not a JSON object")
    if missing := [
        field for field in ("DocID", "Type", "Sense", "Arg1", "Arg2") if record.get(field) is None
    ]:
        raise ValueError(f"it has no {', '.join(missing)}")
    return record


def _relation(record: dict[str, Any], kind: str) -> TokenRelation:
    senses = [record["Sense"]] if isinstance(record["Sense"], str) else record["Sense"]
    if not (isinstance(senses, list) and senses and all(isinstance(sense, str) for sense in senses)):
        raise ValueError("its Sense is not a list of one or more senses")
    connective = _tokens(record, "Connective") if kind == "Explicit" else []
    words = str(record["Connective"].get("RawText", "")) if connective else ""
    return TokenRelation(
        explicit=kind == "Explicit",
        senses=tuple(map(canonical, senses)),
        connective=frozenset(connective),
        head=_head(connective, words),
        arg1=frozenset(_tokens(record, "Arg1")),
        arg2=frozenset(_tokens(record, "Arg2")),
    )


def _tokens(record: dict[str, Any], field: str) -> list[int]:
    """Gold files give five numbers for a token, of which the third counts through the document."""
    listed = record[field].get("TokenList") if isinstance(record.get(field), dict) else None
    if not isinstance(listed, list):
        raise ValueError(f"its {field} has no TokenList")
    tokens: list[Any] = [
        token[2] if isinstance(token, list) and len(token) == 5 else token for token in listed
    ]
    if not all(type(token) is int and token >= 0 for token in tokens):
        raise ValueError(f"its {field}'s TokenList holds something other than token numbers")
    return tokens


def _head(tokens: list[int], text: str) -> frozenset[int]:
    """Without text that can be laid over the tokens, the whole connective is its head."""
    for words in (text.split(), re.findall(r"\w+|[^\w\s]", text)):
        if len(words) == len(tokens):
            return frozenset(tokens[at] for at in head_positions(words))
    return frozenset(tokens)
