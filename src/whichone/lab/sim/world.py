"""Objects on a table in MuJoCo: settle them, move them, photograph them."""

from collections.abc import Callable, Sequence

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from whichone.base.arrays import Bools, Floats, Ints, Pixels
from whichone.frames import Frame
from whichone.lab.sim.chance import Rng
from whichone.lab.sim.items import Placement
from whichone.lab.sim.rendering import Canvas
from whichone.lab.sim.room import Room
from whichone.lab.sim.sensor import Sensor
from whichone.lab.sim.shot import Shot, true_objects
from whichone.lab.sim.specs import TABLE, body_name, build_spec, prop_name
from whichone.lab.sim.viewpoint import Viewpoint
from whichone.perception.labels import Label

_BURST_S = 0.06
_AT_REST_M = 0.0006
_GOOD_SENSOR = Sensor()


class World:
    """`extend` may change the `MjSpec` before it is compiled, for instance to attach an arm."""

    def __init__(
        self,
        placements: Sequence[Placement] = (),
        *,
        room: Room | None = None,
        extend: Callable[[mujoco.MjSpec], object] | None = None,
    ) -> None:
        self.room = room or Room.plain()
        self.items = tuple(placement.item for placement in placements)
        self._holders = [placement.held_by for placement in placements]
        self.props = (self.room.table_prop, *self.room.props)
        spec = build_spec(placements, self.room)
        if extend:
            extend(spec)
        self.model = spec.compile()
        self.data = mujoco.MjData(self.model)
        self.body_ids = [self.model.body(body_name(index)).id for index in range(len(placements))]
        self._prop_ids = [self.model.body(name).id for name in (TABLE, *map(prop_name, range(len(self.room.props))))]
        self._canvas: Canvas | None = None
        mujoco.mj_forward(self.model, self.data)

    @property
    def placements(self) -> tuple[Placement, ...]:
        """Where the objects are now."""
        poses = [self.data.joint(body_name(index)).qpos.copy() for index in range(len(self.items))]
        return tuple(
            Placement(item, pose[:3], Rotation.from_quat(pose[3:], scalar_first=True), holder)
            for item, pose, holder in zip(self.items, poses, self._holders, strict=True)
        )

    @property
    def has_fallen_objects(self) -> bool:
        """Whether any has gone over the table's edge."""
        return any(placement.points_m[:, 2].min() <= -0.01 for placement in self.placements)

    def move(self, index: int, origin_m: Sequence[float] | Floats, rotation: Rotation | None = None) -> None:
        """Put an object somewhere else, at rest."""
        joint = self.data.joint(body_name(index))
        joint.qpos[:3], joint.qvel[:] = origin_m, 0
        if rotation is not None:
            joint.qpos[3:] = rotation.as_quat(scalar_first=True)
        mujoco.mj_forward(self.model, self.data)

    def settle(self, *, max_s: float = 3.0) -> None:
        """Run physics until nothing moves. Speed is bled off between bursts, so that things drop but do not roll."""
        for _ in range(round(max_s / _BURST_S)):
            before = self.data.geom_xpos.copy()
            mujoco.mj_step(self.model, self.data, round(_BURST_S / self.model.opt.timestep))
            self.data.qvel *= 0.5
            if np.abs(self.data.geom_xpos - before).max() < _AT_REST_M:
                break
        self.data.qvel[:] = 0
        mujoco.mj_forward(self.model, self.data)

    def picture(self, viewpoint: Viewpoint) -> Pixels:
        """Colour alone, with no sensor: for videos."""
        return self._canvas_for(viewpoint).colour(self.data, viewpoint)

    def depth_behind_glass(self, viewpoint: Viewpoint) -> Floats:
        """True depth, as if the transparent objects were not there."""
        return self._canvas_for(viewpoint).geometry(self.data, viewpoint, glass=False)[0]

    def render(
        self, viewpoint: Viewpoint | None = None, *, sensor: Sensor | None = _GOOD_SENSOR, seed: int = 0
    ) -> Shot:
        """`seed` decides the sensor's noise; with `sensor=None` the frame is perfect."""
        viewpoint = viewpoint or Viewpoint.looking_at()
        rgb = self.picture(viewpoint)
        true_depth_m, bodies = self._canvas_for(viewpoint).geometry(self.data, viewpoint)
        ids, prop_ids = np.zeros((2, self.model.nbody), np.uint8)
        ids[self.body_ids] = np.arange(1, len(self.body_ids) + 1)
        prop_ids[self._prop_ids] = np.arange(1, len(self.props) + 1)
        instances, prop_instances, depth_m = ids.take(bodies), prop_ids.take(bodies), true_depth_m
        if sensor:
            rng = np.random.default_rng(seed)
            depth_m, lost = self._through_glass(viewpoint, true_depth_m, instances, rng)
            if sensor.cut_to_table:
                around = [False, False, *(not prop.spots and prop.label < Label.ROBOT for prop in self.room.props)]
                lost |= (bodies == 0) | np.take(around, prop_instances)
            depth_m = sensor.depth(depth_m, rgb, viewpoint.camera.fx, lost, rng)
            rgb = sensor.colour(rgb, rng)
        frame = Frame(rgb=rgb, depth_m=depth_m, camera=viewpoint.camera, camera_to_base=viewpoint.camera_to_base)
        objects = true_objects(self.placements, viewpoint, instances, true_depth_m)
        return Shot(frame, viewpoint, true_depth_m, instances, objects, prop_instances, self.props)

    def _through_glass(self, viewpoint: Viewpoint, depth_m: Floats, instances: Ints, rng: Rng) -> tuple[Floats, Bools]:
        """Glass gives either no reading, or that of what lies behind it. Returns the depth and the lost pixels."""
        glass = np.array([False, *(item.transparent for item in self.items)]).take(instances)
        if glass.any() and rng.random() < 0.3:
            return self.depth_behind_glass(viewpoint), np.zeros_like(glass)
        return depth_m, glass

    def _canvas_for(self, viewpoint: Viewpoint) -> Canvas:
        for prop, body in zip(self.props, self._prop_ids, strict=True):
            if prop.on_camera:
                pose, mocap = viewpoint.camera_to_base, self.model.body_mocapid[body]
                self.data.mocap_pos[mocap] = pose[:3, 3]
                self.data.mocap_quat[mocap] = Rotation.from_matrix(pose[:3, :3]).as_quat(scalar_first=True)
                mujoco.mj_kinematics(self.model, self.data)
        if self._canvas is None or self._canvas.size_px != viewpoint.size_px:
            self._canvas = None
            self._canvas = Canvas(self.model, viewpoint.size_px)
        return self._canvas
