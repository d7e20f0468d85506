"""One colour image, with or without registered depth."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from PIL import Image

from whichone.arrays import Floats, Pixels
from whichone.frames.camera import Camera


@dataclass(frozen=True, eq=False)
class Frame:
    rgb: Pixels
    """(height, width, 3), red first."""
    depth_m: Floats | None = None
    """(height, width) float32 along the optical axis; 0 where there is no reading."""
    camera: Camera | None = None
    camera_to_base: Floats | None = None
    """4x4 transform that takes points in the optical frame to the robot's base frame, whose z is up."""

    @classmethod
    def load(cls, path: str | Path) -> Self:
        path = Path(path)
        rgb = np.asarray(Image.open(path / "color.png" if path.is_dir() else path).convert("RGB"))
        if not (path / "depth.png").exists():
            return cls(rgb=rgb)
        fields = json.loads((path / "camera.json").read_text())
        depth = np.asarray(Image.open(path / "depth.png"), np.float32) / fields.pop("depth_units_per_metre")
        return cls(rgb=rgb, depth_m=depth, camera=Camera(**fields))
