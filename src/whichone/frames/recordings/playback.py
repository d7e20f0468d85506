"""A recording that stands in for a camera."""

import time
from collections.abc import Callable, Iterator
from itertools import islice

from whichone.frames import Frame
from whichone.frames.recordings.messages import Capture
from whichone.frames.recordings.recording import Recording

_LONGEST_STEP_S = 0.5
"""Every frame that is skipped must be decoded, so the recording waits for a reader who is slower than this."""
_MOST_SKIPPED = 30


class Playback:
    """Plays at the recording's own pace while frames are taken, and begins again at its end. Not thread-safe."""

    def __init__(self, recording: Recording, clock: Callable[[], float] = time.monotonic) -> None:
        self._recording, self._clock = recording, clock
        self._capture = next(iter(recording))
        # The bag is opened again by the thread that takes the frames, as SQLite demands.
        self._captures: Iterator[Capture] = islice(recording, 1, None)
        self._taken_s: float | None = None
        self._ahead_s = 0.0
        """How much later than now `_capture` is due."""

    def newest(self) -> Frame:
        """The frame that is due now. Raises InputError if the recording can no longer be read."""
        now_s = self._clock()
        self._ahead_s -= 0 if self._taken_s is None else min(now_s - self._taken_s, _LONGEST_STEP_S)
        self._taken_s = now_s
        for _ in range(_MOST_SKIPPED):
            if self._ahead_s >= 0:
                break
            earlier, self._capture = self._capture, self._next()
            gap_s = (self._capture.stamp_ns - earlier.stamp_ns) / 1e9
            self._ahead_s += gap_s if 0 < gap_s < _LONGEST_STEP_S else _LONGEST_STEP_S  # at a break, or at the end
        self._ahead_s = max(self._ahead_s, 0)
        return self._capture.frame

    def _next(self) -> Capture:
        if (capture := next(self._captures, None)) is None:
            self._captures = iter(self._recording)
            return next(self._captures)
        return capture
