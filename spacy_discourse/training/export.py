"""From the PyTorch network to the files that run without PyTorch."""

import hashlib
import io
import logging
import tempfile
import warnings
from dataclasses import asdict
from pathlib import Path
from typing import Any

import onnx
import srsly
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn
from transformers import AttentionInterface

from ..experts.neural.network import DESCRIPTION, TOKENIZER, Network
from .loop import Trainer
from .model import JointNetwork


class _FusedAttention(torch.autograd.Function):
    """Exports as ONNX Runtime's one attention operator, in place of a dozen small ones."""

    @staticmethod
    def forward(context: Any, query: Tensor, key: Tensor, value: Tensor, heads: int) -> Tensor:
        return query.clone()  # tracing needs only the shape

    @staticmethod
    def symbolic(graph: Any, query: Any, key: Any, value: Any, heads: int) -> Any:
        return graph.op("com.microsoft::MultiHeadAttention", query, key, value, num_heads_i=heads).setType(
            query.type()
        )


def _fused_attention(
    module: nn.Module, query: Tensor, key: Tensor, value: Tensor, *_: Any, **__: Any
) -> tuple:
    heads, size = int(query.shape[1]), int(query.shape[3])
    flat = (part.transpose(1, 2).reshape(1, -1, heads * size) for part in (query, key, value))
    return _FusedAttention.apply(*flat, heads), None


class _Encoder(nn.Module):
    def __init__(self, network: JointNetwork) -> None:
        super().__init__()
        self.encoder = network.encoder
        self.sizes = [part.stop - part.start for part in network.inventory.columns.values()]

    def forward(self, ids: Tensor, places: Tensor, shapes: Tensor) -> tuple[Tensor, Tensor]:
        vectors, logits = self.encoder(ids, places, shapes)
        return vectors, torch.cat([head.log_softmax(-1) for head in logits.split(self.sizes, dim=1)], dim=1)


class _BestBrackets(nn.Module):
    def __init__(self, network: JointNetwork) -> None:
        super().__init__()
        self.chart = network.chart

    def forward(self, vectors: Tensor, firsts: Tensor, lasts: Tensor) -> tuple[Tensor, Tensor]:
        """Each span's log-odds of having a bracket, and its best label."""
        logits = self.chart(vectors, firsts, lasts)
        best, labels = logits[:, 1:].max(dim=1)
        return best - logits[:, 0], labels + 1


def export(trainer: Trainer) -> Network:
    network, shape = trainer.network.cpu().eval(), trainer.settings.network
    AttentionInterface.register("onnx_fused", _fused_attention)
    transformer: Any = network.encoder.transformer
    transformer.config._attn_implementation = "onnx_fused"

    def numbers(*size: int) -> Tensor:
        return torch.ones(size, dtype=torch.int64)

    vectors = torch.zeros(7, shape.width)
    graphs = {
        "encoder": _graph(
            _Encoder(network),
            2,
            ids=(numbers(1, 9) * 5, 1),
            places=(numbers(7, 4), 0),
            shapes=(numbers(7), 0),
        ),
        "chart": _graph(
            _BestBrackets(network), 2, vectors=(vectors, 0), firsts=(numbers(5), 0), lasts=(numbers(5), 0)
        ),
        "pointers": _graph(
            network.pointers,
            1,
            vectors=(vectors, 0),
            layout=(numbers(7, 5), 0),
            anchors=(numbers(2), 0),
            explicit=(numbers(2), 0),
        ),
        "senses": _graph(
            network.senses,
            2,
            vectors=(vectors, 0),
            masks=(numbers(2, 3, 7).bool(), 0, 2),
            explicit=(numbers(2), 0),
        ),
    }
    if shape.quantize:
        graphs["encoder"] = _quantized(graphs["encoder"])
    files = {f"{name}.onnx": graph for name, graph in graphs.items()} | {
        TOKENIZER: trainer.tokenizer.encode()
    }
    description = {
        "hash": hashlib.sha256(b"".join(files.values())).hexdigest()[:16],
        "encoder": shape.encoder,
        "window": shape.window,
        "margin": shape.margin,
        "special_ids": trainer.special_ids,
        "inventory": asdict(network.inventory),
    }
    return Network(files | {DESCRIPTION: srsly.json_dumps(description).encode()})


def _graph(module: nn.Module, outputs: int, **inputs: tuple) -> bytes:
    """`inputs` gives an example of each input, then its axes of free size."""
    output_names = [f"output{number}" for number in range(outputs)]
    axes = {name: {axis: f"{name}{axis}" for axis in free} for name, (_, *free) in inputs.items()}
    file: Any = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            module.eval(),
            tuple(example for example, *_ in inputs.values()),
            file,
            input_names=list(inputs),
            output_names=output_names,
            dynamic_axes=axes | {name: {0: f"{name}0"} for name in output_names},
            opset_version=17,
            custom_opsets={"com.microsoft": 1} if isinstance(module, _Encoder) else None,
            dynamo=False,
        )
    return file.getvalue()


def _quantized(graph: bytes) -> bytes:
    """Int8 weights of 7 bits, so that sums cannot saturate on x86 processors without VNNI."""
    model = onnx.load_from_string(graph)
    weights = {tensor.name: tensor for tensor in model.graph.initializer}
    word_table = max(weights.values(), key=lambda tensor: tensor.dims[0] if len(tensor.dims) == 2 else 0).name
    nodes = [
        node.name
        for node in model.graph.node
        if word_table in node.input or (node.op_type == "MatMul" and node.input[1] in weights)
    ]
    logging.disable(logging.WARNING)  # the quantizer advises steps that do not apply to this graph
    try:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "encoder.onnx"
            quantize_dynamic(
                model,
                path,
                nodes_to_quantize=nodes,
                weight_type=QuantType.QInt8,
                per_channel=True,
                reduce_range=True,
                extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
            )
            return path.read_bytes()
    finally:
        logging.disable(logging.NOTSET)
