"""The joint network. Each of its four parts is exported as one ONNX graph."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..experts.neural.inputs import BLOCK, EDGE_KINDS, EDGES, SENTENCE, SHAPES, STRETCH, UNIT
from ..experts.neural.inventory import Inventory
from ..reading import AFTER, BEFORE
from .shortcuts import dropout

IMPOSSIBLE = -1e4


def _embedding(rows: int, width: int) -> nn.Embedding:
    embedding = nn.Embedding(rows, width)
    nn.init.normal_(embedding.weight, std=0.2)
    return embedding


class WordEncoder(nn.Module):
    """The pretrained encoder, a vector for each word, and the word-level heads."""

    def __init__(self, transformer: nn.Module, hidden: int, width: int, outputs: int) -> None:
        super().__init__()
        self.transformer = transformer
        self.project = nn.Linear(4 * hidden, width)
        self.shape = _embedding(SHAPES, width)
        self.norm = nn.LayerNorm(width)
        self.heads = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, outputs))

    def forward(
        self, ids: Tensor, places: Tensor, shapes: Tensor, mask: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """(windows, pieces) ids and (words, 4) places among them give (words, width) and (words, outputs)."""
        pieces = self.transformer(input_ids=ids, attention_mask=mask)[0].flatten(0, 1)
        vectors = self.norm(self.project(F.embedding(places, pieces).flatten(1)) + self.shape(shapes))
        return vectors, self.heads(dropout(vectors, 0.1, self.training))


class Chart(nn.Module):
    """Scores every label for spans of words, as benepar does."""

    LONGEST = 24

    def __init__(self, width: int, labels: int, hidden: int = 192) -> None:
        super().__init__()
        self.opens = nn.Linear(width, hidden)
        self.closes = nn.Linear(width, hidden)
        self.length = _embedding(self.LONGEST + 1, hidden)
        self.output = nn.Linear(hidden, labels)
        with torch.no_grad():
            self.output.bias[0] = 6  # most spans have no bracket

    def forward(self, vectors: Tensor, firsts: Tensor, lasts: Tensor) -> Tensor:
        """(spans,) first and last words give (spans, labels)."""
        hidden = F.embedding(firsts, self.opens(vectors)) + F.embedding(lasts, self.closes(vectors))
        return self.output(F.relu(hidden + self.length((lasts - firsts).clamp(max=self.LONGEST))))


class Pointers(nn.Module):
    """Points from an anchor to the four boundaries of its arguments."""

    SENTENCES, UNITS = 4, 8  # farther distances count as these

    def __init__(self, width: int, hidden: int = 128, match: int = 32) -> None:
        super().__init__()
        self.match = match
        self.kind = _embedding(2, width)
        self.query = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, hidden + 4 * match))
        self.key = nn.Linear(width, hidden + 4 * match)
        self.anchor_edges = _embedding(EDGE_KINDS, width)
        self.edges = _embedding(EDGE_KINDS, hidden + 4 * match)
        self.sentences = _embedding(2 * self.SENTENCES + 1, hidden)
        self.units = _embedding(2 * self.UNITS + 1, hidden)
        self.blocks = _embedding(2, hidden)
        self.words = _embedding(33, hidden)
        self.output = nn.Linear(hidden, 4)
        reach = torch.arange(-BEFORE, AFTER + 1)
        self.reach: Tensor
        self.buckets: Tensor
        self.register_buffer("reach", reach, persistent=False)
        buckets = reach.sign() * (2.2 * torch.log2(reach.abs() + 1.0)).round().long() + 16
        self.register_buffer("buckets", buckets, persistent=False)

    def forward(self, vectors: Tensor, layout: Tensor, anchors: Tensor, explicit: Tensor) -> Tensor:
        """(anchors,) word numbers give (anchors, 4, WIDTH) log-probabilities."""
        here = layout[anchors]
        wanted = anchors[:, None] + self.reach
        words = torch.minimum(wanted.clamp(min=0), torch.ones_like(layout[:, 0]).sum() - 1)
        there = layout[words]
        away = there - here[:, None]
        hidden_size = self.output.in_features
        query = self.query(vectors[anchors] + self.kind(explicit) + self.anchor_edges(here[:, EDGES]))
        key = self.key(vectors) + self.edges(layout[:, EDGES])

        # One look-up in the sum of three small tables costs a third of three look-ups.
        table = self.sentences.weight[:, None, None] + self.units.weight[:, None] + self.blocks.weight
        sentences = away[:, :, SENTENCE].clamp(-self.SENTENCES, self.SENTENCES) + self.SENTENCES
        units = away[:, :, UNIT].clamp(-self.UNITS, self.UNITS) + self.UNITS
        rows = (sentences * (2 * self.UNITS + 1) + units) * 2 + (away[:, :, BLOCK] != 0).long()
        hidden = F.embedding(words, key[:, :hidden_size]) + F.embedding(rows, table.flatten(0, 2))
        scores = self.output(F.relu(hidden + self.words(self.buckets) + query[:, None, :hidden_size]))

        asks = query[:, hidden_size:].reshape(-1, 4, self.match).transpose(0, 1)
        answers = key[:, hidden_size:].reshape(-1, 4, self.match).permute(1, 2, 0)
        matches = (asks @ answers).transpose(0, 1).gather(2, words[:, None].expand(-1, 4, -1))
        scores = scores.transpose(1, 2).float() + matches.float() / self.match**0.5
        reachable = (wanted == words) & (away[:, :, STRETCH] == 0)
        return scores.masked_fill(~reachable[:, None], IMPOSSIBLE).log_softmax(-1)


class Senses(nn.Module):
    """Labels a relation from its connective or anchor and its two pooled arguments."""

    def __init__(self, width: int, senses: int, implied: int) -> None:
        super().__init__()
        self.attention = nn.Linear(width, 3)
        self.kind = _embedding(2, width)
        self.hidden = nn.Linear(4 * width, width)
        self.sense = nn.Linear(width, senses)
        self.implied = nn.Linear(width, implied)

    def forward(self, vectors: Tensor, masks: Tensor, explicit: Tensor) -> tuple[Tensor, Tensor]:
        """(relations, 3, words) masks give (relations, senses) and (relations, implied) log-probabilities."""
        weights = torch.where(masks, self.attention(vectors).float().T, IMPOSSIBLE).softmax(-1)
        pooled = (weights * masks) @ vectors
        joined = torch.cat([pooled.flatten(1), pooled[:, 0] * pooled[:, 1]], dim=1)
        hidden = F.gelu(self.hidden(dropout(joined, 0.2, self.training)) + self.kind(explicit))
        return self.sense(hidden).float().log_softmax(-1), self.implied(hidden).float().log_softmax(-1)


class JointNetwork(nn.Module):
    def __init__(self, transformer: nn.Module, hidden: int, width: int, inventory: Inventory) -> None:
        super().__init__()
        self.inventory = inventory
        self.encoder = WordEncoder(transformer, hidden, width, inventory.word_columns)
        self.chart = Chart(width, len(inventory.brackets))
        self.pointers = Pointers(width)
        self.senses = Senses(width, len(inventory.senses), len(inventory.implied))
