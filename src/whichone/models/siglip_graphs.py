"""Turns the published SigLIP 2 checkpoint into int8 ONNX towers."""

import json
import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import numpy as np
from safetensors import safe_open

from whichone.base.arrays import Floats
from whichone.base.errors import InputError
from whichone.models.adapter import ADAPTER_FILE, POSITION_SHIFTS
from whichone.models.graph import Graph
from whichone.models.transformer import encoder_layers

WIDTH = 768
HEADS = 12
EPSILON = 1e-6
POSITION_TABLE = "vision_model.embeddings.position_embedding.weight"
_KEPT_PIECE = re.compile(r"<(pad|eos|unk|0x..)>|\u2581?[!-@\[-~\xdf-\xff]*")
_BLOCKS = 32
"""The table is read a little at a time, since it takes 0.8 GB."""


def prepare(source: Path, out: Path) -> None:
    graph = Graph(source / "model.safetensors")
    _image_tower(graph, graph.weight(POSITION_TABLE), out / "image.onnx")
    _text_tower(Graph(source / "model.safetensors"), out / "text.onnx")
    _latin_pieces(source, out)


def prepare_low_res(source: Path, out: Path, adapter: Mapping[str, Floats], blend: Floats) -> None:
    if len(adapter.get(POSITION_SHIFTS, ())) != len(blend):
        raise InputError(f"{ADAPTER_FILE} is for another encoder; make it again with `whichone train adapter`")
    graph = Graph(source / "model.safetensors", adapter)
    _image_tower(graph, blend @ graph.weight(POSITION_TABLE) + adapter[POSITION_SHIFTS], out / "glance.onnx")


def _latin_pieces(source: Path, out: Path) -> None:
    """The tokenizer and the table of its pieces, less the half that lower-case Latin text never meets."""
    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    model = tokenizer["model"]
    rows = dict(sorted((row, piece) for piece, row in model["vocab"].items() if _KEPT_PIECE.fullmatch(piece)))
    model["vocab"] = kept = {piece: row for row, piece in enumerate(rows.values())}
    model["merges"] = [pair for pair in model["merges"] if "".join(pair) in kept and all(one in kept for one in pair)]
    (out / "tokenizer.json").write_text(json.dumps(tokenizer | {"added_tokens": []}), encoding="utf-8")
    pieces = []
    for block in np.array_split(list(rows), _BLOCKS):
        with safe_open(source / "model.safetensors", "numpy") as tensors:
            table = tensors.get_slice("text_model.embeddings.token_embedding.weight")
            pieces.append(table[int(block[0]) : int(block[-1]) + 1][block - block[0]].astype(np.float16))
    np.save(out / "pieces.npy", np.concatenate(pieces))


def _gelu(graph: Graph, x: str) -> str:
    return graph.op("FastGelu", x, domain="com.microsoft")


def _image_tower(graph: Graph, positions: Floats, path: Path) -> None:
    patches = graph.input("patches", np.float32, [1, len(positions), 16 * 16 * 3])
    kernel, bias = graph.parameters("vision_model.embeddings.patch_embedding")
    x = graph.linear(patches, kernel.transpose(0, 2, 3, 1).reshape(WIDTH, -1), bias)
    x = graph.op("Add", x, graph.constant(positions))
    gelu = partial(_gelu, graph)
    x = encoder_layers(
        graph, x, "vision_model.encoder.layers", activation=gelu, epsilon=EPSILON, linear=graph.linear_int8
    )
    x = _attention_pool(graph, graph.layer_norm(x, "vision_model.post_layernorm", EPSILON))
    hidden = graph.layer_norm(x, "vision_model.head.layernorm", EPSILON)
    hidden = gelu(graph.linear_blockwise(hidden, *graph.parameters("vision_model.head.mlp.fc1")))
    update = graph.linear_blockwise(hidden, *graph.parameters("vision_model.head.mlp.fc2"))
    graph.save(path, embedding=graph.op("Add", x, update))


def _attention_pool(graph: Graph, x: str) -> str:
    """The one query is a constant, so it folds into the keys, and values are projected after pooling."""
    weights = graph.weight("vision_model.head.attention.in_proj_weight").reshape(3, HEADS, -1, WIDTH)
    biases = graph.weight("vision_model.head.attention.in_proj_bias").reshape(3, HEADS, 1, -1)
    query = weights[0] @ graph.weight("vision_model.head.probe").ravel() + biases[0, :, 0]
    keys = np.einsum("hd,hdw->hw", query, weights[1]) / np.sqrt(query.shape[1])
    scores = graph.op("MatMul", graph.constant(keys), graph.op("Transpose", x, perm=[0, 2, 1]))
    pooled = graph.op("MatMul", graph.op("Softmax", scores, axis=-1), x)
    by_head = graph.op("Reshape", pooled, graph.constant([HEADS, 1, WIDTH], np.int64))
    values = graph.op("MatMul", by_head, graph.constant(weights[2].transpose(0, 2, 1)))
    values = graph.op("Add", values, graph.constant(biases[2]))
    joined = graph.op("Reshape", values, graph.constant([1, WIDTH], np.int64))
    return graph.linear_blockwise(joined, *graph.parameters("vision_model.head.attention.out_proj"))


def _text_tower(graph: Graph, path: Path) -> None:
    positions = graph.weight("text_model.embeddings.position_embedding.weight")
    x = graph.op("Add", graph.input("pieces", np.float32, [1, *positions.shape]), graph.constant(positions))
    gelu = partial(_gelu, graph)
    # Most of the rounding error arises in the first layers.
    x = encoder_layers(
        graph, x, "text_model.encoder.layers", activation=gelu, epsilon=EPSILON, linear=graph.linear_int8, fine_layers=3
    )
    last = graph.op("Gather", x, graph.constant(-1, np.int64), axis=1)
    last = graph.layer_norm(last, "text_model.final_layer_norm", EPSILON)
    graph.save(path, embedding=graph.linear(last, *graph.parameters("text_model.head")))
