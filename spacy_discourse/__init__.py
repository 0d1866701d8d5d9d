"""Shallow discourse parsing for spaCy, in the style of the Penn Discourse Treebank."""
