"""Gathers the segmenter's cells into objects: each grows from the best seed that no earlier one has taken."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.special import expit

from whichone.base.arrays import Bools, Floats, Ints

EMBEDDING = 8
MAX_SEEDS = 200
MIN_CELLS = 4
MIN_NEW = 0.4
"""A seed whose object is mostly taken already is a second sighting of it."""
REACH = 3.0
"""The squared distance up to which a cell that no object took joins the nearest."""
SEAM = 3
"""Cells this far apart are compared across the border of two groups."""
MAX_SEAM_STEP = 0.7
MAX_SCRAP_STEP = 2.0
SCRAP_QUALITY = 0.6
SOUND_QUALITY = 0.5


@dataclass(frozen=True, eq=False)
class Group:
    margin: Floats
    """For each cell, positive where it belongs to this object rather than to another or to none."""
    quality: float
    """The IoU with the true object that the network expects."""


def group_cells(solid: Bools, quality_logits: Floats, embedding: Floats, weights: Floats) -> list[Group]:
    """`solid` and `quality_logits` are (rows, columns); `embedding` and `weights` have `EMBEDDING` such planes."""
    seeds = _seeds(embedding[:, solid], weights[:, solid], expit(quality_logits[solid]))
    if not seeds:
        return []
    centres, seed_scales, qualities = map(np.array, zip(*seeds, strict=True))
    distances = _log_distances(centres, seed_scales, embedding)
    margins = _margins(distances)
    labels = np.where(solid & (margins.max(axis=0) > 0), margins.argmax(axis=0), -1)
    count, wholes = connected_components(_links(labels, qualities, embedding, weights), directed=False)
    members_of = [wholes == whole for whole in range(count)]
    if count < len(seeds):
        margins = _margins(np.array([distances[parts].min(axis=0) for parts in members_of]))
    return [Group(margin, float(qualities[parts].max())) for margin, parts in zip(margins, members_of, strict=True)]


def _seeds(points: Floats, scales: Floats, quality: Floats) -> list[tuple[Floats, Floats, float]]:
    """The centre, weights and quality of each object among the foreground's cells."""
    free, taken = np.ones(len(quality), bool), np.zeros(len(quality), bool)
    powers, merit, seeds = np.vstack([points**2, points]), np.square(quality**2), []

    def within_reach(centre: Floats, scale: Floats) -> Bools:
        return np.concatenate([scale, -2 * scale * centre]) @ powers < 1 - scale @ centre**2

    for _ in range(MAX_SEEDS):
        if not free.any():
            break
        seed = int(np.argmax(quality * free))
        near = within_reach(points[:, seed], scales[:, seed])
        near[seed] = True  # whatever the rounding
        # The mean of the best cells round a seed is a steadier centre than the seed.
        cells = np.flatnonzero(near)
        trust = ~taken[cells] * merit[cells] + np.float32(1e-12)
        centre, scale = points[:, cells] @ trust / trust.sum(), scales[:, cells] @ trust / trust.sum()
        members = within_reach(centre, scale)
        if np.count_nonzero(members & ~taken) >= max(MIN_CELLS, MIN_NEW * np.count_nonzero(members)):
            seeds.append((centre, scale, float(quality[members & ~taken].mean())))
            taken |= members
        free &= ~(members | near)
    return seeds


def _links(labels: Ints, qualities: Floats, embedding: Floats, weights: Floats) -> Bools:
    """Which pairs of groups are parts of one object."""
    steps = _seam_steps(labels, len(qualities), embedding, weights)
    # Along a long or large object the embedding drifts, but takes no step.
    # Doubtful groups link nothing, or they would chain a whole heap together.
    is_sound = qualities > SOUND_QUALITY
    steps = np.where(is_sound, steps, np.inf)
    links = (steps < MAX_SEAM_STEP) & is_sound[:, None]
    # A doubtful scrap on a much larger object, such as a handle, needs less proof.
    sizes, hosts = np.bincount(labels[labels >= 0], minlength=len(qualities)), steps.argmin(axis=1)
    scraps = (qualities < SCRAP_QUALITY) & (sizes < 0.3 * sizes[hosts]) & (steps.min(axis=1) < MAX_SCRAP_STEP)
    links[scraps, hosts[scraps]] = True
    return links


def _seam_steps(labels: Ints, count: int, embedding: Floats, weights: Floats) -> Floats:
    """For each pair of groups, the median squared distance across their border; infinite if they have none."""
    pairs, distances = [], []
    for here, there in (np.s_[..., :, SEAM:], np.s_[..., :, :-SEAM]), (np.s_[..., SEAM:, :], np.s_[..., :-SEAM, :]):
        across = (labels[here] != labels[there]) & (labels[here] >= 0) & (labels[there] >= 0)
        squares = (embedding[here][:, across] - embedding[there][:, across]) ** 2
        distances.append((squares * (weights[here][:, across] + weights[there][:, across]) / 2).sum(axis=0))
        pairs.append(np.sort([labels[here][across], labels[there][across]], axis=0).T @ (count, 1))
    pair_of, distance = np.concatenate(pairs), np.concatenate(distances)
    steps = np.full((count, count), np.inf)
    for pair in np.flatnonzero(np.bincount(pair_of, minlength=1) > 3):
        steps.flat[pair] = np.median(distance[pair_of == pair])
    return np.minimum(steps, steps.T)


def _log_distances(centres: Floats, scales: Floats, embedding: Floats) -> Floats:
    """(seeds, rows, columns)."""
    points = embedding.reshape(EMBEDDING, -1)
    squared = scales @ points**2 - 2 * (scales * centres) @ points + (scales * centres**2).sum(axis=1, keepdims=True)
    return np.log(np.maximum(squared, 0).astype(np.float32) + 0.05).reshape(-1, *embedding.shape[1:])


def _margins(distances: Floats) -> Floats:
    nearest, second = np.full((2, *distances.shape[1:]), np.log(REACH), np.float32)
    for plane in distances:
        nearest, second = np.minimum(nearest, plane), np.minimum(second, np.maximum(nearest, plane))
    return 3 * (np.where(distances == nearest, second, nearest) - distances)
