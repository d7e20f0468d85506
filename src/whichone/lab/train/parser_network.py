"""The tagger's network, which is all of MiniLM but its table of word pieces with a small head, and its export."""

import copy
import io
import warnings
from pathlib import Path

import onnx
import torch
from onnx import helper
from onnxruntime.quantization import quantize_dynamic
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional
from transformers import BertConfig, BertModel

from whichone.base.files import replacing
from whichone.language.tagger import OUTPUTS
from whichone.language.tags import CLASSES, POINTERS, TAGS
from whichone.models.minilm import WIDTH

HIDDEN = 128
POINTER_WIDTH = 64
MAX_DISTANCE = 12
# The grammar's sentences are cleaner than people's, so the network is surer than it should be.
TEMPERATURE = 1.3


class Network(nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        config = BertConfig(
            vocab_size=1,
            hidden_size=WIDTH,
            num_hidden_layers=6,
            intermediate_size=4 * WIDTH,
            hidden_dropout_prob=0,  # No sentence of the grammar is seen twice.
            attention_probs_dropout_prob=0,
        )
        config._attn_implementation = "eager"  # The fused kernel is slower on short sentences.
        self.bert = BertModel(config, add_pooling_layer=False)
        weights = load_file(folder / "model.safetensors")
        self.table = weights.pop("embeddings.word_embeddings.weight")
        self.bert.load_state_dict(weights, strict=False)
        self.head = Head()

    def forward(self, pieces: Tensor, word_of_piece: Tensor) -> list[Tensor]:
        """Logits in the order of OUTPUTS, from rows of `table` and the word of each, which is -1 for padding."""
        x = self.bert.embeddings(inputs_embeds=pieces, token_type_ids=torch.zeros_like(word_of_piece))
        x = self.bert.encoder(x, attention_mask=(word_of_piece < 0)[:, None, None, :] * -1e4).last_hidden_state
        words = torch.arange(word_of_piece.max() + 1, device=pieces.device)  # type: ignore[call-overload]
        belongs = (word_of_piece[:, None, :] == words[:, None]).float()
        counts = belongs.sum(dim=2, keepdim=True)
        return self.head(belongs / counts.clamp(min=1) @ x, counts[..., 0] == 0)


class Head(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.neighbours = nn.LSTM(WIDTH, HIDDEN, batch_first=True, bidirectional=True)
        self.norm = nn.LayerNorm(WIDTH + 2 * HIDDEN)
        self.mix = nn.Sequential(nn.Linear(WIDTH + 2 * HIDDEN, WIDTH), nn.GELU())
        self.classify = nn.Linear(WIDTH, sum(map(len, CLASSES.values())))
        self.point = nn.Linear(WIDTH + 2 * HIDDEN, 2 * len(POINTERS) * POINTER_WIDTH)
        self.by_distance = nn.Linear(POINTER_WIDTH, 2 * MAX_DISTANCE + 1)

    def forward(self, vectors: Tensor, padding: Tensor) -> list[Tensor]:
        vectors = functional.layer_norm(vectors, (WIDTH,))
        x = self.norm(torch.cat([vectors, 3 * self.neighbours(vectors)[0]], dim=2))
        labels = self.classify(self.mix(x)).split([len(classes) for classes in CLASSES.values()], dim=2)
        return [*labels, *(self._pointers(x) + padding[:, None, None, :] * -1e4).unbind(dim=1)]

    def _pointers(self, x: Tensor) -> Tensor:
        batch, words = x.shape[:2]
        parts = self.point(x).reshape(batch, words, 2, len(POINTERS), POINTER_WIDTH)
        queries, keys = parts.permute(2, 0, 3, 1, 4).unbind()
        positions = torch.arange(words, device=x.device)
        distances = (positions[None, :] - positions[:, None]).clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE
        nearness = self.by_distance(queries).gather(3, distances.expand(batch, len(POINTERS), words, words))
        return queries @ keys.transpose(2, 3) / POINTER_WIDTH**0.5 + nearness


class _Probabilities(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = copy.deepcopy(network).cpu()

    def forward(self, pieces: Tensor, words: Tensor) -> list[Tensor]:
        return [(logits / TEMPERATURE).softmax(dim=2) for logits in self.network(pieces, words)]


def export(network: Network, vocabularies: dict[str, str], path: Path) -> None:
    exported = io.BytesIO()
    axes = {name: {1: "words", 2: "words"} if name in POINTERS else {1: "words"} for name in OUTPUTS}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # The tracing exporter keeps an LSTM as one operator for any length.
        torch.onnx.export(
            _Probabilities(network).eval(),
            (torch.zeros(1, 5, WIDTH), torch.tensor([[0, 1, 1, 2, 3]])),
            exported,  # type: ignore[arg-type]
            input_names=["pieces", "words"],
            output_names=list(OUTPUTS),
            dynamic_axes=axes | {"pieces": {1: "pieces"}, "words": {1: "pieces"}},
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(exported.getvalue())
    helper.set_model_props(model, {"tags": str(len(TAGS))} | vocabularies)
    with replacing(path) as partial:
        # Seven bits, so that every processor computes the same integers: see `models.graph.WEIGHT_LIMIT`.
        quantize_dynamic(model, partial, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True)
