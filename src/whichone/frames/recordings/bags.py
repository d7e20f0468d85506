"""The camera and tf messages of a ROS 1 bag or a ROS 2 bag in SQLite or MCAP."""

from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

from rosbags import rosbag1, rosbag2
from rosbags.interfaces import Connection

from whichone.base.errors import InputError
from whichone.frames.recordings import realsense, recovery, wire
from whichone.frames.recordings.messages import Message
from whichone.frames.recordings.recovery import RawMessage

_SCANS = {
    b"#ROSBAG V2.0": recovery.scan_ros1,
    b"\x89MCAP0": recovery.scan_mcap,
    b"SQLite format 3": recovery.scan_sqlite,
}
_MESSAGES_TO_SEE_ALL_TOPICS = 300


class Bag:
    """Read through its index where it has one, and from its start where it has not.

    A damaged file makes rosbags, SQLite and the decompressors raise errors of every class, so all are caught here.
    """

    def __init__(self, path: Path) -> None:
        self.broke_off = False
        self._reader: rosbag1.Reader | rosbag2.Reader | None = None
        # The kind of file is checked first, since rosbags would read all of a wrong one into memory.
        self._scans = [(_scan_for(file), file) for file in _storage_files(path)]
        with suppress(Exception):
            reader = rosbag1.Reader(path) if self._is_ros1 else rosbag2.Reader(path)
            reader.open()
            self._reader = reader

    @property
    def _is_ros1(self) -> bool:
        return any(scan is recovery.scan_ros1 for scan, _ in self._scans)

    def close(self) -> None:
        if self._reader is not None:
            self._reader.close()

    def first_messages(self) -> Iterator[tuple[str, Message]]:
        """One for each topic of images, CameraInfo or RealSense's metadata."""
        if self._reader is not None:
            for topic in sorted({connection.topic for connection in self._connections(None) if connection.msgcount}):
                with closing(self.messages([topic])) as messages:  # type: ignore[type-var]
                    yield from ((topic, message) for _, _, message in islice(messages, 1))
            return
        seen = set()
        for topic, _, message in islice(self.messages(None), _MESSAGES_TO_SEE_ALL_TOPICS):
            if topic not in seen:
                seen.add(topic)
                yield topic, message

    def messages(self, topics: Collection[str] | None) -> Iterator[tuple[str, int, Message]]:
        """(topic, time of arrival in nanoseconds, message), up to the end or the first damage."""
        try:
            for raw in self._raw_messages(topics):
                if _is_wanted(raw.topic, raw.type, topics):
                    yield raw.topic, raw.arrival_ns, wire.deserialise(raw)
        except Exception:
            self.broke_off = True

    def _raw_messages(self, topics: Collection[str] | None) -> Iterator[RawMessage]:
        if self._reader is None:
            if not self._scans:
                raise EOFError
            for scan, file in self._scans:
                yield from scan(file)
            return
        connections = self._connections(topics)  # to rosbags, none means all
        for connection, arrival_ns, data in self._reader.messages(connections) if connections else ():
            yield RawMessage(connection.topic, connection.msgtype, self._is_ros1, arrival_ns, data)

    def _connections(self, topics: Collection[str] | None) -> list[Connection]:
        connections = self._reader.connections if self._reader else []
        return [each for each in connections if _is_wanted(each.topic, each.msgtype, topics)]


def _is_wanted(topic: str, recorded_type: str, topics: Collection[str] | None) -> bool:
    """tf is read only where it is asked for by name."""
    if topics is not None and topic not in topics:
        return False
    kind = wire.type_name(recorded_type)
    return kind in wire.CAMERA_TYPES or realsense.is_metadata(topic, kind) or (bool(topics) and kind in wire.TF_TYPES)


def _storage_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    # A recorder that is killed may leave its last file empty.
    files = [file for file in path.iterdir() if file.suffix in (".db3", ".mcap") and file.stat().st_size]
    return sorted(files, key=lambda file: (len(file.name), file.name))  # so that _10 follows _9


def _scan_for(file: Path) -> recovery.Scan:
    with file.open("rb") as stream:
        start = stream.read(16)
    for magic, scan in _SCANS.items():
        if start.startswith(magic):
            return scan
    raise InputError(
        "it is not a ROS 1 bag, a rosbag2 database or an MCAP file" if start else "it is empty; record again"
    )
