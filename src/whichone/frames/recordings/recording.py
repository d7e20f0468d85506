"""A bag as a stream of frames."""

import logging
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from whichone.base.errors import InputError, naming_missing_extras
from whichone.base.files import user_path
from whichone.frames import Camera
from whichone.frames.calibration import Numbers, positive, read_calibration, read_extrinsics
from whichone.frames.recordings.messages import Capture, Decoder, Message, is_rectified
from whichone.frames.recordings.pairing import MAX_GAP_S, Pairer
from whichone.frames.recordings.topics import Topic, choose_topics, misalignment
from whichone.frames.sources import Source, about

if TYPE_CHECKING:
    from whichone.frames.recordings.bags import Bag

_SUFFIXES = (".bag", ".active", ".db3", ".mcap")
_FOLDER_SUFFIXES = (".db3", ".mcap", ".zstd")
_FAILURES_BEFORE_GIVING_UP = 10

_log = logging.getLogger(__name__)


def is_recording(path: Path) -> bool:
    """By its name, or a folder's file names."""
    if path.is_dir():
        return _holds_bag_files(path) and not any(path.glob("color.*"))
    return path.suffix.lower() in _SUFFIXES


def _holds_bag_files(folder: Path) -> bool:
    return any(file.name.endswith(_FOLDER_SUFFIXES) for file in folder.iterdir())


@dataclass
class _Tally:
    colours: int = 0
    frames: int = 0
    failures: int = 0
    first_failure: str = ""


class Recording:
    """The frames of a ROS 1 bag, or a ROS 2 bag in SQLite or MCAP, in constant memory. ROS is not needed.

    Topics that are not named are found. Iterating gives a `Capture` for each colour image that has a depth image
    within `max_gap_s`, or for every colour image if the bag has no depth.
    """

    def __init__(
        self,
        path: str | Path,
        *,
        color_topic: str | None = None,
        depth_topic: str | None = None,
        info_topic: str | None = None,
        camera: Camera | Source | Numbers | None = None,
        depth_units_per_metre: float | None = None,
        camera_to_base: Source | Numbers | None = None,
        max_gap_s: float = MAX_GAP_S,
    ) -> None:
        self.path = user_path(path)
        self.broke_off = False
        """Whether the last pass ended at damage, and not at the end of the bag."""
        self._max_gap_s = positive(max_gap_s, "max_gap_s")
        if not self.path.exists():
            raise InputError(f"cannot read the recording {path}: no such file or folder")
        if self.path.is_dir() and not _holds_bag_files(self.path):
            raise InputError(f"{path} holds no .db3 or .mcap file; name a bag, or read a scene folder with Frame.load")
        topics, infos = self._survey()
        with about(str(path)):
            self.topics = choose_topics(
                topics, color=color_topic, depth=depth_topic, info=info_topic, has_camera=camera is not None
            )
        if problem := misalignment(self.topics, infos):
            if not depth_topic:
                raise InputError(f"{path}: {problem}, or name this topic with --depth-topic if it is aligned")
            _log.warning("%s: %s", path, problem)
        self._first_info = infos.get(self.topics.info or "")
        self._decoder = Decoder(
            calibration=None if camera is None else read_calibration(camera),
            rectified=is_rectified(self.topics.color),
            depth_units_per_metre=depth_units_per_metre,
            camera_to_base=None if camera_to_base is None else read_extrinsics(camera_to_base),
        )

    def __iter__(self) -> Iterator[Capture]:
        tally, pairer = _Tally(), Pairer(max_gap_s=self._max_gap_s)
        with about(str(self.path)), closing(self._open()) as bag:
            for colour, depth, info, arrival_ns in self._message_sets(bag, pairer, tally):
                try:
                    capture = self._decoder.decode(colour, depth, info)
                except InputError as error:
                    tally.failures += 1
                    tally.first_failure = tally.first_failure or str(error)
                    if not tally.frames and tally.failures == _FAILURES_BEFORE_GIVING_UP:
                        break
                    continue
                tally.frames += 1
                yield replace(capture, stamp_ns=capture.stamp_ns or arrival_ns)
            self.broke_off = bag.broke_off
            self._report(tally, pairer)

    def _open(self) -> "Bag":
        with naming_missing_extras():
            from whichone.frames.recordings.bags import Bag

        return Bag(self.path)

    def _survey(self) -> tuple[list[Topic], dict[str, Message]]:
        """The topics, and the first message of those that are CameraInfo, which may follow the first images."""
        topics, infos = [], {}
        with about(str(self.path)), closing(self._open()) as bag:
            for name, message in bag.first_messages():
                topics.append(Topic.of(name, message))
                if topics[-1].encoding is None:
                    infos[name] = message
            if bag.broke_off and len(topics) == len(infos):
                raise InputError("it breaks off before its first image; copy or record it again")
        return topics, infos

    def _message_sets(
        self, bag: "Bag", pairer: Pairer, tally: _Tally
    ) -> Iterator[tuple[Message, Message | None, Message | None, int]]:
        info = self._first_info
        wanted = [topic for topic in (self.topics.color, self.topics.depth, self.topics.info) if topic]
        for topic, arrival_ns, message in bag.messages(wanted):
            tally.colours += topic == self.topics.color
            if self.topics.depth is None:
                yield message, None, None, arrival_ns
            elif topic == self.topics.info:
                info = message
            else:
                (pairer.add_colour if topic == self.topics.color else pairer.add_depth)(message, arrival_ns)
                yield from ((c.message, d.message, info, c.arrival_ns) for c, d in pairer.take_settled())
        yield from ((c.message, d.message, info, c.arrival_ns) for c, d in pairer.take_settled(ended=True))

    def _report(self, tally: _Tally, pairer: Pairer) -> None:
        if not tally.frames:
            broken = "it breaks off before its first whole frame; copy or record it again" if self.broke_off else ""
            raise InputError(tally.first_failure or broken or pairer.why_unpaired())
        notes = []
        if self.broke_off:
            notes.append(f"the recording breaks off (truncated or damaged) after {tally.frames} frames")
        if tally.failures:
            notes.append(f"{tally.failures} frames were skipped, the first because {tally.first_failure}")
        if (unpaired := tally.colours - tally.frames - tally.failures) > 1:  # one is normal, where recording stopped
            notes.append(f"{unpaired} of {tally.colours} colour images had no depth within {self._max_gap_s:g} s")
        if notes:
            _log.warning("%s: %s", self.path, "; ".join(notes))
