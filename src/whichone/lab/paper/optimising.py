"""The paper's optimiser, and the way from PyTorch's layers to NumPy's."""

from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import Tensor, nn

from whichone.paper.networks import Linear


def descending(network: nn.Module, loss: Callable[[], Tensor], *, steps: int, rate: float) -> Iterator[int]:
    """AdamW with a linear decay; yields the number of each step after it."""
    optimiser = torch.optim.AdamW(network.parameters(), rate, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, steps)
    for step in range(1, steps + 1):
        optimiser.zero_grad()
        loss().backward()
        optimiser.step()
        schedule.step()
        yield step


def descend(network: nn.Module, loss: Callable[[], Tensor], *, steps: int, rate: float) -> None:
    for _ in descending(network, loss, steps=steps, rate=rate):
        pass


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
