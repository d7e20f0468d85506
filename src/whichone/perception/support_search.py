"""Chooses the main support, which says where up is: the table, even where a wall or the floor is larger."""

from dataclasses import replace

import cv2
import numpy as np

from whichone.base.arrays import Bools, Floats
from whichone.base.errors import InputError
from whichone.frames import Frame
from whichone.perception.cloud import coarse_grid
from whichone.perception.depth_conventions import check_depth_convention
from whichone.perception.extrinsics import LEVEL_DEG, check_extrinsics, tilt_deg
from whichone.perception.label_map import LabelMap
from whichone.perception.labels import Label
from whichone.perception.planes import Plane, find_planes, tolerance_m
from whichone.perception.support import Support
from whichone.perception.workspace import Workspace

GRID_CELLS = 4800
MAX_TILT_COSINE = np.cos(np.radians(25))
"""With extrinsics, steeper surfaces are not supports."""
FURNITURE_SPAN_M = 0.55
"""A flat surface longer than this is part of the room, not the side of an object."""

_LEAST_LEVEL, _TOPS_OF_THINGS, _SURELY_NOT = 0.01, 0.05, 0.15
_LEAST_LOAD = 0.001
"""About the share of the image that things must fill to count as standing on a surface."""


def find_support(frame: Frame, workspace: Workspace | None = None, labels: LabelMap | None = None) -> Support | None:
    """None where the depth image is empty; a support that is not `seen` where it shows no fit surface.

    Raises ContradictionError, with the likely cause, where the surfaces in view contradict the depth or the extrinsics.
    """
    grid = coarse_grid(frame, GRID_CELLS)
    usable = grid[..., 2] > 0
    if not usable.any():
        return None
    if workspace:
        # Users put the floor of the box on the table top, so half of the table's points fall just below it.
        usable &= workspace.contains(grid, margin_m=0.05)
        if not usable.any():
            find_support(frame)  # wrong geometry moves the workspace too, and is then the cause to name
            axes = "optical frame, as there is no camera_to_base" if frame.camera_to_base is None else "base frame"
            raise InputError(f"the camera sees nothing inside the workspace; give it in metres in the {axes}")
    up: Floats | None = None if frame.camera_to_base is None else np.asarray(frame.camera_to_base[2, :3], np.float32)
    planes = find_planes(grid, usable)
    level, things, bodies = _shares_of_planes(planes, labels)
    # A person's back, close to the camera, bulges whatever the depth means.
    check_depth_convention(grid, [plane for plane, share in zip(planes, bodies, strict=True) if share < 0.5], up)
    supports = [_support(plane.normal, plane.offset_m, grid[plane.cells]) for plane in planes]
    spans = [max(cv2.minAreaRect(support.outline_m)[1]) for support in supports]
    furniture = [plane for plane, span in zip(planes, spans, strict=True) if span > FURNITURE_SPAN_M]
    scores, loads = _scores(planes, supports, furniture, grid, usable)
    if frame.camera_to_base is not None and planes:
        table = _evident_table(planes, scores, loads, frame.camera_to_base[2, :3])
        if table:
            check_extrinsics(frame.camera_to_base, table.normal)
    scores *= [_levelness(plane.normal, up) for plane in planes]
    scores *= _LEAST_LEVEL + level + _TOPS_OF_THINGS * things
    if max(scores, default=0) > 0:
        best = int(np.argmax(scores))
        normal = planes[best].normal
        if level[best] > _SURELY_NOT:
            walls = [plane for plane in furniture if abs(plane.normal @ normal) < 0.5]
            return replace(
                supports[best], walls=tuple(np.array([*wall.normal, wall.offset_m], float) for wall in walls)
            )
        # The tops of packed cartons are level, and the back of a shelf is upright.
        upright = np.array([0, -1, 0], np.float32) + normal[1] * normal
        up = up if up is not None else normal if things[best] > 0.5 or -normal[1] > 0.7 else upright
    if workspace:
        find_support(frame)  # as above
    up = np.array([0, -1, 0], np.float32) if up is None else up / np.linalg.norm(up)
    return _support(up, -float((grid[usable] @ up).min()), grid[usable], seen=False)


def _shares_of_planes(planes: list[Plane], labels: LabelMap | None) -> Floats:
    """(3, planes): how much of each the segmenter takes for a fixture's level surface, for objects, and for bodies."""
    if labels is None or not planes:
        return np.outer([1, 0, 0], np.ones(len(planes)))
    bodies = labels.labels[Label.PERSON] + labels.labels[Label.ROBOT]
    maps = cv2.resize(np.dstack([labels.level, labels.labels[Label.OBJECT], bodies]), planes[0].cells.shape[::-1])
    return np.transpose([maps[plane.cells].mean(axis=0) for plane in planes])


def _evident_table(planes: list[Plane], scores: Floats, loads: Floats, up: Floats) -> Plane | None:
    """The support by the depth alone, unless it may be a wall or ceiling, or a surface that is level rivals it."""
    looks_level = np.array([_levelness(plane.normal, None) for plane in planes])
    tilts_deg = np.array([tilt_deg(plane.normal, up) for plane in planes])
    scores = scores * looks_level
    best = int(np.argmax(scores))
    may_be_wall_or_ceiling = abs(tilts_deg[best] - 90) < LEVEL_DEG or looks_level[best] < 0.5
    if not planes[best].is_telling or (may_be_wall_or_ceiling and loads[best] < _LEAST_LOAD):
        return None
    rivals = (tilts_deg < LEVEL_DEG) & ((scores > scores[best] / 2) | (loads > max(loads[best], _LEAST_LOAD)))
    return None if rivals.any() else planes[best]


def _levelness(normal: Floats, up: Floats | None) -> float:
    """How well the normal suits a table. Without extrinsics: cameras are mostly upright and look down."""
    if up is not None:
        return float(normal @ up > MAX_TILT_COSINE)
    pitch = np.clip(np.arctan2(-normal[2], -normal[1]), 0, np.pi / 2)
    agreement = -normal[1] * np.cos(pitch) - normal[2] * np.sin(pitch)
    facing_camera = np.clip((-normal[2] - 0.9) / 0.07, 0, 1)  # A table from above, or a wall from the front.
    return float(0.1 + np.exp(12 * (agreement - 1)) * (1 - 0.7 * facing_camera))


def _scores(
    planes: list[Plane], supports: list[Support], furniture: list[Plane], grid: Floats, usable: Bools
) -> tuple[Floats, Floats]:
    """High for a surface that is wide, near, central and has things standing on it; and how much stands on each."""
    rows, columns = (np.linspace(-1, 1, size) for size in usable.shape)
    attention = np.exp(-(rows[:, None] ** 2) - columns**2) / np.maximum(grid[..., 2], 0.7) ** 2 / usable.size
    loose = usable & ~np.any([plane.cells for plane in furniture], axis=0)
    scores, loads = [], []
    for plane, support in zip(planes, supports, strict=True):
        share = attention[plane.cells].sum()
        roominess = min(cv2.contourArea(support.outline_m) / 0.12, 1.0) ** 2
        standing = attention[_standing(support, grid, loose & ~plane.cells)].sum()
        # What stands on the floor under a table is furniture.
        overhead = sum(attention[other.cells].sum() for other in furniture if other.lies_over(plane))
        scores.append(roominess * np.sqrt(share) * (0.004 + standing) / (1 + 10 * overhead / share))
        loads.append(standing)
    return np.array(scores), np.array(loads)


def _standing(support: Support, grid: Floats, loose: Bools) -> Bools:
    """The cells of things that are over the surface and come down to it."""
    on_table = support.to_table(grid)
    height = on_table[..., 2]
    over = loose & (height > 1.5 * tolerance_m(grid)) & (height < 0.35)
    over[over] = support.beyond_outline_m(on_table[over]) < 0
    count, labels = cv2.connectedComponents(over.view(np.uint8), connectivity=4)
    touches = np.bincount(labels[over & (height < 0.04)].astype(int), minlength=count) > 0
    return over & touches[np.asarray(labels, np.int32)]


def _support(up: Floats, camera_height_m: float, points_m: Floats, *, seen: bool = True) -> Support:
    up = up.astype(float) / np.linalg.norm(up.astype(float))
    ahead, image_up = (axis - (axis @ up) * up for axis in np.array([[0.0, 0, 1], [0, -1, 0]]))
    # The optical axis gives "away" whatever the roll, until the camera looks straight down.
    trust = np.clip((np.linalg.norm(ahead) - 0.2) / 0.2, 0, 1)
    away = trust * ahead + (1 - trust) * image_up
    away /= np.linalg.norm(away) + 1e-12
    transform = np.eye(4)
    transform[:3, :3] = np.cross(away, up), away, up
    transform[2, 3] = camera_height_m
    outline = cv2.convexHull((points_m @ transform[:2, :3].T).astype(np.float32))[:, 0]
    return Support(transform, outline.astype(np.float32), seen)
