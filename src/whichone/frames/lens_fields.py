"""Reading the lens model of a calibration, under the many names that tools give it."""

import re
from typing import Any

from whichone.base.errors import InputError
from whichone.frames.documents import Fields, numbers
from whichone.frames.lens import Distortion

_COEFFICIENTS_KEY = re.compile(r"d|dist(ortion)?(_?(coef\w*|param\w*))?")
_MODEL_KEY = re.compile(r".*(model|type)(_?name)?|lens|projection")
_LENS_KEY = re.compile(r"dist(?!ance)|coef|radial|tangential|fisheye|lens|^kc$")
_FISHEYE = re.compile(r"fisheye|equidist|^equi$|kannala|^kb\d?$")
_UNSUPPORTED = re.compile(r"omni|theta|prism|sphere|equirect|equisolid|stereographic|ocam|^(mei|ds|e?ucm|fov)$")
_RADIAL_TANGENTIAL = re.compile(r"plumbbob|rational|radtan|radialtangential|brown|opencv|pinhole")
# In the order of librealsense's rs2_distortion. Its three Brown-Conrady forms all project as plumb_bob does,
# but for a product of the radial and tangential terms that stays far below a pixel.
_REALSENSE_MODELS = ("none", "modifiedbrownconrady", "inversebrownconrady", "ftheta", "brownconrady", "kannalabrandt4")
_REALSENSE_NUMBERS = {str(index): name for index, name in enumerate(_REALSENSE_MODELS)}
_REMEDY = "rectify the images and give the rectified fx, fy, cx, cy"


def read_lens(fields: Fields) -> Distortion | None:
    """None for a pinhole. Raises InputError where the fields describe a lens in a way that would be lost."""
    if "coeffs" in fields:  # RealSense's tools call the model by three names
        aliases = [
            key for key in ("distortion", "distortion_model") if not isinstance(fields.get(key), list | tuple | dict)
        ]
        fields = {"model" if key in aliases else key: value for key, value in fields.items()}
    names = _model_names(fields)
    is_fisheye = any(map(_FISHEYE.search, names.values()))
    coefficients = _coefficients(fields, is_fisheye=is_fisheye)
    if "coeffs" in fields and names.get("model") == "none":
        return None
    for key, name in names.items():
        # `camera_model` and the like often hold a product's name, so only a key about distortion must be known.
        must_be_known = any(coefficients) and ("dist" in key or (key == "model" and "coeffs" in fields))
        is_known = _FISHEYE.search(name) or _RADIAL_TANGENTIAL.search(name)
        if _UNSUPPORTED.search(name) or (must_be_known and not is_known):
            raise InputError(
                f"{key} {fields[key]!r:.40} is not one of plumb_bob, rational_polynomial, equidistant; {_REMEDY}"
            )
    if any(numbers([fields.get("xi") or 0], "xi")):
        raise InputError(f"xi belongs to an omnidirectional lens model, which is not supported; {_REMEDY}")
    if is_fisheye:  # unlike the others, it is no pinhole when all are zero
        return Distortion(tuple(coefficients if any(coefficients[4:]) else coefficients[:4]), "equidistant")
    if not any(coefficients):
        return None
    if any(coefficients[5:]):
        return Distortion(tuple(coefficients if any(coefficients[8:]) else coefficients[:8]), "rational_polynomial")
    return Distortion(tuple(coefficients[:5]))


def _model_names(fields: Fields) -> dict[str, str]:
    """The letters and digits of every value that may name the lens model, by its key."""
    names = {}
    for key, value in fields.items():
        if key == "distortion_model" and not isinstance(value, str | None):
            raise InputError(f"{key} must be a name, such as plumb_bob")
        if value is None or isinstance(value, list | tuple | dict):
            continue
        name = re.sub(r"rs2|distortion|[\W_]", "", str(value).lower())
        if "fisheye" in key and str(value).lower() in ("1", "1.0", "true", "yes", "on"):  # as OpenCV's fisheye_model: 1
            names[key] = "fisheye"
        elif key == "model" and "coeffs" in fields:  # RealSense gives the enum's name or its number
            names[key] = _REALSENSE_NUMBERS.get(str(value).removesuffix(".0"), name)
        elif name and "fisheye" not in key and _MODEL_KEY.fullmatch(key):
            names[key] = name
    return names


def _coefficients(fields: Fields, *, is_fisheye: bool) -> list[float]:
    if "k1" in fields and "coeffs" not in fields:
        keys = "k1 k2 k3 k4" if is_fisheye else "k1 k2 p1 p2 k3 k4 k5 k6"
        return numbers([fields.get(key, 0) for key in keys.split()], "the distortion")
    for key, value in fields.items():
        if key == "coeffs" or _COEFFICIENTS_KEY.fullmatch(key):
            return [] if value is None else numbers(value, key)
    for key, value in fields.items():
        if _LENS_KEY.search(key) and _describes_a_lens(value):
            raise InputError(
                f"the field {key:.40} seems to describe the lens, in a form that is not read; write it as "
                "distortion_model and distortion_coefficients, in OpenCV's order"
            )
    return []


def _describes_a_lens(value: Any) -> bool:
    try:
        return any(numbers(value, "the lens"))
    except InputError:
        return isinstance(value, dict)
