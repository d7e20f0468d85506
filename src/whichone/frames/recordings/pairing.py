"""Pairing colour images with depth images by their stamps."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from whichone.frames.recordings.messages import Message, stamp_ns

MAX_GAP_S = 0.05
_QUEUE_LENGTH = 16
_REWIND_NS = 10**9


@dataclass(frozen=True, eq=False)
class Arrival:
    message: Message
    stamp_ns: int
    arrival_ns: int


class Pairer:
    """Holds the last few images of each kind, undecoded. Where stamps are left at zero, arrival times serve."""

    def __init__(self, *, max_gap_s: float = MAX_GAP_S) -> None:
        self._max_gap_ns = max_gap_s * 1e9
        self._colours: deque[Arrival] = deque(maxlen=_QUEUE_LENGTH)
        self._depths: deque[Arrival] = deque(maxlen=_QUEUE_LENGTH)
        self._last: dict[str, Arrival] = {}

    def add_colour(self, message: Message, arrival_ns: int) -> None:
        """Take a colour image, and the time at which it came."""
        self._add("colour", self._colours, Arrival(message, stamp_ns(message), arrival_ns))

    def add_depth(self, message: Message, arrival_ns: int) -> None:
        """Take a depth image, and the time at which it came."""
        self._add("depth", self._depths, Arrival(message, stamp_ns(message), arrival_ns))

    def _add(self, kind: str, queue: deque[Arrival], image: Arrival) -> None:
        if queue and image.stamp_ns < queue[-1].stamp_ns - _REWIND_NS:  # a replay or a simulator began again
            queue.clear()
        queue.append(image)
        self._last[kind] = image

    @property
    def last_colour(self) -> Arrival | None:
        """The latest, whether or not it was paired."""
        return self._last.get("colour")

    def newest(self) -> tuple[Arrival, Arrival] | None:
        """For a live camera: the latest colour and depth images that are each other's nearest."""
        # Where the driver stamps both alike, a gap means that the twin was lost, and the camera may have moved since.
        shared_stamps = {one.stamp_ns for one in self._colours} & {one.stamp_ns for one in self._depths} - {0}
        max_gap_ns = 0 if len(shared_stamps) > 1 else self._max_gap_ns
        for colour in reversed(self._colours if self._depths else ()):
            depth = self._nearest(self._depths, colour)
            if self._gap_ns(colour, depth) <= max_gap_ns and self._nearest(self._colours, depth) is colour:
                return colour, depth
        return None

    def take_settled(self, *, ended: bool = False) -> Iterator[tuple[Arrival, Arrival]]:
        """For a recording: remove, in order, the pairs that no later image can improve."""
        while self._colours and self._depths:
            early, late = sorted((self._colours, self._depths), key=lambda queue: self._time_ns(queue[0]))
            gap_ns = self._gap_ns(early[0], late[0])
            if gap_ns > self._max_gap_ns or (len(early) > 1 and self._gap_ns(early[1], late[0]) < gap_ns):
                early.popleft()
            elif gap_ns == 0 or len(early) > 1 or ended:
                yield self._colours.popleft(), self._depths.popleft()
            else:
                return

    def why_unpaired(self) -> str:
        """For the error message, when no pair has come."""
        if missing := [kind for kind in ("colour", "depth") if kind not in self._last]:
            return f"no {' or '.join(missing)} image has come"
        gap_s = self._gap_ns(self._last["colour"], self._last["depth"]) / 1e9
        return (
            f"colour and depth do not pair: the last two are {gap_s:.3f} s apart, over the limit of "
            f"{self._max_gap_ns / 1e9:g} s; synchronise them in the driver, or raise max_gap_s (--max-gap-s)"
        )

    def _time_ns(self, image: Arrival) -> int:
        return image.stamp_ns if all(last.stamp_ns for last in self._last.values()) else image.arrival_ns

    def _gap_ns(self, one: Arrival, other: Arrival) -> int:
        return abs(self._time_ns(one) - self._time_ns(other))

    def _nearest(self, queue: deque[Arrival], other: Arrival) -> Arrival:
        return min(reversed(queue), key=lambda image: self._gap_ns(image, other))
