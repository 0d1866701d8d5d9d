"""The exported network: its files, and ONNX Runtime sessions that open lazily in each process."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from math import ceil
from typing import Any

import numpy as np
import srsly

from .encoding import Encoding
from .inputs import Pieces, Splitter
from .inventory import Inventory

DESCRIPTION, TOKENIZER = "network.json", "tokenizer.json"


class Network:
    def __init__(self, files: dict[str, bytes]) -> None:
        self.files = files
        description = srsly.json_loads(files[DESCRIPTION])
        self.hash: str = description["hash"]
        self.inventory = Inventory(**description["inventory"])
        self.window: int = description["window"]
        self.margin: int = description["margin"]
        self._special_ids = description["special_ids"]
        self._sessions: dict[tuple[int, str], Any] = {}

    def __reduce__(self) -> tuple[type, tuple]:
        return Network, (self.files,)

    @cached_property
    def splitter(self) -> Splitter:
        return Splitter(self.files[TOKENIZER].decode(), self._special_ids)

    def run(self, graph: str, **inputs: np.ndarray) -> list[np.ndarray]:
        return self._session(graph).run(None, inputs)

    def _session(self, graph: str) -> Any:
        key = os.getpid(), graph
        if key not in self._sessions:
            import onnxruntime

            options = onnxruntime.SessionOptions()
            # Threads take whole windows instead, so that no result depends on their number.
            options.intra_op_num_threads = options.inter_op_num_threads = 1
            options.enable_mem_pattern = False  # no two inputs have the same shape
            model = self.files[f"{graph}.onnx"]
            self._sessions[key] = onnxruntime.InferenceSession(
                model,
                options,
                ["CPUExecutionProvider"],
                disabled_optimizers=["SkipLayerNormFusion"],  # the fused operator is the slower one
            )
        return self._sessions[key]

    def encode(self, words: list[str], block_starts: list[int], threads: int = 1) -> Encoding:
        pieces = self.splitter.split(words, block_starts)
        session = self._session("encoder")

        def encode_window(window: tuple[int, int, int, int]) -> list[np.ndarray]:
            start, end, keep_from, keep_to = window
            ids, places = self.splitter.window(pieces, start, end)
            kept = places[keep_from - start : keep_to - start]
            return session.run(
                None, {"ids": ids[None], "places": kept, "shapes": pieces.shapes[keep_from:keep_to]}
            )

        first, *others = self._windows(pieces)
        arrays = encode_window(first)
        if others:
            arrays = [np.resize(array, (len(words), array.shape[1])) for array in arrays]

            def fill(window: tuple[int, int, int, int]) -> None:
                for array, part in zip(arrays, encode_window(window), strict=True):
                    array[window[2] : window[3]] = part

            if threads > 1:
                with ThreadPoolExecutor(threads) as pool:
                    list(pool.map(fill, others))
            else:
                for window in others:
                    fill(window)
        return Encoding(self, arrays[0], arrays[1], block_starts)

    def _windows(self, pieces: Pieces) -> list[tuple[int, int, int, int]]:
        """The words that each window reads, then those that it answers for: the rest are its margins."""
        length, room = len(pieces.ids), self.window - 2
        if length <= room:
            return [(0, len(pieces.first)) * 2]
        count = ceil((length - 2 * self.margin) / (room - 2 * self.margin))
        cuts = np.linspace(self.margin, length - self.margin, count + 1)
        cuts[[0, -1]] = 0, length
        edges, starts, ends = (
            np.searchsorted(pieces.first, cuts + by).tolist() for by in (0, -self.margin, self.margin)
        )
        return [w for w in zip(starts, ends[1:], edges, edges[1:], strict=False) if w[2] < w[3]]
