"""The one training loop: warm-up and decay, gradient clipping, and checkpoints to resume from."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.optim import AdamW, Optimizer
from tqdm import trange

from whichone.base.files import replacing

CHECKPOINT_EVERY_S = 30


@dataclass(frozen=True)
class Schedule:
    """The learning rate rises over `warm_up` steps, holds, and falls to nothing over the last `decay_share` of all."""

    steps: int
    peak_rate: float
    warm_up: int = 1
    decay_share: float = 1.0

    def rate(self, step: int) -> float:
        return self.peak_rate * min((step + 1) / self.warm_up, 1.0, (1 - step / self.steps) / self.decay_share)


def fit(
    weights: nn.Module | Mapping[str, Tensor],
    loss: Callable[[int], Tensor],
    schedule: Schedule,
    *,
    optimisers: Sequence[Optimizer] = (),
    max_gradient_norm: float | None = None,
    checkpoint: Path | None = None,
    after_step: Callable[[int], object] = lambda done: None,
) -> None:
    """Descend `loss(step)`, with AdamW unless `optimisers` are given.

    Args:
        weights: a network, or those of its tensors that change.
        optimisers: a "scale" among one's settings multiplies its learning rate.
        checkpoint: a file that is written now and then. Where it exists, training goes on from it.
        after_step: called with the number of steps that are done.
    """
    tensors = weights.state_dict(keep_vars=True) if isinstance(weights, nn.Module) else dict(weights)
    parameters = [tensor for tensor in tensors.values() if tensor.requires_grad]
    optimisers, done = optimisers or [AdamW(parameters, fused=True)], 0
    if checkpoint and checkpoint.exists():
        done, stored, states = torch.load(checkpoint, weights_only=True)
        for name, tensor in tensors.items():
            tensor.data.copy_(stored[name])
        for optimiser, state in zip(optimisers, states, strict=True):
            optimiser.load_state_dict(state)
    saved = time.monotonic()
    for step in trange(done, schedule.steps, desc="training", disable=None, leave=False):
        for parameter in parameters:
            parameter.grad = None
        loss(step).backward()
        if max_gradient_norm:
            nn.utils.clip_grad_norm_(parameters, max_gradient_norm)
        for optimiser in optimisers:
            group = optimiser.param_groups[0]
            group["lr"] = schedule.rate(step) * group.get("scale", 1)
            optimiser.step()
        if checkpoint and (time.monotonic() - saved > CHECKPOINT_EVERY_S or step + 1 == schedule.steps):
            with replacing(checkpoint) as partial:
                torch.save((step + 1, tensors, [optimiser.state_dict() for optimiser in optimisers]), partial)
            saved = time.monotonic()
        after_step(step + 1)


def fast_precision() -> torch.autocast:
    """bfloat16 halves the time on processors that have its instructions, and multiplies it many times on others."""
    return torch.autocast("cpu", torch.bfloat16, enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16")))
