"""Random values and small filters for batches of images (batch, channels, height, width)."""

import math
from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional


def uniform(like: Tensor, low: float, high: float, channels: int = 1) -> Tensor:
    """One value for each image."""
    return torch.empty(len(like), channels, 1, 1).uniform_(low, high)


def log_uniform(like: Tensor, low: float, high: float, channels: int = 1) -> Tensor:
    return uniform(like, math.log(low), math.log(high), channels).exp()


def sometimes(like: Tensor, probability: float) -> Tensor:
    return uniform(like, 0, 1) < probability


def field(like: Tensor, grain: int, channels: int = 1) -> Tensor:
    """Smooth noise of about unit spread whose features are `grain` pixels wide."""
    size = like.shape[2:]
    coarse = torch.randn(len(like), channels, size[0] // grain + 2, size[1] // grain + 2)
    return 1.5 * functional.interpolate(coarse, size, mode="bilinear")


def per_object(values: Tensor, ids: Tensor) -> Tensor:
    """Spreads a table (batch, channels, ids) over the pixels of `ids` (batch, 1, height, width)."""
    index = ids.flatten(2).expand(-1, values.shape[1], -1)
    return values.gather(2, index).unflatten(2, ids.shape[2:])


def blurred(images: Tensor) -> Tensor:
    """The mean of each 3x3 neighbourhood."""
    return _over_neighbours(images, torch.add) / 9


def smoothed(images: Tensor, cell: int) -> Tensor:
    """Averaged over squares of that side, and interpolated between them."""
    return functional.interpolate(functional.avg_pool2d(images, cell), scale_factor=float(cell), mode="bilinear")


def dilated(images: Tensor) -> Tensor:
    """The largest value of each 3x3 neighbourhood."""
    return _over_neighbours(images, torch.maximum)


def _over_neighbours(images: Tensor, combine: Callable[[Tensor, Tensor], Tensor]) -> Tensor:
    """Several times faster than PyTorch's pooling."""
    x = functional.pad(images, (1, 1, 1, 1), "replicate")
    x = combine(combine(x[..., :-2], x[..., 1:-1]), x[..., 2:])
    return combine(combine(x[..., :-2, :], x[..., 1:-1, :]), x[..., 2:, :])


def pixel_grid(side: int) -> Tensor:
    """The (x, y) of each pixel's centre from -1 to 1, as (1, 2, side, side)."""
    steps = (torch.arange(side) + 0.5) * (2 / side) - 1
    return torch.stack(torch.meshgrid(steps, steps, indexing="xy"))[None]


def sampled(images: Tensor, grid: Tensor, mode: str = "bilinear", padding: str = "zeros") -> Tensor:
    """The images at the places of `grid` (batch, 2, height, width)."""
    return functional.grid_sample(images, grid.permute(0, 2, 3, 1), mode, padding, align_corners=False)


def sampled_depth(depth_m: Tensor, grid: Tensor) -> Tensor:
    """Interpolated along surfaces, but not across their edges."""
    smooth, nearest = sampled(depth_m, grid), sampled(depth_m, grid, "nearest")
    return torch.where((smooth - nearest).abs() < 0.005 * nearest, smooth, nearest)
