import pytest
import torch

from whichone.lab.train.muon import Muon


@pytest.mark.parametrize("shape", [(12, 30), (30, 12)])
def test_it_takes_the_steps_of_pytorchs_own(shape):
    random = torch.Generator().manual_seed(0)
    start = torch.randn(shape, generator=random)
    ours, theirs = start.clone(), start.clone()
    optimisers = (
        Muon([ours], {"lr": 0.1, "weight_decay": 0.05}),
        torch.optim.Muon([theirs], lr=0.1, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
    )
    for _ in range(5):
        ours.grad = theirs.grad = torch.randn(shape, generator=random)
        for optimiser in optimisers:
            optimiser.step()
    assert (ours - theirs).norm() < 0.05 * (theirs - start).norm()
