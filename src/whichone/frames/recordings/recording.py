"""A bag as a stream of frames."""

import logging
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from whichone.base.arrays import Floats
from whichone.base.errors import InputError, naming_missing_extras
from whichone.base.files import user_path
from whichone.frames import Camera
from whichone.frames.calibration import CalibrationFile, HandEye, Numbers, positive, read_pose
from whichone.frames.recordings import realsense
from whichone.frames.recordings.messages import Capture, Decoder, Message, camera_of, is_rectified, stamp_ns
from whichone.frames.recordings.pairing import MAX_GAP_S, Pairer
from whichone.frames.recordings.recorded_tf import RecordedTf, connects
from whichone.frames.recordings.topics import Topic, choose_topics, depth_info, other_camera, other_frame
from whichone.frames.registration import DepthCamera
from whichone.frames.sources import Source, about

if TYPE_CHECKING:
    from whichone.frames.recordings.bags import Bag

_SUFFIXES = (".bag", ".active", ".db3", ".mcap")
_FOLDER_SUFFIXES = (".db3", ".mcap", ".zstd")
_FAILURES_BEFORE_GIVING_UP = 100  # tf may begin a few seconds after the images

_log = logging.getLogger(__name__)


def is_recording(path: Path) -> bool:
    """By its name, or a folder's file names."""
    if path.is_dir():
        return _holds_bag_files(path) and not any(path.glob("color.*"))
    return path.suffix.lower() in _SUFFIXES


def _holds_bag_files(folder: Path) -> bool:
    return any(file.name.endswith(_FOLDER_SUFFIXES) for file in folder.iterdir())


@dataclass
class _Survey:
    """From the first message of each topic. CameraInfo may follow the first images."""

    topics: dict[str, Topic] = field(default_factory=dict)
    infos: dict[str, Message] = field(default_factory=dict)
    realsense: dict[str, Message] = field(default_factory=dict)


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

    With `target_frame`, each frame's `camera_to_base` is looked up in /tf and /tf_static at its stamp. Depth from
    another camera is registered where the bag holds its CameraInfo and the transform; `register_depth` overrides that.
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
        target_frame: str | None = None,
        register_depth: bool | None = None,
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
        pose = None if camera_to_base is None else read_pose(camera_to_base)
        self._target_frame, self._hand_eye = target_frame, pose if isinstance(pose, HandEye) else None
        if target_frame is not None and pose is not None and self._hand_eye is None:
            raise InputError("--target-frame and --camera-to-base each give the camera's pose; leave one out")
        if self._hand_eye and target_frame is None:
            with about("the hand-eye calibration"):
                self._hand_eye.check_on_base()
        calibration = None if camera is None else CalibrationFile(camera)
        self._depth_camera: Camera | None = None
        self._depth_to_colour: Floats | None = None
        """None where tf gives it."""
        with about(str(path)):
            survey = self._survey()
            self.topics = choose_topics(
                [*survey.topics.values()],
                color=color_topic,
                depth=depth_topic,
                info=info_topic,
                has_camera=bool(calibration),
            )
            if self.topics.depth and register_depth is not False:
                self._plan_registration(survey, self.topics.depth, is_named=bool(depth_topic), is_asked=register_depth)
            if depth_units_per_metre is None and self.topics.depth:
                depth_units_per_metre = realsense.units_per_metre(self.topics.depth, survey.realsense)
        self._first_info = survey.infos.get(self.topics.info or "")
        self._decoder = Decoder(
            calibration=calibration,
            rectified=is_rectified(self.topics.color),
            depth_units_per_metre=depth_units_per_metre,
            camera_to_base=None if isinstance(pose, HandEye) else pose,
            register_depth=True if self._depth_camera else register_depth,
        )

    def __iter__(self) -> Iterator[Capture]:
        tally, pairer = _Tally(), Pairer(max_gap_s=self._max_gap_s)
        with about(str(self.path)), closing(self._open()) as bag, closing(RecordedTf(self._open)) as tf:
            for colour, depth, info, arrival_ns in self._message_sets(bag, pairer, tally):
                try:
                    capture = self._decoder_for(colour, depth, tf, arrival_ns).decode(colour, depth, info)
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

    def _survey(self) -> _Survey:
        survey = _Survey()
        with closing(self._open()) as bag:
            for name, message in bag.first_messages():
                if not hasattr(message, "header"):
                    survey.realsense[name] = message
                # A transport that cannot encode a stream, as compressedDepth cannot colour, sends empty messages.
                elif not hasattr(message, "format") or len(message.data):
                    survey.topics[name] = Topic.of(name, message)
                    if survey.topics[name].encoding is None:
                        survey.infos[name] = message
            if bag.broke_off and len(survey.topics) == len(survey.infos):
                raise InputError("it breaks off before its first image; copy or record it again")
        return survey

    def _plan_registration(self, survey: _Survey, depth_topic: str, *, is_named: bool, is_asked: bool | None) -> None:
        """Find the depth camera and its transform, or refuse depth that needs them."""
        colour, depth = survey.topics[self.topics.color], survey.topics[depth_topic]
        two_cameras, info = other_camera(self.topics, survey.infos), depth_info(self.topics, survey.infos)
        # Another frame alone is not enough: drivers leave aligned depth in the depth camera's frame.
        if info and (two_cameras or is_asked):
            self._depth_to_colour = realsense.depth_to_colour(depth.name, colour.name, survey.realsense)
            frames = colour.frame_id, depth.frame_id
            if self._depth_to_colour is not None or (frames[0] != frames[1] and connects(self._open, *frames)):
                self._depth_camera = camera_of(survey.infos[info], rectified=is_rectified(depth.name))
                return
        if is_asked:  # the calibration file may have a depth camera
            return
        if is_named and two_cameras:
            _log.warning("%s: %s, so depth may not be aligned to colour", self.path, two_cameras)
        elif not is_named and (problem := two_cameras or other_frame(colour, depth)):
            raise InputError(
                f"{problem}, so depth is not aligned to colour; record aligned depth (RealSense: "
                "align_depth.enable:=true), or /tf_static and both CameraInfos for --register-depth, "
                "or name this topic with --depth-topic if it is aligned"
            )

    def _decoder_for(self, colour: Message, depth: Message | None, tf: RecordedTf, arrival_ns: int) -> Decoder:
        """With the transforms of this moment."""
        decoder, frame_id, when = self._decoder, colour.header.frame_id, (stamp_ns(colour), arrival_ns)
        if depth is None:
            return decoder
        if self._depth_camera:
            to_colour = self._depth_to_colour
            if to_colour is None:
                to_colour = tf.lookup(frame_id, depth.header.frame_id, *when)
            decoder = replace(decoder, depth_camera=DepthCamera(self._depth_camera, to_colour))
        if self._target_frame is not None or self._hand_eye:
            pose = tf.camera_to_base(frame_id, self._target_frame, self._hand_eye, *when)
            decoder = replace(decoder, camera_to_base=pose)
        return decoder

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
                for colour, depth in pairer.take_settled():
                    yield colour.message, depth.message, info, colour.arrival_ns
        for colour, depth in pairer.take_settled(ended=True):
            yield colour.message, depth.message, info, colour.arrival_ns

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
