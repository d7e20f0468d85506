"""The losses of DANN (Ganin et al.) and of DIRL (Tanwani, arXiv 2011.07589)."""

import torch
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn.functional import softplus

TRIPLET_MARGIN = 0.6
_KERNEL_VARIANCES = (0.01, 0.1, 0.5, 1.1)


def discriminator(width: int, outputs: int = 1) -> nn.Module:
    """Each output is a logit that an embedding is simulated."""
    return nn.Sequential(nn.Linear(width, 128), nn.LeakyReLU(), nn.Linear(128, outputs))


def reversed_gradient_loss(judge: nn.Module, sim: Tensor, real: Tensor, strength: float) -> Tensor:
    """DANN: the judge descends its loss, and the encoder climbs the same loss `strength` times as steeply."""
    sim, real = ((1 + strength) * x.detach() - strength * x for x in (sim, real))
    return _telling_apart(judge(sim), judge(real))


def marginal_loss(judge: nn.Module, sim: Tensor, real: Tensor) -> Tensor:
    """DIRL: the judge learns the domains, and the encoder makes real crops pass for simulated, not the reverse."""
    return _telling_apart(judge(sim.detach()), judge(real.detach())) + softplus(-_frozen(judge, real)).mean()


def conditional_loss(judges: nn.Module, sim: Tensor, sim_labels: Tensor, real: Tensor, real_labels: Tensor) -> Tensor:
    """As `marginal_loss` within each class: `judges` has an output a class, which sees only that class's crops."""
    of_sim, of_real = judges(sim.detach()).gather(1, sim_labels[:, None]), judges(real.detach())
    passing = _frozen(judges, real).gather(1, real_labels[:, None])
    return _telling_apart(of_sim, of_real.gather(1, real_labels[:, None])) + softplus(-passing).mean()


def triplet_distribution_loss(embeddings: Tensor, labels: Tensor) -> Tensor:
    """Gaussian kernels give each crop a distribution over the batch. By their KL divergence, a crop should be nearer
    to those of its class than to the rest, by a margin."""
    lengths = embeddings.square().sum(1)
    distances = (lengths[:, None] + lengths - 2 * embeddings @ embeddings.T).relu()
    kernel = torch.stack([(-distances / (2 * variance)).clamp(min=-30).exp() for variance in _KERNEL_VARIANCES]).sum(0)
    shares = kernel / kernel.sum(1, keepdim=True)
    divergence = (shares * shares.log()).sum(1, keepdim=True) - shares @ shares.log().T
    is_same = labels[:, None] == labels
    near, far = ((divergence * chosen).sum(1) / chosen.sum(1).clamp(min=1) for chosen in (is_same, ~is_same))
    return (near - far + TRIPLET_MARGIN).relu().mean()


def _telling_apart(of_sim: Tensor, of_real: Tensor) -> Tensor:
    return (softplus(-of_sim).mean() + softplus(of_real).mean()) / 2


def _frozen(judge: nn.Module, x: Tensor) -> Tensor:
    return functional_call(judge, {name: value.detach() for name, value in judge.named_parameters()}, (x,))
