"""Reading and writing corpora, one module a format."""

from .conversion import READ_FORMATS, WRITE_FORMATS, convert, read_corpus, write_corpus
from .report import Report

__all__ = ["READ_FORMATS", "WRITE_FORMATS", "Report", "convert", "read_corpus", "write_corpus"]
