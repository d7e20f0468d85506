"""Random changes of paint and light, so that a network cannot lean on the looks of our few objects."""

import torch
from torch import Tensor

from whichone.lab.train.segmenter.chance import (
    blurred,
    dilated,
    field,
    log_uniform,
    per_object,
    smoothed,
    sometimes,
    uniform,
)
from whichone.lab.train.segmenter.renders import MAX_IDS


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


def overprinted(colour: Tensor, ids: Tensor, printable: Tensor) -> Tensor:
    """Some things bear a picture of another scene, whose outlines are no objects."""
    chosen = per_object(torch.rand(len(colour), 1, MAX_IDS), ids) < 0.2 * sometimes(colour, 0.4)
    return torch.lerp(colour, colour.roll(1, dims=0), chosen * printable * uniform(colour, 0.3, 0.9))


def shaded(colour: Tensor, ids: Tensor, depth_m: Tensor, glass: Tensor) -> Tensor:
    """What the renderer lacks: dark seams and hollows, highlights, the rims of glass, and automatic exposure."""
    seams = (dilated(ids.float()) != ids).float()
    valid = (depth_m > 0).float()
    around = smoothed(depth_m, 16) / (smoothed(valid, 16) + 1e-6)
    hollows = ((depth_m - around) / (0.03 * around + 1e-6)).clamp(0, 1)
    dark = blurred(seams) * (uniform(colour, -0.4, 0.8) + 0.2 * field(colour, 20)).clamp(0, 1)
    colour = colour * (1 - dark * (ids > 0)) * (1 - smoothed(hollows, 2) * uniform(colour, -0.2, 0.6).clamp(min=0))
    gloss = (per_object(torch.rand(len(colour), 1, MAX_IDS), ids) < 0.3) | glass
    glints = (field(colour, 5) * 0.5 + field(colour, 24) - 1.5 + glass * 0.8).clamp(0, 1) * gloss
    rims = (glass * (1 - blurred(blurred(glass.float())))) * (uniform(colour, -0.6, 1) + 0.4 * field(colour, 12))
    gain = (0.48 / (colour.mean(dim=(1, 2, 3), keepdim=True) + 0.02)) ** uniform(colour, 0, 1.5).clamp(max=1)
    return (colour * gain + glints * uniform(colour, 0, 0.7) + rims * 0.5).clamp(0, 1)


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
