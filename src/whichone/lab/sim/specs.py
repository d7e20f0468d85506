"""Turning a room and objects into a MuJoCo model specification."""

from collections.abc import Sequence

import mujoco
import numpy as np

from whichone.lab.sim.items import Placement
from whichone.lab.sim.meshes import Mesh
from whichone.lab.sim.rendering import COLLISION_GROUP, GLASS_GROUP, SOLID_GROUP
from whichone.lab.sim.room import Room
from whichone.perception.labels import Label

TABLE = "table"
_DENSITY_KG_M3 = 250.0
_MASS_KG = (0.03, 0.4)
_FRICTION = (0.9, 0.01, 0.002)
_GLOSS = {"metal": 0.6, "ceramic": 0.5, "glass": 0.9, "plastic": 0.35}
_GLASS_OPACITY = 0.25
_SHINY = (Label.CONTAINER, Label.ROBOT)
_SLAB_M = 0.01


def body_name(index: int) -> str:
    """Of the body, and of the free joint, of the object with this index."""
    return f"object{index}"


def prop_name(index: int) -> str:
    return f"prop{index}"


def build_spec(placements: Sequence[Placement], room: Room) -> mujoco.MjSpec:
    spec = mujoco.MjSpec()
    spec.option.timestep = 0.004
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    spec.stat.extent, spec.stat.center = 1.0, (0, 0, 0)
    spec.visual.headlight.active = False
    # Multisampling would blend the colours that stand for ids.
    spec.visual.quality.offsamples = 0
    spec.visual.quality.shadowsize = 1024
    spec.visual.quality.numslices = spec.visual.quality.numstacks = 12
    spec.visual.quality.numquads = 1
    spec.visual.map.shadowclip = 0.75
    _add_room(spec, room)
    for index, placement in enumerate(placements):
        _add_object(spec, body_name(index), placement)
    return spec


def _add_room(spec: mujoco.MjSpec, room: Room) -> None:
    for light in room.lights:
        direction = np.divide(light.direction, np.linalg.norm(light.direction))
        spec.worldbody.add_light(
            type=mujoco.mjtLightType.mjLIGHT_DIRECTIONAL,
            pos=-2 * direction,
            dir=direction,
            diffuse=[light.strength] * 3,
            specular=[light.strength] * 3,
            ambient=[0 if light is room.lights[0] else room.ambient / (len(room.lights) - 1)] * 3,
            castshadow=light.casts_shadow,
        )
    table = spec.worldbody.add_body(name=TABLE)
    _add_visual(spec, table, TABLE, room.table, gloss=room.gloss)
    solid = {"group": COLLISION_GROUP, "friction": _FRICTION}
    half = (*np.divide(room.table_size_m, 2), 0.05)
    table.add_geom(name=TABLE, type=mujoco.mjtGeom.mjGEOM_BOX, size=half, pos=(0, 0, -half[2]), **solid)
    floor = (0, 0, -room.table_height_m)
    spec.worldbody.add_geom(name="floor", type=mujoco.mjtGeom.mjGEOM_PLANE, size=(0, 0, 1), pos=floor, **solid)
    for index, prop in enumerate(room.props):
        body = spec.worldbody.add_body(name=prop_name(index), mocap=prop.on_camera, explicitinertial=True)
        _add_visual(spec, body, body.name, prop.mesh, gloss=0.4 if prop.label in _SHINY else 0.05)
        for spot in prop.spots:
            # Slabs beneath the spot, and round it.
            for way in np.array([(0, 0, -1), (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)])[: 5 if prop.walled else 1]:
                half = np.where(way, _SLAB_M / 2, spot.size_m / 2 + (0, 0, 0.1))
                centre = (spot.low_m + spot.high_m) / 2 + way * (spot.size_m + _SLAB_M) / 2
                body.add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, size=half, pos=centre, **solid)


def _add_object(spec: mujoco.MjSpec, name: str, placement: Placement) -> None:
    item = placement.item
    size = item.body.size_m
    mass = float(np.clip(_DENSITY_KG_M3 * size.prod(), *_MASS_KG))
    body = spec.worldbody.add_body(
        name=name,
        pos=placement.origin_m,
        quat=placement.rotation.as_quat(scalar_first=True),
        gravcomp=float(bool(placement.held_by)),
        explicitinertial=True,
        mass=mass,
        ipos=item.body.centre_of_mass_m,
        inertia=mass / 12 * ((size**2).sum() - size**2),
    )
    body.add_freejoint(name=name)
    gloss = _GLOSS.get(item.material, 0.12)
    _add_visual(spec, body, name, item.body.mesh, gloss=gloss, transparent=item.transparent)
    for number, corners in enumerate(() if placement.held_by else item.body.pieces_m):
        piece = spec.add_mesh(name=f"{name}-piece{number}", uservert=corners.ravel().tolist())
        body.add_geom(type=mujoco.mjtGeom.mjGEOM_MESH, meshname=piece.name, group=COLLISION_GROUP, friction=_FRICTION)


def _add_visual(
    spec: mujoco.MjSpec, body: mujoco.MjsBody, name: str, mesh: Mesh, *, gloss: float, transparent: bool = False
) -> None:
    height, width, _ = mesh.texture.shape
    texture = spec.add_texture(name=name, type=mujoco.mjtTexture.mjTEXTURE_2D, width=width, height=height, nchannel=3)
    texture.data = mesh.texture.tobytes()
    opacity = _GLASS_OPACITY if transparent else 1
    material = spec.add_material(name=name, specular=gloss, shininess=0.45, rgba=(1, 1, 1, opacity))
    material.textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = name
    spec.add_mesh(
        name=name,
        uservert=mesh.vertices_m.ravel().tolist(),
        usernormal=mesh.normals.ravel().tolist(),
        userface=mesh.faces.ravel().tolist(),
        usertexcoord=mesh.uv.ravel().tolist(),
        inertia=mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL,
    )
    group = GLASS_GROUP if transparent else SOLID_GROUP
    body.add_geom(type=mujoco.mjtGeom.mjGEOM_MESH, meshname=name, material=name, group=group, contype=0, conaffinity=0)
