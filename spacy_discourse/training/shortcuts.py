"""Faster training on a CPU, where PyTorch's own attention and dropout take half of each step."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, AttentionMaskInterface

ATTENTION = "window_by_window"


def has_bfloat16(device: torch.device) -> bool:
    """Without the processor's help bfloat16 is far slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _attention(
    module: nn.Module, query: Tensor, key: Tensor, value: Tensor, present: Tensor, **_: Any
) -> tuple:
    """One window at a time and without its padding, so that the scores stay in the processor's cache."""
    windows = []
    with torch.autocast("cpu", enabled=False):
        scaled = query * query.shape[-1] ** -0.5
        for asks, keys, values, length in zip(scaled, key, value, present.sum(dim=1).tolist(), strict=True):
            windows.append(((asks @ keys[:, :length].mT).softmax(-1) @ values[:, :length]).transpose(0, 1))
    return torch.stack(windows), None


AttentionInterface.register(ATTENTION, _attention)
AttentionMaskInterface.register(ATTENTION, lambda attention_mask=None, **_: attention_mask)


def dropout(values: Tensor, rate: float, training: bool) -> Tensor:
    """Draws 64 random bits for eight cells at once."""
    if not (training and rate):
        return values
    bits = torch.empty(values.numel() // 8 + 1, dtype=torch.int64, device=values.device).random_(
        -(2**63), None
    )
    dropped = round(256 * rate)
    kept = bits.view(torch.uint8)[: values.numel()].view(values.shape) >= dropped
    return values * kept.to(values.dtype).mul_(256 / (256 - dropped))


class _Dropout(nn.Dropout):
    def forward(self, input: Tensor) -> Tensor:
        return dropout(input, self.p, self.training)


def replace_dropout(model: nn.Module) -> None:
    for name, module in list(model.named_modules()):
        if isinstance(module, nn.Dropout):
            model.set_submodule(name, _Dropout(module.p))
