"""Frozen word and sentence vectors from all-MiniLM-L6-v2."""

import shutil
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from onnxruntime import InferenceSession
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
        folder = models.prepared(CHECKPOINT, "minilm-v3", _prepare)
        self._models, self._folder = models, folder
        self.table = np.load(folder / "pieces.npy", mmap_mode="r")
        """Each word piece's vector, without context."""
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_PIECES)

    @cached_property
    def _session(self) -> InferenceSession:
        return self._models.open(self._folder / "encoder.onnx", on_cpu=True)

    def piece_vectors(self, ids: Sequence[int]) -> Floats:
        """Each word piece's vector in context."""
        return self._session.run(None, {"pieces": self.table[ids][None].astype(np.float32)})[0][0]

    def sentence_vector(self, text: str) -> Floats:
        """A unit vector; texts of like meaning lie close."""
        mean = self.piece_vectors(self.tokenizer.encode(text).ids).mean(axis=0)
        return mean / np.linalg.norm(mean)


def _prepare(source: Path, out: Path) -> None:
    from whichone.models.graph import Graph

    graph = Graph(source / "model.safetensors")
    np.save(out / "pieces.npy", graph.weight("embeddings.word_embeddings.weight").astype(np.float16))
    pieces = graph.input("pieces", np.float32, [1, "pieces", WIDTH])
    # Every piece is of the first segment, so that segment's vector folds into the positions.
    table = graph.weight("embeddings.position_embeddings.weight")
    table = table + graph.weight("embeddings.token_type_embeddings.weight")[0]
    length = graph.op("Shape", pieces, start=1, end=2)
    positions = graph.op("Slice", graph.constant(table), graph.constant([0], np.int64), length)
    x = graph.layer_norm(graph.op("Add", pieces, positions), "embeddings.LayerNorm", 1e-12)

    def add_and_norm(residual: str, x: str, prefix: str) -> str:
        update = graph.dense(x, *graph.parameters(f"{prefix}.dense"))
        return graph.layer_norm(graph.op("Add", residual, update), f"{prefix}.LayerNorm", 1e-12)

    for index in range(6):
        layer = f"encoder.layer.{index}"
        projections = graph.parameters(*(f"{layer}.attention.self.{part}" for part in ("query", "key", "value")))
        attended = graph.attention(graph.dense(x, *projections), heads=12)
        x = add_and_norm(x, attended, f"{layer}.attention.output")
        hidden = graph.op("Gelu", graph.dense(x, *graph.parameters(f"{layer}.intermediate.dense")))
        x = add_and_norm(x, hidden, f"{layer}.output")
    graph.save(out / "encoder.onnx", vectors=x)
    shutil.copyfile(source / "tokenizer.json", out / "tokenizer.json")
