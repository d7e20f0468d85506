"""Sets of objects that a person may see as one thing: a pair, a cluster, a row, a stack."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform
from scipy.special import expit

from whichone.base.arrays import Bools, Floats, Ints, to_the_right
from whichone.language.program import Arrangement
from whichone.perception.shapes import COMPASS, Shapes
from whichone.reasoning.choice import Fit
from whichone.reasoning.layout import Layout

_MOST_GROUPS = 48
_ROW_HALF_WIDTH = 0.6
_ROW_NEIGHBOURS = 3
_LONGEST_ROW = 12


@dataclass(frozen=True, eq=False)
class Groups:
    members: Bools
    """(groups, objects)."""
    fit: Fit

    @property
    def shares(self) -> Floats:
        """Averages values of objects over each group."""
        return self.members / self.members.sum(axis=1, keepdims=True)

    def __len__(self) -> int:
        return len(self.members)

    def averaged(self, of_objects: Fit) -> Fit:
        return Fit((self.shares @ of_objects.truth) ** 2, self.shares @ of_objects.preference)

    def covering(self, layout: Layout) -> Floats:
        """Membership, widened to what lies amid the members: "the red one in the middle of the green ones"."""
        outside = layout.pairs_of(layout.shapes, self.shapes(layout.shapes)).outside(layout.shapes.centre)
        return np.maximum(self.members, layout.speech.barely * layout.speech.clearly(-outside.T / layout.unit))

    def shapes(self, objects: Shapes) -> Shapes:
        """Each group as one large object."""
        centre = self.shares @ objects.centre
        extent = np.where(self.members[..., None], objects.centre @ COMPASS.T + objects.reach, -np.inf).max(axis=1)
        bottom = np.where(self.members, objects.bottom, np.inf).min(axis=1)
        top = np.where(self.members, objects.top, -np.inf).max(axis=1)
        return Shapes(centre, extent - centre @ COMPASS.T, centre, bottom, top)


def find_groups(
    layout: Layout, belongs: Floats, merit: Floats, on: Floats, count: int | None, arrangement: Arrangement | None
) -> Groups:
    """The plausible groups of objects.

    `belongs` is the probability that each is of the right kind, `merit` how well it suits the whole description by
    itself, and `on` the probability that it lies on each other object.
    """
    if arrangement is Arrangement.STACK and not layout.has_depth and not (on > 0.2).any():
        arrangement = Arrangement.CLUSTER  # In a picture, things that lie close together pass for a pile.
    likely = np.flatnonzero(belongs >= 0.1 * belongs.max())
    if count and len(likely) < count:
        likely = np.argsort(-belongs, kind="stable")[:count]
    if arrangement is Arrangement.STACK:
        proposals = list(_stacks(on, belongs))
    else:
        proposals = [np.argsort(-merit, kind="stable")[: count or 0], *_flat(layout, likely, count, arrangement)]
    unique = sorted({tuple(sorted(group.tolist())) for group in proposals if len(group) == (count or len(group)) > 1})
    members = np.zeros((len(unique), len(layout)), bool)
    for row, group in zip(members, unique, strict=True):
        row[list(group)] = True
    fit = _judge(layout, members, belongs, count, arrangement)
    best = np.argsort(-np.log(fit.truth + 1e-12) - fit.preference, kind="stable")[:_MOST_GROUPS]
    return Groups(members[best], Fit(fit.truth[best], fit.preference[best]))


def _stacks(on: Floats, belongs: Floats) -> Iterator[Ints]:
    for threshold in (0.5, 0.2):
        number, labels = connected_components(on > threshold, directed=False)
        for label in range(number):
            yield np.flatnonzero((labels == label) & (belongs >= 0.1 * belongs.max()))


def _flat(layout: Layout, likely: Ints, count: int | None, arrangement: Arrangement | None) -> Iterator[Ints]:
    if len(likely) < 2:
        return
    separation = layout.pairs.separation[np.ix_(likely, likely)]
    nearest = np.argsort(separation, axis=1, kind="stable")
    if arrangement is Arrangement.ROW:
        yield from (likely[row] for row in _rows(layout.shapes.centre[likely] / layout.unit, nearest, count))
    if count:
        yield from likely[nearest[:, :count]]
        if count == 2:
            yield from likely[nearest[:, 0:3:2]]
        return
    clusters = list(likely[:, None])
    for first, second in linkage(squareform(separation, checks=False), "single")[:, :2].astype(int):
        clusters.append(np.concatenate([clusters[first], clusters[second]]))
    yield from clusters


def _rows(centres: Floats, nearest: Ints, count: int | None) -> Iterator[Ints]:
    """Runs along the line through each object and a near neighbour, or through it along an axis of the table."""
    for start, neighbours in enumerate(nearest):
        offsets = centres - centres[start]
        for direction in (*offsets[neighbours[1 : 1 + _ROW_NEIGHBOURS]], *np.eye(2)):
            line = direction / (np.hypot(*direction) + 1e-9)
            inside = np.flatnonzero(np.abs(offsets @ to_the_right(line)) < _ROW_HALF_WIDTH)
            yield inside[np.argsort(np.abs(offsets[inside] @ line), kind="stable")][: count or _LONGEST_ROW]


def _judge(layout: Layout, members: Bools, belongs: Floats, count: int | None, arrangement: Arrangement | None) -> Fit:
    """A good group is tight, stands apart from others of its kind and, if a row, is straight."""
    sizes = members.sum(axis=1)
    truth = np.exp(members @ np.log(belongs + 1e-9) / (1 if count else sizes))
    if arrangement is Arrangement.STACK:
        return Fit(truth, np.log(sizes))
    separation = np.maximum(layout.pairs.separation, 0.4) + np.diag(np.full(len(layout), np.inf))
    nearest_member = np.array([separation[:, row].min(axis=1) for row in members]).reshape(members.shape)
    spacing = np.where(members, nearest_member, 0).max(axis=1)
    outsider = np.where(members, np.inf, nearest_member / (belongs + 1e-9)).min(axis=1)
    apart = np.log(np.minimum(outsider / spacing, 2.5))
    offsets = (layout.shapes.centre - (members @ layout.shapes.centre / sizes[:, None])[:, None]) / layout.unit
    scatter = np.einsum("gn,gni,gnj->gij", members / sizes[:, None], offsets, offsets)
    thickness, length = np.sqrt(np.abs(np.linalg.eigvalsh(scatter))).T
    closeness, straightness = layout.calibration["closeness"]["group"], layout.calibration["straightness"]["just"]
    preference = closeness * (apart - np.log(spacing) + (0 if count else np.log(np.minimum(sizes, 5))))
    if arrangement is Arrangement.ROW:
        crookedness = thickness / (length + 1e-6)
        return Fit(truth * expit(15 * (0.5 - crookedness)), preference - straightness * crookedness)
    return Fit(truth, preference - np.log(length + 0.3) * bool(count))
