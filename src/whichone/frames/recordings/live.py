"""The newest frame of a camera whose messages are arriving now."""

import time
from collections.abc import Callable
from threading import Lock

from whichone.base.errors import InputError
from whichone.frames.recordings.messages import Capture, Decoder, Message
from whichone.frames.recordings.pairing import MAX_GAP_S, Arrival, Pairer

_OTHER_CLOCK_S = 3600
"""A stamp this far from now is by some other clock (a device's, or a replayed bag's) and tells nothing of age."""


class LiveCamera:
    """Messages come in on one thread, and frames are taken on another. Only a frame that is taken is decoded.

    `now_ns` reads the clock that the camera stamps by.
    """

    def __init__(
        self,
        decoder: Decoder,
        now_ns: Callable[[], int],
        *,
        max_age_s: float,
        max_gap_s: float = MAX_GAP_S,
        use_depth: bool = True,
    ) -> None:
        self._decoder, self._now_ns = decoder, now_ns
        self._max_age_s, self._use_depth = max_age_s, use_depth
        self._pairer = Pairer(max_gap_s=max_gap_s)
        self._info: Message | None = None
        self._lock = Lock()

    def add_colour(self, message: Message) -> None:
        """The callback for colour images."""
        with self._lock:
            self._pairer.add_colour(message, time.monotonic_ns())

    def add_depth(self, message: Message) -> None:
        """The callback for depth images."""
        with self._lock:
            self._pairer.add_depth(message, time.monotonic_ns())

    def add_info(self, message: Message) -> None:
        """The callback for CameraInfo."""
        self._info = message

    def newest(self) -> Capture:
        """Raises InputError, saying why, if there is no fresh and sound frame."""
        with self._lock:
            colour, depth = self._fresh_images()
        return self._decoder.decode(colour.message, depth and depth.message, self._info)

    def _fresh_images(self) -> tuple[Arrival, Arrival | None]:
        last = self._pairer.last_colour
        if last is None:
            raise InputError("no colour image has come")
        if (age_s := self._age_s(last)) > self._max_age_s:
            raise InputError(f"the newest image is stale: {age_s:.1f} s old, and max_age_s is {self._max_age_s:g}")
        if not self._use_depth:
            return last, None
        pair = self._pairer.newest()
        if pair is None or self._age_s(pair[0]) > self._max_age_s:
            raise InputError(self._pairer.why_unpaired())
        return pair

    def _age_s(self, image: Arrival) -> float:
        since_arrival_s = (time.monotonic_ns() - image.arrival_ns) / 1e9
        since_stamp_s = (self._now_ns() - image.stamp_ns) / 1e9
        on_our_clock = image.stamp_ns and since_stamp_s - since_arrival_s < _OTHER_CLOCK_S
        return max(since_arrival_s, since_stamp_s) if on_our_clock else since_arrival_s
