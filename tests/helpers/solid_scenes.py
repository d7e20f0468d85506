"""Depth frames of boxes and balls on a table, ray-cast exactly, as ground truth for grasps and placements."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from whichone.frames import Camera, Frame
from whichone.models import Models
from whichone.perception import Perceiver

CAMERA = Camera(fx=570, fy=570, cx=319.5, cy=239.5)


@dataclass(frozen=True)
class Block:
    """In the base frame, whose z = 0 is the table. `at` is the middle of the underside."""

    size: tuple
    at: tuple = (0, 0, 0)
    yaw_deg: float = 0
    lean_deg: float = 0
    """About its own y axis, through its centre."""

    def local(self, points):
        centre = np.add(self.at, (0, 0, self.size[2] / 2))
        return Rotation.from_euler("zy", [-self.yaw_deg, -self.lean_deg], degrees=True).apply(points - centre)

    def holds(self, points, slack=0.0):
        return (np.abs(self.local(points)) < np.divide(self.size, 2) - slack).all(axis=1)

    def hit(self, eye, rays):
        start, rays = self.local(eye), self.local(eye + rays) - self.local(eye) + 1e-12
        ends = [(side * np.divide(self.size, 2) - start) / rays for side in (-1, 1)]
        enter, leave = np.minimum(*ends).max(axis=1), np.maximum(*ends).min(axis=1)
        return np.where(enter < leave, enter, np.inf)


def tray(side=0.14, height=0.06, at=(0, 0)):
    """An open box with 4 mm walls."""
    walls = [
        Block((side, 0.004, height), (at[0] + x * side / 2, at[1] + y * side / 2, 0), yaw)
        for x, y, yaw in ((0, 1, 0), (0, -1, 0), (1, 0, 90), (-1, 0, 90))
    ]
    return [*walls, Block((side, side, 0.004), (*at, 0))]


def camera_to_base(pitch_deg=50, roll_deg=0, distance=0.75):
    """Looking along +y at the origin."""
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.from_euler("XZ", [-90 - pitch_deg, roll_deg], degrees=True).as_matrix()
    matrix[:3, 3] = -distance * matrix[:3, 2]
    return matrix


def render(things, *, noise_m=0.0005, **camera):
    """Depth, a mask for each thing (a block or a list of blocks) and the camera's pose."""
    to_base = camera_to_base(**camera)
    rows, columns = np.indices((480, 640))
    rays = CAMERA.unproject(columns, rows, np.ones(rows.shape)) @ to_base[:3, :3].T
    depth, owner = -to_base[2, 3] / np.minimum(rays[..., 2], -0.05), np.full(rows.shape, -1)
    for index, thing in enumerate(things):
        for block in thing if isinstance(thing, list) else [thing]:
            centre = (np.add(block.at, (0, 0, block.size[2] / 2)) - to_base[:3, 3]) @ to_base[:3, :3]
            reach = 0.7 * np.linalg.norm(block.size) / centre[2] * CAMERA.fx
            column, row = CAMERA.project(centre)
            near = (np.abs(rows - row) < reach) & (np.abs(columns - column) < reach)
            hit = block.hit(to_base[:3, 3], rays[near])
            owner[near] = np.where(hit < depth[near], index, owner[near])
            depth[near] = np.minimum(hit, depth[near])
    depth += np.random.default_rng(0).normal(0, noise_m, depth.shape)
    return depth, [owner == index for index in range(len(things))], to_base


def look(depth, masks, to_base):
    frame = Frame(rgb=np.full((480, 640, 3), 128, np.uint8), depth_m=depth, camera=CAMERA, camera_to_base=to_base)
    return Perceiver(Models()).look(frame, masks=masks)


def view_of(*things, **options):
    return look(*render(things, **options))


def gripper_points(grasp, pose=None, *, palm=True, way_m=0.1):
    """Points that fill the open fingers and the palm all along the approach, built as docs/robots.md says."""
    gripper, half = grasp.gripper, grasp.opening_m / 2

    def filled(x, y0, y1, z0, z1):
        return np.stack(np.meshgrid(np.linspace(-x, x, 7), np.linspace(y0, y1, 15), np.linspace(z0, z1, 25)), -1)

    finger = filled(gripper.finger_width_m / 2, half, half + gripper.finger_thickness_m, -way_m, 0)
    wide = gripper.palm_width_m / 2
    block = filled(gripper.palm_thickness_m / 2, -wide, wide, -way_m - 0.05, -gripper.finger_length_m)
    pose = pose or grasp.pose
    points = np.reshape([finger, finger * (1, -1, 1), block][: 2 + palm], (-1, 3))
    return Rotation.from_quat(pose.orientation_xyzw).apply(points) + pose.position_m


def assert_clear(grasps, *blocks):
    for grasp in grasps:
        points = gripper_points(grasp)
        assert points[:, 2].min() > 0
        assert not any(block.holds(points, slack=0.001).any() for block in blocks)


def closes_on(grasp, block):
    between = np.linspace((0, -grasp.opening_m / 2, -0.002, 1), (0, grasp.opening_m / 2, -0.002, 1), 80)
    return block.holds((between @ grasp.pose.matrix.T)[:, :3]).any()
