"""Builds ONNX transformers straight from a safetensors file, so that no PyTorch is needed."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike, DTypeLike
from onnx import helper, numpy_helper
from safetensors import safe_open

from whichone.base.arrays import Floats

# Without VNNI, x86 sums pairs of unsigned-by-signed byte products in 16 bits. Weights within +-64 cannot
# overflow that sum, so every processor computes the same integers.
WEIGHT_LIMIT = 64
SIGNED_ZERO, ACTIVATED_ZERO = 128, 16
"""The byte that stands for zero. After an activation little is negative, so the other values get twice the steps."""


class Graph:
    """An ONNX graph under construction. Values are referred to by the names that its methods return."""

    def __init__(
        self, safetensors_file: Path, adapter: Mapping[str, Floats] | None = None, *, int8: bool = True
    ) -> None:
        self._file, self._int8 = safetensors_file, int8
        self._adapter = adapter or {}
        self._nodes: list[onnx.NodeProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._constants: list[onnx.TensorProto] = []

    def weight(self, name: str) -> Floats:
        # Opened each time, or every page that was read would stay mapped and count as memory in use.
        with safe_open(self._file, "numpy") as tensors:
            weight = tensors.get_tensor(name).astype(np.float32, copy=False)
        if f"{name}.up" not in self._adapter:
            return weight
        return weight + (self._adapter[f"{name}.up"] @ self._adapter[f"{name}.down"]).reshape(weight.shape)

    def input(self, name: str, dtype: DTypeLike, shape: list[int | str]) -> str:
        self._inputs.append(
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), shape)
        )
        return name

    def constant(self, value: ArrayLike, dtype: DTypeLike = np.float32) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value, dtype), name))
        return name

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def parameters(self, *prefixes: str) -> tuple[Floats, Floats]:
        """The weights and biases of the named layers, stacked along their outputs."""
        weights, biases = ([self.weight(f"{prefix}.{part}") for prefix in prefixes] for part in ("weight", "bias"))
        return np.concatenate(weights), np.concatenate(biases)

    def lookup(self, table: str, indices: str) -> str:
        rows = self.op("Gather", self.constant(self.weight(table), np.float16), indices)
        return self.op("Cast", rows, to=onnx.TensorProto.FLOAT)

    def layer_norm(self, x: str, prefix: str, epsilon: float) -> str:
        return self.op("LayerNormalization", x, *map(self.constant, self.parameters(prefix)), epsilon=epsilon)

    def linear(self, x: str, weight: Floats, bias: Floats) -> str:
        """A full-precision layer; `weight` is (outputs, inputs)."""
        return self.op("Add", self.op("MatMul", x, self.constant(weight.T)), self.constant(bias))

    def dense(self, x: str, weight: Floats, bias: Floats, *, zero: int = SIGNED_ZERO) -> str:
        """As `linear`, but in int8 where the graph is.

        Each token has its own scale. So a few huge tokens cost the rest no precision, and a batch changes no result.
        """
        if not self._int8:
            return self.linear(x, weight, bias)
        weight_steps = np.maximum(np.abs(weight).max(axis=1), 1e-12) / WEIGHT_LIMIT
        integers = self.constant(np.round(weight.T / weight_steps), np.int8)
        last_axis, one, zero_byte = self.constant([-1], np.int64), self.constant(1), self.constant(zero, np.uint8)
        above = self.op("Div", self.op("ReduceMax", x, last_axis), self.constant(255 - zero))
        below = self.op("Div", self.op("ReduceMin", x, last_axis), self.constant(-zero))
        steps = self.op("Max", above, below, self.constant(1e-12))
        operands = self.op("QuantizeLinear", self.op("Div", x, steps), one, zero_byte), integers
        product = self.op(
            "MatMulIntegerToFloat", *operands, one, self.constant(weight_steps), zero_byte, domain="com.microsoft"
        )
        return self.op("Add", self.op("Mul", product, steps), self.constant(bias))

    def split(self, packed: str) -> list[str]:
        """The queries, keys and values in (batch, tokens, 3 x width)."""
        parts = [f"{packed}.{part}" for part in "qkv"]
        self._nodes.append(helper.make_node("Split", [packed], parts, axis=-1, num_outputs=3))
        return parts

    def attention(self, packed: str, heads: int, bias: str = "") -> str:
        """Self-attention over (batch, tokens, 3 x width) queries, keys and values."""
        return self.op("MultiHeadAttention", *self.split(packed), "", "", bias, num_heads=heads, domain="com.microsoft")

    def save(self, path: Path, **outputs: str) -> None:
        """Write the graph; `outputs` gives each result its public name."""
        self._nodes += [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        results = [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in outputs]
        model = helper.make_model(
            helper.make_graph(self._nodes, path.stem, self._inputs, results, self._constants),
            opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)],
            ir_version=9,
        )
        onnx.save(model, path, save_as_external_data=True, location=f"{path.name}.data")
