"""Laying objects out close to rest, so that physics has little left to do."""

from collections.abc import Sequence
from dataclasses import replace
from enum import auto

import numpy as np
from scipy import ndimage
from scipy.spatial.transform import Rotation

from whichone.base.arrays import Floats, Ints
from whichone.base.enums import StrEnum
from whichone.lab.sim.chance import Rng, pick, shuffled
from whichone.lab.sim.items import Item, Placement
from whichone.lab.sim.props import Spot

_CELL_M = 0.004
_CELLS = 600
_DROP_M = 0.001
_SPREAD_GAP_M = 0.025


class Clutter(StrEnum):
    """How closely the objects of a scene stand."""

    SPREAD = auto()
    TOUCHING = auto()
    STACKED = auto()
    NESTED = auto()
    HEAPED = auto()


def lay_out(
    items: Sequence[Item],
    clutter: Clutter,
    rng: Rng,
    *,
    tipped_share: float = 0.2,
    area_m: tuple[float, float] | None = None,
) -> list[Placement]:
    """Poses round the origin, in the order of `items`. About `tipped_share` of them lie on a side or upside down.

    Objects that stand apart have their middles within `area_m` (along x and y), unless they cannot all fit.
    """
    side_m = float(np.sqrt(sum(_footprint_m2(item) for item in items)))
    table = _Table(rng, area_m or (1.5 * side_m, 1.15 * side_m))
    order = shuffled(rng, range(len(items)))
    if clutter is not Clutter.SPREAD and clutter is not Clutter.TOUCHING:
        # Large things first, or nothing would hold the rest; for nesting, vessels before all.
        order.sort(key=lambda i: -_footprint_m2(items[i]) * rng.uniform(0.6, 1.4))
        order.sort(key=lambda i: clutter is Clutter.NESTED and items[i].body.cavity is None)
    placed = {index: table.add(items[index], clutter, tipped_share) for index in order}
    return [placed[index] for index in range(len(items))]


def dropped(
    items: Sequence[Item], spot: Spot, rng: Rng, *, heaped: bool = False, tipped_share: float = 0.2
) -> list[Placement]:
    """Those of the items that fit into the spot: side by side, or `heaped` on one another."""
    table, placements = _Table(rng, (0, 0)), []
    room_m = np.add(spot.size_m, (0, 0, 0.1 * heaped))
    for item in items:
        if placement := table.drop(item, room_m, heaped=heaped, tipped_share=0.8 if heaped else tipped_share):
            placements.append(replace(placement, origin_m=placement.origin_m + spot.foot_m))
    return placements


def packed(kinds: Sequence[Item], spot: Spot, rng: Rng, *, upright: bool = False) -> list[Placement]:
    """A block of each kind, in rows that touch, with a few gaps where one was taken."""
    placements, gap_m = [], pick(rng, (0.0005, 0.002, 0.005))
    share = spot.size_m / (len(kinds), 1, 1)
    for number, item in enumerate(kinds):
        turn = Rotation.from_euler("z", 90 * rng.integers(4), degrees=True)
        turn *= Rotation.identity() if upright else item.body.turned(tuple(rng.permutation(3)))
        points = turn.apply(item.body.points_m)
        size = np.ptp(points, axis=0) + gap_m
        is_low_enough = size[2] < share[2] + (0 if upright else 0.06)
        across, deep = np.minimum(share[:2] // size[:2], (9, 6)).astype(int) if is_low_enough else (0, 0)
        first = np.add(spot.low_m, (number * share[0], 0, 0)) - points.min(axis=0)
        may_stack = item.shape == "rectangular" and 2 * size[2] < share[2] and across * deep < 16
        layers = 2 if may_stack and rng.random() < 0.5 else 1
        for column, row in np.ndindex(across, deep):
            for layer in range(layers - (rng.random() < 0.08)):
                shake = Rotation.from_rotvec(rng.normal(0, (0.008, 0.008, 0.012)))
                origin = first + size * (column, row, layer) + rng.normal(0, 0.0007, 3)
                placements.append(Placement(item, origin, shake * turn))
    return placements


def reach_m(placements: Sequence[Placement]) -> float:
    """The radius of the disc round the origin that holds them all."""
    return max((float(np.linalg.norm(at.points_m[:, :2], axis=1).max()) for at in placements), default=0.0)


def _footprint_m2(item: Item) -> float:
    return float((item.body.size_m[:2] + 0.02).prod())


class _Table:
    """A height map of what has been placed so far."""

    def __init__(self, rng: Rng, area_m: tuple[float, float]) -> None:
        self._rng = rng
        self._half_area_m = np.divide(area_m, 2)
        self._heights_m = np.zeros((_CELLS, _CELLS), np.float32)
        # People often set things down square to one another, which hides the seams between them.
        self._tidy_yaw_deg = rng.uniform(0, 90) if rng.random() < 0.35 else None
        self._placed: list[Placement] = []
        self._occupied: list[Placement] = []

    def add(self, item: Item, clutter: Clutter, tipped_share: float) -> Placement:
        rng = self._rng
        if clutter in (Clutter.HEAPED, Clutter.STACKED):
            tipped_share *= 2.5
        if clutter is Clutter.NESTED and item.body.cavity:
            tipped_share = 0
        loose = Placement(item, np.zeros(3), self._yaw() * _tilt(item, rng, tipped=rng.random() < tipped_share))
        placement = None
        if clutter is Clutter.HEAPED and rng.random() < 0.75:
            if rng.random() < 0.3:  # lands leaning on what is there
                loose = replace(loose, rotation=Rotation.from_rotvec([*rng.normal(0, 0.4, 2), 0]) * loose.rotation)
            spots = rng.normal(0, 0.35, (2, 2)).clip(-0.7, 0.7) * self._half_area_m
            placement = min((self._lowered(loose, spot) for spot in spots), key=lambda at: at.origin_m[2])
        elif clutter in (Clutter.STACKED, Clutter.NESTED) and rng.random() < 0.8:
            placement = self._on_another(loose, inside=clutter is Clutter.NESTED)
        if placement is None:
            touching = clutter is not Clutter.SPREAD and rng.random() < (0.85 if clutter is Clutter.TOUCHING else 0.5)
            placement = self._against_others(loose) if touching else self._apart(loose)
        return self._kept(placement)

    def drop(self, item: Item, room_m: Floats, *, heaped: bool, tipped_share: float) -> Placement | None:
        """At the lowest of a few places within the room, whose floor has its middle at the origin."""
        rng = self._rng
        turn = self._yaw() * _tilt(item, rng, tipped=rng.random() < tipped_share)
        if heaped and rng.random() < 0.5:
            turn = Rotation.from_rotvec([*rng.normal(0, 0.3, 2), 0]) * turn
        loose = Placement(item, np.zeros(3), turn)
        play_m = room_m[:2] / 2 - np.abs(_outline_m(loose)).max(axis=0)
        if (play_m < 0).any():
            return None
        spots = rng.uniform(-1, 1, (4 if heaped else 8, 2)) * play_m
        placement = min((self._lowered(loose, spot) for spot in spots), key=lambda at: at.origin_m[2])
        heights = placement.points_m[:, 2]
        return self._kept(placement) if heights.max() < room_m[2] and (heaped or heights.min() < 2 * _DROP_M) else None

    def _kept(self, placement: Placement) -> Placement:
        np.maximum.at(self._heights_m.reshape(-1), _cells(placement.points_m), placement.points_m[:, 2].astype("f4"))
        self._close_gaps(placement)
        self._placed.append(placement)
        return placement

    def _yaw(self) -> Rotation:
        if self._tidy_yaw_deg is None:
            yaw_deg = self._rng.uniform(0, 360)
        else:
            yaw_deg = self._tidy_yaw_deg + 90 * self._rng.integers(4) + self._rng.normal(0, 2)
        return Rotation.from_euler("z", yaw_deg, degrees=True)

    def _close_gaps(self, placement: Placement) -> None:
        """Surface points miss some cells of a large face."""
        rows, columns = np.divmod(_cells(placement.points_m), _CELLS)
        window = np.s_[max(rows.min() - 2, 0) : rows.max() + 3, max(columns.min() - 2, 0) : columns.max() + 3]
        self._heights_m[window] = ndimage.grey_closing(self._heights_m[window], size=3)

    def _lowered(self, loose: Placement, spot_m: Floats) -> Placement:
        """Let down over the spot until it meets something."""
        offset = np.r_[spot_m - loose.centre_m[:2], 0]
        points = loose.points_m + offset
        offset[2] = (self._heights_m.take(_cells(points)) - points[:, 2]).max() + _DROP_M
        return Placement(loose.item, offset, loose.rotation)

    def _first_free(self, outline_m: Floats, spots_m: Floats) -> Floats:
        free = (spot for spot in spots_m if not self._heights_m.take(_cells(outline_m + spot)).any())
        return next(free, spots_m[-1])

    def _apart(self, loose: Placement) -> Placement:
        outline = _outline_m(loose)
        padded = np.concatenate([outline, outline + _SPREAD_GAP_M * np.sign(outline)])
        widening = np.r_[np.ones(80), np.geomspace(1, 5, 120)][:, None]
        spots = self._rng.uniform(-1, 1, (len(widening), 2)) * self._half_area_m * widening
        return self._lowered(loose, self._first_free(padded, spots))

    def _against_others(self, loose: Placement) -> Placement:
        """The first free spot on a way out from the middle."""
        outline, ways = _outline_m(loose), []
        for angle in self._rng.uniform(0, 2 * np.pi, 2):
            spots = np.outer(np.arange(0, 1, _CELL_M), (np.cos(angle), np.sin(angle)))
            ways.append(self._first_free(outline, spots))
        return self._lowered(loose, min(ways, key=np.linalg.norm))

    def _on_another(self, loose: Placement, *, inside: bool) -> Placement | None:
        hosts = [host for host in self._placed if host not in self._occupied and _can_hold(host, loose, inside=inside)]
        if not hosts:
            return None
        host = pick(self._rng, hosts)
        self._occupied.append(host)
        if inside and (cavity := host.item.body.cavity):
            spot = (host.origin_m + host.rotation.apply([*cavity.centre_m, 0]))[:2]
            return self._lowered(_stood_to_fit(loose, cavity.radius_m), spot)
        return self._lowered(
            loose, host.centre_m[:2] + self._rng.normal(0, 0.08, 2) * np.ptp(host.points_m, axis=0)[:2]
        )


def _can_hold(host: Placement, guest: Placement, *, inside: bool) -> bool:
    cavity = host.item.body.cavity if host.is_upright else None
    if inside:
        return cavity is not None and float(np.median(guest.item.body.size_m)) < 1.9 * cavity.radius_m
    top = host.points_m[:, 2].max()
    flat_top = host.points_m[host.points_m[:, 2] > top - 0.003, :2]
    is_wide = np.linalg.eigvalsh(np.cov(flat_top.T, bias=True))[0] > 0.012**2
    return bool(is_wide and top + np.ptp(guest.points_m[:, 2]) < 0.36)


def _stood_to_fit(loose: Placement, radius_m: float) -> Placement:
    """A pen goes into a mug end first."""
    if loose.item.body.cavity or loose.item.body.size_m[0] < 2.6 * radius_m:
        return loose
    return Placement(loose.item, loose.origin_m, Rotation.from_euler("y", 88, degrees=True))


def _tilt(item: Item, rng: Rng, *, tipped: bool) -> Rotation:
    size, tilt = item.body.size_m, (0, 0)
    if tipped and item.body.cavity:
        tilt = pick(rng, [(180, 0), (90, 0)]) if size[2] > 0.7 * size[1] else (180, 0)
    elif tipped and size[2] > 0.8 * size[1]:
        tilt = pick(rng, [(90, 0), (-90, 0), (-90, 0), (0, 90)])
    return Rotation.from_euler("xy", tilt, degrees=True)


def _outline_m(loose: Placement) -> Floats:
    return loose.points_m[::6, :2] - loose.centre_m[:2]


def _cells(points_m: Floats) -> Ints:
    cells = (points_m[:, :2] / _CELL_M + _CELLS / 2).astype(int).clip(0, _CELLS - 1)
    return cells[:, 0] * _CELLS + cells[:, 1]
