"""Connectives and other word lists, as data."""

from .connectives import RARE_BELOW, Entry, Lexicon

__all__ = ["RARE_BELOW", "Entry", "Lexicon"]
