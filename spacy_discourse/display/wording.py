"""What the views say about a relation."""

from typing import NamedTuple

from spacy.tokens import Doc

from ..annotation import Extent, Relation
from .inert import flowed, label


class Argument(NamedTuple):
    name: str
    role: str
    text: str


def name_of(doc: Doc) -> str:
    return label(doc.user_data.get("id", ""))


def quoted(extent: Extent, text: str) -> str:
    """An extent's words on one line, with an ellipsis where other words come between its pieces."""
    words, position = "", 0
    for start, end in extent.offsets:
        if words:
            gap = text[position:start]
            words += " … " if gap.strip() else gap
        words += text[start:end]
        position = end
    return flowed(words)


def signal(relation: Relation, text: str) -> str:
    """The words that signal a relation or, in brackets, the one that it implies."""
    if relation.connective or not relation.implied_connective:
        return quoted(relation.connective, text)
    return f"({flowed(relation.implied_connective)})"


def arguments(relation: Relation, text: str) -> list[Argument]:
    roles = {extent: role for role, extent in relation.roles.items()}
    return [
        Argument(name, roles.get(extent, ""), quoted(extent, text))
        for name, extent in (("Arg1", relation.arg1), ("Arg2", relation.arg2))
        if extent
    ]


def counted(relations: int) -> str:
    return f"{relations:,} relation{'' if relations == 1 else 's'}"
