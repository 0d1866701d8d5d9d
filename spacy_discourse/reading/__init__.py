"""A Doc as the stages see it: numbered words, their syntax, and relations between them."""

from .link import AFTER, BEFORE, NON_EXPLICIT_TYPES, SENSELESS, WIDTH, Link
from .reading import Annotated, Backbone, Reading

__all__ = [
    "AFTER",
    "BEFORE",
    "NON_EXPLICIT_TYPES",
    "SENSELESS",
    "WIDTH",
    "Annotated",
    "Backbone",
    "Link",
    "Reading",
]
