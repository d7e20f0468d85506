"""Frozen word and sentence vectors from all-MiniLM-L6-v2."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from whichone.base.arrays import Floats
from whichone.models.store import Checkpoint, Models

CHECKPOINT = Checkpoint(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    ("model.safetensors", "tokenizer.json"),
)
WIDTH = 384
MAX_PIECES = 512


class MiniLM:
    def __init__(self, models: Models) -> None:
        folder = models.prepared(CHECKPOINT, "minilm-v1", _prepare)
        self._session = models.open(folder / "encoder.onnx")
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_PIECES)

    def piece_vectors(self, ids: Sequence[int]) -> tuple[Floats, Floats, Floats]:
        """Each word piece's vector alone, after three layers of context, and after all six."""
        static, middle, last = self._session.run(None, {"ids": np.array([ids], np.int64)})
        return static[0], middle[0], last[0]

    def sentence_vector(self, text: str) -> Floats:
        """A unit vector; texts of like meaning lie close."""
        mean = self.piece_vectors(self.tokenizer.encode(text).ids)[-1].mean(axis=0)
        return mean / np.linalg.norm(mean)


def _prepare(source: Path, out: Path) -> None:
    from whichone.models.graph import Graph

    graph = Graph(source / "model.safetensors")
    ids = graph.input("ids", np.int64, [1, "pieces"])
    static = graph.lookup("embeddings.word_embeddings.weight", ids)
    # Every piece is of the first segment, so that segment's vector folds into the positions.
    table = graph.weight("embeddings.position_embeddings.weight")
    table = table + graph.weight("embeddings.token_type_embeddings.weight")[0]
    length = graph.op("Shape", ids, start=1)
    positions = graph.op("Slice", graph.constant(table), graph.constant([0], np.int64), length)
    states = [graph.layer_norm(graph.op("Add", static, positions), "embeddings.LayerNorm", 1e-12)]

    def add_and_norm(residual: str, x: str, prefix: str) -> str:
        update = graph.linear_blockwise(x, *graph.parameters(f"{prefix}.dense"))
        return graph.layer_norm(graph.op("Add", residual, update), f"{prefix}.LayerNorm", 1e-12)

    for index in range(6):
        x, layer = states[-1], f"encoder.layer.{index}"
        projections = graph.parameters(*(f"{layer}.attention.self.{part}" for part in ("query", "key", "value")))
        attended = graph.attention(graph.linear_blockwise(x, *projections), heads=12)
        x = add_and_norm(x, attended, f"{layer}.attention.output")
        hidden = graph.op("Gelu", graph.linear_blockwise(x, *graph.parameters(f"{layer}.intermediate.dense")))
        states.append(add_and_norm(x, hidden, f"{layer}.output"))
    graph.save(out / "encoder.onnx", static=static, middle=states[3], last=states[6])
    shutil.copyfile(source / "tokenizer.json", out / "tokenizer.json")
