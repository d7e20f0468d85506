"""Muon for the convolutions and AdamW for the rest: in the few thousand steps we take, it gets further than AdamW."""

from typing import Any

import torch
from torch import nn

PEAK_RATE = 0.004
WARM_UP_STEPS = 40


class Optimiser:
    def __init__(self, network: nn.Module) -> None:
        self._network = network
        kernels = [value for name, value in network.named_parameters() if value.ndim == 4 and "head" not in name]
        others = [value for value in network.parameters() if not any(value is kernel for kernel in kernels)]
        # Muon takes only matrices, so it is given views that share the kernels' memory.
        self._matrices = {kernel: kernel.detach().permute(0, 2, 3, 1).view(len(kernel), -1) for kernel in kernels}
        self._parts = [
            torch.optim.Muon(self._matrices.values(), weight_decay=0.03, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.0),
        ]

    def step(self, done: int, total: int) -> None:
        """Use up the gradients. The rate rises, holds, and falls to nothing over the second half of the steps."""
        nn.utils.clip_grad_norm_(self._network.parameters(), 3.0)
        for kernel, matrix in self._matrices.items():
            matrix.grad = None if kernel.grad is None else kernel.grad.permute(0, 2, 3, 1).reshape_as(matrix)
        for part in self._parts:
            part.param_groups[0]["lr"] = PEAK_RATE * min((done + 1) / WARM_UP_STEPS, 1.0, 2 * (1 - done / total))
            part.step()
        self._network.zero_grad()

    def state_dict(self) -> list[dict[str, Any]]:
        return [part.state_dict() for part in self._parts]

    def load_state_dict(self, states: list[dict[str, Any]]) -> None:
        for part, state in zip(self._parts, states, strict=True):
            part.load_state_dict(state)
