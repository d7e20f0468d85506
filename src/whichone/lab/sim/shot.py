"""A rendered frame with the truth about it."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.spatial.transform import Rotation

from whichone.base.arrays import Bools, Floats, Ints
from whichone.frames import Frame
from whichone.lab.sim.items import Item, Placement
from whichone.lab.sim.props import Prop
from whichone.lab.sim.viewpoint import Viewpoint
from whichone.perception.labels import Label

_UNOCCLUDED_WITHIN_M = 0.004


@dataclass(frozen=True, eq=False)
class TrueObject:
    """One object of a shot, as it really is."""

    id: int
    """Its value in `Shot.instances`: one more than its index in `World.placements`."""
    placement: Placement
    box: tuple[int, int, int, int]
    """(x0, y0, x1, y1) of the visible pixels, as in a slice."""
    pixels: int
    visible_share: float
    """How much of its outline is neither hidden nor outside the picture."""
    position_m: Floats
    """The middle of its own box, in the camera's optical frame."""
    orientation_xyzw: Floats

    @property
    def item(self) -> Item:
        """What it is."""
        return self.placement.item

    @property
    def size_m(self) -> Floats:
        """The sides of its box, on its own axes."""
        return self.item.body.size_m


@dataclass(frozen=True, eq=False)
class Shot:
    """A rendered frame with its ground truth."""

    frame: Frame
    """All that the product may see."""
    viewpoint: Viewpoint
    true_depth_m: Floats
    instances: Ints
    """The id of the object at each pixel, 0 for none."""
    objects: tuple[TrueObject, ...]
    """Those with at least one pixel, by id."""
    prop_instances: Ints
    """At each pixel, one more than the index into `props`; 0 for none."""
    props: tuple[Prop, ...]
    """The table first."""

    @property
    def table_mask(self) -> Bools:
        """The pixels of the surface at z = 0, and of its legs."""
        return self.prop_instances == 1

    def mask_of(self, label: Label) -> Bools:
        """The pixels of all props with that label."""
        return np.take([False, *(prop.label is label for prop in self.props)], self.prop_instances)

    @property
    def boxes(self) -> list[tuple[int, int, int, int]]:
        """(x0, y0, x1, y1) in pixels, in the order of `objects`."""
        return [seen.box for seen in self.objects]

    @property
    def masks(self) -> list[Bools]:
        """Boolean images, in the order of `objects`."""
        return [self.instances == seen.id for seen in self.objects]


def true_objects(
    placements: tuple[Placement, ...], viewpoint: Viewpoint, instances: Ints, depth_m: Floats
) -> tuple[TrueObject, ...]:
    base_to_camera = Rotation.from_matrix(viewpoint.camera_to_base[:3, :3]).inv()
    objects = []
    for index, window in enumerate(ndimage.find_objects(instances)):
        if window is None:
            continue
        placement, (rows, columns) = placements[index], window
        objects.append(
            TrueObject(
                id=index + 1,
                placement=placement,
                box=(columns.start, rows.start, columns.stop, rows.stop),
                pixels=int((instances[window] == index + 1).sum()),
                visible_share=_visible_share(placement, index + 1, viewpoint, instances, depth_m),
                position_m=viewpoint.to_camera(placement.centre_m),
                orientation_xyzw=(base_to_camera * placement.rotation).as_quat(),
            )
        )
    return tuple(objects)


def _visible_share(placement: Placement, id_: int, viewpoint: Viewpoint, instances: Ints, depth_m: Floats) -> float:
    """The share of surface points that are in the picture with no other thing before them."""
    points = viewpoint.to_camera(placement.points_m[::8])
    pixels = np.rint(viewpoint.camera.project(points)).astype(int)
    inside = ((pixels >= 0) & (pixels < viewpoint.size_px)).all(1) & (points[:, 2] > 0)
    columns, rows = pixels[inside].T
    seen_id, seen_depth = instances[rows, columns], depth_m[rows, columns]
    is_clear = (seen_id == id_) | (seen_depth > points[inside, 2] - _UNOCCLUDED_WITHIN_M)
    return float(is_clear.sum() / len(points))
