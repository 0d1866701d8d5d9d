"""Connectives and other word lists, as data."""

from .connectives import Entry, Lexicon

__all__ = ["Entry", "Lexicon"]
