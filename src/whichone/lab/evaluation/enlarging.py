"""A frame at another resolution, for timing."""

import numpy as np
from PIL import Image

from whichone.frames import Camera, Frame


def enlarged(frame: Frame, width: int, height: int) -> Frame:
    """As from a camera with finer pixels; a wider one sees less above and below."""
    scale = width / frame.shape[1]
    size = (width, round(frame.shape[0] * scale))
    rows = slice((size[1] - height) // 2, (size[1] + height) // 2)
    rgb = np.asarray(Image.fromarray(frame.rgb).resize(size))[rows]
    if frame.depth_m is None or frame.camera is None:
        return Frame(rgb=rgb)
    depth_m = np.asarray(Image.fromarray(frame.depth_m).resize(size, Image.Resampling.NEAREST))[rows]
    camera = Camera(fx=frame.camera.fx * scale, fy=frame.camera.fy * scale, cx=(width - 1) / 2, cy=(height - 1) / 2)
    return Frame(rgb=rgb, depth_m=depth_m, camera=camera)
