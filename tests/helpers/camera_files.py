"""A small drawn scene, and writers that save it as cameras and their tools do."""

import json
import struct

import numpy as np
import yaml
from PIL import Image

from whichone import Camera, Frame


def small_frame(width=64, height=48):
    """A slope with a red and a blue patch on it. Depths are whole millimetres, so that every unit holds them."""
    v, u = np.mgrid[:height, :width]
    rgb = np.stack([u * 2, v * 2, u + v], axis=-1).astype(np.uint8)
    rgb[8:16, 8:16], rgb[24:32, 40:48] = (255, 0, 0), (0, 0, 255)
    depth_m = (900 - 5 * v + u) / 1000
    depth_m[:3, :5] = 0
    return Frame(rgb, depth_m, Camera(width * 0.95, width * 0.96, width / 2 - 0.7, height / 2 + 0.4, width, height))


def points_of(frame):
    v, u = np.mgrid[: frame.shape[0], : frame.shape[1]]
    return frame.camera.unproject(u, v, frame.depth_m)


def units_of(frame, per_metre=1000):
    return np.rint(frame.depth_m * per_metre).astype(np.uint16)


def matrix_of(camera):
    return [camera.fx, 0.0, camera.cx, 0.0, camera.fy, camera.cy, 0.0, 0.0, 1.0]


def calibration_texts(camera, coefficients=(0.0,) * 5):
    """By the name of the file that each tool would write."""
    k, d, size = matrix_of(camera), list(coefficients), {"width": camera.width, "height": camera.height}
    rows = [k[:3], k[3:6], k[6:]]
    info = {"header": {"frame_id": "optical"}, **size, "distortion_model": "plumb_bob", "binning_x": 0, "binning_y": 0}
    info["roi"] = {"x_offset": 0, "y_offset": 0, "height": 0, "width": 0, "do_rectify": False}
    column_major = np.transpose(rows).ravel().tolist()
    focal = {"fx": camera.fx, "fy": camera.fy}
    return {
        "ost.yaml": yaml.dump(
            {
                "image_width": camera.width,
                "image_height": camera.height,
                "camera_matrix": {"rows": 3, "cols": 3, "data": k},
                "distortion_model": "plumb_bob",
                "distortion_coefficients": {"rows": 1, "cols": 5, "data": d},
            }
        ),
        "ros1_echo.txt": (yaml.dump({**info, "K": k, "D": d}, default_flow_style=None) + "---\n") * 3,
        "ros2_echo.yaml": yaml.dump({**info, "k": k, "d": d}) + "---\n",
        "camera_info.json": json.dumps({**info, "k": k, "d": d}),
        "opencv.yml": f"%YAML:1.0\n---\ncamera_matrix: !!opencv-matrix\n  dt: d\n  data: {k}\ndist_coeffs: {d}\n",
        "realsense.json": json.dumps(
            {**size, **focal, "ppx": camera.cx, "ppy": camera.cy, "model": "distortion.brown_conrady", "coeffs": d}
        ),
        "open3d.json": json.dumps({**size, "intrinsic_matrix": column_major}),
        "open3d_parameters.json": json.dumps({"intrinsic": {**size, "intrinsic_matrix": column_major}}),
        "scene_camera.json": json.dumps({"0": {"cam_K": k, "depth_scale": 1.0}}),
        "matrix.txt": "\n".join(" ".join(f"{entry:.18e}" for entry in row) for row in rows),
        "matrix.csv": "\ufeff# K\r\n" + "\r\n\r\n".join(";".join(map(str, row)) for row in rows),
        "four.txt": f"{camera.fx}, {camera.fy}, {camera.cx}, {camera.cy}\n",
    }


def save_depth(frame, path):
    if path.suffix == ".npy":
        np.save(path, np.where(frame.depth_m > 0, frame.depth_m, np.nan))
    elif path.suffix == ".npz":
        np.savez_compressed(path, depth=units_of(frame), rgb=frame.rgb)
    else:
        Image.fromarray(frame.depth_m if "float" in path.name else units_of(frame)).save(path)
    return path


def pcd_bytes(frame, encoding):
    """As PCL writes it: binary keeps the padding of the points in memory, and the other two drop it."""
    height, width = frame.shape
    xyz = np.where(frame.depth_m[..., None] > 0, points_of(frame), np.nan).reshape(-1, 3).astype("<f4")
    red, green, blue = frame.rgb.reshape(-1, 3).astype("<u4").T
    colour = 255 << 24 | red << 16 | green << 8 | blue
    fields = "FIELDS x y z rgb\nSIZE 4 4 4 4\nTYPE F F F F\nCOUNT 1 1 1 1"
    if encoding == "ascii":
        body = "".join(f"{x:.8g} {y:.8g} {z:.8g} {c}\n" for (x, y, z), c in zip(xyz, colour, strict=True)).encode()
    elif encoding == "binary":
        fields = "FIELDS x y z _ rgb _\nSIZE 4 4 4 1 4 1\nTYPE F F F U F U\nCOUNT 1 1 1 4 1 12"
        rows = np.zeros((len(xyz), 8), "<u4")
        rows[:, :3], rows[:, 4] = xyz.view("<u4"), colour
        body = rows.tobytes()
    else:
        plain = xyz.T.tobytes() + colour.tobytes()
        packed = _lzf(plain)
        body = struct.pack("<II", len(packed), len(plain)) + packed
    size = f"WIDTH {width}\nHEIGHT {height}\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS {len(xyz)}"
    return (
        f"# .PCD v0.7 - Point Cloud Data file format\nVERSION 0.7\n{fields}\n{size}\nDATA {encoding}\n".encode() + body
    )


def _lzf(plain):
    """Sixteen bytes at a time: a copy from four bytes back where they repeat so, else a literal run."""
    pieces = []
    for start in range(0, len(plain), 16):
        run = plain[start : start + 16]
        repeats = start and run == plain[start - 4 : start + 12]
        pieces.append(bytes([7 << 5, 16 - 9, 3]) if repeats else bytes([len(run) - 1]) + run)
    return b"".join(pieces)
