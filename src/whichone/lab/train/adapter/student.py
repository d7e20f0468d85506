"""SigLIP's image tower on the low-resolution grid, with low-rank updates beside its frozen weights."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from whichone.lab.train.loop import fast_precision
from whichone.lab.train.published_siglip import published_siglip
from whichone.models import Models
from whichone.models.adapter import POSITION_SHIFTS
from whichone.models.siglip import LOW_RES_GRID, PATCH_PX, position_blend

RANK = 16


class _Updated(nn.Module):
    def __init__(self, layer: nn.Linear | nn.Conv2d) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight.flatten(1), layer.bias
        outputs, inputs = self.weight.shape
        self.up = nn.Parameter(torch.zeros(outputs, RANK))
        self.down = nn.Parameter(torch.randn(RANK, inputs) / inputs**0.5)

    def forward(self, x: Tensor) -> Tensor:
        return functional.linear(x, self.weight, self.bias) + x @ self.down.T @ self.up.T


class Student(nn.Module):
    def __init__(self, models: Models) -> None:
        super().__init__()
        # The fused attention's backward pass is the slower one on a CPU.
        model = published_siglip(models, attn_implementation="eager")
        self.vision_model: Any = model.vision_model.requires_grad_(False)
        for name, layer in list(self.named_modules()):
            if type(layer) in (nn.Linear, nn.Conv2d):
                self.set_submodule(name, _Updated(layer))
        self.positions = (
            torch.tensor(position_blend(LOW_RES_GRID)) @ self.vision_model.embeddings.position_embedding.weight
        )
        self.shifts = nn.Parameter(torch.zeros_like(self.positions))

    @fast_precision()
    def forward(self, pictures: Tensor) -> Tensor:
        """Unit vectors for bytes of shape (batch, side, side, 3)."""
        tower = self.vision_model
        patches = functional.unfold(pictures.permute(0, 3, 1, 2) / 127.5 - 1, PATCH_PX, stride=PATCH_PX).mT
        tokens = tower.embeddings.patch_embedding(patches) + self.positions + self.shifts
        return functional.normalize(tower.head(tower.post_layernorm(tower.encoder(tokens).last_hidden_state)).float())

    def learned(self) -> dict[str, Tensor]:
        """By their names in the adapter's file."""
        layers = {name: layer for name, layer in self.named_modules() if isinstance(layer, _Updated)}
        factors = {f"{name}.weight.{n}": one for name, layer in layers.items() for n, one in layer.named_parameters()}
        return {name: one for name, one in factors.items() if one.requires_grad} | {POSITION_SHIFTS: self.shifts}
