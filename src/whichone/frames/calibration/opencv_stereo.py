"""The two cameras that OpenCV's stereo calibration sample saves."""

from whichone.frames.calibration.choice import Calibration, Images, choose
from whichone.frames.calibration.plain import camera_from_fields
from whichone.frames.documents import Fields, required

_LENS_OF = {"m1": "d1", "m2": "d2", "cameramatrix1": "distcoeffs1", "cameramatrix2": "distcoeffs2"}


def read(fields: Fields, images: Images) -> Calibration:
    matrix = choose({key: (None, None) for key in _LENS_OF if key in fields}, None)
    own = {"camera_matrix": fields[matrix], "d": required(fields, _LENS_OF[matrix])}
    return Calibration(camera_from_fields(own | fields))
