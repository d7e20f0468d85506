"""Turns the published SigLIP 2 checkpoint into ONNX towers."""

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
from whichone.models.graph import ACTIVATED_ZERO, Graph
from whichone.models.transformer import LAYERS, encoder_layers

WIDTH = 768
HEADS = 12
EPSILON = 1e-6
POSITION_TABLE = "vision_model.embeddings.position_embedding.weight"
_KEPT_PIECE = re.compile(r"<(pad|eos|unk|0x..)>|\u2581?[!-@\[-~\xdf-\xff]*")
_BLOCKS = 32
"""The table is read a little at a time, since it takes 0.8 GB."""


def prepare(source: Path, out: Path, *, int8: bool) -> None:
    graph = Graph(source / "model.safetensors", int8=int8)
    _image_tower(graph, graph.weight(POSITION_TABLE), out / "image.onnx")
    _text_tower(Graph(source / "model.safetensors", int8=int8), out / "text.onnx")
    _latin_pieces(source, out)


def prepare_low_res(source: Path, out: Path, adapter: Mapping[str, Floats], blend: Floats, *, int8: bool) -> None:
    if len(adapter.get(POSITION_SHIFTS, ())) != len(blend):
        raise InputError(f"{ADAPTER_FILE} is for another encoder; make it again with `whichone train adapter`")
    graph = Graph(source / "model.safetensors", adapter, int8=int8)
    _image_tower(graph, blend @ graph.weight(POSITION_TABLE) + adapter[POSITION_SHIFTS], out / "glance.onnx")


def _latin_pieces(source: Path, out: Path) -> None:
    """The tokenizer's pieces and their table, less the half that lower-case Latin text never meets."""
    vocabulary = json.loads((source / "tokenizer.json").read_bytes())["model"]["vocab"]
    rows = dict(sorted((row, piece) for piece, row in vocabulary.items() if _KEPT_PIECE.fullmatch(piece)))
    (out / "pieces.txt").write_text("\n".join(rows.values()), encoding="utf-8")
    pieces = []
    for block in np.array_split(list(rows), _BLOCKS):
        with safe_open(source / "model.safetensors", "numpy") as tensors:
            table = tensors.get_slice("text_model.embeddings.token_embedding.weight")
            pieces.append(table[int(block[0]) : int(block[-1]) + 1][block - block[0]].astype(np.float16))
    np.save(out / "pieces.npy", np.concatenate(pieces))


def _gelu(graph: Graph, x: str) -> str:
    return graph.op("FastGelu", x, domain="com.microsoft")


def _image_tower(graph: Graph, positions: Floats, path: Path) -> None:
    patches = graph.input("patches", np.float32, ["pictures", len(positions), 16 * 16 * 3])
    kernel, bias = graph.parameters("vision_model.embeddings.patch_embedding")
    x = graph.linear(patches, kernel.transpose(0, 2, 3, 1).reshape(WIDTH, -1), bias)
    x = graph.op("Add", x, graph.constant(positions))
    gelu = partial(_gelu, graph)
    attention = partial(graph.attention, heads=HEADS)
    x = encoder_layers(graph, x, "vision_model.encoder.layers", attention=attention, activation=gelu, epsilon=EPSILON)
    x = _attention_pool(graph, graph.layer_norm(x, "vision_model.post_layernorm", EPSILON))
    hidden = graph.layer_norm(x, "vision_model.head.layernorm", EPSILON)
    hidden = gelu(graph.dense(hidden, *graph.parameters("vision_model.head.mlp.fc1")))
    update = graph.dense(hidden, *graph.parameters("vision_model.head.mlp.fc2"), zero=ACTIVATED_ZERO)
    graph.save(path, embedding=graph.op("Add", x, update))


def _attention_pool(graph: Graph, x: str) -> str:
    """The one query is a constant, so it folds into the keys, and values are projected after pooling."""
    weights = graph.weight("vision_model.head.attention.in_proj_weight").reshape(3, HEADS, -1, WIDTH)
    biases = graph.weight("vision_model.head.attention.in_proj_bias").reshape(3, HEADS, 1, -1)
    query = weights[0] @ graph.weight("vision_model.head.probe").ravel() + biases[0, :, 0]
    keys = np.einsum("hd,hdw->hw", query, weights[1]) / np.sqrt(query.shape[1])
    scores = graph.op("MatMul", graph.constant(keys), graph.op("Transpose", x, perm=[0, 2, 1]))
    pooled = graph.op("MatMul", graph.op("Softmax", scores, axis=-1), x)
    by_head = graph.op("Reshape", pooled, graph.constant([-1, HEADS, 1, WIDTH], np.int64))
    values = graph.op("MatMul", by_head, graph.constant(weights[2].transpose(0, 2, 1)))
    values = graph.op("Add", values, graph.constant(biases[2]))
    joined = graph.op("Reshape", values, graph.constant([-1, WIDTH], np.int64))
    return graph.dense(joined, *graph.parameters("vision_model.head.attention.out_proj"))


def _text_tower(graph: Graph, path: Path) -> None:
    """For some of the 64 places. The keys and values of the others are given, and those of its own are returned."""
    positions = graph.constant(graph.weight("text_model.embeddings.position_embedding.weight"))
    places = graph.op("Gather", positions, graph.input("places", np.int64, ["places"]))
    x = graph.op("Add", graph.input("pieces", np.float32, [1, "places", WIDTH]), places)
    given, own = graph.input("given", np.float32, [2 * LAYERS, 1, "others", WIDTH]), list[str]()

    def joined(part: str) -> str:
        others = graph.op("Gather", given, graph.constant(len(own), np.int64))
        own.append(part)
        return graph.op("Concat", part, others, axis=1)

    def attention(packed: str) -> str:
        queries, keys, values = graph.split(packed)
        return graph.op(
            "MultiHeadAttention", queries, joined(keys), joined(values), num_heads=HEADS, domain="com.microsoft"
        )

    gelu = partial(_gelu, graph)
    x = encoder_layers(graph, x, "text_model.encoder.layers", attention=attention, activation=gelu, epsilon=EPSILON)
    last = graph.op("Gather", x, graph.constant(-1, np.int64), axis=1)
    last = graph.layer_norm(last, "text_model.final_layer_norm", EPSILON)
    embedding = graph.linear(last, *graph.parameters("text_model.head"))
    graph.save(path, embedding=embedding, keys_and_values=graph.op("Concat", *own, axis=0))
