"""Renders a MuJoCo camera as a whichone frame."""

from functools import cache

import mujoco
import numpy as np
from numpy.typing import NDArray

import whichone

WIDTH, HEIGHT = 1600, 1200
"""Enough to read the print on a small package a metre away."""
_OPENGL_TO_OPTICAL = np.diag([1.0, -1.0, -1.0])
_COLLISION_GROUP = 0
_MOST_GEOMS = 2000
_FARTHEST_M = 4.0


@cache
def _gl_context() -> "mujoco.GLContext":
    context = mujoco.GLContext(WIDTH, HEIGHT)
    context.make_current()
    return context


class Cameras:
    """The cameras of one model. Nothing is drawn until it is asked for."""

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        self._model, self._data = model, data
        model.vis.global_.offwidth, model.vis.global_.offheight = WIDTH, HEIGHT
        model.vis.quality.offsamples = 0  # multisampling is slow, and blends depths at edges
        model.vis.quality.shadowsize = 0
        _gl_context()
        self._context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_50)
        self._scene = mujoco.MjvScene(model, _MOST_GEOMS)
        self._scene.flags[mujoco.mjtRndFlag.mjRND_SHADOW] = False
        self._scene.flags[mujoco.mjtRndFlag.mjRND_REFLECTION] = False
        self._options = mujoco.MjvOption()
        self._options.geomgroup[_COLLISION_GROUP] = False
        self._options.sitegroup[:] = False

    def close(self) -> None:
        self._context.free()

    def picture(self, name: str) -> NDArray[np.uint8]:
        self._stage(name)
        return self._draw()[0]

    def frame(self, name: str, base_m: NDArray) -> whichone.Frame:
        """Colour, depth and calibration, for a base at `base_m` that has the world's axes."""
        self._stage(name)
        rgb, depth_m = self._draw()
        focal = HEIGHT / 2 / np.tan(np.radians(self._model.camera(name).fovy[0]) / 2)
        camera = whichone.Camera(focal, focal, (WIDTH - 1) / 2, (HEIGHT - 1) / 2, WIDTH, HEIGHT)
        camera_to_base = np.eye(4)
        camera_to_base[:3, :3] = self._data.camera(name).xmat.reshape(3, 3) @ _OPENGL_TO_OPTICAL
        camera_to_base[:3, 3] = self._data.camera(name).xpos - base_m
        return whichone.Frame(rgb=rgb, depth_m=depth_m, camera=camera, camera_to_base=camera_to_base)

    def mask(self, name: str, frame: whichone.Frame, root_body: int) -> NDArray[np.bool_]:
        """Where the frame shows a tree of bodies: draws that alone and compares depths, as a real robot would."""
        self._stage(name)
        for geom in self._scene.geoms[: self._scene.ngeom]:
            if self._model.body_rootid[self._model.geom_bodyid[geom.objid]] != root_body:
                geom.type = mujoco.mjtGeom.mjGEOM_NONE
        depth_m = self._draw()[1]
        return (depth_m > 0) & (np.abs(depth_m - frame.depth_m) < 0.002)

    def _stage(self, name: str) -> None:
        camera = mujoco.MjvCamera()
        camera.type, camera.fixedcamid = mujoco.mjtCamera.mjCAMERA_FIXED, self._model.camera(name).id
        everything = mujoco.mjtCatBit.mjCAT_ALL
        mujoco.mjv_updateScene(self._model, self._data, self._options, None, camera, everything, self._scene)

    def _draw(self) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
        viewport = mujoco.MjrRect(0, 0, WIDTH, HEIGHT)
        rgb, z_buffer = np.empty((HEIGHT, WIDTH, 3), np.uint8), np.empty((HEIGHT, WIDTH), np.float32)
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._context)
        mujoco.mjr_render(viewport, self._scene, self._context)
        mujoco.mjr_readPixels(rgb, z_buffer, viewport, self._context)
        near_m, far_m = self._model.stat.extent * np.array([self._model.vis.map.znear, self._model.vis.map.zfar])
        depth_m = near_m / (1 - z_buffer.astype(float) * (1 - near_m / far_m))
        depth_m[depth_m > _FARTHEST_M] = 0
        return rgb[::-1], depth_m[::-1].astype(np.float32)  # OpenGL gives the bottom row first
