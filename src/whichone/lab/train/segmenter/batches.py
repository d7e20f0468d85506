"""Training images cut from rendered views: zoomed, turned, repainted, and with faults of depth."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from typing_extensions import Self

from whichone.lab.train.segmenter import augmentation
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
from whichone.lab.train.segmenter.depth_faults import degraded
from whichone.lab.train.segmenter.renders import DEPTH_UNIT_M, MAX_IDS
from whichone.perception.labels import COUNTABLE, Label
from whichone.perception.outliner import CONTEXT, SIDE


@dataclass(frozen=True)
class Views:
    """Clean renders, all of one size."""

    rgb: Tensor
    """(views, 3, height, width) uint8."""
    depth: Tensor
    """(views, 1, height, width) int16, in `DEPTH_UNIT_M`."""
    ids: Tensor
    """(views, 2, height, width) uint8: the id of the object or prop, and whether it is a fixture's level surface."""
    facts: Tensor
    """(views, 3, MAX_IDS) uint8: of each id its `Label`, whether it is clear, and whether it is held."""
    geometry: Tensor
    """(views, 3): the focal length in pixels, and the x and y of the middle of the objects, from -1 to 1."""

    @classmethod
    def from_shards(cls, paths: Sequence[Path]) -> Self:
        def read(path: Path) -> list[np.ndarray]:
            with np.load(path) as arrays:
                return list(arrays.values())

        with ThreadPoolExecutor() as pool:
            shards = [list(map(torch.as_tensor, arrays)) for arrays in pool.map(read, paths)]
        return cls(*map(torch.cat, zip(*shards, strict=True)))


@dataclass(frozen=True)
class Batch:
    planes: Tensor
    """(batch, 5, side, side), as `perception.patches` makes them."""
    ids: Tensor
    """Of what is `COUNTABLE`; 0 elsewhere."""
    labels: Tensor
    flags: Tensor
    """(batch, 3, side, side): level, clear and held."""
    registered: Tensor
    """Colour exactly in register with `ids`, for training without depth."""


def scene_batch(views: Views, size: int, side: int) -> Batch:
    chosen = torch.randint(len(views.ids), (size,))
    geometry = views.geometry[chosen][..., None, None]
    grid, zoom = _crop_grid(geometry[:, 1:], views.ids.shape[2:], side)
    ids, level = sampled(views.ids[chosen].float(), grid, "nearest").long().split(1, dim=1)
    labels, clear, held = per_object(views.facts[chosen].long(), ids).split(1, dim=1)
    depth = sampled_depth(views.depth[chosen] * DEPTH_UNIT_M, grid)
    drawn = sampled(views.rgb[chosen] / 255, grid)
    # Skin keeps its colour, and so do the like cartons of many images.
    keeps_colour = (labels == Label.PERSON) | (clear > 0) | sometimes(depth, 0.4)
    colour = torch.where(keeps_colour, drawn, augmentation.repainted(drawn, ids))
    colour = augmentation.overprinted(colour, ids, (labels <= Label.OBJECT) & (clear == 0))
    colour = augmentation.photographed(augmentation.shaded(colour, ids, depth, clear > 0))
    plain = sometimes(depth, 0.06)
    colour = torch.where(plain, drawn, colour) * (grid.abs() < 1).all(dim=1, keepdim=True) * 255
    depth = torch.where(plain, depth, degraded(depth, grid, ids, labels))
    shift = torch.randn(size, 2, 1, 1) * 1.6 + field(depth, 100, 2) * uniform(depth, 0, 1.2)
    shift = shift * uniform(depth, 0, 1.2) * ~plain * (depth.amax(dim=(2, 3), keepdim=True) > 0)
    shifted = sampled(colour, pixel_grid(side) + shift * (2 / side), padding="border")
    pixel_angle = 1 / (zoom * geometry[:, :1])
    countable = torch.stack([labels == label for label in COUNTABLE]).any(dim=0)
    planes = torch.cat([shifted, depth, pixel_angle.expand_as(depth)], dim=1)
    return Batch(planes, ids * countable, labels, torch.cat([level, clear, held], dim=1).float(), colour)


def _crop_grid(middle: Tensor, shape: torch.Size, side: int) -> tuple[Tensor, Tensor]:
    """Where in the view each pixel of the crop lies, and how many pixels of the crop make one of the view."""
    zoom = log_uniform(middle, 0.55, 1.6)
    turn = torch.where(sometimes(middle, 0.1), uniform(middle, -math.pi, math.pi), uniform(middle, -0.08, 0.08))
    mirror = torch.where(sometimes(middle, 0.5), -1, 1)
    x, y = (pixel_grid(side) * side / zoom * log_uniform(middle, 0.92, 1.08, 2)).split(1, dim=1)
    x, y = (x * turn.cos() - y * turn.sin()) * mirror / shape[1], (x * turn.sin() + y * turn.cos()) / shape[0]
    room = torch.cat([1 - side / zoom / length for length in (shape[1], shape[0])], dim=1).clamp(min=0)
    centre = (middle + uniform(middle, -0.25, 0.25, 2)).clamp(-room, room)
    return torch.cat([x, y], dim=1) + centre, zoom


def box_batch(batch: Batch, per_image: int) -> tuple[Tensor, Tensor, Tensor]:
    """For the outliner: planes (n, 6, side, side) round boxes as a detector would draw them, the true masks, and
    which of the crops hold an object at all."""
    ids, side = batch.ids * (batch.labels == Label.OBJECT), batch.ids.shape[-1]
    areas = object_areas(ids)
    odds = (areas > 40) + 1e-9
    odds[:, 0] *= 1e-12
    chosen = (odds / torch.empty_like(odds).exponential_()).topk(per_image, dim=1).indices
    masks = (ids == chosen[..., None, None]).flatten(0, 1)[:, None]
    centre, half = _drawn_boxes(masks)
    reach = CONTEXT * (half * half.amax(dim=1, keepdim=True)).sqrt()
    offsets = pixel_grid(SIDE) * reach
    grid = centre + offsets
    planes, registered = (images.repeat_interleave(per_image, dim=0) for images in (batch.planes, batch.registered))
    with_depth = sometimes(planes, 0.65)
    colour = sampled(torch.where(with_depth, planes[:, :3], registered), grid)
    depth = sampled_depth(planes[:, 3:4], grid) * with_depth
    pixel_angle = planes[:, 4:5, :1, :1] * reach.prod(dim=1, keepdim=True).sqrt() * (side / SIDE)
    in_box = (offsets.abs() < half).all(dim=1, keepdim=True)
    planes = torch.cat([colour, depth, pixel_angle.expand_as(depth), in_box], dim=1)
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
    return torch.zeros(len(ids), MAX_IDS, dtype=cells.dtype).scatter_add_(1, cells, torch.full_like(cells, 4))
