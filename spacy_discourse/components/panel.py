"""A stage's fitted experts with their weights and rules, and the files that hold them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import srsly
from spacy.util import registry

from ..experts.expert import Expert, Task
from ..experts.neural.network import Network
from ..lexicon import Lexicon
from ..reading import Backbone

FORMAT_VERSION = 1

PANEL, EXPERTS, LEXICON, NETWORK = "panel.json", "experts.msgpack", "lexicon.json", "network/"

Files = dict[str, bytes]  # by path within a component's folder


@dataclass
class Panel:
    experts: dict[str, Expert]
    rules: list[str]
    suggester: str | None
    network_hash: str | None
    labels: list[str] = field(default_factory=list)
    weights: dict[str, float] = field(default_factory=dict)  # by expert
    tuned: dict[str, float] = field(default_factory=dict)  # biases and thresholds

    def experts_for(self, task: Task) -> list[Expert]:
        return [expert for expert in self.experts.values() if expert.task == task]

    def weights_for(self, task: Task) -> list[float]:
        return [self.weights[name] for name, expert in self.experts.items() if expert.task == task]

    def set_weights(self, task: Task, weights: list[float]) -> None:
        names = [name for name, expert in self.experts.items() if expert.task == task]
        self.weights.update(zip(names, weights, strict=True))

    def to_files(self) -> Files:
        experts = {
            name: {"architecture": e.name, "settings": e.attrs["settings"]}
            for name, e in self.experts.items()
        }
        record = {"version": FORMAT_VERSION, **vars(self), "experts": experts}
        return {
            PANEL: srsly.json_dumps(record, indent=1).encode(),
            EXPERTS: srsly.msgpack_dumps({name: expert.to_bytes() for name, expert in self.experts.items()}),
        }

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> "Panel":
        record: dict[str, Any] = srsly.json_loads(files[PANEL])
        if (version := record.pop("version")) > FORMAT_VERSION:
            raise ValueError(
                f"This pipeline was saved in format version {version}, and this release of spacy-discourse "
                f"reads up to version {FORMAT_VERSION}. Upgrade spacy-discourse."
            )
        fitted = srsly.msgpack_loads(files[EXPERTS])
        experts = {
            name: registry.architectures.get(expert["architecture"])(**expert["settings"]).from_bytes(
                fitted[name]
            )
            for name, expert in record.pop("experts").items()
        }
        return cls(experts, **record)


def backbone_to_files(backbone: Backbone) -> Files:
    network = backbone.network.files if backbone.network else {}
    return {LEXICON: srsly.json_dumps(backbone.lexicon.to_dict()).encode()} | {
        NETWORK + name: data for name, data in network.items()
    }


def backbone_from_files(files: Mapping[str, bytes]) -> Backbone:
    network = {name.removeprefix(NETWORK): data for name, data in files.items() if name.startswith(NETWORK)}
    return Backbone(
        Lexicon.from_dict(srsly.json_loads(files[LEXICON])), Network(network) if network else None
    )
