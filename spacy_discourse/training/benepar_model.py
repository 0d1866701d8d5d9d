"""Loading and running benepar's parser under today's transformers and torch."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from benepar import subbatching
from benepar.integrations.downloader import locate_model
from benepar.integrations.spacy_plugin import SentenceWrapper
from benepar.parse_chart import ChartParser
from spacy.tokens import Doc

from ..reading.words import find_words
from ..syntax.chart import best_tree
from ..syntax.sources import UNKNOWN_TAG, make_benepar_data_plain
from ..syntax.tree import Tree

WEIGHTS_FILE = "benepar_model.bin"
_BATCH_SUBWORDS = 500


class Sentence(NamedTuple):
    """What benepar reads: no whitespace or markup, and one spelling for quotes."""

    tokens: list[int]
    words: list[str]
    space_after: list[bool]


def sentences_of(doc: Doc, paragraphs: str = "blank_line") -> Iterator[Sentence]:
    found = find_words(doc, paragraphs)
    for span in doc.sents:
        numbers = slice(bisect_left(found.tokens, span.start), bisect_left(found.tokens, span.end))
        if tokens := found.tokens[numbers]:
            words = [SentenceWrapper.TEXT_NORMALIZATION_MAPPING.get(w, w) for w in found.texts[numbers]]
            spaces = [bool(doc[i].whitespace_) or j > i + 1 for i, j in zip(tokens, tokens[1:], strict=False)]
            yield Sentence(tokens, words, [*spaces, False])


def repair() -> None:
    """Make benepar's models load, and the Docs of its own component serialize."""
    tokenizer_class: Any = transformers.PreTrainedTokenizerFast
    if not hasattr(tokenizer_class, "build_inputs_with_special_tokens"):  # transformers 5 removed it
        tokenizer_class.build_inputs_with_special_tokens = _with_special_tokens
    ChartParser.load_state_dict = _load_old_or_new_weights
    make_benepar_data_plain()


def _with_special_tokens(tokenizer: Any, ids: list[int]) -> list[int]:
    probe = tokenizer("a", return_special_tokens_mask=True)
    plain = [i for i, special in enumerate(probe["special_tokens_mask"]) if not special]
    return probe["input_ids"][: plain[0]] + ids + probe["input_ids"][plain[-1] + 1 :]


def _load_old_or_new_weights(parser: ChartParser, weights: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
    obsolete = {"pretrained_model.embeddings.position_ids"}.difference(parser.state_dict())
    weights = {name: value for name, value in weights.items() if name not in obsolete}
    return torch.nn.Module.load_state_dict(parser, weights, *args, **kwargs)


def load_parser(model: str) -> ChartParser:
    """A model in a folder, or one that `benepar.download` installed."""
    try:
        path = Path(locate_model(str(Path(model).expanduser())))
    except LookupError:
        name = model if model.isidentifier() else "benepar_en3"
        raise FileNotFoundError(
            f"There is no benepar model {model!r}. Give a model's folder, or install a model with: "
            f"python -c \"import benepar; benepar.download('{name}')\""
        ) from None
    if path.is_dir() and (missing := [f for f in ("config.json", WEIGHTS_FILE) if not (path / f).is_file()]):
        raise FileNotFoundError(
            f"{model!r} is not a benepar model: it lacks {' and '.join(missing)}. "
            "Give the folder that `spacy-discourse train-benepar` or `benepar.download` wrote."
        )
    repair()
    return ChartParser.from_trained(str(path)).eval()


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def encode(parser: ChartParser, sentence: Sentence) -> Any | None:
    """The parser's input, or None if the sentence is too long for it."""
    if parser.add_timing is not None and len(sentence.words) + 2 > len(parser.add_timing.timing_table):
        return None
    words = [
        word if word.isascii() and word.isprintable() else _visible(parser, word) for word in sentence.words
    ]
    try:
        return parser.encode(SimpleNamespace(words=words, space_after=sentence.space_after, tree=None))
    except ValueError as error:
        if "exceeds the maximum" not in str(error):
            raise
        return None


def _visible(parser: ChartParser, word: str) -> str:
    """benepar fails on a word that its tokenizer erases, such as a control code."""
    normalizer = parser.pretrained_model and parser.retokenizer.tokenizer.backend_tokenizer.normalizer
    return word if not normalizer or normalizer.normalize_str(word).strip() else "-"


def parse(parser: ChartParser, sentences: Sequence[Sentence]) -> list[Tree | None]:
    """Each sentence's tree, its words numbered from 0; None for a sentence that is too long.

    benepar's own decoder finds the same trees, but needs autograd and much more time and memory.
    """
    trees: list[Tree | None] = [None] * len(sentences)
    inputs = {i: found for i, sentence in enumerate(sentences) if (found := encode(parser, sentence))}
    sizes = [len(found.get("input_ids", sentences[i].words)) for i, found in inputs.items()]
    labels = [label.replace("::", "+") for label in sorted(parser.label_vocab, key=parser.label_vocab.get)]
    for _, numbers in subbatching.split(list(inputs), costs=sizes, max_cost=_BATCH_SUBWORDS):
        with torch.inference_mode():
            span_scores, tag_scores = parser(parser.pad_encoded([inputs[i] for i in numbers]))
        for row, i in enumerate(numbers):
            n = len(sentences[i].words)
            tags = [UNKNOWN_TAG] * n
            if tag_scores is not None:
                tags = [parser.tag_from_index[tag] for tag in tag_scores[row, 1 : n + 1].argmax(-1).tolist()]
            # benepar indexes [first word, last word, label], and label 0, no bracket, scores 0.
            chart = span_scores[row, :n, :n, 1:].numpy()
            scores, label_ids = (np.pad(a, ((0, 1), (1, 0))) for a in (chart.max(-1), chart.argmax(-1) + 1))
            if parser.decoder.force_root_constituent:
                scores[0, n] = 1
            trees[i] = best_tree(scores, label_ids, labels, tags, 0)
    return trees
