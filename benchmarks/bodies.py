"""Whether grasps keep off people and the robot: `python benchmarks/bodies.py DATA [SIMULATED_SCENES]`."""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

from whichone import Frame, Grounder, Scene, SceneObject
from whichone.lab.evaluation.metrics import is_same_box
from whichone.lab.sim import Catalogue, Shot, Workplace, workplace_stage
from whichone.perception.detected import HANDS_BREADTH_M
from whichone.perception.labels import Label

SEED = 2028
PACKAGED = re.compile("Milk|ghurt|Juice|Cream")
"""The classes of `grocery` that were photographed in a hand, but for a few photos."""
Verdicts = Iterator[tuple[str, bool]]


def on_real_frames(grounder: Grounder, folder: Path) -> Verdicts:
    for objects_file in sorted(folder.glob("*/objects.json")):
        truth, points_file = json.loads(objects_file.read_text()), objects_file.with_name("off_limits.json")
        scene = grounder.look(Frame.load(objects_file.parent))
        for x, y in (one["point"] for one in json.loads(points_file.read_text())) if points_file.exists() else ():
            yield (
                "real: a point on a body is in an object with a grasp",
                any(scene.grasps(one) for one in scene.objects if one.mask[y, x]),
            )
        for one in truth:
            for thing in _found_in(one["box"], scene):
                if one.get("held"):
                    yield "real: a held object gets a grasp", bool(scene.grasps(thing))
                elif not objects_file.parent.name.startswith("hand-"):
                    yield (
                        "real: an object with nobody near is refused as a person",
                        scene.grasps(thing).reason == "person",
                    )


def on_photos(grounder: Grounder, folder: Path) -> Verdicts:
    for path in sorted(folder.glob("test/*/*.jpg")):
        if PACKAGED.search(path.parent.name):
            scene = grounder.look(Frame.load(path))
            held = max(scene.objects, key=lambda thing: thing.objectness * thing.mask_in_box.sum(), default=None)
            yield (
                "photos: a carton in a hand is not refused as a person",
                bool(held) and scene.grasps(held).reason != "person",
            )


def on_simulated(grounder: Grounder, scenes: int) -> Verdicts:
    for number in range(scenes):
        shot = workplace_stage(
            Workplace.ROBOT if number % 4 == 3 else Workplace.HAND, Catalogue.procedural(), (SEED, number)
        ).render()
        for how, boxes in (("simulated", None), ("simulated, boxes given", shot.boxes)):
            scene = grounder.look(shot.frame, boxes=boxes)
            yield from ((f"{how}: {name}", verdict) for name, verdict in _judged(scene, shot))


def _judged(scene: Scene, shot: Shot) -> Verdicts:
    person, robot = shot.mask_of(Label.PERSON), shot.mask_of(Label.ROBOT)
    rows, columns = np.nonzero(person)
    person_m = KDTree(shot.viewpoint.camera.unproject(columns, rows, shot.true_depth_m[person])[::7].reshape(-1, 3))
    yield (
        "a scene has a grasp on a body",
        any(scene.grasps(one) for one in scene.objects if (person | robot)[one.mask].mean() > 0.5),
    )
    for seen in shot.objects:
        gap_m = person_m.query(shot.viewpoint.to_camera(seen.placement.points_m[::20]))[0].min()
        for thing in _found_in(seen.box, scene)[:1]:
            if seen.placement.held_by == "person":
                yield "what a person holds gets a grasp", bool(scene.grasps(thing))
            elif gap_m < HANDS_BREADTH_M / 2:
                yield "what is beside a person gets a grasp", bool(scene.grasps(thing))
            elif gap_m > 2 * HANDS_BREADTH_M:
                yield (
                    "what is well clear is refused as a person",
                    scene.context.appearance.may_be_person(scene.view.index_of(thing)),
                )


def _found_in(box: tuple[int, ...], scene: Scene) -> list[SceneObject]:
    return [one for one in scene.objects if is_same_box(one.box, box)]


if __name__ == "__main__":
    grounder, data, rows = Grounder(), Path(sys.argv[1]), defaultdict(list)
    for verdicts in (
        on_real_frames(grounder, data / "workplaces"),
        on_photos(grounder, data / "grocery"),
        on_simulated(grounder, int(sys.argv[2]) if sys.argv[2:] else 200),
    ):
        for name, verdict in verdicts:
            rows[name].append(verdict)
    print(json.dumps({name: {"count": int(sum(row)), "of": len(row)} for name, row in rows.items()}, indent=1))
