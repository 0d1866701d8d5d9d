"""Senses as dotted paths: their spelling, their levels, and conversion between inventories."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from .inventories import CONLL, PDTB2, PDTB2_TO_CONLL, PDTB3, TO_PDTB2, TO_PDTB3

__all__ = [
    "CONLL",
    "INVENTORIES",
    "PDTB2",
    "PDTB3",
    "SENSELESS",
    "canonical",
    "convert",
    "cut",
    "is_a",
    "is_known",
]

INVENTORIES = {"pdtb3": PDTB3, "pdtb2": PDTB2, "conll": CONLL}
SENSELESS = ("EntRel", "Hypophora", "NoRel")  # the types of relation that have no sense


def cut(sense: str, level: int) -> str:
    """The sense down to level 1, 2 or 3. A coarser one stays as it is."""
    if level not in (1, 2, 3):
        raise ValueError(f"Senses have no level {level!r}. Use 1, 2 or 3.")
    return ".".join(sense.split(".")[:level])


def _with_ancestors(senses: Iterable[str]) -> frozenset[str]:
    return frozenset(cut(sense, level) for sense in senses for level in (1, 2, 3))


_NODES = {name: _with_ancestors(senses) for name, senses in INVENTORIES.items()}
_KNOWN = frozenset(SENSELESS).union(*_NODES.values())
_SPELLINGS = {
    **{sense.lower(): sense for sense in _KNOWN},
    # As GDTB writes them.
    "expansion.exception.arg1-as-except": "Expansion.Exception.Arg1-as-excpt",
    "expansion.exception.arg2-as-except": "Expansion.Exception.Arg2-as-excpt",
    "cmparison.concession": "Comparison.Concession",
}


@lru_cache(maxsize=4096)
def canonical(sense: str) -> str:
    """A known sense in its inventory's spelling; any other as typed, less the space around it."""
    if not isinstance(sense, str):
        raise TypeError(f"A sense is a string such as 'Contingency.Cause.Reason', not {sense!r}.")
    return _SPELLINGS.get(sense.strip().lower()) or str(sense).strip()


def is_known(sense: str) -> bool:
    """Whether a sense, at any level, is in one of the inventories or names a type that has no sense."""
    return canonical(sense) in _KNOWN


@lru_cache(maxsize=16384)
def is_a(sense: str, ancestor: str) -> bool:
    """Whether `sense` is `ancestor` or below it, in any letter case.

    `ancestor` may leave out its upper levels ("Cause"), and `Cause+Belief` is a `Cause`.
    """
    path, wanted = (
        canonical(name).lower().replace("as-except", "as-excpt").split(".") for name in (sense, ancestor)
    )
    return any(
        all(name in (own, own.partition("+")[0]) for own, name in zip(path[top:], wanted, strict=False))
        for top in range(len(path) - len(wanted) + 1)
    )


def convert(sense: str, inventory: str | tuple[str, ...]) -> str:
    """The nearest sense in `PDTB3`, `PDTB2` or `CONLL`, which may also be given by name.

    The result is a coarse sense where the inventory has no counterpart. An unknown sense is kept.
    """
    name = _inventory_name(inventory)
    sense = canonical(sense)
    if sense not in _KNOWN:
        return sense
    if name == "pdtb3":
        return _nearest(sense, _NODES["pdtb3"], TO_PDTB3)
    sense = _nearest(sense, _NODES["pdtb2"], TO_PDTB2)
    return _nearest(sense, _NODES["conll"], PDTB2_TO_CONLL) if name == "conll" else sense


def _inventory_name(inventory: str | tuple[str, ...]) -> str:
    for name, senses in INVENTORIES.items():
        if inventory == senses or (isinstance(inventory, str) and inventory.lower().replace("-", "") == name):
            return name
    raise ValueError(f"{inventory!r} is not an inventory of senses. Use one of {', '.join(INVENTORIES)}.")


def _nearest(sense: str, nodes: frozenset[str], counterparts: Mapping[str, str]) -> str:
    for level in (3, 2, 1):
        ancestor = cut(sense, level)
        if ancestor in nodes or ancestor in counterparts:
            return counterparts.get(ancestor, ancestor)
    return sense
