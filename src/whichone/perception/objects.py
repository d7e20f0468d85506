"""What perception reports about one object."""

from dataclasses import dataclass, field

import numpy as np

from whichone.base.arrays import Bools, Floats

Box = tuple[int, int, int, int]
"""(x0, y0, x1, y1) in pixels; x1 and y1 lie just past the object, as in a slice."""


@dataclass(frozen=True, eq=False)
class SceneObject:
    """An object in one frame. The 3D fields are in the camera's optical frame, and None without depth."""

    id: int
    box: Box
    mask_in_box: Bools = field(repr=False)
    frame_shape: tuple[int, int] = field(repr=False)
    position_m: tuple[float, float, float] | None = None
    """Centre of the oriented 3D box."""
    size_m: tuple[float, float, float] | None = None
    """Sides of that box along its own axes: x the long side of the footprint, z up from the support."""
    orientation_xyzw: tuple[float, float, float, float] | None = None
    position_reliable: bool = False
    """False where the sensor saw too little of the object itself, as with glass."""
    points_m: Floats | None = field(default=None, repr=False)
    """A few thousand points at most on the visible surface, cleaned of strays."""
    objectness: float = 1.0
    """Probability that this is one whole object on the support, and not background or a fragment."""

    @property
    def window(self) -> tuple[slice, slice]:
        """The box as an index into the frame's arrays."""
        x0, y0, x1, y1 = self.box
        return slice(y0, y1), slice(x0, x1)

    @property
    def mask(self) -> Bools:
        """The object's pixels, at the size of the frame."""
        mask = np.zeros(self.frame_shape, bool)
        mask[self.window] = self.mask_in_box
        return mask
