"""What users compute from relations."""

from .chunking import chunks
from .profiles import profile
from .query import Query

__all__ = ["Query", "chunks", "profile"]
