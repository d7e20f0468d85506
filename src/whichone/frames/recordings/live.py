"""The newest frame of a camera whose messages are arriving now."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from threading import Lock

import numpy as np

from whichone.base.arrays import Bools, Floats
from whichone.base.errors import InputError
from whichone.frames.recordings.messages import Capture, Decoder, Message, colour_of, stamp_ns
from whichone.frames.recordings.pairing import MAX_GAP_S, Arrival, Pairer

_OTHER_CLOCK_S = 3600
"""A stamp this far from now is by some other clock (a device's, or a replayed bag's) and tells nothing of age."""
_KEPT_FRAMES = 16

_Images = tuple[Arrival, Arrival | None]


@dataclass(frozen=True, eq=False, kw_only=True)
class LiveCapture(Capture):
    """With the pixels that show the robot, where a topic gives them."""

    robot_mask: Bools | None


class LiveCamera:
    """Messages come in on one thread, and frames are taken on another. Only a frame that is taken is decoded.

    `now_ns` reads the clock that the camera stamps by. `camera_to_base` gives the pose of a tf frame at a stamp, or
    raises InputError.
    """

    def __init__(
        self,
        decoder: Decoder,
        now_ns: Callable[[], int],
        *,
        max_age_s: float,
        max_gap_s: float = MAX_GAP_S,
        use_depth: bool = True,
        use_robot_mask: bool = False,
        camera_to_base: Callable[[str, int], Floats] | None = None,
    ) -> None:
        self._decoder, self._now_ns, self._camera_to_base = decoder, now_ns, camera_to_base
        self._max_age_s, self._max_gap_s = max_age_s, max_gap_s
        self._use_depth, self._use_robot_mask = use_depth, use_robot_mask
        self._pairer = Pairer(max_gap_s=max_gap_s)
        self._frames: deque[_Images] = deque(maxlen=_KEPT_FRAMES)
        self._masks: deque[Arrival] = deque(maxlen=_KEPT_FRAMES)
        self._info: Message | None = None
        self._lock = Lock()

    def add_colour(self, message: Message) -> None:
        """The callback for colour images."""
        with self._lock:
            self._pairer.add_colour(message, time.monotonic_ns())
            self._keep_newest()

    def add_depth(self, message: Message) -> None:
        """The callback for depth images."""
        with self._lock:
            self._pairer.add_depth(message, time.monotonic_ns())
            self._keep_newest()

    def add_robot_mask(self, message: Message) -> None:
        """The callback for images that are not zero where they show the robot."""
        with self._lock:
            self._masks.append(Arrival(message, stamp_ns(message), time.monotonic_ns()))

    def add_info(self, message: Message) -> None:
        """The callback for CameraInfo."""
        self._info = message

    @property
    def frame_id(self) -> str:
        """Of the last colour image, however old; empty before the first."""
        last = self._pairer.last_colour
        return last.message.header.frame_id if last else ""

    def newest(self) -> LiveCapture:
        """The newest frame whose transform and mask have come, since those may lag behind the images.

        Raises InputError, saying why, if there is no fresh and sound frame.
        """
        with self._lock:
            frames, masks = self._fresh_frames(), list(self._masks)
        errors = []
        for colour, depth in reversed(frames):
            try:
                decoder = self._decoder_for(colour)
                mask = self._mask_for(colour, masks) if self._use_robot_mask else None
            except InputError as error:
                errors.append(str(error))
                continue
            capture = decoder.decode(colour.message, depth and depth.message, self._info)
            pixels = np.atleast_3d(colour_of(mask.message)).any(axis=2) if mask else None
            return LiveCapture(**vars(capture), robot_mask=pixels)
        raise InputError(errors[0])

    def _keep_newest(self) -> None:
        last = self._pairer.last_colour
        images: _Images | None = (last, None) if last and not self._use_depth else self._pairer.newest()
        if images:
            if self._frames and self._frames[-1][0] is images[0]:
                self._frames.pop()
            self._frames.append(images)

    def _fresh_frames(self) -> list[_Images]:
        last = self._pairer.last_colour
        if last is None:
            raise InputError("no colour image has come")
        if (age_s := self._age_s(last)) > self._max_age_s:
            raise InputError(f"the newest image is stale: {age_s:.1f} s old, and max_age_s is {self._max_age_s:g}")
        frames = [images for images in self._frames if self._age_s(images[0]) <= self._max_age_s]
        if not frames:
            raise InputError(self._pairer.why_unpaired())
        return frames

    def _decoder_for(self, colour: Arrival) -> Decoder:
        if self._camera_to_base is None:
            return self._decoder
        pose = self._camera_to_base(colour.message.header.frame_id, colour.stamp_ns)
        return replace(self._decoder, camera_to_base=pose)

    def _mask_for(self, colour: Arrival, masks: list[Arrival]) -> Arrival:
        if not masks:
            raise InputError("no robot mask has come")
        mask = colour.nearest(masks)
        if (gap_s := colour.gap_ns(mask) / 1e9) > self._max_gap_s:
            raise InputError(
                f"the nearest robot mask is {gap_s:.3f} s from the image, and max_gap_s is {self._max_gap_s:g}; "
                "stamp each mask as the image that it is for"
            )
        return mask

    def _age_s(self, image: Arrival) -> float:
        since_arrival_s = (time.monotonic_ns() - image.arrival_ns) / 1e9
        since_stamp_s = (self._now_ns() - image.stamp_ns) / 1e9
        on_our_clock = image.stamp_ns and since_stamp_s - since_arrival_s < _OTHER_CLOCK_S
        return max(since_arrival_s, since_stamp_s) if on_our_clock else since_arrival_s
