"""The PDTB-2's pipe files. They are only read: writing them would need Gorn addresses into the treebank."""

from collections.abc import Iterator

from spacy.tokens import Doc

from .pipes import PDTB2, read_pipes
from .source import Source


def read(source: Source) -> Iterator[Doc]:
    return read_pipes(source, PDTB2)
