"""Random changes of paint and light, so that a network cannot lean on the looks of our few objects."""

import torch
from torch import Tensor

from whichone.lab.train.segmenter.chance import (
    blurred,
    field,
    log_uniform,
    per_object,
    sometimes,
    uniform,
)

MAX_IDS = 32


def repainted(colour: Tensor, ids: Tensor) -> Tensor:
    """Colours (0 to 1) changed for each object alone; in some images for all alike, which leaves only shape."""
    batch = len(colour)
    tints = torch.rand(batch, 3, MAX_IDS)
    tints = torch.lerp(tints, tints.mean(dim=1, keepdim=True), torch.rand(batch, 1, MAX_IDS))
    tints = torch.where(sometimes(colour, 0.1)[..., 0], tints[..., :1], tints)
    amounts = (torch.rand(batch, 1, MAX_IDS) * 2.5 - 1.5).clamp(min=0)
    grey = colour.mean(dim=1, keepdim=True)
    shading = torch.lerp(grey * 1.6 + 0.3, torch.ones_like(grey), sometimes(colour, 0.03).float())
    amount = torch.where(sometimes(colour, 0.08), 1.0, per_object(amounts, ids))
    colour = torch.lerp(colour, per_object(tints, ids) * shading, amount)
    return torch.where(sometimes(colour, 0.3), colour.flip(1), colour).clamp(0, 1)


def as_glass(colour: Tensor, glass: Tensor, background: Tensor) -> Tensor:
    """Pales the glass pixels towards the colour of the background, and leaves their rims and some glints."""
    behind = (colour * background).sum(dim=(2, 3), keepdim=True) / (background.sum(dim=(2, 3), keepdim=True) + 1)
    inner = blurred(glass.float()) ** 2 * glass
    glints = (field(colour, 6) - 1.5).clamp(0, 1) * 0.4
    return torch.lerp(colour, behind + glints, inner * uniform(colour, -0.6, 0.8).clamp(min=0))


def photographed(colour: Tensor) -> Tensor:
    """Uneven light, white balance, exposure, blur or sharpening, and noise."""
    light = torch.exp(field(colour, 64) * uniform(colour, 0, 0.25) + field(colour, 12) * uniform(colour, 0, 0.05))
    exposure = log_uniform(colour, 0.6, 1.45) * torch.where(sometimes(colour, 0.1), 0.4, 1.0)
    colour = colour * light * exposure * log_uniform(colour, 0.85, 1.18, 3)
    colour = colour.clamp(1e-4, 1) ** log_uniform(colour, 0.6, 1.6)
    grey = colour.mean(dim=1, keepdim=True)
    chroma = torch.where(sometimes(colour, 0.5), blurred(colour - grey), colour - grey)
    colour = grey + chroma * uniform(colour, 0.3, 1.4) * ~sometimes(colour, 0.03)
    colour = torch.lerp(colour, blurred(colour), uniform(colour, -0.8, 1.3).clamp(max=1))
    noise = torch.randn_like(grey) + field(colour, 2, 3) * uniform(colour, 0, 0.8)
    return (colour + noise * log_uniform(colour, 0.002, 0.03)).clamp(0, 1)
