"""The picture that goes with each reply. Objects are labelled with their ids, so that a model can match the two."""

from collections.abc import Iterable

from PIL.Image import Image

from whichone.export.drawing import AMBER, GREEN, Canvas, draw_objects
from whichone.manipulation import Grasp
from whichone.perception import SceneObject
from whichone.reasoning import Status
from whichone.scene import Scene

_LONGEST_SIDE_PX = 800
"""A model pays for a picture by its area."""


def of_scene(scene: Scene) -> Image:
    return draw_objects(scene.frame, scene.objects, _LONGEST_SIDE_PX, fixtures=scene.fixtures)


def of_objects(
    scene: Scene, objects: Iterable[SceneObject], status: Status = Status.FOUND, grasps: Iterable[Grasp] = ()
) -> Image:
    canvas = Canvas(scene.frame, _LONGEST_SIDE_PX)
    for thing in objects:
        canvas.outline(thing, GREEN if status is Status.FOUND else AMBER, str(thing.id))
    for grasp in grasps:
        canvas.grasp(grasp)
    return canvas.image
