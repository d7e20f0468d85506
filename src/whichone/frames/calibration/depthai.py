"""The calibration of a Luxonis OAK, as DepthAI's `eepromToJsonFile` writes it: a camera for each socket."""

from dataclasses import replace

from whichone.base.errors import InputError
from whichone.frames.calibration.choice import Calibration, Images, choose
from whichone.frames.calibration.plain import camera_from_fields
from whichone.frames.camera import Camera
from whichone.frames.documents import Fields, lower_keys, number, positive, required

_COLOUR_SOCKET = "socket 0"
_MODELS = {0.0: "rational_polynomial", 1.0: "equidistant"}


def read(fields: Fields, images: Images) -> Calibration:
    pairs = fields["cameradata"]
    if not isinstance(pairs, list) or not pairs or not all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
        raise InputError("cameraData must list pairs of a socket and a camera; dump the calibration again")
    entries = {f"socket {socket}": lower_keys(entry) for socket, entry in pairs}
    sizes = {name: _size(entry) for name, entry in entries.items()}
    # DepthAI crops, pads or stretches to make another shape, and the image does not tell which.
    shaped = {name: size for name, size in sizes.items() if _has_shape(size, images.size)}
    name = _COLOUR_SOCKET
    if name not in shaped:
        name = choose(shaped, None) if shaped else choose(sizes, images.size)
    entry = entries[name]
    model = number(entry.get("cameratype", 0), "cameraType")
    own = {
        "camera_matrix": required(entry, "intrinsicmatrix"),
        "distortion_model": _MODELS.get(model, f"type {model:g}"),
    }
    camera = camera_from_fields(own | {"d": entry.get("distortioncoeff")})
    return Calibration(_resized(camera, sizes[name], images.size or sizes[name]), 1000)


def _size(entry: Fields) -> tuple[int, int]:
    width, height = (int(positive(required(entry, key), key)) or 1 for key in ("width", "height"))
    return width, height


def _has_shape(size: tuple[int, int], image: tuple[int, int] | None) -> bool:
    return image is None or abs(size[1] * image[0] / size[0] - image[1]) < 1


def _resized(camera: Camera, calibrated: tuple[int, int], size: tuple[int, int]) -> Camera:
    """As `getCameraIntrinsics` does."""
    scale = size[0] / calibrated[0]
    fx, fy, cx, cy = (scale * value for value in (camera.fx, camera.fy, camera.cx, camera.cy))
    return replace(camera, fx=fx, fy=fy, cx=cx, cy=cy, width=size[0], height=size[1])
