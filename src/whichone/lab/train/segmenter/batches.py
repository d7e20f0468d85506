"""Training images cut from rendered views: zoomed, turned, repainted and seen through the simulator's sensor."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from typing_extensions import Self

from whichone.lab.sim import Sensor
from whichone.lab.train.segmenter import augmentation
from whichone.lab.train.segmenter.augmentation import MAX_IDS
from whichone.lab.train.segmenter.chance import (
    field,
    log_uniform,
    per_object,
    pixel_grid,
    sampled,
    sampled_depth,
    sometimes,
    uniform,
)
from whichone.lab.train.segmenter.renders import DEPTH_UNIT_M
from whichone.perception.outliner import CONTEXT, SIDE


@dataclass(frozen=True)
class Views:
    """Clean renders, all of one size."""

    rgb: Tensor
    """(views, 3, height, width) uint8."""
    depth: Tensor
    """(views, 1, height, width) int16, in `DEPTH_UNIT_M`."""
    ids: Tensor
    """(views, 1, height, width) uint8; 0 where there is no object."""
    geometry: Tensor
    """(views, 8): a, b, c, d of height = depth (a x + b y + c) + d with x and y from -1 to 1; the focal length in
    pixels; the x and y of the middle of the objects; and the highest id of an object of glass."""

    @classmethod
    def from_shards(cls, paths: Sequence[Path]) -> Self:
        shards = []
        for path in paths:
            with np.load(path) as arrays:
                shards.append([torch.from_numpy(array) for array in arrays.values()])
        return cls(*map(torch.cat, zip(*shards, strict=True)))


@dataclass(frozen=True)
class Batch:
    planes: Tensor
    """(batch, 6, side, side), as `perception.patches` makes them."""
    ids: Tensor
    registered: Tensor
    """Colour exactly in register with `ids`, for training without depth."""


def scene_batch(views: Views, size: int, side: int) -> Batch:
    chosen = torch.randint(len(views.ids), (size,))
    geometry = views.geometry[chosen][..., None, None]
    grid, zoom = _crop_grid(geometry[:, 5:7], views.ids.shape[2:], side)
    ids = sampled(views.ids[chosen].float(), grid, "nearest").long()
    depth = sampled_depth(views.depth[chosen] * DEPTH_UNIT_M, grid)
    colour = augmentation.repainted(sampled(views.rgb[chosen] / 255, grid), ids)
    in_frame = (grid.abs() < 1).all(dim=1, keepdim=True)
    pixel_angle = 1 / (zoom * geometry[:, 4:5])
    rise, camera_height = (geometry[:, :2] * grid).sum(dim=1, keepdim=True) + geometry[:, 2:3], geometry[:, 3:4]

    # Glass gives no depth, or that of the table behind it.
    lots = per_object(torch.rand(size, 1, MAX_IDS), ids)
    drawn_clear = ids <= geometry[:, 7:8]
    share = torch.where(drawn_clear, 0.5, 0.02)
    blank, see_through = (ids > 0) & (lots < share), (ids > 0) & (lots > 1 - share) & (rise < -0.2)
    off_table = (ids == 0) & ((depth * rise + camera_height).abs() > 0.01)
    depth = torch.where(see_through, -camera_height / rise.clamp(max=-0.2), depth)
    colour = augmentation.as_glass(colour, (blank | see_through) & ~drawn_clear, (ids == 0) & in_frame & ~off_table)

    perfect = sometimes(depth, 0.1)
    depth = torch.where(perfect, depth, _measured(depth, colour, pixel_angle))
    depth = depth * ~(blank | _filtered_out(grid, ids, off_table) | _margins(grid)) * in_frame
    colour = torch.where(perfect, colour, augmentation.photographed(colour)) * in_frame * 255
    shift = torch.randn(size, 2, 1, 1) * 1.6 + field(depth, 100, 2) * uniform(depth, 0, 1.2)
    shift = shift * uniform(depth, 0, 1.3) * ~perfect
    shifted = sampled(colour, pixel_grid(side) + shift * (2 / side), padding="border")
    plane_error = field(depth, 150) * uniform(depth, 0, 0.003)
    height = (depth * rise + camera_height + plane_error) * (depth > 0)
    return Batch(torch.cat([shifted, depth, height, pixel_angle.expand_as(depth)], dim=1), ids, colour)


def _measured(depth_m: Tensor, colour: Tensor, pixel_angle: Tensor) -> Tensor:
    """Each image through a sensor of its own. The offset of colour and the blind border are added to the whole view."""
    rng, readings = np.random.default_rng(int(torch.randint(2**31, ()))), []
    pictures = (255 * colour).byte().permute(0, 2, 3, 1).contiguous().numpy()
    for true_m, rgb, angle in zip(depth_m[:, 0].numpy(), pictures, pixel_angle.flatten().tolist(), strict=True):
        sensor = replace(Sensor.random(rng), colour_offset_px=(0, 0), blind_border_px=0)
        readings.append(sensor.depth(true_m, rgb, 1 / angle, np.zeros(true_m.shape, bool), rng))
    return torch.from_numpy(np.array(readings, np.float32))[:, None]


def _crop_grid(middle: Tensor, shape: torch.Size, side: int) -> tuple[Tensor, Tensor]:
    """Where in the view each pixel of the crop lies, and how many pixels of the crop make one of the view."""
    zoom = log_uniform(middle, 0.6, 1.6)
    turn = torch.where(sometimes(middle, 0.12), uniform(middle, -math.pi, math.pi), uniform(middle, -0.08, 0.08))
    mirror = torch.where(sometimes(middle, 0.5), -1, 1)
    x, y = (pixel_grid(side) * side / zoom * log_uniform(middle, 0.92, 1.08, 2)).split(1, dim=1)
    x, y = (x * turn.cos() - y * turn.sin()) * mirror / shape[1], (x * turn.sin() + y * turn.cos()) / shape[0]
    room = torch.cat([1 - side / zoom / length for length in (shape[1], shape[0])], dim=1).clamp(min=0)
    centre = (middle + uniform(middle, -0.25, 0.25, 2)).clamp(-room, room)
    return torch.cat([x, y], dim=1) + centre, zoom


def _filtered_out(grid: Tensor, ids: Tensor, off_table: Tensor) -> Tensor:
    """Some users cut the depth down to a workspace, which leaves out the room and parts of the table."""
    x, y = grid.split(1, dim=1)
    outside = (x.abs() - y * uniform(x, 0, 0.5) > uniform(x, 0.4, 1.2)) | (y < uniform(x, -1.2, -0.3))
    return (off_table | (outside & (ids == 0))) & sometimes(x, 0.2)


def _margins(grid: Tensor) -> Tensor:
    """Registered depth seldom reaches the edges of the colour image."""
    return (grid.abs() > uniform(grid, 0.8, 1.3, 2)).any(dim=1, keepdim=True)


def box_batch(batch: Batch, per_image: int) -> tuple[Tensor, Tensor, Tensor]:
    """For the outliner: planes (n, 7, side, side) round boxes as a detector would draw them, the true masks, and
    which of the crops hold an object at all."""
    ids, side = batch.ids, batch.ids.shape[-1]
    areas = object_areas(ids)
    odds = (areas > 40) + 1e-9
    odds[:, 0] = 1e-12
    chosen = torch.multinomial(odds, per_image, replacement=True)
    masks = (ids == chosen[..., None, None]).flatten(0, 1)[:, None]
    centre, half = _drawn_boxes(masks)
    reach = CONTEXT * (half * half.amax(dim=1, keepdim=True)).sqrt()
    offsets = pixel_grid(SIDE) * reach
    grid = centre + offsets
    planes, registered = (images.repeat_interleave(per_image, dim=0) for images in (batch.planes, batch.registered))
    with_depth = sometimes(planes, 0.5)
    colour = sampled(torch.where(with_depth, planes[:, :3], registered), grid)
    depth = sampled_depth(planes[:, 3:4], grid) * with_depth
    height = torch.where(
        depth == sampled(planes[:, 3:4], grid), sampled(planes[:, 4:5], grid), sampled(planes[:, 4:5], grid, "nearest")
    )
    pixel_angle = planes[:, 5:6, :1, :1] * reach.prod(dim=1, keepdim=True).sqrt() * (side / SIDE)
    in_box = (offsets.abs() < half).all(dim=1, keepdim=True)
    planes = torch.cat([colour, depth, height * (depth > 0), pixel_angle.expand_as(depth), in_box], dim=1)
    return planes, sampled(masks.float(), grid), ((chosen > 0) & (areas.gather(1, chosen) > 40)).flatten()


def _drawn_boxes(masks: Tensor) -> tuple[Tensor, Tensor]:
    """Centres and half sides (n, 2, 1, 1), from -1 to 1: mostly tight, at times as loose as people draw them."""
    side = masks.shape[-1]
    spans = torch.cat([masks.any(dim=2), masks.any(dim=3)], dim=1).float()
    low, high = spans.argmax(dim=2)[..., None, None], side - spans.flip(2).argmax(dim=2)[..., None, None]
    loose = sometimes(masks, 0.3) * uniform(masks, 0, 0.3)
    slip = (high - low + 10) * uniform(masks, 0, 0.05)
    low = low - (high - low) * loose * uniform(masks, 0.2, 1, 2) + slip * torch.randn_like(slip)
    high = high + (high - low) * loose * uniform(masks, 0.2, 1, 2) + slip * torch.randn_like(slip)
    low, high = low.clamp(0, side), high.clamp(0, side)
    return (low + high) / side - 1, ((high - low) / side).clamp(min=3 / side)


def object_areas(ids: Tensor) -> Tensor:
    """(batch, MAX_IDS): the pixels of each id, counted on every other row and column."""
    cells = ids[:, 0, ::2, ::2].flatten(1)
    return 4 * (cells[:, None] == torch.arange(MAX_IDS)[:, None]).sum(dim=2)
