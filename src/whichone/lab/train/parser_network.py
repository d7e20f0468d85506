"""The parser's trainable head, the frozen encoder under it, and the head's export."""

import io
import warnings
from pathlib import Path

import onnx
import torch
from onnx import helper
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional
from transformers import BertConfig, BertModel

from whichone.base.files import replacing
from whichone.lab.train.half_precision import store_in_half_precision
from whichone.language.tagger import OUTPUTS
from whichone.language.tags import CLASSES, POINTERS, TAGS
from whichone.models.minilm import WIDTH

HIDDEN = 192
POINTER_WIDTH = 64
MAX_DISTANCE = 12
# The grammar's sentences are cleaner than people's, so the network is surer than it should be.
TEMPERATURE = 1.4


class Encoder(nn.Module):
    """`models.minilm.MiniLM` for batches: each word's mean vector alone and after three layers."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        config = BertConfig(hidden_size=WIDTH, num_hidden_layers=3, num_attention_heads=12, intermediate_size=1536)
        config._attn_implementation = "eager"  # The fused kernel is slower on short sentences.
        self.bert = BertModel(config, add_pooling_layer=False).eval().requires_grad_(False)
        weights = load_file(folder / "model.safetensors")
        self.bert.load_state_dict({name: weights[name] for name in self.bert.state_dict()})

    def forward(self, ids: Tensor, word_of_piece: Tensor, words: int) -> Tensor:
        middle = self.bert(ids, attention_mask=word_of_piece >= 0).last_hidden_state
        vectors = torch.cat([self.bert.embeddings.word_embeddings(ids), middle], dim=2)
        belongs = (word_of_piece[:, None, :] == torch.arange(words, device=ids.device)[:, None]).float()
        return (belongs / belongs.sum(dim=2, keepdim=True).clamp(min=1)) @ vectors


class Head(nn.Module):
    """Two bidirectional LSTMs, with attention between them so that a phrase can find its earlier mention."""

    def __init__(self) -> None:
        super().__init__()
        width = 2 * HIDDEN
        self.dropout = nn.Dropout(0.1)
        self.project = nn.Linear(2 * WIDTH, 256)
        self.first = nn.LSTM(256, HIDDEN, batch_first=True, bidirectional=True)
        self.attend_in, self.attend_out = nn.Linear(width, 3 * 128), nn.Linear(128, width)
        self.second = nn.LSTM(width, HIDDEN, batch_first=True, bidirectional=True)
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(3))
        self.classify = nn.Sequential(nn.Linear(width, 256), nn.ReLU(), nn.Linear(256, sum(map(len, CLASSES.values()))))
        self.point = nn.Linear(width, 2 * len(POINTERS) * POINTER_WIDTH)
        self.by_distance = nn.Linear(POINTER_WIDTH, 2 * MAX_DISTANCE + 1)

    def forward(self, vectors: Tensor, padding: Tensor | None = None) -> list[Tensor]:
        """Logits in the order of OUTPUTS. `padding` is true at the positions that hold no word."""
        batch, words = vectors.shape[:2]
        blocked = 0.0 if padding is None else padding[:, None, None, :] * -1e4
        x = functional.layer_norm(vectors.reshape(batch, words, 2, WIDTH), (WIDTH,)).reshape(batch, words, 2 * WIDTH)
        x = self.norms[0](self.first(self.project(self.dropout(x)))[0])
        queries, keys, values = self.attend_in(x).reshape(batch, words, 3, 4, 32).permute(2, 0, 3, 1, 4).unbind()
        attended = (queries @ keys.transpose(2, 3) / 32**0.5 + blocked).softmax(dim=3) @ values
        x = self.norms[1](x + self.attend_out(attended.transpose(1, 2).reshape(batch, words, 128)))
        x = self.norms[2](x + 2 * self.second(x)[0])
        labels = self.classify(x).split([len(classes) for classes in CLASSES.values()], dim=2)
        return [*labels, *(self._pointers(x) + blocked).unbind(dim=1)]

    def _pointers(self, x: Tensor) -> Tensor:
        batch, words = x.shape[:2]
        parts = self.point(x).reshape(batch, words, 2, len(POINTERS), POINTER_WIDTH)
        queries, keys = parts.permute(2, 0, 3, 1, 4).unbind()
        positions = torch.arange(words, device=x.device)
        distances = (positions[None, :] - positions[:, None]).clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE
        nearness = self.by_distance(queries).gather(3, distances.expand(batch, len(POINTERS), words, words))
        return queries @ keys.transpose(2, 3) / POINTER_WIDTH**0.5 + nearness


class _Probabilities(nn.Module):
    def __init__(self, head: Head) -> None:
        super().__init__()
        self.head = Head()
        self.head.load_state_dict(head.state_dict())

    def forward(self, vectors: Tensor) -> list[Tensor]:
        return [(logits / TEMPERATURE).softmax(dim=2) for logits in self.head(vectors)]


def export(head: Head, vocabularies: dict[str, str], path: Path) -> None:
    exported = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # The tracing exporter keeps an LSTM as one operator for any length.
        torch.onnx.export(
            _Probabilities(head).eval(),
            (torch.zeros(1, 5, 2 * WIDTH),),
            exported,  # type: ignore[arg-type]
            input_names=["vectors"],
            output_names=list(OUTPUTS),
            dynamic_axes={
                name: {1: "words", 2: "words"} if name in POINTERS else {1: "words"} for name in ("vectors", *OUTPUTS)
            },
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(exported.getvalue())
    store_in_half_precision(model.graph)
    helper.set_model_props(model, {"tags": str(len(TAGS))} | vocabularies)
    with replacing(path) as partial:
        onnx.save(model, partial)
