"""The entry point of perception."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from whichone.base.arrays import Bools, Pixels
from whichone.base.errors import InputError
from whichone.frames import Frame
from whichone.models import Models, owlvit
from whichone.models.blas import single_threaded_blas
from whichone.perception.bodies import Bodies
from whichone.perception.boxes_3d import with_3d_boxes
from whichone.perception.detected import Detected
from whichone.perception.explanation import ENOUGH, explained_share, is_a_plain_top, is_cut, reaches_in
from whichone.perception.factors import WEIGHTS_FILE, Factors, shipped_factors
from whichone.perception.fixtures import find_fixtures, is_a_fixture
from whichone.perception.given import checked_boxes, checked_masks, checked_robot_mask
from whichone.perception.labels import Label
from whichone.perception.objects import Box, SceneObject, relinked
from whichone.perception.occlusion import merge_occluded_parts
from whichone.perception.outliner import Outliner
from whichone.perception.patterns import without_patterns
from whichone.perception.plausibility import is_in_the_background, plausibility
from whichone.perception.proposals import Proposer
from whichone.perception.regions import Region, distinct
from whichone.perception.second_look import SecondLook, as_furniture
from whichone.perception.segmenter import CoarsePass, Segmenter
from whichone.perception.stale import stale_area
from whichone.perception.support_search import find_support
from whichone.perception.view import View
from whichone.perception.workspace import Workspace

MIN_OBJECTNESS = 0.1
ADDED_OBJECTNESS = 0.8
BACKGROUND_DOUBT = 12
"""A power of the objectness, which leaves only what the segmenter is sure of."""
_PLAINLY_AN_OBJECT = 0.95
_MOST_STALE = 0.4
_RAISED = Label.CONTAINER, Label.SHELF, Label.FURNITURE
NO_READINGS = (
    "the depth image has no readings, so there are no 3D positions or grasps; check that the sensor is streaming "
    "and within range, and that metres were not rounded to whole numbers"
)

_log = logging.getLogger(__name__)


class Perceiver:
    """Finds the objects, fixtures and bodies of a frame. It keeps no state, so threads may share it."""

    def __init__(self, models: Models) -> None:
        self._models, self._factors = models, Factors.load(models.trained_file(WEIGHTS_FILE), like=shipped_factors())
        owlvit.prepared(models)  # It is loaded at need, but a robot must not find it missing in the middle of a job.

    @single_threaded_blas()
    def look(
        self,
        frame: Frame,
        *,
        boxes: Iterable[ArrayLike] | None = None,
        masks: Iterable[ArrayLike] | None = None,
        workspace: ArrayLike | None = None,
        robot_mask: ArrayLike | None = None,
    ) -> View:
        """`boxes` or `masks` from the caller's detector become the objects, in their order; otherwise they are found.

        `workspace` is ((x_min, y_min, z_min), (x_max, y_max, z_max)) in metres: in the robot's base frame if the frame
        has `camera_to_base`, else in the optical frame. The support and the objects are looked for inside it.

        Raises InputError, with the likely cause, if the surfaces in view contradict the depth or the extrinsics.
        """
        if boxes is not None and masks is not None:
            raise InputError("both boxes and masks were given; pass only the masks, and the boxes follow from them")
        space = None if workspace is None else Workspace.from_corners(workspace, frame)
        robot = None if robot_mask is None else checked_robot_mask(robot_mask, frame.shape)
        regions = None if masks is None else checked_masks(masks, frame.shape)
        if boxes is not None:
            regions = self._outlined(checked_boxes(boxes, frame.shape), frame)
        empty, coarse = self.surroundings(frame, space, robot)
        if regions is None:
            return self._found(empty, coarse, space, self.segmented(empty, coarse))
        second_look = SecondLook(frame, self._detect, None)
        empty = _checked_for_people(empty, second_look)
        return _numbered(replace(empty, objects=tuple(self._objects(regions, empty))), second_look)

    @single_threaded_blas()
    def look_again(
        self,
        frame: Frame,
        earlier: View,
        changed: Bools,
        *,
        workspace: ArrayLike | None = None,
        robot_mask: ArrayLike | None = None,
    ) -> tuple[View, Bools] | None:
        """The view of a stream's next frame, which differs only in the `changed` cells, and the area that is new.

        None where that is no shortcut: much has changed, or the frame takes more than the segmenter.
        """
        area, stale = stale_area(changed, earlier.objects, frame.shape)
        kept = [thing for thing in earlier.objects if thing not in stale]
        # Where most objects seem to have moved, the camera may have.
        if earlier.detected or not earlier.support or area.mean() > _MOST_STALE or len(kept) < max(len(stale), 1):
            return None
        space = None if workspace is None else Workspace.from_corners(workspace, frame)
        robot = None if robot_mask is None else checked_robot_mask(robot_mask, frame.shape)
        coarse = self._models.get(Segmenter).coarse_pass(frame)
        bodies, cells = Bodies(coarse.labels, robot), coarse.labels.cells_in(area)
        moves_a_fixture = coarse.labels.shows(*_RAISED)[cells].mean() > 0.1 or any(
            one.label in _RAISED and area[one.window][one.mask_in_box].any() for one in earlier.fixtures
        )
        if moves_a_fixture or bodies.may_show_a_person:
            return None
        empty = View(frame, earlier.support, (), self._factors, None, earlier.fixtures, bodies)
        fresh = [
            thing
            for thing in self.segmented(empty, coarse.within(area), kept=kept)
            if area[thing.window][thing.mask_in_box].any()
        ]
        return self._found(empty, coarse, space, [*kept, *fresh]), area

    def surroundings(
        self, frame: Frame, space: Workspace | None = None, robot_mask: Bools | None = None
    ) -> tuple[View, CoarsePass | None]:
        """The view without its objects, and the segmenter's coarse pass if there is depth."""
        if frame.depth_m is None or not frame.depth_m.any():
            if frame.depth_m is not None:
                _log.warning(NO_READINGS)
            return View(frame, None, (), self._factors, bodies=Bodies(None, robot_mask)), None
        coarse = self._models.get(Segmenter).coarse_pass(frame)
        support = find_support(frame, space, coarse.labels)
        fixtures = find_fixtures(coarse.labels, support) if support else ()
        return View(frame, support, (), self._factors, None, fixtures, Bodies(coarse.labels, robot_mask)), coarse

    def segmented(
        self, empty: View, coarse: CoarsePass | None, *, kept: Sequence[SceneObject] = ()
    ) -> list[SceneObject]:
        """The objects that the segmenter finds alone, but for those that are `kept` from an earlier frame."""
        frame, support = empty.frame, empty.support
        if not (coarse and support):
            return []
        regions = self._models.get(Segmenter).regions(frame, coarse)
        if kept:
            regions = distinct(regions, frame.shape, taken=[Region(one.box, one.mask_in_box) for one in kept])
        objects = self._objects(_without_bodies(regions, empty), empty)
        if (rejoined := merge_occluded_parts(objects, frame, support)) is not None:
            objects = self._objects(rejoined, empty)
        weighed = {}
        for thing in objects:
            doubted = thing.objectness ** (BACKGROUND_DOUBT if is_in_the_background(thing, support) else 1)
            weighed[thing] = replace(thing, objectness=doubted * plausibility(thing, frame, support))
        return list(relinked({old: new for old, new in weighed.items() if new.objectness > MIN_OBJECTNESS}).values())

    def _found(
        self, empty: View, coarse: CoarsePass | None, space: Workspace | None, objects: list[SceneObject]
    ) -> View:
        """From left to right. The detector looks only where the segmenter leaves the frame unexplained."""
        frame, second_look = empty.frame, SecondLook(empty.frame, self._detect, partial(self._added, empty, space))
        empty = _checked_for_people(empty, second_look)
        prints: list[SceneObject] = []
        explained, is_enough = None, False
        if coarse and empty.support:
            things = without_patterns(objects, coarse.labels, empty.support)
            objects, prints = things, [one for one in objects if one not in things]
            explained = explained_share(objects, coarse.labels, empty.support, space)
            cut = [one.objectness for one in objects if reaches_in(one)]
            # Beside a sure object that the frame cuts, the detector waits until a grasp is asked for.
            may_be_an_arm = bool(cut) and (min(cut) < ENOUGH or empty.bodies.may_show_a_body)
            is_enough = explained >= ENOUGH and is_a_plain_top(objects, empty.support) and not may_be_an_arm
        if not is_enough:
            empty = replace(empty, detected=(detected := second_look.detected))
            proposer = self._models.get(Proposer)
            regions, boxes, objectness = proposer.propose(detected.detections, frame.shape, objects, explained or 0)
            outlined = zip(self._outlined(boxes, frame), objectness, strict=True)
            added = _without_bodies([replace(region, objectness=value) for region, value in outlined], empty)
            regions += [region for region in added if not is_a_fixture(region, empty.fixtures)]
            objects = self._objects(
                [one for one in distinct(regions, frame.shape) if one.objectness > MIN_OBJECTNESS], empty
            )
            if coarse and empty.support:
                things = without_patterns([*objects, *prints], coarse.labels, empty.support)
                objects = [one for one in objects if one in things]
        objects = sorted((thing for thing in objects if _is_inside(thing, space)), key=lambda thing: thing.box)
        return _numbered(replace(empty, objects=tuple(objects), explained=explained), second_look)

    def _added(self, empty: View, space: Workspace | None, box: Box, is_furniture: bool) -> SceneObject | None:
        regions = _without_bodies([replace(*self._outlined([box], empty.frame), objectness=ADDED_OBJECTNESS)], empty)
        if not regions or is_a_fixture(regions[0], empty.fixtures):
            return None
        (thing,) = self._objects(regions, empty)
        return as_furniture(thing) if is_furniture else thing if _is_inside(thing, space) else None

    def _detect(self, rgb: Pixels) -> Detected:
        return self._models.get(Proposer).detect(rgb)

    def _outlined(self, boxes: Sequence[Box], frame: Frame) -> list[Region]:
        masks = self._models.get(Outliner).masks(frame, boxes)
        return [Region(box, mask) for box, mask in zip(boxes, masks, strict=True)]

    def _objects(self, regions: Sequence[Region], empty: View) -> list[SceneObject]:
        frame, bodies = empty.frame, empty.bodies
        objects = [
            SceneObject(index, region.box, region.mask_in_box, frame.shape, objectness=region.objectness)
            for index, region in enumerate(regions)
        ]
        if empty.support:
            objects = with_3d_boxes(objects, frame, empty.support, self._factors, empty.fixtures)
        judged = {}
        for thing in objects:
            is_glass = bodies.labels and bodies.labels.is_glass(thing)
            holder = bodies.holder_of(thing, empty.detected)
            judged[thing] = replace(thing, held_by=holder, position_reliable=thing.position_reliable and not is_glass)
        return list(relinked(judged).values())


def _checked_for_people(empty: View, second_look: SecondLook) -> View:
    return replace(empty, detected=second_look.detected) if empty.bodies.may_show_a_person else empty


def _numbered(view: View, second_look: SecondLook) -> View:
    numbered = relinked({thing: replace(thing, id=index) for index, thing in enumerate(view.objects)})
    second_look.object_ids, second_look.fixture_ids = count(len(numbered)), count(-1 - len(view.fixtures), -1)
    return replace(view, objects=tuple(numbered.values()), second_look=second_look)


def _without_bodies(regions: Iterable[Region], view: View) -> list[Region]:
    """What a body holds is often labelled as part of it, so a thing that is plainly an object stays."""
    bodies = view.bodies
    return [
        one
        for one in regions
        if (one.objectness > _PLAINLY_AN_OBJECT and bodies.robot_mask is None and not is_cut(one.box, view.frame.shape))
        or not (bodies.is_robot(one) or bodies.is_person(one, view.detected))
    ]


def _is_inside(thing: SceneObject, space: Workspace | None) -> bool:
    return space is None or thing.position_m is None or bool(space.contains(np.array(thing.position_m)))
