"""Constituency trees: the one type that features read, and where trees come from."""

from .tree import Tree

__all__ = ["Tree"]
