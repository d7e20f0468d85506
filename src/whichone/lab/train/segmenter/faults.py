"""What real cameras do to a perfect render, drawn afresh for every training image.

The simulator's own sensor is kept out of training, so that it is a fair test afterwards.
"""

import torch
from torch import Tensor

from whichone.lab.train.segmenter.chance import (
    blurred,
    dilated,
    field,
    log_uniform,
    per_object,
    pixel_grid,
    sampled,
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


def measured(depth_m: Tensor, ids: Tensor, pixel_angle: Tensor) -> Tensor:
    """Depth as a structured-light or a stereo camera reads it; 0 where it reads nothing."""
    stereo = sometimes(depth_m, 0.4)
    depth_m = _ragged(torch.where(depth_m > 0, depth_m, 8.0))
    lost = _holes(depth_m, ids, pixel_angle) | (depth_m > uniform(depth_m, 2, 7))
    depth_m = _smoothed(depth_m, stereo)
    rough = torch.where(stereo, uniform(depth_m, 0.0005, 0.004), uniform(depth_m, 0, 0.0012))
    noise = (
        (field(depth_m, 2) + torch.randn_like(depth_m) * uniform(depth_m, 0, 0.8)) * log_uniform(depth_m, 2e-4, 1.5e-3)
        + (field(depth_m, 5) * uniform(depth_m, 0, 0.6) + field(depth_m, 14) * uniform(depth_m, 0, 1)) * rough
        + field(depth_m, 80) * uniform(depth_m, 0, 0.002)
    )
    speckle = torch.randn_like(depth_m) * uniform(depth_m, 0, 0.004) * sometimes(depth_m, 0.1)
    depth_m = (depth_m + noise * depth_m.clamp(0.6, 2.5) ** 2 + speckle).clamp(min=0.1)
    disparity_step = torch.where(stereo, 1e-4, log_uniform(depth_m, 0.001, 0.004))
    depth_m = 1 / ((1 / depth_m / disparity_step).round() * disparity_step)
    return (depth_m * 1000).round() / 1000 * ~lost


def _ragged(depth_m: Tensor) -> Tensor:
    """Outlines that wander by a pixel or two, and often bulge. Only edges move: surfaces stay smooth."""
    side = depth_m.shape[-1]
    wander = field(depth_m, 2, 2) * uniform(depth_m, 0, 0.7) + field(depth_m, 7, 2) * uniform(depth_m, 0, 1.0)
    moved = sampled(depth_m, pixel_grid(side) + wander * (2 / side), "nearest", "border")
    bulging = field(depth_m, 8) > uniform(depth_m, -1, 3)
    moved = torch.where(bulging, -dilated(-moved), moved)
    return torch.where((moved - depth_m).abs() > 0.012 * depth_m, moved, depth_m)


def _smoothed(depth_m: Tensor, stereo: Tensor) -> Tensor:
    """Matching windows round off creases and small steps; stereo also leaves pixels afloat between surfaces."""
    wide = sometimes(depth_m, 0.5)
    smooth = blurred(depth_m)
    smooth = torch.where(wide, blurred(smooth), smooth)
    smooth = torch.where(wide & stereo, blurred(blurred(smooth)), smooth)
    reach = torch.where(stereo, log_uniform(depth_m, 0.004, 0.05), log_uniform(depth_m, 0.002, 0.008))
    return torch.where((smooth - depth_m).abs() < reach, smooth, depth_m)


def _holes(depth_m: Tensor, ids: Tensor, pixel_angle: Tensor) -> Tensor:
    """Shadows of the projector, edges and grazing surfaces, shiny or dark patches, and specks."""
    columns = torch.arange(depth_m.shape[-1])
    disparity = uniform(depth_m, -0.02, 0.07).clamp(min=0) / (pixel_angle * depth_m)
    rightward, leftward = columns + disparity, (disparity - columns).flip(-1)
    shadow = torch.where(
        sometimes(depth_m, 0.5),
        rightward < rightward.cummax(dim=-1).values - 0.5,
        (leftward < leftward.cummax(dim=-1).values - 0.5).flip(-1),
    )
    blotches = field(depth_m, 3) * 0.6 + field(depth_m, 12) * 0.8
    relief = dilated(depth_m) + dilated(-depth_m)
    edges = (relief > log_uniform(depth_m, 5, 25) * pixel_angle * depth_m) & (blotches > uniform(depth_m, -1.5, 2.5))
    proneness = 4 - 4.5 * torch.rand(len(ids), 1, MAX_IDS) ** 6
    patches = blotches * 0.6 + field(depth_m, 24) * 0.8 > per_object(proneness, ids)
    specks = torch.rand_like(depth_m) < uniform(depth_m, -1.5, 0.15)
    return shadow | edges | patches | specks
