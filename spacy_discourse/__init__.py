"""Shallow discourse parsing for spaCy, in the style of the Penn Discourse Treebank."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING
from typing import Any as _Any

from .annotation import Extent, Relation
from .explanation import explain
from .pipeline import classify, load
from .version import VERSION as __version__  # noqa: F401

if _TYPE_CHECKING:
    from .analysis import chunks, profile
    from .display import render
    from .formats import convert, read_corpus, write_corpus

__all__ = [
    "Extent",
    "Relation",
    "chunks",
    "classify",
    "convert",
    "explain",
    "load",
    "profile",
    "read_corpus",
    "render",
    "write_corpus",
]

# spaCy imports this package for every Language that anyone makes, so the rest waits until it is used.
_LATER = {
    "chunks": "analysis",
    "profile": "analysis",
    "render": "display",
    "convert": "formats",
    "read_corpus": "formats",
    "write_corpus": "formats",
}


def __getattr__(name: str) -> _Any:
    if name not in _LATER:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(_import_module(f".{_LATER[name]}", __name__), name)
