"""Gathers the segmenter's cells into objects: each grows from the best seed that no earlier one has taken."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from whichone.arrays import Bools, Floats

EMBEDDING = 8
MAX_SEEDS = 200
MIN_CELLS = 4
MIN_NEW = 0.4
"""A seed whose object is mostly taken already is a second sighting of it."""
REACH = 3.0
"""The squared distance up to which a cell that no object took joins the nearest."""


@dataclass(frozen=True, eq=False)
class Group:
    margin: Floats
    """For each cell, positive where it belongs to this object rather than to another or to none."""
    quality: float
    """The IoU with the true object that the network expects."""


def group_cells(solid: Bools, quality_logits: Floats, embedding: Floats, weights: Floats) -> list[Group]:
    """`solid` and `quality_logits` are (rows, columns); `embedding` and `weights` have `EMBEDDING` such planes."""
    points, scales, quality = embedding[:, solid], weights[:, solid], expit(quality_logits[solid])
    free, taken = np.ones(len(quality), bool), np.zeros(len(quality), bool)
    seeds = []
    for _ in range(MAX_SEEDS):
        if not free.any():
            break
        seed = int(np.argmax(quality * free))
        near = scales[:, seed] @ (points - points[:, seed, None]) ** 2 < 1
        # The mean of the best cells round a seed is a steadier centre than the seed.
        trust = (near & ~taken) * quality**4 + 1e-12 * near
        centre, scale = points @ trust / trust.sum(), scales @ trust / trust.sum()
        members = scale @ (points - centre[:, None]) ** 2 < 1
        if np.count_nonzero(members & ~taken) >= max(MIN_CELLS, MIN_NEW * np.count_nonzero(members)):
            seeds.append((centre, scale, float(quality[members & ~taken].mean())))
            taken |= members
        free &= ~(members | near)
    if not seeds:
        return []
    centres, seed_scales, qualities = map(np.array, zip(*seeds, strict=True))
    margins = _margins(centres, seed_scales, embedding.reshape(EMBEDDING, -1)).reshape(-1, *solid.shape)
    return [Group(margin, float(value)) for margin, value in zip(margins, qualities, strict=True)]


def _margins(centres: Floats, scales: Floats, points: Floats) -> Floats:
    squared = scales @ points**2 - 2 * (scales * centres) @ points + (scales * centres**2).sum(axis=1, keepdims=True)
    distances = np.log(np.maximum(squared, 0).astype(np.float32) + 0.05)
    nearest, second = np.full((2, points.shape[1]), np.log(REACH), np.float32)
    for row in distances:
        nearest, second = np.minimum(nearest, row), np.minimum(second, np.maximum(nearest, row))
    return 3 * (np.where(distances == nearest, second, nearest) - distances)
