"""Pairing colour images with depth images by their stamps."""

from collections import deque
from collections.abc import Iterator, Sequence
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

    def after_ns(self, other: "Arrival") -> int:
        """How much later it is. Where either stamp is left at zero, the times of arrival serve."""
        both_stamped = self.stamp_ns and other.stamp_ns
        return self.stamp_ns - other.stamp_ns if both_stamped else self.arrival_ns - other.arrival_ns

    def gap_ns(self, other: "Arrival") -> int:
        return abs(self.after_ns(other))

    def nearest(self, others: Sequence["Arrival"]) -> "Arrival":
        """Of two that are as near, the newer."""
        return min(reversed(others), key=self.gap_ns)


class Pairer:
    """Holds the last few images of each kind, undecoded."""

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
            depth = colour.nearest(self._depths)
            if colour.gap_ns(depth) <= max_gap_ns and depth.nearest(self._colours) is colour:
                return colour, depth
        return None

    def take_settled(self, *, ended: bool = False) -> Iterator[tuple[Arrival, Arrival]]:
        """For a recording: remove, in order, the pairs that no later image can improve."""
        while self._colours and self._depths:
            early, late = self._colours, self._depths
            if early[0].after_ns(late[0]) > 0:
                early, late = late, early
            gap_ns = early[0].gap_ns(late[0])
            if gap_ns > self._max_gap_ns or (len(early) > 1 and early[1].gap_ns(late[0]) < gap_ns):
                early.popleft()
            elif gap_ns == 0 or len(early) > 1 or ended:
                yield self._colours.popleft(), self._depths.popleft()
            else:
                return

    def why_unpaired(self) -> str:
        """For the error message, when no pair has come."""
        if missing := [kind for kind in ("colour", "depth") if kind not in self._last]:
            return f"no {' or '.join(missing)} image has come"
        gap_s = self._last["colour"].gap_ns(self._last["depth"]) / 1e9
        return (
            f"colour and depth do not pair: the last two are {gap_s:.3f} s apart, over the limit of "
            f"{self._max_gap_ns / 1e9:g} s; synchronise them in the driver, or raise max_gap_s (--max-gap-s)"
        )
