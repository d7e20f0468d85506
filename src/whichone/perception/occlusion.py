"""Joins the two ends of a box or a lying can whose middle is hidden by something before it or on it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from whichone.base.arrays import Floats
from whichone.frames import Frame
from whichone.perception.cloud import depth_and_camera
from whichone.perception.footprints import Footprint
from whichone.perception.objects import SceneObject
from whichone.perception.regions import Region
from whichone.perception.support import Support

MAX_LENGTH_M = 0.42
MAX_GAP_M = 0.2
TOLERANCE_M = 0.008
_NEIGHBOURS = 4


@dataclass(frozen=True, eq=False)
class _Piece:
    points_m: Floats
    """In table coordinates."""
    top_m: float
    centre_m: Floats


def merge_occluded_parts(objects: Sequence[SceneObject], frame: Frame, support: Support) -> list[Region] | None:
    """The regions of the objects after joining; None if there is nothing to join."""
    pieces = {}
    for index, thing in enumerate(objects):
        if thing.position_reliable and thing.points_m is not None and len(thing.points_m) > 60:
            points = support.to_table(thing.points_m[::3])
            pieces[index] = _Piece(points, float(np.quantile(points[:, 2], 0.98)), points.mean(axis=0))
    links = np.zeros((len(objects), len(objects)), bool)
    for first, second in _neighbours(pieces):
        links[first, second] = _are_one_bar(pieces[first], pieces[second], frame, support)
    if not links.any():
        return None
    count, wholes = connected_components(links, directed=False)
    groups = [[objects[index] for index in np.flatnonzero(wholes == whole).tolist()] for whole in range(count)]
    return [
        Region.from_mask(np.any([part.mask for part in parts], axis=0), objectness=max(p.objectness for p in parts))
        for parts in groups
    ]


def _neighbours(pieces: dict[int, _Piece]) -> set[tuple[int, int]]:
    """Each piece with the nearest few of its height."""
    indices, tops_m = list(pieces), np.array([piece.top_m for piece in pieces.values()])
    centres_m = np.array([piece.centre_m for piece in pieces.values()]).reshape(-1, 3)
    apart_m = np.where(np.abs(tops_m[:, None] - tops_m) <= TOLERANCE_M, cdist(centres_m, centres_m), np.inf)
    return {
        (indices[min(row, column)], indices[max(row, column)])
        for row, nearest in enumerate(np.argsort(apart_m, kind="stable")[:, 1 : _NEIGHBOURS + 1].tolist())
        for column in nearest
        if apart_m[row, column] <= 0.8 * MAX_LENGTH_M
    }


def _are_one_bar(first: _Piece, second: _Piece, frame: Frame, support: Support) -> bool:
    """Of one width, in line, square at both ends, and with nothing but cover between them."""
    if not _is_covered_between(first, second, frame, support):  # the cheaper test, and few pairs pass it
        return False
    whole = Footprint.enclosing(np.concatenate([first.points_m, second.points_m]))
    near, far = whole.local(first.points_m), whole.local(second.points_m)
    if whole.sides_m[0] > MAX_LENGTH_M:
        return False
    along = int(np.abs(near.mean(axis=0) - far.mean(axis=0)).argmax())
    outward = np.sign(far[:, along].mean() - near[:, along].mean())
    width = whole.sides_m[1 - along]
    for points, way in ((near, -outward), (far, outward)):
        reach = points[:, along] * way
        # An upright mug or can narrows towards its end, so twins behind a box stay two.
        end = points[reach > np.quantile(reach, 0.99) - min(0.012, 0.08 * width) - 0.002, 1 - along]
        # Masks round off a far corner, but one corner will do.
        low, high = np.quantile(points[:, 1 - along], [0.02, 0.98])
        is_square = np.ptp(end) > 0.72 * width or (
            np.ptp(end) > width / 2 and min(end.min() - low, high - end.max()) < 0.04 * width
        )
        if np.ptp(points[:, 1 - along]) < 0.85 * width - TOLERANCE_M or not is_square:
            return False
    return True


def _is_covered_between(first: _Piece, second: _Piece, frame: Frame, support: Support) -> bool:
    """Lines from points of one piece to the nearest of the other pass behind something, and never over thin air."""
    starts, targets = (piece.points_m[:: max(1, len(piece.points_m) // 100)] for piece in (first, second))
    distances = cdist(starts, targets)
    if distances.min() > MAX_GAP_M:
        return False
    ends = targets[distances.argmin(axis=1)]
    starts = starts[distances.argmin(axis=0)[distances.argmin(axis=1)]]
    between = support.to_camera(np.linspace(starts, ends, 9)[1:-1].reshape(-1, 3))
    depth_m, camera = depth_and_camera(frame)
    columns, rows = np.clip(np.round(camera.project(between)), 0, np.subtract(frame.shape[::-1], 1)).astype(int).T
    seen = depth_m[rows, columns]
    hidden, empty = (seen > 0) & (seen < between[:, 2] - 0.015), seen > between[:, 2] + 0.015
    return bool(hidden.mean() > 0.5 and empty.mean() < 0.08)
