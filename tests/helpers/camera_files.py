"""A small drawn scene, and writers that save it as cameras and their tools do."""

import io
import json
import re
import struct

import cv2
import numpy as np
import yaml
from PIL import Image
from scipy.spatial.transform import Rotation

from whichone import Camera, Frame
from whichone.base.poses import rigid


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


def rigid_of(turn_rad, shift_m):
    return rigid(Rotation.from_rotvec(turn_rad).as_matrix(), shift_m)


DEPTH_TO_COLOUR = rigid_of((-0.05, 0.02, 0.03), (-0.032, -0.002, 0.004))


def depth_seen_by(camera, to_colour=None):
    """A sloping table with a card above it, from a camera with this transform to the colour camera's frame."""
    pose = np.eye(4) if to_colour is None else to_colour
    v, u = np.mgrid[: camera.height, : camera.width].astype(float)
    rays, origin = camera.unproject(u, v, np.ones_like(u)) @ pose[:3, :3].T, pose[:3, 3]
    normal = np.array([0.05, 0.3, 1])
    table, card = (0.8 - origin @ normal) / (rays @ normal), (0.5 - origin[2]) / rays[..., 2]
    on_card = np.abs((origin + rays * card[..., None])[..., :2] - (0.05, 0.02)).max(axis=-1) < 0.06
    return np.where(on_card, card, table)


def assert_same_scene(frame):
    """The card's position is within 2 mm, and the table is where it should be, with few holes."""
    true = Frame(frame.rgb, depth_seen_by(frame.camera), frame.camera)
    card_m, true_card_m = (
        points_of(each)[(each.depth_m > 0) & (each.depth_m < 0.55)].mean(axis=0) for each in (frame, true)
    )
    assert np.linalg.norm(card_m - true_card_m) < 0.002
    height, width = frame.shape
    middle = np.s_[height // 4 : -height // 4, width // 4 : -width // 4]
    assert (np.abs(frame.depth_m - true.depth_m)[middle] < 0.002).mean() > 0.92


def png_bytes(pixels):
    Image.fromarray(pixels).save(stream := io.BytesIO(), "png", compress_level=0)
    return stream.getvalue()


def _rows(values, width):
    return "\n".join(" ".join(f"{value:f}" for value in row) for row in np.reshape(values, (-1, width)))


def ost_text(camera, lens, section="narrow_stereo"):
    blocks = {"camera matrix": _rows(matrix_of(camera), 3), "distortion": _rows(lens, len(lens))}
    blocks |= {"rectification": _rows(np.eye(3), 3), "projection": _rows(np.eye(3, 4) * 555, 4)}
    head = f"# oST version 5.0 parameters\n\n\n[image]\n\nwidth\n{camera.width}\n\nheight\n{camera.height}\n\n"
    return f"{head}[{section}]\n\n" + "".join(f"{name}\n{rows}\n\n" for name, rows in blocks.items())


def opencv_text(suffix, **fields):
    storage = cv2.FileStorage(suffix, cv2.FILE_STORAGE_WRITE | cv2.FILE_STORAGE_MEMORY)
    for name, value in fields.items():
        storage.write(name, value)
    return storage.releaseAndGetString()


def kalibr_entry(camera, lens, topic, model="radtan", **more):
    return {
        "camera_model": "pinhole",
        "intrinsics": [camera.fx, camera.fy, camera.cx, camera.cy],
        "distortion_model": model,
        "distortion_coeffs": list(lens[:4]),
        "resolution": [camera.width, camera.height],
        "rostopic": topic,
        **more,
    }


def orb_slam_text(camera, lens, prefix, kind="PinHole"):
    keys = "k1 k2 k3 k4" if kind == "KannalaBrandt8" else "k1 k2 p1 p2 k3"
    values = {key: getattr(camera, key) for key in ("fx", "fy", "cx", "cy")} | dict(
        zip(keys.split(), lens, strict=False)
    )
    return (
        f'%YAML:1.0\n\n# Camera Parameters\nCamera.type: "{kind}"\n'
        + "".join(f"{prefix}.{key}: {value}\n" for key, value in values.items())
        + f"Camera.width: {camera.width}\nCamera.height: {camera.height}\nCamera.fps: 30\nCamera.RGB: 1\n"
        + f"{'RGBD.' * (prefix == 'Camera1')}DepthMapFactor: 5000.0\nViewer.PointSize:2\nViewer.ViewpointF: 500\n"
    )


def depthai_text(sockets):
    """From {socket: (camera, coefficients)}."""
    entries = [
        [
            socket,
            {
                "cameraType": 0,
                "distortionCoeff": [*lens, *[0.0] * (14 - len(lens))],
                "extrinsics": {"rotationMatrix": [], "toCameraSocket": -1},
                "height": camera.height,
                "intrinsicMatrix": np.reshape(matrix_of(camera), (3, 3)).tolist(),
                "width": camera.width,
            },
        ]
        for socket, (camera, lens) in sockets.items()
    ]
    return json.dumps({"boardName": "", "cameraData": entries, "version": 7}, indent=4)


def azure_kinect_text(colour, depth, to_colour):
    """From each sensor's 14 parameters: cx cy fx fy as shares, k1 to k6, the lens's centre, p2 p1."""
    sensors = [
        {
            "Intrinsics": {"ModelParameters": values, "ModelType": "CALIBRATION_LensDistortionModelBrownConrady"},
            "Location": f"CALIBRATION_CameraLocation{location}",
            "Rt": {"Rotation": pose[:3, :3].ravel().tolist(), "Translation": pose[:3, 3].tolist()},
            "SensorWidth": size[0],
            "SensorHeight": size[1],
        }
        for values, location, pose, size in (
            (depth, "D0", np.eye(4), (1024, 1024)),
            (colour, "PV0", to_colour, (4096, 3072)),
        )
    ]
    return json.dumps({"CalibrationInformation": {"Cameras": sensors, "InertialSensors": []}}) + "\0"


def realsense_listing(streams, to_colour):
    """As `rs-enumerate-devices -c` prints (name, camera, coefficients) for each stream."""
    text = "Device info: \n    Name : \tIntel RealSense D455\n\nIntrinsic Parameters:\n"
    for name, camera, lens in streams:
        lines = {"Width": camera.width, "Height": camera.height, "PPX": camera.cx, "PPY": camera.cy}
        lines |= {"Fx": camera.fx, "Fy": camera.fy, "Distortion": "Inverse Brown Conrady"}
        lines |= {"Coeffs": "  \t".join(map(str, lens)), "FOV (deg)": "54.8 x 42.5"}
        text += f' Intrinsic of "{name}" / {camera.width}x{camera.height} / {{RGB8}}\n'
        text += "".join(f"  {key}:   \t{value}\n" for key, value in lines.items()) + "\n"
    for source, target, pose in (("Color", "Depth", np.linalg.inv(to_colour)), ("Depth", "Color", to_colour)):
        text += f'Extrinsic from "{source}"\t  To\t  "{target}" :\n Rotation Matrix:\n{_rows(pose[:3, :3], 3)}\n'
        text += f"\n Translation Vector: {_rows(pose[:3, 3], 3)}\n\n"
    return text


def hand_eye_texts(pose, parent, child, *, on_base=True):
    """By the name of the file that each tool would write."""
    numbers = [*pose[:3, 3].tolist(), *Rotation.from_matrix(pose[:3, :3]).as_quat().tolist()]
    named = dict(zip(("x", "y", "z", "qx", "qy", "qz", "qw"), numbers, strict=True))
    frames = {"robot_base_frame": "base_link", "robot_effector_frame": "tool0", "tracking_base_frame": child}
    frames["robot_base_frame" if on_base else "robot_effector_frame"] = parent
    parts = {"translation": {key: named[key] for key in "xyz"}, "rotation": {key: named[f"q{key}"] for key in "xyzw"}}
    flags = {"frame-id": parent, "child-frame-id": child, **named}
    mount = f"{'EYE-TO-HAND' if on_base else 'EYE-IN-HAND'}: {parent} -> {child}"
    lines = "".join(f"        --{key} {value}\n" for key, value in flags.items())
    words = "".join(f'    "--{key}",\n    "{value}",\n' for key, value in flags.items())
    return {
        "easy_handeye.yaml": yaml.dump({"parameters": {"eye_on_hand": not on_base, **frames}, "transformation": named}),
        "easy_handeye_flat.yaml": yaml.dump({"eye_on_hand": not on_base, **frames, "transformation": named}),
        "easy_handeye2.calib": yaml.dump(
            {
                "parameters": {"calibration_type": "eye_on_base" if on_base else "eye_in_hand", **frames},
                "transform": parts,
            }
        ),
        "moveit.launch": '<launch>\n  <!-- xyz="9 9 9" rpy="1 2 3" -->\n'
        '  <node pkg="tf2_ros" type="static_transform_publisher" name="camera_link_broadcaster"\n'
        f'      args="{" ".join(map(str, numbers))} {parent} {child}" />\n</launch>\n',
        "moveit.launch.xml": f'<!-- {mount} -->\n<launch>\n  <node pkg="tf2_ros" exec="static_transform_publisher"\n'
        f'    args="\n{lines}    "\n  />\n  <!--\n    roll 1\n  -->\n</launch>\n',
        "moveit.launch.yaml": f"# {mount}\nlaunch:\n  - node:\n      exec: static_transform_publisher\n"
        f'      args:\n        "\n{lines}        "\n        # --roll 1\n',
        "moveit.launch.py": f'""" {mount} """\nNode(executable="static_transform_publisher", arguments=[\n{words}'
        '    # "--x",\n    # "9",\n])\n',
    }


OTHER_SYSTEMS = {
    "as written": str.encode,
    "Notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "blank rows": lambda text: ("\n" + text.replace("\n", "  \n\n")).encode(),
    "capitals": lambda text: re.sub(
        r"\b(?!(false|true|null|xml|version|data)\b)[a-z]\w*", lambda word: word[0].upper(), text
    ).encode(),
}
