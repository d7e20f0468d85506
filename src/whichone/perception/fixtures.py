"""Finds the surfaces, containers and furniture of a frame."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np
from scipy.ndimage import uniform_filter1d

from whichone.base.arrays import Bools, Floats
from whichone.base.boxes import box_ious, boxes_of
from whichone.perception.boxes_3d import placed_box
from whichone.perception.detected import SAME_IOU
from whichone.perception.explanation import reaches_in
from whichone.perception.footprints import Footprint
from whichone.perception.label_map import LabelMap
from whichone.perception.labels import Label
from whichone.perception.objects import Fixture, FixtureKind
from whichone.perception.regions import Region
from whichone.perception.support import SAME_LEVEL_M, Support

_SURFACES = (Label.FLOOR, Label.TABLE, Label.SHELF)
_LEAST_SURFACE, _LEAST_PIECE = 0.004, 0.015
"""Shares of the frame: a shelf may be seen almost edge on."""
_LEAST_POINTS = 12
_STEP_M = 0.06
"""Surfaces that are nearer in height are one, which the sensor has bent."""
_BIN_M = 0.01
_LIFTABLE_M = 0.28


def find_fixtures(labels: LabelMap, support: Support) -> tuple[Fixture, ...]:
    """From left to right, with ids from -1 down."""
    points = support.to_table(labels.points_m)
    surfaces = list(_surfaces(labels, points, support))
    pieces = [_piece(cells, labels, points, support) for cells in _pieces(labels)]
    fixtures = [
        *surfaces,
        *_boards_seen_edge_on(labels, points, support, surfaces),
        *(piece for piece in pieces if max(piece.size_m or ()) > _LIFTABLE_M or reaches_in(piece)),
    ]
    return tuple(replace(one, id=-number) for number, one in enumerate(sorted(fixtures, key=lambda one: one.box), 1))


def is_a_fixture(region: Region, fixtures: Sequence[Fixture]) -> bool:
    """Whether the detector's box is round a container or furniture that the segmenter has found, or much of one."""
    for fixture in (one for one in fixtures if one.kind is not FixtureKind.SURFACE):
        iou = box_ious(boxes_of([region]), boxes_of([fixture])).item()
        if iou > SAME_IOU or (iou > SAME_IOU / 2 and fixture.mask_over(region.box)[region.mask_in_box].mean() > 0.7):
            return True
    return False


def _pieces(labels: LabelMap) -> Iterator[Bools]:
    """The cells of each container and piece of furniture. Its contents may part its walls in the picture."""
    for label in (Label.CONTAINER, Label.FURNITURE):
        own = labels.shows(label)
        whole = (own | (labels.shows(Label.OBJECT) & (label is Label.CONTAINER))).view(np.uint8)
        count, cores = cv2.connectedComponents(cv2.erode(whole, np.ones((5, 5))))
        for core in range(1, count):
            cells = own & cv2.dilate((cores == core).view(np.uint8), np.ones((5, 5))).view(bool)
            if cells.mean() > _LEAST_PIECE and np.count_nonzero(cells & labels.read) >= _LEAST_POINTS:
                yield cells


def _surfaces(labels: LabelMap, points_m: Floats, support: Support) -> Iterator[Fixture]:
    level, heights = (labels.level > 0.5) & labels.shows(*_SURFACES), points_m[..., 2]
    free, unread = level & labels.read, level & ~labels.read
    covers = labels.shows(Label.OBJECT, Label.CONTAINER, Label.ROBOT, Label.PERSON)
    while np.count_nonzero(free) >= _LEAST_POINTS:
        counts, edges = _histogram(heights[free])
        layer = free & (np.abs(heights - edges[counts.argmax()]) < _STEP_M)
        label = _SURFACES[labels.labels[list(_SURFACES)][:, layer].sum(axis=1).argmax()]
        if label is Label.FLOOR:
            layer |= free & labels.shows(Label.FLOOR) & (np.abs(heights - edges[counts.argmax()]) < 4 * _STEP_M)
        free &= ~layer
        # Tables of one height are told apart by the gap between them; a shelf goes on behind its dividers.
        joined = cv2.dilate((layer | unread | covers | (label is not Label.TABLE)).view(np.uint8), np.ones((3, 3)))
        parts = cv2.connectedComponents(joined)[1]
        for part in np.unique(parts[layer]):
            cells = layer & (parts == part)
            whole = _with_touching(cells, unread)
            height_m, least = float(np.median(heights[cells])), _LEAST_SURFACE if label is Label.SHELF else _LEAST_PIECE
            is_flat = (np.abs(heights[cells] - height_m) < _STEP_M / 3).mean() > 0.6 or label is Label.FLOOR
            if is_flat and whole.mean() > least and np.count_nonzero(cells) >= _LEAST_POINTS:
                own = support.at_level(height_m, points_m[cells])
                yield _fixture(label, whole, points_m[cells], own, labels, support)


def _boards_seen_edge_on(
    labels: LabelMap, points_m: Floats, support: Support, surfaces: Sequence[Fixture]
) -> Iterator[Fixture]:
    """The points of a shelf's uprights spread over all heights, and those of a board's edge gather at one."""
    shelf, heights = labels.shows(Label.SHELF) & labels.read, points_m[..., 2]
    if shelf.mean() < _LEAST_PIECE:
        return
    front = shelf & (points_m[..., 1] <= np.median(points_m[shelf, 1]))
    counts, edges = _histogram(heights[front])
    known = [one.support.height_over(support) for one in surfaces if one.support]
    for index in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts > 2.5 * np.median(counts[counts > 0]))]:
        board = front & (np.abs(heights - edges[index]) < _STEP_M / 2)
        runs_across = board.any(axis=0).sum() > shelf.any(axis=0).sum() / 2
        if runs_across and all(abs(edges[index] - height) > 2 * _STEP_M for height in known):
            known.append(float(np.quantile(heights[board], 0.7)))
            own = replace(support.at_level(known[-1], points_m[shelf]), seen=False)
            yield _fixture(Label.SHELF, board, points_m[board], own, labels, support)


def _piece(cells: Bools, labels: LabelMap, points_m: Floats, support: Support) -> Fixture:
    """Things rest on a container's bottom, and on the widest level surface of furniture."""
    is_container = labels.labels[Label.CONTAINER, cells].sum() > labels.labels[Label.FURNITURE, cells].sum()
    own_m, level_m = points_m[cells & labels.read], points_m[cells & labels.read & (labels.level > 0.5), 2]
    lowest_m = float(np.quantile(own_m[:, 2], 0.02))
    if is_container:
        level_m = level_m[level_m < lowest_m + SAME_LEVEL_M]
    own = None
    if len(level_m) >= _LEAST_POINTS:
        counts, edges = _histogram(level_m)
        own = support.at_level(
            float(np.median(level_m[np.abs(level_m - edges[counts.argmax()]) < SAME_LEVEL_M])), own_m
        )
    elif is_container:
        own = replace(support.at_level(lowest_m, own_m), seen=False)
    return _fixture(Label.CONTAINER if is_container else Label.FURNITURE, cells, own_m, own, labels, support)


def _fixture(
    label: Label, cells: Bools, points_m: Floats, own: Support | None, labels: LabelMap, support: Support
) -> Fixture:
    region, (bottom, top) = labels.region(cells), np.quantile(points_m[:, 2], [0.02, 0.98])
    fixture = Fixture(
        0,
        region.box,
        region.mask_in_box,
        labels.frame.shape,
        position_reliable=bool(labels.read[cells].mean() > 1 / 3),
        points_m=support.to_camera(points_m[:: 1 + len(points_m) // 2000]).astype(np.float32),
        support=own,
        label=label,
        probabilities=labels.labels[:, cells].mean(axis=1),
    )
    return placed_box(fixture, Footprint.enclosing(points_m), float(bottom), float(top), support)


def _histogram(heights_m: Floats) -> tuple[Floats, Floats]:
    """Smoothed counts, and the middles of their bins."""
    bins = np.rint((heights_m - heights_m.min()) / _BIN_M).astype(int).clip(max=2000)
    counts = uniform_filter1d(np.bincount(bins).astype(float), 3, mode="constant")
    return counts, heights_m.min() + _BIN_M * np.arange(len(counts))


def _with_touching(cells: Bools, others: Bools) -> Bools:
    parts = cv2.connectedComponents((cells | others).view(np.uint8))[1]
    return np.isin(parts, np.unique(parts[cells]))
