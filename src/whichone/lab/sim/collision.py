"""Convex pieces that follow a mesh closely enough to hold things in a bowl and to grasp a rim."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import ConvexHull

from whichone.base.arrays import Floats
from whichone.lab.sim.splitting import Cut, best_cut, split_at, split_worst_first, thinned

_SECTORS = 12
_LEAST_POINTS = 80
_OVERLAP_M = 0.001
_WORTHWHILE_GAIN = 0.004
_CONVEX_WITHIN = 0.1
_FLAT_WITHIN_M = 0.0012


@dataclass(frozen=True)
class Cavity:
    """The hollow of an upright vessel."""

    centre_m: tuple[float, float]
    radius_m: float
    floor_m: float
    rim_m: float


def find_cavity(points_m: Floats) -> Cavity | None:
    """A round opening at the top, with nothing over the middle of its floor."""
    height = points_m[:, 2].max()
    rim = points_m[points_m[:, 2] > height - max(0.004, 0.06 * float(height)), :2]
    centre = (rim.min(0) + rim.max(0)) / 2
    rim_radii = np.linalg.norm(rim - centre, axis=1)
    radius = float(np.median(rim_radii))
    middle = points_m[np.linalg.norm(points_m[:, :2] - centre, axis=1) < 0.4 * radius, 2]
    if radius < 0.015 or rim_radii.std() > 0.12 * radius or not len(middle) or middle.max() > 0.55 * height:
        return None
    return Cavity((float(centre[0]), float(centre[1])), radius, float(middle.max()), float(height))


def convex_pieces(points_m: Floats, cavity: Cavity | None) -> tuple[Floats, ...]:
    """The corners of each piece, from points on the surface of an object that stands on z = 0."""
    # Scans have slightly uneven bottoms, on which they would rock.
    points_m = np.where(points_m[:, 2:] < _FLAT_WITHIN_M, points_m * (1, 1, 0), points_m)
    if cavity:
        return tuple(_corners(piece, azimuths=6) for piece in _vessel_pieces(points_m, cavity) if len(piece) >= 4)
    return tuple(_corners(piece, azimuths=16) for piece in _split_where_concave(points_m))


def _vessel_pieces(points_m: Floats, cavity: Cavity) -> list[Floats]:
    x, y = (points_m[:, :2] - cavity.centre_m).T
    z = points_m[:, 2]
    handle = np.hypot(x, y) > 1.12 * cavity.radius_m + 0.003
    if handle.mean() > 0.2:  # not a handle but a belly
        handle[:] = False
    floor = (z <= max(cavity.floor_m + 0.0005, 0.003)) & ~handle
    sector = ((np.arctan2(y, x) / (2 * np.pi) + 0.5) * _SECTORS).astype(int) % _SECTORS
    # The wall is cut where its profile bends most, or the lower hulls would fill the corner.
    bulge = np.hypot(x, y) / cavity.radius_m - (z - cavity.floor_m) / (cavity.rim_m - cavity.floor_m)
    knee = max(z[np.where(handle | floor, -np.inf, bulge).argmax()], cavity.floor_m + 0.006)
    bands = [~floor & (z <= knee + 0.001), z >= knee - 0.001]
    walls = [points_m[band & ~handle & (sector == index)] for band in bands for index in range(_SECTORS)]
    return [points_m[floor], points_m[handle], *walls]


def _split_where_concave(points_m: Floats) -> list[Floats]:
    """Cut the piece whose hull shrinks most, for as long as that frees a worthwhile share of the object's hull."""
    volume = _volume(thinned(points_m, 1000))
    if _gain(points_m) < _CONVEX_WITHIN * volume:
        return [points_m]
    return split_worst_first(points_m, _gain, _halves, tolerated=_WORTHWHILE_GAIN * volume)


def _gain(points_m: Floats) -> float:
    """The hull volume that the best cut frees."""
    if len(points_m) < _LEAST_POINTS:
        return 0.0
    sample_m = thinned(points_m, 1000)
    return _volume(sample_m) - sum(map(_volume, split_at(sample_m, _cut(points_m), overlap_m=_OVERLAP_M)))


def _halves(points_m: Floats) -> list[Floats]:
    return split_at(points_m, _cut(points_m), overlap_m=_OVERLAP_M)


def _cut(points_m: Floats) -> Cut:
    return best_cut(thinned(points_m, 200), _volume, overlap_m=2 * _OVERLAP_M)


def _corners(points_m: Floats, *, azimuths: int) -> Floats:
    """The points that reach furthest in a fan of directions, thickened if they lie in one plane."""
    azimuth, elevation = np.meshgrid(np.arange(azimuths) * 2 * np.pi / azimuths, np.radians([-80, -35, 0, 35, 80]))
    fan = np.stack([np.cos(azimuth) * np.cos(elevation), np.sin(azimuth) * np.cos(elevation), np.sin(elevation)])
    scaled = points_m / np.maximum(np.ptp(points_m, axis=0), 1e-3)
    corners = points_m[np.unique((fan.reshape(3, -1).T @ scaled.T).argmax(1))]
    _, spread, axes = np.linalg.svd(thinned(points_m, 50) - points_m.mean(0), full_matrices=False)
    if len(corners) < 6 or spread[2] < 1e-3:
        return np.concatenate([corners, *(corners + 5e-4 * axis for axis in axes)])
    return corners


def _volume(corners_m: Floats) -> float:
    return float(ConvexHull(corners_m, qhull_options="QJ").volume)
