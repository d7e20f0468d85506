"""Makes things that the simulator has never held, or the adapter would learn our few objects and not the small size."""

import math

import torch
from torch import Tensor

from whichone.lab.train.segmenter.augmentation import photographed
from whichone.lab.train.segmenter.chance import field, log_uniform, pixel_grid, sampled, sometimes, uniform


def distorted(pictures: Tensor) -> Tensor:
    """Of square pictures (batch, 3, side, side) with values from 0 to 1."""
    own = _recoloured(_warped(pictures))
    other = _recoloured(_warped(pictures.roll(1, 0), wild=True))
    patches = torch.sigmoid(8 * (field(own, 72) - 0.5))
    share = torch.where(sometimes(own, 0.5), patches, uniform(own, 0, 0.5)) * sometimes(own, 0.3)
    # One object's shape in the print of another.
    printed = own * (other + 0.1) / (other.mean(dim=(2, 3), keepdim=True) + 0.1)
    mixed = torch.where(sometimes(own, 0.12), printed, torch.lerp(own, other, share))
    mixed = torch.where(sometimes(own, 0.15), pictures, mixed)
    return torch.lerp(mixed, photographed(mixed), uniform(own, 0, 1.5).clamp(max=1)).clamp(0, 1)


def _warped(pictures: Tensor, *, wild: bool = False) -> Tensor:
    turn = torch.where(sometimes(pictures, 0.8 if wild else 0.15), math.pi, 0.15) * uniform(pictures, -1, 1)
    zoom = torch.where(sometimes(pictures, 0.7 if wild else 0.2), log_uniform(pictures, 0.4, 2.5), 1.0)
    x, y = (pixel_grid(pictures.shape[-1]) * zoom * log_uniform(pictures, 0.8, 1.15, 2)).split(1, dim=1)
    grid = torch.cat([x * turn.cos() - y * turn.sin(), x * turn.sin() + y * turn.cos()], dim=1)
    bends = field(pictures, 80, 2) * uniform(pictures, -0.1, 0.12).clamp(min=0)
    return sampled(pictures, grid + bends + uniform(pictures, -0.1, 0.1, 2), padding="reflection")


def _recoloured(pictures: Tensor) -> Tensor:
    grey = pictures.mean(dim=1, keepdim=True)
    turn = uniform(pictures, -math.pi, math.pi) * sometimes(pictures, 0.5)
    across = (pictures.roll(1, 1) - pictures.roll(-1, 1)) / math.sqrt(3)
    turned = grey + (pictures - grey) * turn.cos() + across * turn.sin()
    return torch.where(sometimes(pictures, 0.08), turned + 1 - 2 * grey, turned).clamp(0, 1)
