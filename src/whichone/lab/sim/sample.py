"""The frame that ships as `Frame.sample()`."""

import dataclasses
from pathlib import Path

import cv2
import mujoco
import numpy as np

from whichone.lab.sim.catalogue import Catalogue
from whichone.lab.sim.items import Placement
from whichone.lab.sim.room import Room
from whichone.lab.sim.sensor import Sensor
from whichone.lab.sim.shot import Shot
from whichone.lab.sim.viewpoint import Viewpoint
from whichone.lab.sim.world import World

_OVERSAMPLING = 3
_X_Y_YAW_OF = {
    "mug_red": (-0.235, -0.065, 70),
    "mug_blue": (0.045, 0.335, 215),
    "cracker_box": (0.02, -0.005, 174),
    "bowl_green": (0.21, -0.115, 0),
    "soup_can": (0.27, 0.13, -15),
    "banana": (-0.06, -0.185, 10),
    "mustard_bottle": (-0.26, 0.16, 0),
    "tennis_ball": (-0.135, 0.045, 25),
}


def sample_shot(objects: Path) -> Shot:
    """Render the sample from a folder that has the YCB meshes under the names above."""
    catalogue = Catalogue.from_folder(objects)
    placements = [Placement.upright(catalogue[name], x, y, yaw_deg=yaw) for name, (x, y, yaw) in _X_Y_YAW_OF.items()]
    world = World(placements, room=Room.plain(table_size_m=(1.6, 1.2)), extend=_sharpen_shadows)
    world.settle()
    shot = world.render(_viewpoint(1), sensor=Sensor(noise_at_1m_m=0.0008, hole_share=0.0005))
    smooth = cv2.resize(world.picture(_viewpoint(_OVERSAMPLING)), shot.viewpoint.size_px, interpolation=cv2.INTER_AREA)
    return dataclasses.replace(
        shot, frame=dataclasses.replace(shot.frame, rgb=np.asarray(cv2.convertScaleAbs(smooth, alpha=1.1)))
    )


def _viewpoint(scale: int) -> Viewpoint:
    return Viewpoint.looking_at(
        (0, 0.03, 0.05), distance_m=0.86, pitch_deg=50, focal_px=680 * scale, size_px=(640 * scale, 480 * scale)
    )


def _sharpen_shadows(spec: mujoco.MjSpec) -> None:
    spec.visual.quality.shadowsize = 4096
    spec.visual.map.shadowclip = 1.2
