"""Training a benepar model, for which benepar's package has no loop of its own."""

import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from benepar.nkutil import HParams
from benepar.parse_chart import ChartParser
from spacy.tokens import DocBin
from spacy.vocab import Vocab
from torch.nn.functional import cross_entropy, linear, pad

from ..syntax.sources import upstream_tree
from ..syntax.tree import Tree
from .benepar_model import WEIGHTS_FILE, Sentence, encode, load_parser, parse, repair, sentences_of
from .shortcuts import has_bfloat16

_SHAPE = {
    "use_chars_lstm": False,
    "use_pretrained": True,
    "use_encoder": True,
    "d_model": 512,
    "num_layers": 2,
    "num_heads": 8,
    "d_kv": 64,
    "d_ff": 1024,
    "encoder_max_len": 512,
    "morpho_emb_dropout": 0.0,
    "attention_dropout": 0.0,
    "relu_dropout": 0.0,
    "residual_dropout": 0.05,
    "d_label_hidden": 256,
    "predict_tags": True,
    "d_tag_hidden": 256,
    "tag_loss_scale": 1.0,
    "force_root_constituent": False,
}
_DECODER_LAYERS = 4  # of T5's; the higher ones forget the word at hand for the next
_BATCH_SUBWORDS = 500
_PRETRAINED_RATE, _HEAD_RATE = 7e-4, 1.5e-3
_WARM_UP = 0.04
_IGNORED = -100  # by torch's losses
_LONGEST_SENTENCE = 100  # words; the chart's cost grows with the square

Parsed = tuple[Sentence, Tree]


class _Example(NamedTuple):
    encoded: dict[str, Any]
    spans: torch.Tensor  # (2, spans) starts and ends
    labels: torch.Tensor  # (spans,)
    tags: torch.Tensor  # (words + 2,)

    @property
    def width(self) -> int:
        """Subwords with padding. Widths are few, since torch compiles its kernels anew for each shape."""
        length = max(len(self.encoded["input_ids"]), len(self.tags) - 2)  # one subword may span many words
        return length + -length % (4 if length <= 48 else 16)


def read_trees(path: Path) -> list[Parsed]:
    """The sentences of a DocBin that have trees."""
    parsed = [
        (sentence, tree)
        for doc in DocBin(store_user_data=True).from_disk(path).get_docs(Vocab())
        if doc.has_annotation("SENT_START")
        for sentence in sentences_of(doc)
        if (tree := upstream_tree(doc, sentence.tokens, 0))
    ]
    if not parsed:
        raise ValueError(f"{path} holds no trees. Convert a corpus that has them, such as GUM.")
    return parsed


def bracket_f1(parser: ChartParser, gold: Sequence[Parsed]) -> float:
    """Labelled F1 with punctuation counted, each link of a unary chain on its own."""

    def brackets(trees: Sequence[Tree | None]) -> Counter[tuple[int, int, int, str]]:
        return Counter(
            (number, start, end, label)
            for number, tree in enumerate(trees)
            for start, end, chain in (tree.brackets() if tree else ())
            for label in chain.split("+")
        )

    wanted = brackets([tree for _, tree in gold])
    found = brackets(parse(parser, [sentence for sentence, _ in gold]))
    return 2 * (wanted & found).total() / max(1, wanted.total() + found.total())


def train_parser(
    train: Sequence[Parsed],
    output: Path,
    *,
    encoder: str,
    minutes: float,
    epochs: int,
    resume: bool = False,
    seed: int = 0,
    log: Callable[[str], None] = print,
) -> ChartParser:
    """Train until either budget is spent, the learning rate falling to zero by then."""
    torch.manual_seed(seed)
    output.mkdir(parents=True, exist_ok=True)  # a bad path should fail before the work, not after it
    parser = load_parser(str(output.resolve())) if resume else _new_parser(train, encoder)
    examples = [
        _example(parser, encoded, tree)
        for sentence, tree in train
        if len(sentence.words) <= _LONGEST_SENTENCE and (encoded := encode(parser, sentence))
    ]
    if not examples:
        raise ValueError(f"Every sentence has over {_LONGEST_SENTENCE} words. Check the corpus's sentences.")
    # Sharp attention leaves numbers so near zero that the processor handles them many times more slowly.
    torch.set_flush_denormal(True)
    try:
        _fit(parser, examples, minutes, epochs, random.Random(seed), log)
    finally:
        torch.set_flush_denormal(False)
    _save(parser, output)
    return parser.eval()


def _fit(
    parser: ChartParser,
    examples: list[_Example],
    minutes: float,
    epochs: int,
    shuffler: random.Random,
    log: Callable[[str], None],
) -> None:
    parser.train()
    parser.pretrained_model.eval()  # its dropout costs much time on a CPU, and a few epochs do not need it
    parser.pretrained_model.get_input_embeddings().requires_grad_(False)
    optimizer = _optimizer(parser)
    rates = [group["lr"] for group in optimizer.param_groups]
    began, seen, progress = time.monotonic(), 0, 0.0
    losses = []
    while True:
        for batch in _batches(examples, shuffler):
            seen += len(batch)
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * min(progress / _WARM_UP, 1 - progress)
            loss = _loss(parser, batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(parser.parameters(), 1.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            losses.append(loss.item())
            before = progress
            progress = max((time.monotonic() - began) / 60 / minutes, seen / len(examples) / epochs)
            if int(progress * 25) > int(before * 25):
                log(f"{min(progress, 1):4.0%}  epoch {seen / len(examples):.2f}  loss {np.mean(losses):.3f}")
                losses.clear()
            if progress >= 1:
                return


def _new_parser(train: Sequence[Parsed], encoder: str) -> ChartParser:
    labels = {chain.replace("+", "::") for _, tree in train for _, _, chain in tree.brackets()}
    tags = {leaf.label for _, tree in train for leaf in tree.leaves()}
    repair()
    parser = ChartParser(
        tag_vocab={tag: i for i, tag in enumerate(sorted(tags))},
        label_vocab={label: i for i, label in enumerate(["", *sorted(labels)])},
        char_vocab=None,
        hparams=HParams(pretrained_model=encoder, **_SHAPE),
    )
    pretrained = parser.pretrained_model
    if pretrained.config.model_type == "t5":
        pretrained.decoder.block = pretrained.decoder.block[:_DECODER_LAYERS]
        pretrained.config.num_decoder_layers = len(pretrained.decoder.block)
        pretrained.config.use_cache = False
    with torch.no_grad():
        # Waves tell near from far at once, which benepar's random table takes many epochs to learn.
        table = parser.add_timing.timing_table
        angles = torch.arange(len(table))[:, None] * torch.logspace(0, -2.5, table.shape[1] // 2)
        table.copy_(torch.cat([angles.sin(), angles.cos()], 1))
        parser.project_pretrained.weight.mul_(2.5)  # or the waves drown the words
        parser.f_label[-1].bias.fill_(-6)  # few spans are phrases
    return parser


def _optimizer(parser: ChartParser) -> torch.optim.Optimizer:
    learnt = [(name, weights) for name, weights in parser.named_parameters() if weights.requires_grad]
    groups = [
        {"params": [w for name, w in learnt if name.startswith("pretrained_model")], "lr": _PRETRAINED_RATE},
        {"params": [w for name, w in learnt if not name.startswith("pretrained_model")], "lr": _HEAD_RATE},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)


def _example(parser: ChartParser, encoded: Any, tree: Tree) -> _Example:
    chart = torch.zeros((tree.end + 1, tree.end + 1), dtype=torch.long)
    for start, end, chain in tree.brackets():
        chart[start, end] = parser.label_vocab.get(chain.replace("+", "::"), _IGNORED)
    spans = torch.triu_indices(len(chart), len(chart), offset=1)
    tags = [parser.tag_vocab.get(leaf.label, _IGNORED) for leaf in tree.leaves()]
    return _Example(dict(encoded), spans, chart[*spans], torch.tensor([_IGNORED, *tags, _IGNORED]))


def _batches(examples: list[_Example], shuffler: random.Random) -> list[list[_Example]]:
    by_width = defaultdict(list)
    for example in shuffler.sample(examples, len(examples)):
        by_width[example.width].append(example)
    batches = []
    for width, alike in by_width.items():
        size = max(1, _BATCH_SUBWORDS // width)
        batches += [alike[start : start + size] for start in range(0, len(alike), size)]
    shuffler.shuffle(batches)
    return batches


def _loss(parser: ChartParser, batch: list[_Example]) -> torch.Tensor:
    """Each span's cross-entropy, which converges far sooner than benepar's margin loss."""
    spans, tags = _scores(parser, batch)
    span_loss = cross_entropy(spans, torch.cat([example.labels for example in batch]), reduction="sum")
    tag_loss = cross_entropy(tags, torch.cat([example.tags for example in batch]), reduction="sum")
    # Not by the batch's own size, or the few words of a width's last batch would count for too much.
    return (span_loss + parser.tag_loss_scale * tag_loss) / _BATCH_SUBWORDS


def _scores(parser: ChartParser, batch: list[_Example]) -> tuple[torch.Tensor, torch.Tensor]:
    """What `ChartParser.forward` gives for the real spans and words, at a fraction of its chart's cost.

    A span's vector is the difference of two fenceposts, so the chart's first layer can run on those.
    """
    width = batch[0].width
    inputs = parser.retokenizer.pad(
        [example.encoded for example in batch], return_tensors="pt", padding="max_length", max_length=width
    )
    inputs.pop("valid_token_mask")
    positions = inputs.pop("words_from_tokens")
    positions = pad(positions, (0, width + 2 - positions.shape[1]), value=-1)
    is_word = positions >= 0
    with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16(torch.device("cpu"))):
        subwords = parser.pretrained_model(**inputs).last_hidden_state
        words = parser.project_pretrained(subwords[torch.arange(len(batch))[:, None], positions.relu()])
        words = parser.encoder(parser.add_timing(words), is_word)
        forwards, backwards = words[..., 0::2], words[..., 1::2]
        tags = parser.f_tag(torch.cat([forwards, backwards], -1))
    first_layer = parser.f_label[0]
    posts = linear(torch.cat([forwards[:, :-1], backwards[:, 1:]], -1).float(), first_layer.weight)
    starts, ends = torch.cat([example.spans + row * posts.shape[1] for row, example in enumerate(batch)], 1)
    posts = posts.flatten(0, 1)
    spans = parser.f_label[1:](
        (posts + first_layer.bias).index_select(0, ends) - posts.index_select(0, starts)
    )
    return pad(spans, (1, 0)), tags[is_word].float()


def _save(parser: ChartParser, output: Path) -> None:
    """The layout of benepar's own releases."""
    parser.pretrained_model.config.benepar = parser.config
    parser.pretrained_model.config.save_pretrained(output)
    parser.retokenizer.tokenizer.save_pretrained(output)
    torch.save(parser.state_dict(), output / WEIGHTS_FILE)
