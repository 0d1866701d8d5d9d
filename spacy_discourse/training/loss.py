"""The joint loss of a batch."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from ..experts.neural.inputs import STRETCH, layout
from .batches import Batch
from .model import JointNetwork

# Syntax has a label for every word, and would drown the relations at full weight.
WEIGHTS = {
    "sentence": 1.0,
    "connective": 2.0,
    "opening": 1.5,
    "signal": 1.0,
    "tag": 0.3,
    "unit": 0.7,
    "chart": 0.3,
    "pointers": 1.0,
    "senses": 1.5,
    "implied": 0.3,
}


def head_losses(network: JointNetwork, batch: Batch, padding_id: int) -> dict[str, Tensor]:
    """Each head's weighted cross-entropy, summed over the batch."""
    device = next(network.parameters()).device

    def tensor(array: np.ndarray) -> Tensor:
        return torch.from_numpy(np.ascontiguousarray(array)).to(device)

    def cross_entropy(log_probabilities: Tensor, targets: np.ndarray) -> Tensor:
        return -(log_probabilities * tensor(targets).float()).sum()

    ids = tensor(batch.ids)
    vectors, logits = network.encoder(
        ids.where(ids >= 0, padding_id), tensor(batch.places), tensor(batch.shapes), ids >= 0
    )
    columns = network.inventory.columns
    words = {head: logits[:, part].float().log_softmax(-1) for head, part in columns.items()}
    losses = {head: cross_entropy(words[head], batch.word_labels[:, part]) for head, part in columns.items()}

    firsts, lasts, labels = tensor(batch.spans).T
    chart = network.chart(vectors, firsts, lasts).float()
    losses["chart"] = F.cross_entropy(chart, labels, ignore_index=-1, reduction="sum")

    if len(batch.anchors):
        # Pointers learn from the network's own units, which are all they get at run time.
        unit_starts = (words["unit"][:, 0].exp() < 0.5).cpu().numpy()
        shape = layout(batch.is_content, batch.sentence_starts, unit_starts, batch.block_starts)
        shape[:, STRETCH] = np.where(batch.is_content, batch.window_of, -1)
        explicit = tensor(batch.explicit)
        pointers = network.pointers(vectors, tensor(shape), tensor(batch.anchors), explicit)
        senses, implied = network.senses(vectors, tensor(batch.masks), explicit)
        losses["pointers"] = cross_entropy(pointers, batch.pointers)
        losses["senses"] = cross_entropy(senses, batch.senses)
        losses["implied"] = cross_entropy(implied, batch.implied)
    return {head: WEIGHTS[head] * loss for head, loss in losses.items()}
