"""The settings of ORB-SLAM2 (`Camera.fx`) and ORB-SLAM3 (`Camera1.fx`)."""

from whichone.frames.calibration.choice import Calibration, Images, choose
from whichone.frames.calibration.plain import camera_from_fields
from whichone.frames.documents import Fields, positive

_UNIT_KEYS = ("depthmapfactor", "rgbd.depthmapfactor")


def read(settings: Fields, images: Images) -> Calibration:
    name = choose({each: (None, None) for each in ("camera", "camera1", "camera2") if f"{each}.fx" in settings}, None)
    fields = {
        key.partition(".")[2]: value for key, value in settings.items() if key.startswith(("camera.", f"{name}."))
    }
    if str(fields.get("type")).lower() == "rectified":  # ORB-SLAM3 then reads no coefficients
        fields.pop("k1", None)
    units = next((positive(settings[key], key) for key in _UNIT_KEYS if key in settings), None)
    return Calibration(camera_from_fields(fields), units)
