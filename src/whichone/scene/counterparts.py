"""Which thing of a later frame is one of an earlier frame."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from whichone.base.arrays import Floats, unit
from whichone.dialogue import Context
from whichone.manipulation.cloud import behind_surface_m
from whichone.perception import Fixture, SceneObject
from whichone.perception.tracking.tracker import Tracker

_SAME_SURFACE_M = 0.008
_MOSTLY = 0.75
_MOST_LOOK_ALIKES = 2


@dataclass(frozen=True, eq=False)
class Counterparts:
    """The camera stays where it was, unless both frames have extrinsics."""

    before: Context
    after: Context

    def of(self, thing: SceneObject) -> SceneObject | None:
        """None if it is not seen any more."""
        if self.stayed(thing):
            return self._at_the_place_of(thing) or self._carried_over(thing)
        if thing in self._tracked or isinstance(thing, Fixture):
            return self._tracked.get(thing)
        # What was turned or tipped over looks new to the tracker.
        known = set(self._tracked.values())
        new = [one for one in self.after.objects if one not in known and not isinstance(one, Fixture)]
        new = [one for one in new if not self.reversed.stayed(one)]
        if not new:
            return None
        olds = [one for one in self.before.objects if not isinstance(one, Fixture)]
        likeness = _embeddings(self.after, new) @ _embeddings(self.before, olds).T
        own = likeness[:, olds.index(thing)]
        best = int(own.argmax())
        rivals = [old for old, alike in zip(olds, likeness[best], strict=True) if alike > own[best]]
        # A look-alike or two that lie where they did do not count.
        return new[best] if len(rivals) <= _MOST_LOOK_ALIKES and all(map(self.stayed, rivals)) else None

    def stayed(self, thing: SceneObject) -> bool:
        """Whether the later depth image still shows its surface, as far as nothing hides it."""
        same, gone = self._shares(thing)
        return same > max(_MOSTLY * (same + gone), 1 - _MOSTLY)

    def hidden(self, thing: SceneObject) -> bool:
        """Whether the later depth image shows too little of where it was to tell if it is there."""
        return sum(self._shares(thing)) < 1 - _MOSTLY

    @property
    def reversed(self) -> "Counterparts":
        return Counterparts(self.after, self.before)

    def in_later_frame(self, points_m: Floats) -> Floats:
        """From the earlier camera's optical frame to the later one's."""
        return points_m @ self._motion[:3, :3].T + self._motion[:3, 3]

    def _shares(self, thing: SceneObject) -> tuple[float, float]:
        """Of its points, those that the later depth image shows, and those that it sees through."""
        frame = self.after.view.frame
        if thing.points_m is None or frame.depth_m is None or frame.camera is None or not thing.position_reliable:
            return 0.0, 0.0
        beyond_m = -behind_surface_m(self.in_later_frame(thing.points_m), frame.depth_m, frame.camera)
        # The table under a thin thing is nearly where the thing was.
        tolerance_m = (
            _SAME_SURFACE_M * 2 if isinstance(thing, Fixture) else min(np.array(thing.size_m)[2] / 2, _SAME_SURFACE_M)
        )
        return float(np.mean(np.abs(beyond_m) < tolerance_m)), float(np.mean(beyond_m >= tolerance_m))

    @cached_property
    def _motion(self) -> Floats:
        first, second = self.before.view.frame.camera_to_base, self.after.view.frame.camera_to_base
        return np.eye(4) if first is None or second is None else np.linalg.inv(second) @ first

    @cached_property
    def _tracked(self) -> dict[SceneObject, SceneObject]:
        tracker, by_id = Tracker(), []
        for view in (self.before.view, self.after.view):
            loose = tuple(one for one in view.objects if not isinstance(one, Fixture))
            named, _ = tracker.update(replace(view, objects=loose, second_look=None))
            ids = [one.id for one in (*named.objects, *named.fixtures)]
            by_id.append(dict(zip(ids, (*loose, *view.fixtures), strict=True)))
        return {thing: by_id[1][id_] for id_, thing in by_id[0].items() if id_ in by_id[1]}

    def _at_the_place_of(self, thing: SceneObject) -> SceneObject | None:
        if isinstance(thing, Fixture):
            return self._tracked.get(thing)
        if (camera := self.after.view.frame.camera) is None or thing.points_m is None:
            return None
        pixels = np.rint(camera.project(self.in_later_frame(thing.points_m))).astype(int)
        columns, rows = np.clip(pixels, 0, np.subtract(self.after.view.frame.shape[::-1], 1)).T
        shares = {one: one.mask[rows, columns].mean() for one in self.after.objects if not isinstance(one, Fixture)}
        # A much larger mask, as of the floor of a tote, may enclose it too.
        area = thing.mask_in_box.sum()
        overlaps = {one: share / max(one.mask_in_box.sum(), area) for one, share in shares.items() if share > 0.5}
        return max(overlaps, key=overlaps.__getitem__, default=None)

    def _carried_over(self, thing: SceneObject) -> SceneObject | None:
        """What only a sentence brought to light is missed by the later look too. It keeps its mask."""
        view = self.after.view
        if view.second_look is None or not np.allclose(self._motion, np.eye(4)):
            return None
        ids = view.second_look.fixture_ids if isinstance(thing, Fixture) else view.second_look.object_ids
        same = replace(thing, id=next(ids), rests_on=self._tracked.get(thing.fixture) if thing.fixture else None)
        return self.after.about((*self.after.objects, same)).objects[-1]


def _embeddings(context: Context, things: list[SceneObject]) -> Floats:
    return unit(np.array([one.embedding for one in context.appearance.low_res(map(context.objects.index, things))]))
