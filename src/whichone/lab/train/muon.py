"""The Muon optimiser (Jordan et al.). PyTorch's own always computes in bfloat16, and takes no kernels."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn
from torch.optim import AdamW, Optimizer

from whichone.lab.train.loop import fast_precision

_MOMENTUM = 0.95
_QUINTIC = 3.4445, -4.7750, 2.0315
_RMS_OF_ADAMW = 0.2
"""Updates are scaled to it, so that both optimisers take the same learning rate."""


def muon_and_adamw(network: nn.Module, hidden: Iterable[Tensor], *, weight_decay: float) -> list[Optimizer]:
    """Muon for the `hidden` matrices and kernels, and AdamW for the rest. It needs far fewer steps."""
    chosen = dict.fromkeys(hidden)
    rest = [one for one in network.parameters() if one not in chosen]
    return [Muon(list(chosen), {"weight_decay": weight_decay}), AdamW(rest, betas=(0.9, 0.98), weight_decay=0)]


class Muon(Optimizer):
    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for weight in (one for one in group["params"] if one.grad is not None):
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            update = _orthogonalised(weight.grad.lerp(momentum.lerp_(weight.grad, 1 - _MOMENTUM), _MOMENTUM).flatten(1))
            weight.mul_(1 - group["lr"] * group["weight_decay"])
            weight.sub_(update.reshape(weight.shape), alpha=group["lr"] * _RMS_OF_ADAMW * max(update.shape) ** 0.5)


def _orthogonalised(matrix: Tensor) -> Tensor:
    """With all singular values near one, by Newton-Schulz iteration."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    (a, b, c), matrix = _QUINTIC, matrix / matrix.norm().clamp(min=1e-7)
    with fast_precision():
        for _ in range(5):
            gram = matrix @ matrix.T
            matrix = a * matrix + (b * gram + c * gram @ gram) @ matrix
    return matrix
