"""Teaches each product's name from three renders of it standing alone, as a warehouse would."""

import xml.etree.ElementTree as ET
from collections.abc import Iterable, Iterator

import mujoco
import numpy as np
from cameras import Cameras
from simulator import product_model

import whichone

_AZIMUTHS_DEG = (0, 120, 240)
_ELEVATION_DEG = 40
_DISTANCE_M = 0.6
_SPOKEN_NAMES = {"glazed_rim_porcelain_ramekin": "ramekin", "cookies": "cookies box", "flat_stove": "stove"}
"""Where the catalogue's name is not what people say."""
_STUDIO = """
<mujoco>
  <compiler inertiagrouprange="0 0"/>
  <asset/>
  <worldbody>
    <light pos="2 2 4" dir="0 0 -1" diffuse="0.7 0.7 0.7"/>
    <light pos="-2 -2 4" dir="0 0 -1" diffuse="0.7 0.7 0.7"/>
    <geom name="floor" type="plane" size="2 2 1" rgba="0.6 0.6 0.6 1" group="1"/>
    <camera name="studio" mode="targetbodycom" target="product_main"/>
  </worldbody>
</mujoco>
"""


def teach(grounder: whichone.Grounder, products: Iterable[str]) -> None:
    for product in products:
        views = [grounder.look(frame, masks=[mask]).objects[0] for frame, mask in _photographs(product)]
        grounder.teach(views, _SPOKEN_NAMES.get(product, product.replace("_", " ")))


def _photographs(product: str) -> Iterator[tuple[whichone.Frame, np.ndarray]]:
    """Frames from all round, each with the product's pixels."""
    assets, body = product_model(product)
    studio = ET.fromstring(_STUDIO)
    studio.find("asset").extend({(one.tag, one.get("name")): one for one in assets}.values())  # some come twice
    studio.find("worldbody").append(body)
    model = mujoco.MjModel.from_xml_string(ET.tostring(studio, encoding="unicode"))
    data = mujoco.MjData(model)
    cameras = Cameras(model, data)
    mujoco.mj_kinematics(model, data)
    model.body("product_main").pos[2] = -_lowest_m(model, data)
    for azimuth in np.radians(_AZIMUTHS_DEG):
        around = (np.cos(azimuth), np.sin(azimuth), np.tan(np.radians(_ELEVATION_DEG)))
        model.camera("studio").pos = _DISTANCE_M * np.array(around) / np.linalg.norm(around)
        mujoco.mj_forward(model, data)
        frame = cameras.frame("studio", np.zeros(3))
        yield frame, cameras.mask("studio", frame, model.body("product_main").id)
    cameras.close()


def _lowest_m(model: mujoco.MjModel, data: mujoco.MjData) -> float:
    heights_m = []
    for geom in np.flatnonzero(model.geom_type == mujoco.mjtGeom.mjGEOM_MESH):
        first, count = model.mesh_vertadr[model.geom_dataid[geom]], model.mesh_vertnum[model.geom_dataid[geom]]
        heights_m.append(
            (model.mesh_vert[first : first + count] @ data.geom_xmat[geom, 6:]).min() + data.geom_xpos[geom, 2]
        )
    return min(heights_m)
