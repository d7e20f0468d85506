import struct

import cv2
import numpy as np
import pytest
from helpers.camera_files import small_frame, units_of
from helpers.ros_messages import PERIOD_NS, START_NS, Messages

from whichone import InputError
from whichone.frames.recordings import Decoder, Pairer

FRAME, MAKE = small_frame(), Messages()
COLOUR, DEPTH = MAKE.image(FRAME.rgb, "rgb8"), MAKE.image(units_of(FRAME), "16UC1")


def png(pixels):
    return cv2.imencode(".png", pixels)[1].tobytes()


def decode(colour=COLOUR, depth=DEPTH):
    return Decoder().decode(colour, depth, MAKE.info(FRAME.camera)).frame


@pytest.mark.parametrize(
    "message",
    [
        MAKE.image(FRAME.rgb, "rgb8", padding=7),
        MAKE.image(FRAME.rgb[..., ::-1], "bgr8"),
        MAKE.image(cv2.cvtColor(FRAME.rgb, cv2.COLOR_RGB2BGRA), "bgra8", padding=16),
        MAKE.image((FRAME.rgb.astype(int) * 256).astype(">u2"), "rgb16"),
        MAKE.compressed(png(FRAME.rgb[..., ::-1]), "rgb8; png compressed bgr8"),
        MAKE.compressed(png(FRAME.rgb), "rgb8; png compressed rgb8"),
        MAKE.compressed(png(FRAME.rgb[..., ::-1]), "png"),
    ],
)
def test_red_stays_red_in_every_encoding(message):
    assert np.array_equal(decode(colour=message).rgb, FRAME.rgb)


@pytest.mark.parametrize("pattern", ["rggb", "bggr", "gbrg", "grbg"])
def test_bayer_patterns_are_named_by_their_first_pixels(pattern):
    cell = np.array([{"r": 200, "g": 100, "b": 30}[letter] for letter in pattern], np.uint8).reshape(2, 2)
    frame = decode(colour=MAKE.image(np.tile(cell, (24, 32)), f"bayer_{pattern}8"))
    assert frame.rgb[20, 20].tolist() == [200, 100, 30]


@pytest.mark.parametrize(("encoding", "pair"), [("yuv422", (90, 81, 240, 81)), ("yuv422_yuy2", (81, 90, 81, 240))])
def test_yuv_red(encoding, pair):
    pixels = np.tile(np.array(pair, np.uint8), (48, 32)).reshape(48, 64, 2)
    assert np.allclose(decode(colour=MAKE.image(pixels, encoding)).rgb, (255, 0, 0), atol=2)


def inverse_depth():
    scale, offset = 10100.0, -1009.0
    stored = np.where(FRAME.depth_m > 0, np.rint(scale / FRAME.depth_m.clip(0.1) + offset), 0).astype(np.uint16)
    return struct.pack("<iff", 0, scale, offset) + png(stored)


@pytest.mark.parametrize(
    "message",
    [
        MAKE.image(units_of(FRAME), "16UC1", padding=3),
        MAKE.image(units_of(FRAME).astype(">u2"), "mono16"),
        MAKE.image(np.where(FRAME.depth_m > 0, FRAME.depth_m, np.nan), "32FC1", padding=64),
        MAKE.compressed(bytes(12) + png(units_of(FRAME)), "16UC1; compressedDepth png"),
        MAKE.compressed(inverse_depth(), "32FC1; compressedDepth"),
        MAKE.compressed(png(units_of(FRAME)), "16UC1; png compressed "),
    ],
)
def test_depth_encodings_and_padded_rows(message):
    assert np.allclose(decode(depth=message).depth_m, FRAME.depth_m, atol=1e-4)


def test_bad_messages_name_the_cause():
    cut = MAKE.image(FRAME.rgb, "rgb8")
    cut.data = cut.data[:100]
    for messages, cause in [
        ((cut, DEPTH), "100 bytes"),
        ((MAKE.image(FRAME.rgb, "8UC3"), DEPTH), "channel order"),
        ((COLOUR, COLOUR), "swapped"),
        ((COLOUR, MAKE.compressed(bytes(40), "16UC1; compressedDepth rvl")), "png"),
    ]:
        with pytest.raises(InputError, match=cause):
            decode(*messages)


def stream(count, *, late_ms=0, offset_ms=0, period_ns=PERIOD_NS, stamped=True, dropped=()):
    """(kind, arrival, message) in order of arrival; a message's frame_id is the number of its exposure."""
    events = []
    for index in range(count):
        at_ns = START_NS + index * period_ns
        for kind, stamp_ns, arrival_ns in (
            ("colour", at_ns, at_ns),
            ("depth", at_ns + offset_ms * 10**6, at_ns + late_ms * 10**6),
        ):
            if (kind, index) not in dropped:
                events.append((kind, arrival_ns, MAKE.image(FRAME.rgb, "rgb8", stamp_ns * stamped, frame_id=index)))
    return sorted(events, key=lambda event: event[1])


def pairs_of(events):
    """As a recording pairs them, and as a live camera does."""
    recorded, live, settled, newest = Pairer(), Pairer(), [], []
    for kind, arrival_ns, message in events:
        for pairer in (recorded, live):
            getattr(pairer, f"add_{kind}")(message, arrival_ns)
        settled += recorded.take_settled()
        newest.append(live.newest())
    settled += recorded.take_settled(ended=True)
    return [
        [tuple(image.message.header.frame_id for image in pair) for pair in found if pair]
        for found in (settled, newest)
    ]


@pytest.mark.parametrize(
    "timing",
    [
        {"late_ms": 40},
        {"late_ms": 300},
        {"offset_ms": -9},
        {"late_ms": 40, "offset_ms": 40, "period_ns": 10**8},
        {"late_ms": 5, "stamped": False},
    ],
)
def test_late_offset_and_unstamped_depth_pairs_with_its_own_colour(timing):
    settled, newest = pairs_of(stream(30, **timing))
    assert settled == [(index, index) for index in range(30)]
    assert set(newest) == set(settled)


def test_a_dropped_image_does_not_shift_the_later_pairs():
    settled, _ = pairs_of(stream(8, late_ms=40, dropped={("colour", 0), ("depth", 4)}))
    assert settled == [(index, index) for index in (1, 2, 3, 5, 6, 7)]


def test_images_that_do_not_pair_say_why():
    pairer = Pairer()
    pairer.add_colour(MAKE.image(FRAME.rgb, "rgb8", START_NS), 1)
    assert pairer.why_unpaired() == "no depth image has come"
    pairer.add_depth(MAKE.image(FRAME.rgb, "rgb8", START_NS + 2 * 10**9), 2)
    assert pairer.newest() is None
    assert "2.000 s apart" in pairer.why_unpaired()


def test_a_live_image_whose_twin_was_lost_is_not_paired_with_the_next_shot():
    _, newest = pairs_of(stream(8, dropped={("colour", 4), ("depth", 5)}))
    assert {colour == depth for colour, depth in newest} == {True}
