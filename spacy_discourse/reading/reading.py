"""One Doc's words, sentences, tags and trees, each worked out when first asked for."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..syntax.sources import upstream_tree
from .link import Link
from .words import find_words

if TYPE_CHECKING:
    from ..experts.neural.encoding import Encoding
    from ..experts.neural.network import Network
    from ..lexicon import Lexicon
    from ..syntax.tree import Tree


@dataclass
class Backbone:
    """What all the stages of a pipeline share. Docs with their own syntax need no network."""

    lexicon: Lexicon
    network: Network | None = None


class Reading:
    """Words are the Doc's tokens without whitespace and markup, numbered from 0 across the Doc."""

    def __init__(
        self, doc: Doc, backbone: Backbone, paragraphs: str = "blank_line", threads: int = 1
    ) -> None:
        self.doc = doc
        self._threads = threads
        self.backbone = backbone
        self.tokens, self.words, self.paragraph_starts, self.block_starts = find_words(doc, paragraphs)
        self.lower = [word.lower() for word in self.words]
        self.memo: dict[Any, Any] = {}  # for what several experts derive alike
        self._trees: dict[int, Tree] = {}
        self.note_segments()

    def __len__(self) -> int:
        return len(self.words)

    def note_segments(self) -> None:
        self._noted = self._segments()

    def _segments(self) -> tuple[bytes, list[tuple[int, int]]]:
        paragraphs = [(span.start, span.end) for span in self.doc.spans.get("paragraphs", ())]
        return self.doc.to_array("SENT_START").tobytes(), paragraphs

    @property
    def outdated(self) -> bool:
        """Whether the Doc's tokens, sentences or paragraphs have changed."""
        return self._noted != self._segments()

    @property
    def lexicon(self) -> Lexicon:
        return self.backbone.lexicon

    @cached_property
    def encoding(self) -> Encoding:
        if self.backbone.network is None:
            raise ValueError("This Doc lacks sentences, tags or trees, and there is no network to add them.")
        return self.backbone.network.encode(self.words, self.block_starts, self._threads)

    @cached_property
    def is_content(self) -> np.ndarray:
        """Whether each word has a letter or digit. Only such words bound an argument."""
        return np.array([word.isalnum() or any(map(str.isalnum, word)) for word in self.words], dtype=bool)

    @cached_property
    def has_own_sentences(self) -> bool:
        return self.doc.has_annotation("SENT_START")

    @cached_property
    def sentences(self) -> list[tuple[int, int]]:
        """The (start, end) word numbers of each sentence."""
        if not self.words:
            return []
        if self.has_own_sentences:
            opening = np.flatnonzero(self.doc.to_array("SENT_START") == 1)
            starts = np.searchsorted(self.tokens, opening).tolist()
        else:
            starts = self.encoding.sentence_starts
        edges = sorted({0, *starts, len(self)})
        return list(zip(edges, edges[1:], strict=False))

    @cached_property
    def sentence_of(self) -> np.ndarray:
        return self._numbered([start for start, _ in self.sentences])

    @cached_property
    def paragraph_of(self) -> np.ndarray:
        return self._numbered(self.paragraph_starts)

    def _numbered(self, starts: list[int]) -> np.ndarray:
        return np.searchsorted(starts, np.arange(len(self)), side="right") - 1

    @cached_property
    def tags(self) -> list[str]:
        """Penn Treebank tags: the Doc's own where it has them."""
        given = [self.doc[token].tag_ for token in self.tokens] if self.doc.has_annotation("TAG") else []
        if not self.words or (given and all(given)):
            return given
        return [
            own or predicted
            for own, predicted in zip(given or [""] * len(self), self.encoding.tags, strict=True)
        ]

    def tree(self, sentence: int) -> Tree:
        """A sentence's tree, whose nodes span word numbers."""
        if sentence not in self._trees:
            start, end = self.sentences[sentence]
            tree = upstream_tree(self.doc, self.tokens[start:end], start)
            self._trees[sentence] = tree or self.encoding.parse(start, self.tags[start:end])
        return self._trees[sentence]

    def trimmed(self, words: Any) -> tuple[int, ...]:
        """Sorted word numbers without the punctuation at either end."""
        kept = tuple(words)
        content = [i for i, word in enumerate(kept) if self.is_content[word]]
        return kept[content[0] : content[-1] + 1] if content else ()


class Annotated(NamedTuple):
    """A training or dev document with its gold relations."""

    reading: Reading
    links: list[Link]
