"""The training loop: seeded, and resumable from its checkpoint with the same result."""

import random
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import astuple
from math import ceil
from pathlib import Path

import torch
from tqdm import tqdm
from transformers import AutoConfig, AutoModel, AutoTokenizer

from ..experts.neural.inputs import Splitter
from ..experts.neural.inventory import Inventory
from . import checkpoint
from .batches import Window, collate, cut_windows, group_windows
from .loss import head_losses
from .model import JointNetwork
from .pruning import prune
from .settings import Settings
from .shortcuts import ATTENTION, has_bfloat16, replace_dropout
from .targets import Targets, fingerprint

SECONDS_BETWEEN_CHECKPOINTS = 240
WARM_UP = 0.06
PIECES_TO_PRUNE_BY = 30_000


class Trainer:
    def __init__(self, settings: Settings, inventory: Inventory) -> None:
        self.settings, self.schedule = settings, settings.training
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.bfloat16 = self.schedule.bfloat16 and has_bfloat16(self.device)
        self.labels = fingerprint(astuple(inventory))
        torch.manual_seed(self.schedule.seed)
        torch.set_flush_denormal(True)  # tiny gradients otherwise slow a CPU more with each epoch
        name = settings.network.encoder
        tokenizer = AutoTokenizer.from_pretrained(name, add_prefix_space=True)
        self.tokenizer = tokenizer.backend_tokenizer.to_str()
        self.special_ids = [tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.unk_token_id]
        if None in self.special_ids:
            raise ValueError(f"{name} is not a BERT-like encoder: it has no start, end or unknown token.")
        self.padding_id = tokenizer.pad_token_id
        self.splitter = Splitter(self.tokenizer, self.special_ids)
        config = AutoConfig.from_pretrained(name)
        config.update({"attention_probs_dropout_prob": 0.0, "hidden_dropout_prob": self.schedule.dropout})
        attention = "sdpa" if self.device.type == "cuda" else ATTENTION
        transformer = AutoModel.from_pretrained(name, config=config, attn_implementation=attention)
        transformer.pooler = None
        replace_dropout(transformer)
        transformer.get_input_embeddings().requires_grad_(False)
        if self.schedule.frozen_layers:
            transformer.embeddings.requires_grad_(False)
            transformer.encoder.layer[: self.schedule.frozen_layers].requires_grad_(False)
        self.network = JointNetwork(transformer, config.hidden_size, settings.network.width, inventory)
        self.network.to(self.device)

    def start_from(self, path: Path) -> None:
        if checkpoint.read_notes(path)["labels"] != self.labels:
            raise ValueError(f"{path} was trained with other labels. Use the same paths.train for both runs.")
        checkpoint.restore(path, self.network)

    def run(
        self,
        documents: Callable[[random.Random], Sequence[Targets]],
        dev: Sequence[Targets],
        corpus: str,
        path: Path,
    ) -> None:
        """Train on what `documents` gives for each epoch. `corpus` is a fingerprint of that."""
        optimizer = self._optimizer()
        rates = [group["lr"] for group in optimizer.param_groups]
        run = fingerprint(
            [
                self.schedule.model_dump(),
                self.settings.network.model_dump(exclude={"margin", "quantize"}),
                corpus,
            ]
        )
        first_epoch = first_step = 0
        if path.exists():
            notes = checkpoint.read_notes(path)
            if notes["run"] != run:
                raise ValueError(
                    f"{path} comes from other settings or data. Delete it or choose another --output."
                )
            checkpoint.restore(path, self.network, optimizer)
            first_epoch, first_step = int(notes["epoch"]), int(notes["step"])

        def save(epoch: int, step: int) -> float:
            notes = {"run": run, "labels": self.labels, "epoch": str(epoch), "step": str(step)}
            checkpoint.save(path, self.network, optimizer if epoch < self.schedule.epochs else None, notes)
            return time.monotonic()

        saved = time.monotonic()
        for epoch in range(first_epoch, self.schedule.epochs):
            chance = random.Random(f"{self.schedule.seed} {epoch}")
            groups = self._groups(documents(chance), self.schedule.lower_case, chance)
            title = f"Epoch {epoch + 1}/{self.schedule.epochs}"
            if epoch == first_step == 0:
                self._prune(groups)
            self.network.train()
            steps = range(first_step, len(groups))
            for step in tqdm(
                steps, title, total=len(groups), initial=first_step, unit="batch", mininterval=2
            ):
                done = (epoch + (step + 0.5) / len(groups)) / self.schedule.epochs
                for group, rate in zip(optimizer.param_groups, rates, strict=True):
                    group["lr"] = rate * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
                torch.manual_seed(hash((self.schedule.seed, epoch, step)) % 2**32)
                (self._loss(groups[step]) / self.schedule.batch_pieces).backward()
                torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0, foreach=True)
                optimizer.step()
                optimizer.zero_grad()
                if time.monotonic() - saved > SECONDS_BETWEEN_CHECKPOINTS:
                    saved = save(epoch, step + 1)
            first_step = 0
            saved = save(epoch + 1, 0)
            tqdm.write(f"{title}, dev loss in 1,000 words: {self._dev_loss(dev)}")

    def _prune(self, groups: list[list[Window]]) -> None:
        self.network.eval()
        sample = groups[: ceil(PIECES_TO_PRUNE_BY / self.schedule.batch_pieces)]
        prune(self.network.encoder.transformer, self.settings.network.keep, map(self._loss, sample))

    def _optimizer(self) -> torch.optim.Optimizer:
        pretrained = {id(weight) for weight in self.network.encoder.transformer.parameters()}
        learning = [weight for weight in self.network.parameters() if weight.requires_grad]
        groups = [
            {"params": [w for w in learning if id(w) in pretrained], "lr": self.schedule.encoder_rate},
            {"params": [w for w in learning if id(w) not in pretrained], "lr": self.schedule.head_rate},
        ]
        return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)

    def _groups(
        self, documents: Sequence[Targets], lower_case: float, chance: random.Random
    ) -> list[list[Window]]:
        size = self.settings.network.window
        windows = [
            w for targets in documents for w in cut_windows(targets, self.splitter, size, lower_case, chance)
        ]
        return group_windows(windows, self.schedule.batch_pieces, chance)

    def _loss(self, windows: list[Window]) -> torch.Tensor:
        return torch.stack(list(self._losses(windows).values())).sum()

    def _losses(self, windows: list[Window]) -> dict[str, torch.Tensor]:
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16):
            return head_losses(self.network, collate(windows, self.splitter), self.padding_id)

    @torch.no_grad()
    def _dev_loss(self, dev: Sequence[Targets]) -> str:
        self.network.eval()
        totals: Counter[str] = Counter()
        for group in self._groups(dev, 0, random.Random(0)):
            totals.update({head: loss.item() for head, loss in self._losses(group).items()})
        words = sum(len(targets.words) for targets in dev)
        return ", ".join(f"{head} {1000 * total / words:.1f}" for head, total in totals.items())
