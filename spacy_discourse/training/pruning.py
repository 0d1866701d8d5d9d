"""Making the encoder narrower: whole attention heads and neurons go, and those that stay make up for them.

This is the optimal brain surgeon's method. A unit is cheap to lose if the others of its block can imitate it
by least squares, or if the loss hardly depends on what it adds.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

NEURONS_AT_ONCE = 32  # matrix kernels are fastest on round sizes
# At run time a head takes twice as long as its weights suggest, since it also compares each pair of subwords.
HEAD_COST = 2.0
DAMPING = 1e-3


@dataclass
class _Block:
    """A layer's attention or feed-forward part: linear maps that make its units, and one that reads them."""

    makers: list[nn.Linear]
    reader: nn.Linear
    unit: int  # columns to a head or neuron

    @property
    def units_at_once(self) -> int:
        return 1 if self.unit > 1 else NEURONS_AT_ONCE

    def cost(self, columns: int) -> float:
        return columns * (len(self.makers) + 1) * (HEAD_COST if self.unit > 1 else 1)


def _blocks(transformer: Any) -> list[_Block]:
    blocks = []
    for layer in transformer.encoder.layer:
        heads = layer.attention.self
        makers = [heads.query, heads.key, heads.value]
        blocks.append(_Block(makers, layer.attention.output.dense, heads.attention_head_size))
        blocks.append(_Block([layer.intermediate.dense], layer.output.dense, 1))
    return blocks


def work_share(transformer: Any) -> float:
    """The layers' work, as a share of what they did before any pruning."""
    config, blocks = transformer.config, _blocks(transformer)
    whole = sum(b.cost(config.hidden_size if b.unit > 1 else config.intermediate_size) for b in blocks)
    return sum(block.cost(block.reader.in_features) for block in blocks) / whole


def prune(transformer: Any, share: float, losses: Iterable[Tensor]) -> None:
    """Cut the layers' work to `share`. `losses` runs the network, lazily, on the batches to judge by."""
    if work_share(transformer) <= share:
        return
    surgeries = [_Surgery(block) for block in _blocks(transformer)]
    _observe(surgeries, losses)
    prices = {surgery: surgery.price() for surgery in surgeries}
    while (left := work_share(transformer)) > share:
        cheapest = min(prices, key=prices.__getitem__)
        if prices[cheapest] == torch.inf:
            raise ValueError(f"network.keep = {share} is too low. The least for this encoder is {left:.3f}.")
        cheapest.cut()
        prices[cheapest] = cheapest.price()


def take_shapes(network: nn.Module, weights: Mapping[str, Tensor]) -> None:
    """Give each linear map the shape that it has in the weights of a network that may have been pruned."""
    for name, linear in network.named_modules():
        saved = weights.get(f"{name}.weight")
        if isinstance(linear, nn.Linear) and ".encoder.layer." in name and saved is not None:
            _assign(linear, saved, weights[f"{name}.bias"])


class _Surgery:
    def __init__(self, block: _Block) -> None:
        self.block = block
        self.inputs: list[Tensor] = []
        self.sensitivity = block.reader.weight.new_zeros(block.reader.out_features)

    def prepare(self) -> None:
        inputs = torch.cat(self.inputs)
        self.inputs.clear()
        self.mean = inputs.mean(0)
        spread = inputs.T.cov().double()
        spread.diagonal().add_(DAMPING * spread.diagonal().mean())
        self.inverse = spread.inverse()

    def price(self) -> float:
        """About how much the next cut raises the loss, for each unit of work that it saves."""
        block, harms = self.block, self._harms()
        if len(harms) <= block.units_at_once:
            return torch.inf
        least = harms.topk(block.units_at_once, largest=False).values
        return least.sum().item() / block.cost(block.units_at_once * block.unit)

    def cut(self) -> None:
        """One unit after another: of two that imitate each other, only the first is cheap."""
        for _ in range(self.block.units_at_once):
            self._remove(self._columns_by_unit()[self._harms().argmin()])

    def _columns_by_unit(self) -> Tensor:
        return torch.arange(len(self.inverse), device=self.inverse.device).view(-1, self.block.unit)

    def _harms(self) -> Tensor:
        units = self._columns_by_unit()
        weights = (self.block.reader.weight.detach() * self.sensitivity.sqrt()[:, None]).double().T[units]
        imitated = torch.linalg.solve(self.inverse[units[:, :, None], units[:, None]], weights)
        return (weights * imitated).sum((1, 2))

    @torch.no_grad()
    def _remove(self, columns: Tensor) -> None:
        reader, kept = self.block.reader, torch.ones_like(self.mean, dtype=torch.bool)
        kept[columns] = False
        imitation = torch.linalg.solve(self.inverse[columns][:, columns], self.inverse[columns])
        change = reader.weight[:, columns] @ imitation.float()
        _assign(reader, (reader.weight - change)[:, kept], reader.bias + change @ self.mean)
        for maker in self.block.makers:
            _assign(maker, maker.weight[kept], maker.bias[kept])
        self.inverse = (self.inverse - self.inverse[:, columns] @ imitation)[kept][:, kept]
        self.mean = self.mean[kept]


def _observe(surgeries: list[_Surgery], losses: Iterable[Tensor]) -> None:
    """Gather each reader's inputs, and the loss's squared gradients at its outputs."""
    seen: dict[nn.Module, tuple[Tensor, Tensor]] = {}

    def remember(reader: nn.Module, inputs: tuple[Tensor], output: Tensor) -> None:
        seen[reader] = inputs[0].detach(), output.requires_grad_()  # a frozen layer has no gradient otherwise

    hooks = [surgery.block.reader.register_forward_hook(remember) for surgery in surgeries]
    for loss in losses:
        inputs, outputs = zip(*(seen[surgery.block.reader] for surgery in surgeries), strict=True)
        for surgery, values, gradient in zip(
            surgeries, inputs, torch.autograd.grad(loss, outputs), strict=True
        ):
            used = gradient.any(-1)  # padding has no gradient
            surgery.inputs.append(values[used].float())
            surgery.sensitivity += gradient[used].float().square().sum(0)
    for hook, surgery in zip(hooks, surgeries, strict=True):
        hook.remove()
        surgery.prepare()


def _assign(linear: nn.Linear, weight: Tensor, bias: Tensor) -> None:
    """The parameters stay the same objects, so that those that were frozen stay so."""
    linear.weight.data, linear.bias.data = (
        part.to(linear.weight.device).contiguous() for part in (weight, bias)
    )
    linear.out_features, linear.in_features = weight.shape
