"""Drawing a MuJoCo model from any pinhole camera."""

import os
import sys
import threading
from typing import Any

import mujoco
import numpy as np

from whichone.base.arrays import Floats, Ints, Pixels
from whichone.base.errors import SetupError
from whichone.lab.sim.viewpoint import Viewpoint

SOLID_GROUP, GLASS_GROUP, COLLISION_GROUP = 2, 1, 3
_NEAR_M, _FAR_M = 0.05, 20.0
_SPARE_GEOMS = 16

# A new OpenGL context compiles its shaders again, which costs more than a picture; so each thread keeps one.
_thread = threading.local()


def use_opengl() -> None:
    """Make this thread's context current, opening it the first time."""
    try:
        if not hasattr(_thread, "context"):
            _thread.context = _context_class()(1, 1)
        _thread.context.make_current()
    except Exception as error:  # each backend fails in its own way
        raise SetupError(
            f"cannot open OpenGL ({str(error).strip() or type(error).__name__}); on Debian or Ubuntu, run: "
            "apt install libegl1 libgl1 libegl-mesa0 libgl1-mesa-dri"
        ) from error


def _context_class() -> Any:
    # Triton crashes when it is loaded after Mesa, as each brings an LLVM. PyTorch's optimisers do without it.
    sys.modules.setdefault("triton", None)  # type: ignore[arg-type]
    if sys.platform == "linux" and not os.environ.get("MUJOCO_GL"):
        from mujoco.egl import GLContext  # MuJoCo's own default needs a display

        return GLContext
    return mujoco.GLContext


class Canvas:
    """One model's meshes and textures, loaded into OpenGL. Use it from the thread that made it."""

    def __init__(self, model: mujoco.MjModel, size_px: tuple[int, int]) -> None:
        use_opengl()
        self.size_px = size_px
        model.vis.global_.offwidth, model.vis.global_.offheight = size_px
        self._model = model
        self._scene = mujoco.MjvScene(model, maxgeom=model.ngeom + _SPARE_GEOMS)
        self._rectangle = mujoco.MjrRect(0, 0, *size_px)
        self._context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_50)
        self._context.readDepthMap = mujoco.mjtDepthMap.mjDEPTH_ZEROFAR
        self._thread = threading.get_ident()

    def __del__(self) -> None:
        # Freeing in another renderer's context would delete that renderer's textures.
        if getattr(self, "_thread", None) == threading.get_ident() and not sys.is_finalizing():
            use_opengl()
            self._context.free()

    def colour(self, data: mujoco.MjData, viewpoint: Viewpoint) -> Pixels:
        return self._draw(data, viewpoint, as_ids=False, glass=True)[0]

    def geometry(self, data: mujoco.MjData, viewpoint: Viewpoint, *, glass: bool = True) -> tuple[Floats, Ints]:
        """Depth along the optical axis, and the body seen at each pixel; both are 0 where there is nothing."""
        rgb, buffer = self._draw(data, viewpoint, as_ids=True, glass=glass)
        depth_m = np.where(buffer > 0, _NEAR_M * _FAR_M / (_NEAR_M + buffer * (_FAR_M - _NEAR_M)), 0)
        bodies = np.zeros(2**16, np.int16)
        for geom in self._scene.geoms[: self._scene.ngeom]:
            if geom.objtype == mujoco.mjtObj.mjOBJ_GEOM:
                bodies[geom.segid + 1] = self._model.geom_bodyid[geom.objid]
        return depth_m, bodies.take(rgb[..., 0] + (rgb[..., 1].astype(np.uint16) << 8))

    def _draw(self, data: mujoco.MjData, viewpoint: Viewpoint, *, as_ids: bool, glass: bool) -> tuple[Pixels, Floats]:
        use_opengl()
        options = mujoco.MjvOption()
        options.geomgroup[GLASS_GROUP] = glass
        options.sitegroup[:] = 0
        scene, flags = self._scene, mujoco.mjtRndFlag
        mujoco.mjv_updateScene(self._model, data, options, None, mujoco.MjvCamera(), mujoco.mjtCatBit.mjCAT_ALL, scene)
        for eye in scene.camera:
            _aim(eye, viewpoint)
        scene.flags[flags.mjRND_SEGMENT] = scene.flags[flags.mjRND_IDCOLOR] = as_ids
        scene.flags[flags.mjRND_SHADOW] = not as_ids
        scene.flags[flags.mjRND_REFLECTION] = False
        shape = self.size_px[::-1]
        rgb, buffer = np.empty((*shape, 3), np.uint8), np.empty(shape, np.float32)
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._context)  # another canvas may be bound
        mujoco.mjr_render(self._rectangle, scene, self._context)
        mujoco.mjr_readPixels(rgb, buffer if as_ids else None, self._rectangle, self._context)
        return np.ascontiguousarray(rgb[::-1]), buffer[::-1]


def _aim(eye: mujoco.MjvGLCamera, viewpoint: Viewpoint) -> None:
    camera, pose, (width, height) = viewpoint.camera, viewpoint.camera_to_base, viewpoint.size_px
    eye.pos, eye.forward, eye.up = pose[:3, 3], pose[:3, 2], -pose[:3, 1]
    eye.frustum_near, eye.frustum_far = _NEAR_M, _FAR_M
    # Pixel centres have whole coordinates, so the picture's edge is at -0.5.
    eye.frustum_top = (camera.cy + 0.5) / camera.fy * _NEAR_M
    eye.frustum_bottom = (camera.cy + 0.5 - height) / camera.fy * _NEAR_M
    eye.frustum_center = (width / 2 - camera.cx - 0.5) / camera.fx * _NEAR_M
    eye.frustum_width = width / 2 / camera.fx * _NEAR_M
