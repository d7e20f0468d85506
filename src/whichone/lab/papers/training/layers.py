"""A layer that standardises its inputs, and the way from PyTorch's layers to NumPy's."""

import numpy as np
from torch import Tensor, nn

from whichone.lab.papers.model.networks import Linear


class Standardised(nn.Linear):
    """A linear layer whose inputs are first centred and scaled as those of `examples` need."""

    def __init__(self, examples: Tensor, outputs: int) -> None:
        super().__init__(examples.shape[-1], outputs)
        self.centre = examples.mean(0)
        self.scale = (examples - self.centre).square().mean().sqrt() + 1e-6

    def forward(self, x: Tensor) -> Tensor:
        return super().forward((x - self.centre) / self.scale)


def exported(layer: nn.Linear) -> Linear:
    weight, bias = layer.weight.detach(), layer.bias.detach()
    if isinstance(layer, Standardised):
        weight = weight / layer.scale
        bias = bias - weight @ layer.centre
    return Linear(np.array(weight.numpy()), np.array(bias.numpy()))
