"""The tf tree, from the messages of /tf and /tf_static, live or recorded."""

from bisect import bisect_left
from dataclasses import dataclass, field
from operator import attrgetter
from threading import Lock
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from whichone.base.arrays import Floats
from whichone.base.errors import InputError
from whichone.base.poses import checked_rigid, rigid
from whichone.frames.recordings.messages import Message, stamp_ns

_HISTORY_NS = 10 * 10**9  # as tf2 keeps
_MAX_SAMPLES = 5000
_MAX_FRAMES = 1000
_REWIND_NS = 10**9
_MAX_GAP_NS = 5 * 10**8
"""Across a longer silence, a link that moved may have taken any path."""
_NAMED_FRAMES = 12


class _Sample(NamedTuple):
    stamp_ns: int
    translation_m: tuple[float, float, float]
    rotation_xyzw: tuple[float, float, float, float]


_STAMP = attrgetter("stamp_ns")


@dataclass(eq=False)
class _Link:
    parent: str
    child: str
    static: bool
    samples: list[_Sample] = field(default_factory=list)

    def add(self, sample: _Sample) -> None:
        samples = self.samples
        # A jump back in time means that a replay or a simulator began again.
        if self.static or (samples and sample.stamp_ns < samples[-1].stamp_ns - _REWIND_NS):
            samples.clear()
        samples.insert(bisect_left(samples, sample.stamp_ns, key=_STAMP), sample)
        too_old = bisect_left(samples, samples[-1].stamp_ns - _HISTORY_NS, key=_STAMP)
        del samples[: max(too_old, len(samples) - _MAX_SAMPLES)]

    def at(self, time_ns: int) -> Floats:
        around = self.samples if self.static else self._around(time_ns)
        problem = f"{self} is not finite, or its quaternion is not of length one; fix its publisher"
        poses = np.array([checked_rigid(one.translation_m, one.rotation_xyzw, problem=problem) for one in around])
        if len(around) == 1:
            return poses[0]
        rotations, translations = Rotation.from_matrix(poses[:, :3, :3]), poses[:, :3, 3]
        share = (time_ns - around[0].stamp_ns) / (around[1].stamp_ns - around[0].stamp_ns)
        return rigid(Slerp([0, 1], rotations)(share).as_matrix(), np.array([1 - share, share]) @ translations)

    def _around(self, time_ns: int) -> list[_Sample]:
        """The sample at this time, or the one on each side of it."""
        index = bisect_left(self.samples, time_ns, key=_STAMP)
        if index == len(self.samples):
            raise InputError(
                f"{self} is stale: its newest is {(time_ns - self.samples[-1].stamp_ns) / 1e9:.3f} s older than the "
                "image; check that it is still published, and by the camera's clock"
            )
        after = self.samples[index]
        if after.stamp_ns == time_ns:
            return [after]
        if not time_ns:
            raise InputError(f"{self} changes with time, and the image has no stamp; make the camera stamp its images")
        if index == 0:
            raise InputError(
                f"{self} is known only from {(after.stamp_ns - time_ns) / 1e9:.3f} s after the image; "
                "check that it is stamped by the camera's clock"
            )
        before = self.samples[index - 1]
        if (gap_ns := after.stamp_ns - before.stamp_ns) > _MAX_GAP_NS and before[1:] != after[1:]:
            raise InputError(f"{self} is stale: it moved in a gap of {gap_ns / 1e9:.1f} s; publish it more often")
        return [before, after]

    def __str__(self) -> str:
        return f"the transform from {self.parent} to {self.child}"


class Transforms:
    """The last ten seconds of a tf tree. One thread may add while another looks up."""

    def __init__(self) -> None:
        self._links: dict[str, _Link] = {}
        """By child frame; the one that was heard last comes last."""
        self._lock = Lock()

    def add(self, tf_message: Message, *, static: bool) -> None:
        """Take a tf2_msgs/TFMessage. A bad transform is refused only by a lookup that needs it."""
        with self._lock:
            for each in tf_message.transforms:
                parent, child = _name(each.header.frame_id), _name(each.child_frame_id)
                link = self._links.pop(child, None)
                if link is None or (link.parent, link.static) != (parent, static):
                    link = _Link(parent, child, static)
                shift, turn = each.transform.translation, each.transform.rotation
                link.add(_Sample(stamp_ns(each), (shift.x, shift.y, shift.z), (turn.x, turn.y, turn.z, turn.w)))
                self._links[child] = link
                if len(self._links) > _MAX_FRAMES:
                    # A static link is not sent again, so it is the last to go.
                    del self._links[min(self._links.values(), key=attrgetter("static")).child]

    def lookup(self, target_frame: str, source_frame: str, stamp_ns: int) -> Floats:
        """The 4x4 transform that takes points in the source frame to the target frame, at that time.

        It interpolates and never extrapolates. Raises InputError if a link is missing, stale or invalid.
        """
        target, source = _name(target_frame), _name(source_frame)
        if not (target and source):
            raise InputError("tf cannot look up a frame without a name; make the camera set its header's frame_id")
        with self._lock:
            from_target, from_source = self._ancestry(target), self._ancestry(source)
            common = next((frame for frame in from_source if frame in from_target), None)
            if common is None:
                raise InputError(f"no transform from {source} to {target}: {self._why_apart(from_target, from_source)}")
            target_pose, source_pose = (
                self._pose(frames[: frames.index(common)], stamp_ns) for frames in (from_target, from_source)
            )
        return np.linalg.inv(target_pose) @ source_pose

    def _ancestry(self, frame: str) -> list[str]:
        frames = [frame]
        while link := self._links.get(frames[-1]):
            if link.parent in frames:
                raise InputError(f"tf has a loop through {link.parent}; give each frame one parent")
            frames.append(link.parent)
        return frames

    def _pose(self, children: list[str], time_ns: int) -> Floats:
        pose: Floats = np.eye(4)
        for child in children:
            pose = self._links[child].at(time_ns) @ pose
        return pose

    def _why_apart(self, *ancestries: list[str]) -> str:
        known = sorted({frame for link in self._links.values() for frame in (link.parent, link.child)})
        if not known:
            return "nothing has come on /tf or /tf_static"
        if unknown := [frames[0] for frames in ancestries if frames[0] not in known]:
            more = ", ..." if len(known) > _NAMED_FRAMES else ""
            return f"tf has no frame {' or '.join(unknown)}, only {', '.join(known[:_NAMED_FRAMES])}{more}"
        roots = " and ".join(frames[-1] for frames in ancestries)
        return f"they are in separate trees, under {roots}; publish the hand-eye calibration that joins them"


def _name(frame_id: str) -> str:
    return frame_id.removeprefix("/")  # ROS 1 allowed a leading slash
