"""Has the RealSense SDK record a simulated device. Run it as a script: the file is whole once the process ends."""

import sys
import time

import numpy as np

DEPTH_UNIT_M = 0.0001


def record(path):
    import pyrealsense2 as rs

    depth = np.full((480, 640), 5000, np.uint16)
    depth[:, 320:] = 6000
    red = np.full((480, 640, 3), (200, 30, 30), np.uint8)
    device, streams = rs.software_device(), []
    for kind, encoding, focal, image in (
        (rs.stream.depth, rs.format.z16, 380, depth),
        (rs.stream.color, rs.format.rgb8, 600, red),
    ):
        lens = _made(
            rs.intrinsics,
            width=640,
            height=480,
            fx=focal,
            fy=focal,
            ppx=320,
            ppy=240,
            model=rs.distortion.brown_conrady,
        )
        video = _made(
            rs.video_stream,
            type=kind,
            uid=len(streams),
            width=640,
            height=480,
            fps=30,
            fmt=encoding,
            intrinsics=lens,
            bpp=image.strides[1],
        )
        sensor = device.add_sensor(kind.name)
        streams.append((sensor, sensor.add_video_stream(video, True).as_video_stream_profile(), image))
    (depth_sensor, depth_profile, _), (_, colour_profile, _) = streams
    depth_sensor.add_read_only_option(rs.option.depth_units, DEPTH_UNIT_M)
    to_colour = _made(rs.extrinsics, rotation=np.eye(3).ravel().tolist(), translation=[0.015, 0, 0])
    depth_profile.register_extrinsics_to(colour_profile, to_colour)

    recorder, queue = rs.recorder(path, device), rs.frame_queue(10)
    recorded = recorder.query_sensors()
    for sensor, (_, profile, _) in zip(recorded, streams, strict=True):
        sensor.open(profile)
        sensor.start(queue)
    for number in range(1, 7):
        for sensor, profile, image in streams:
            layout = {"pixels": image, "stride": image.strides[0], "bpp": image.strides[1], "profile": profile}
            moment = {"frame_number": number, "timestamp": 33.0 * number, "domain": rs.timestamp_domain.hardware_clock}
            sensor.on_video_frame(_made(rs.software_video_frame, depth_units=DEPTH_UNIT_M, **layout, **moment))
        time.sleep(0.033)
    for sensor in recorded:
        sensor.stop()
        sensor.close()


def _made(kind, **fields):
    made = kind()
    for name, value in fields.items():
        setattr(made, name, value)
    return made


if __name__ == "__main__":
    record(sys.argv[1])
