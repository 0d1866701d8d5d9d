"""Relations, their senses, and their place on a Doc. Importing this registers the extensions."""

from .extent import Extent
from .relation import TYPES, Relation
from .storage import has_relations, register_extensions

register_extensions()

__all__ = ["TYPES", "Extent", "Relation", "has_relations"]
