"""Saving and restoring a run in one safetensors file."""

from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from .pruning import take_shapes

CHECKPOINT = "checkpoint.safetensors"


def save(
    path: Path, network: torch.nn.Module, optimizer: torch.optim.Optimizer | None, notes: dict[str, str]
) -> None:
    tensors = {f"network/{name}": value for name, value in network.state_dict().items()}
    for number, state in optimizer.state_dict()["state"].items() if optimizer else ():
        tensors |= {f"optimizer/{number}/{name}": value for name, value in state.items()}
    partial = path.with_suffix(".partial")
    save_file({name: value.contiguous() for name, value in tensors.items()}, partial, metadata=notes)
    partial.replace(path)


def read_notes(path: Path) -> dict[str, str]:
    with safe_open(path, "pt") as file:
        return file.metadata()


def restore(path: Path, network: torch.nn.Module, optimizer: torch.optim.Optimizer | None = None) -> None:
    weights = {}
    state: dict[int, dict[str, torch.Tensor]] = {}
    for key, value in load_file(path).items():
        part, name = key.split("/", 1)
        if part == "network":
            weights[name] = value
        else:
            number, name = name.split("/")
            state.setdefault(int(number), {})[name] = value.clone()
    take_shapes(network, weights)
    network.load_state_dict(weights)
    if optimizer:
        optimizer.load_state_dict({**optimizer.state_dict(), "state": state})
