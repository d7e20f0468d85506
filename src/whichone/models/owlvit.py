"""OWL-ViT B/32: boxes with class embeddings for an image, and the embeddings of phrases to match them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np
from tokenizers import Regex, Tokenizer, normalizers, pre_tokenizers, processors
from tokenizers.models import BPE

from whichone.base.arrays import Floats, Pixels
from whichone.models.store import Checkpoint, Models

if TYPE_CHECKING:
    from whichone.models.graph import Graph

CHECKPOINT = Checkpoint(
    "google/owlvit-base-patch32",
    "cbc355fb364588351c5d51c7f74465e8e7ec6f72",
    ("model.safetensors", "vocab.json", "merges.txt"),
)
SIDE = 768
PATCH = 32
GRID = SIDE // PATCH
MAX_TOKENS = 16
EPSILON = 1e-5
MEAN = np.array([0.48145466, 0.4578275, 0.40821073], np.float32) * 255
SPREAD = np.array([0.26862954, 0.26130258, 0.27577711], np.float32) * 255


@dataclass(frozen=True, eq=False)
class Detections:
    """One row for each of the 576 patches."""

    boxes: Floats
    """(x0, y0, x1, y1) in the pixels of the image; they may reach past its edges."""
    embeddings: Floats
    shifts: Floats
    scales: Floats

    def logits(self, phrase_embeddings: Floats) -> Floats:
        """(boxes, phrases): the log-odds that the box shows the phrase."""
        return (self.embeddings @ phrase_embeddings.T + self.shifts) * self.scales


def prepared(models: Models) -> Path:
    """The folder of its graphs, which are fetched and built if need be."""
    return models.prepared(CHECKPOINT, f"owlvit-v3-{models.precision}", partial(_prepare, int8=models.int8))


class OwlViT:
    def __init__(self, models: Models) -> None:
        folder = prepared(models)
        self._image = models.open(folder / "image.onnx")
        self._text = models.open(folder / "text.onnx")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))

    def detect(self, rgb: Pixels) -> Detections:
        height, width = rgb.shape[:2]
        shrinking = height * width > SIDE**2
        square = cv2.resize(rgb, (SIDE, SIDE), interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_CUBIC)
        patches = ((square - MEAN) / SPREAD).reshape(GRID, PATCH, GRID, PATCH, 3).transpose(0, 2, 4, 1, 3)
        outputs = self._image.run(None, {"patches": patches.reshape(1, GRID**2, -1)})
        boxes, embeddings, shifts, scales = (output[0] for output in outputs)
        centres, half_sizes = boxes[:, :2] * (width, height), boxes[:, 2:] * (width, height) / 2
        return Detections(np.hstack([centres - half_sizes, centres + half_sizes]), embeddings, shifts, scales)

    def embed(self, phrases: Sequence[str]) -> Floats:
        """A unit vector for each phrase."""
        encodings = self._tokenizer.encode_batch(list(phrases))
        return np.concatenate([self._embed(encoding.ids) for encoding in encodings])

    def _embed(self, ids: list[int]) -> Floats:
        causal = np.triu(np.full((1, 1, len(ids), len(ids)), -1e4, np.float32), 1)
        return self._text.run(None, {"ids": np.array([ids], np.int64), "causal": causal})[0]


def _prepare(source: Path, out: Path, *, int8: bool) -> None:
    from whichone.models.graph import Graph

    _save_image_tower(Graph(source / "model.safetensors", int8=int8), out / "image.onnx")
    _save_text_tower(Graph(source / "model.safetensors", int8=int8), out / "text.onnx")
    _tokenizer(source).save(str(out / "tokenizer.json"))


def _save_image_tower(graph: "Graph", path: Path) -> None:
    tower = "owlvit.vision_model"
    patches = graph.input("patches", np.float32, [1, GRID**2, 3 * PATCH**2])
    kernel = graph.weight(f"{tower}.embeddings.patch_embedding.weight")
    x = graph.dense(patches, kernel.reshape(len(kernel), -1), np.zeros(len(kernel), np.float32))
    x = graph.op("Concat", graph.constant(graph.weight(f"{tower}.embeddings.class_embedding")[None, None]), x, axis=1)
    x = graph.op("Add", x, graph.constant(graph.weight(f"{tower}.embeddings.position_embedding.weight")))
    x = _encoder(graph, graph.layer_norm(x, f"{tower}.pre_layernorm", EPSILON), tower, heads=12, fine_layers=3)
    x = graph.layer_norm(x, f"{tower}.post_layernorm", EPSILON)
    summary, cells = (
        graph.op("Gather", x, graph.constant(at, np.int64), axis=1) for at in ([0], range(1, GRID**2 + 1))
    )
    features = graph.layer_norm(graph.op("Mul", cells, summary), "layer_norm", EPSILON)

    hidden = features
    for layer in ("dense0", "dense1"):  # In int8, these would move a box's edge by several pixels.
        hidden = graph.op("Gelu", graph.linear(hidden, *graph.parameters(f"box_head.{layer}")))
    boxes = graph.op("Add", graph.linear(hidden, *graph.parameters("box_head.dense2")), graph.constant(_box_bias()))
    embeddings, shifts, scales = (
        graph.linear(features, *graph.parameters(f"class_head.{layer}"))
        for layer in ("dense0", "logit_shift", "logit_scale")
    )
    graph.save(
        path,
        boxes=graph.op("Sigmoid", boxes),
        embeddings=graph.op("LpNormalization", embeddings, axis=-1),
        shifts=shifts,
        scales=graph.op("Add", graph.op("Elu", scales), graph.constant(1.0)),
    )


def _box_bias() -> Floats:
    """Each patch starts from a box of its own size, centred on its lower right corner."""
    rows, columns = np.mgrid[1 : GRID + 1, 1 : GRID + 1].reshape(2, -1) / GRID
    prior = np.stack([columns, rows, *np.full((2, GRID**2), 1 / GRID)], axis=1)
    return np.log(prior + 1e-4) - np.log1p(1e-4 - prior)


def _save_text_tower(graph: "Graph", path: Path) -> None:
    tower = "owlvit.text_model"
    ids = graph.input("ids", np.int64, [1, "tokens"])
    causal = graph.input("causal", np.float32, [1, 1, "tokens", "tokens"])
    table = graph.constant(graph.weight(f"{tower}.embeddings.position_embedding.weight"))
    positions = graph.op("Slice", table, graph.constant([0], np.int64), graph.op("Shape", ids, start=1))
    x = graph.op("Add", graph.lookup(f"{tower}.embeddings.token_embedding.weight", ids), positions)
    x = _encoder(graph, x, tower, heads=8, attention_bias=causal)
    last = graph.op("Gather", x, graph.constant(-1, np.int64), axis=1)
    projection = graph.constant(graph.weight("owlvit.text_projection.weight").T)
    embedding = graph.op("MatMul", graph.layer_norm(last, f"{tower}.final_layer_norm", EPSILON), projection)
    graph.save(path, embedding=graph.op("LpNormalization", embedding, axis=-1))


def _encoder(graph: "Graph", x: str, tower: str, *, heads: int, attention_bias: str = "", fine_layers: int = 0) -> str:
    from whichone.models.transformer import encoder_layers

    return encoder_layers(
        graph,
        x,
        f"{tower}.encoder.layers",
        activation=lambda hidden: graph.op("QuickGelu", hidden, alpha=1.702, domain="com.microsoft"),
        epsilon=EPSILON,
        attention=partial(graph.attention, heads=heads, bias=attention_bias),
        fine_layers=fine_layers,
    )


def _tokenizer(source: Path) -> Tokenizer:
    """CLIP's byte-pair tokenizer, which the publisher keeps only as its two tables."""
    start, end = "<|startoftext|>", "<|endoftext|>"
    tables = str(source / "vocab.json"), str(source / "merges.txt")
    tokenizer = Tokenizer(BPE.from_file(*tables, end_of_word_suffix="</w>", unk_token=end))
    tokenizer.normalizer = normalizers.Sequence([normalizers.NFC(), normalizers.Lowercase()])
    words = pre_tokenizers.Split(Regex(r"'(?:s|t|re|ve|m|ll|d)|\p{L}+|\p{N}|[^\s\p{L}\p{N}]+"), "removed", invert=True)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([words, pre_tokenizers.ByteLevel(add_prefix_space=False)])
    marks = [(mark, tokenizer.token_to_id(mark)) for mark in (start, end)]
    tokenizer.post_processor = processors.TemplateProcessing(single=f"{start} $A {end}", special_tokens=marks)
    tokenizer.enable_truncation(MAX_TOKENS)
    return tokenizer
