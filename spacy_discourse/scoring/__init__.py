"""Metrics. Importing this registers the components' scorers with spaCy."""

from .components import score_documents

__all__ = ["score_documents"]
