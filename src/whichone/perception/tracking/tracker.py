"""Giving the objects of successive views ids that last."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from whichone.base.boxes import box_ious, boxes_of
from whichone.perception.objects import Fixture, SceneObject, relinked
from whichone.perception.tracking.descriptor import Descriptor
from whichone.perception.tracking.flow import table_marks
from whichone.perception.tracking.ground import Ground
from whichone.perception.tracking.motion import Motion, estimate_motion
from whichone.perception.tracking.track import NEW_OBJECT_COST, Track
from whichone.perception.view import View

MAX_UNSEEN_FRAMES = 90
"""Counted in frames that differ from the one before, so nothing is forgotten while the scene is still."""
_MAX_UNSEEN_TRACKS = 30
_MARK_WEIGHT = 0.15
_SAME_FIXTURE_IOU = 0.3


class Tracker:
    """An id is never used again, so an object that takes another's place has a new one."""

    def __init__(self) -> None:
        self._tracks: list[Track] = []
        self._new_ids, self._new_fixture_ids = count(), count(-1, -1)
        self._fixtures: list[Fixture] = []
        self._ground: Ground | None = None

    @property
    def known_ids(self) -> set[int]:
        """Those that are in view or may yet return."""
        return {track.id for track in self._tracks}

    def update(self, view: View) -> tuple[View, set[int]]:
        """The view with lasting ids, and the ids of the objects that look as they did when they last changed."""
        ground = Ground(view)
        descriptors = [Descriptor.of(thing, ground) for thing in view.objects]
        camera = self._camera_motion(descriptors, ground)
        self._ground = ground
        for known in self._tracks:
            known.advance(camera)
        matches = self._match(descriptors, ground)
        objects: dict[SceneObject, SceneObject] = {}
        unchanged = set()
        for index, (thing, descriptor) in enumerate(zip(view.objects, descriptors, strict=True)):
            if track := matches.get(index):
                track.see(descriptor)
                if descriptor.looks_unchanged_since(track.embedded):
                    unchanged.add(track.id)
                else:
                    track.embedded = descriptor
            else:
                track = Track(next(self._new_ids), whole=descriptor, latest=descriptor, embedded=descriptor)
                self._tracks.append(track)
            objects[thing] = replace(thing, id=track.id)
        self._forget(visible=len(objects))
        if view.second_look:
            view.second_look.object_ids, view.second_look.fixture_ids = self._new_ids, self._new_fixture_ids
        linked = relinked({**objects, **self._followed(view.fixtures)})
        self._fixtures = [one for one in linked.values() if isinstance(one, Fixture)]
        return replace(
            view, objects=tuple(linked[one] for one in view.objects), fixtures=tuple(self._fixtures)
        ), unchanged

    def adopt(self, things: Sequence[SceneObject]) -> None:
        """Follow what a second look has found in the latest frame, too. It has its ids already."""
        for thing in things:
            if self._ground and thing.id not in self.known_ids and not isinstance(thing, Fixture):
                descriptor = Descriptor.of(thing, self._ground)
                self._tracks.append(Track(thing.id, whole=descriptor, latest=descriptor, embedded=descriptor))

    def _followed(self, fixtures: Sequence[Fixture]) -> dict[SceneObject, SceneObject]:
        """A fixture is large and stays put, so it overlaps itself from one frame to the next."""
        earlier = list(self._fixtures)
        followed: dict[SceneObject, SceneObject] = {}
        for fixture in fixtures:
            alike = {
                one: box_ious(boxes_of([one]), boxes_of([fixture])).item()
                for one in earlier
                if one.kind is fixture.kind
            }
            same = max(alike, key=alike.__getitem__, default=None)
            if same and alike[same] > _SAME_FIXTURE_IOU:
                earlier.remove(same)
                followed[fixture] = replace(fixture, id=same.id)
            else:
                followed[fixture] = replace(fixture, id=next(self._new_fixture_ids))
        return followed

    def _camera_motion(self, descriptors: list[Descriptor], ground: Ground) -> Motion:
        matches = [
            (track.whole.place_m, descriptor.place_m, weight)
            for track in self._tracks
            for descriptor in descriptors
            if (weight := track.weight_as_anchor(descriptor)) > 0
        ]
        if self._ground is not None:
            matches += [
                (start, end, _MARK_WEIGHT) for start, end in zip(*table_marks(self._ground, ground), strict=True)
            ]
        start, end, weights = np.array(matches, complex).reshape(-1, 3).T
        return estimate_motion(start, end, weights.real)

    def _match(self, descriptors: list[Descriptor], ground: Ground) -> dict[int, Track]:
        from scipy.optimize import linear_sum_assignment  # slow to import, and a single frame never needs it

        costs = np.reshape(
            [track.costs(descriptors, ground) for track in self._tracks], (len(self._tracks), len(descriptors))
        )
        # Perception at times joins what it last gave apart: two objects that touch, or two pieces of one.
        within = np.reshape([track.shares_within(ground) for track in self._tracks], costs.shape) > 0.6
        for row, column in np.argwhere(within & (within.sum(axis=0) > 1)):
            costs[row, column] = min(costs[row, column], self._tracks[row].cost_as_piece_of(descriptors[column]))
        rows, columns = linear_sum_assignment(costs.clip(max=NEW_OBJECT_COST))
        pairs = zip(rows.tolist(), columns.tolist(), strict=True)
        return {column: self._tracks[row] for row, column in pairs if costs[row, column] < NEW_OBJECT_COST}

    def _forget(self, *, visible: int) -> None:
        kept = [track for track in self._tracks if track.unseen <= MAX_UNSEEN_FRAMES]
        self._tracks = sorted(kept, key=lambda track: track.unseen)[: visible + _MAX_UNSEEN_TRACKS]
