"""A bag's tf, read a little ahead of its images."""

from collections.abc import Callable, Generator
from contextlib import closing
from itertools import islice
from typing import TYPE_CHECKING

from whichone.base.arrays import Floats
from whichone.base.errors import InputError
from whichone.frames.calibration import HandEye
from whichone.frames.recordings.messages import Message
from whichone.frames.recordings.transforms import Transforms

if TYPE_CHECKING:
    from whichone.frames.recordings.bags import Bag

_STATIC, _MOVING = ("/tf_static", "tf_static"), ("/tf", "tf")
_AHEAD_NS = 2 * 10**9
"""The transform that follows an image's stamp may be recorded this long after the image."""
_MESSAGES_TO_SEE_ALL_FRAMES = 1000


class RecordedTf:
    """It opens the bag for itself, once something is looked up."""

    def __init__(self, open_bag: Callable[[], "Bag"]) -> None:
        self._transforms = Transforms()
        self._messages = _tf_messages(open_bag)
        self._read_until_ns = -1

    def close(self) -> None:
        self._messages.close()

    def lookup(self, target: str, source: str, stamp_ns: int, arrival_ns: int) -> Floats:
        """For images in the order of their arrival."""
        while self._read_until_ns < arrival_ns + _AHEAD_NS and (following := next(self._messages, None)):
            self._read_until_ns, message = following
            self._transforms.add(message, static=self._read_until_ns < 0)
        return self._transforms.lookup(target, source, stamp_ns)

    def camera_to_base(
        self, frame_id: str, target: str | None, hand_eye: HandEye | None, stamp_ns: int, arrival_ns: int
    ) -> Floats:
        """A hand-eye calibration is the link between its two frames, and tf gives those before and after it."""
        if hand_eye is None:
            return self.lookup(target or "", frame_id, stamp_ns, arrival_ns)
        pose = hand_eye.matrix
        # The RealSense SDK's frame ids are no names of ROS, so the calibration's name is all there is to go by.
        if "optical" in frame_id.lower() or not hand_eye.is_of_colour_camera:
            pose = pose @ self.lookup(hand_eye.child, frame_id, stamp_ns, arrival_ns)
        return pose if target is None else self.lookup(target, hand_eye.parent, stamp_ns, arrival_ns) @ pose


def _tf_messages(open_bag: Callable[[], "Bag"]) -> Generator[tuple[int, Message], None, None]:
    """With their times of arrival. Static ones come first, at -1, since they hold before they were recorded too."""
    with closing(open_bag()) as bag:
        yield from ((-1, message) for _, _, message in bag.messages(_STATIC))
        yield from ((arrival_ns, message) for _, arrival_ns, message in bag.messages(_MOVING))


def connects(open_bag: Callable[[], "Bag"], one: str, other: str) -> bool:
    """Whether tf joins two frames early in the bag, whatever the stamps."""
    transforms = Transforms()
    with closing(_tf_messages(open_bag)) as messages:
        for _, message in islice(messages, _MESSAGES_TO_SEE_ALL_FRAMES):
            transforms.add(message, static=True)
    try:
        transforms.lookup(one, other, 0)
    except InputError:
        return False
    return True
