"""What real cameras, and users' own filters, do to depth beyond the simulator's sensor."""

import torch
from torch import Tensor

from whichone.lab.train.segmenter.chance import field, log_uniform, per_object, smoothed, sometimes, uniform
from whichone.lab.train.segmenter.renders import MAX_IDS
from whichone.perception.labels import Label


def degraded(depth_m: Tensor, grid: Tensor, ids: Tensor, labels: Tensor) -> Tensor:
    """`grid` says where in the view each pixel lies."""
    depth_m = _melted(depth_m) * (1 + field(depth_m, 14) * uniform(depth_m, 0, 0.005) * sometimes(depth_m, 0.3))
    lost = _dark(ids, labels) | _filtered_out(grid, labels) | _sparse(grid) | sometimes(depth_m, 0.05)
    # Registered depth seldom reaches the edges of the colour image.
    lost |= (grid.abs() > uniform(grid, 0.8, 1.3, 2)).any(dim=1, keepdim=True)
    # The same picture may be of small things close by, or of large ones far off.
    scale = torch.where(sometimes(depth_m, 0.25), log_uniform(depth_m, 0.17, 1.7), log_uniform(depth_m, 0.8, 1.2))
    return depth_m * scale * ~lost


def _melted(depth_m: Tensor) -> Tensor:
    """Stereo cameras round off whatever is small."""
    valid = (depth_m > 0).float()
    for cell, share in ((2, 0.2), (4, 0.15), (8, 0.05)):
        mean = smoothed(depth_m, cell) / (smoothed(valid, cell) + 1e-6)
        depth_m = torch.where(sometimes(valid, share) & ((mean - depth_m).abs() < 0.04 * depth_m), mean, depth_m)
    return depth_m


def _dark(ids: Tensor, labels: Tensor) -> Tensor:
    """Black or glossy things give no depth, in whole or in patches."""
    lots = per_object(torch.rand(len(ids), 1, MAX_IDS), ids) / torch.where(labels == Label.OBJECT, 1.0, 2.0)
    return (lots < 0.02) | ((lots < 0.07) & (field(ids, 16) + 0.5 * field(ids, 4) > uniform(ids, -1, 1)))


def _filtered_out(grid: Tensor, labels: Tensor) -> Tensor:
    """Some users cut the depth down to a workspace, which leaves out the room and parts of the table."""
    x, y = grid.split(1, dim=1)
    outside = (x.abs() - y * uniform(x, 0, 0.5) > uniform(x, 0.4, 1.2)) | (y < uniform(x, -1.2, -0.3))
    room = (labels == Label.BACKGROUND) | (labels == Label.FLOOR) | (labels == Label.FURNITURE)
    return (room | (outside & (labels != Label.OBJECT))) & sometimes(x, 0.12)


def _sparse(grid: Tensor) -> Tensor:
    """Depth that was projected into a finer image leaves a moire of gaps, or mere dots."""
    phases = grid * log_uniform(grid, 150, 900, 2) + field(grid, 24, 2) * uniform(grid, 0, 4)
    gaps = (phases.sin() > uniform(grid, -0.2, 1.2, 2)).any(dim=1, keepdim=True)
    gaps |= torch.rand(gaps.shape) < uniform(grid, -0.5, 0.6)
    return (gaps | (field(grid, 30) > uniform(grid, 0, 2))) & sometimes(grid, 0.12)
