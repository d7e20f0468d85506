"""BOP's scene_camera.json, whose keys are the images' numbers."""

from dataclasses import replace
from pathlib import PurePath

from whichone.base.errors import InputError
from whichone.frames.calibration import plain
from whichone.frames.calibration.choice import Calibration, Images
from whichone.frames.documents import Fields, lower_keys


def read(entries: Fields, images: Images) -> Calibration:
    by_image = {key.lstrip("0"): lower_keys(entry) for key, entry in entries.items()}
    image = PurePath(images.name)
    entry = by_image.get(image.stem.lstrip("0")) if image.stem.isdecimal() else None
    if entry is None:
        entry, *others = by_image.values()
        if any(other.get(key) != entry.get(key) for other in others for key in ("cam_k", "depth_scale")):
            raise InputError(
                f"the images' entries differ and none is for {image.name!r}; "
                "keep BOP's file name for the colour image, such as 000012.png"
            )
    return replace(plain.read(entry), per_image=True)
