"""Reading a bag from its start, without the index at its end, which a recording that broke off does not have."""

import bz2
import io
import sqlite3
import struct
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import IO, NamedTuple

import lz4.frame

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAX_RECORD_BYTES = 256 * 2**20

_MCAP_FOOTER, _MCAP_SCHEMA, _MCAP_CHANNEL, _MCAP_MESSAGE, _MCAP_CHUNK = range(2, 7)
_ROS1_MESSAGE, _ROS1_CHUNK, _ROS1_CONNECTION = b"\x02", b"\x05", b"\x07"
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_DECOMPRESSORS = {b"bz2": bz2.BZ2Decompressor, b"lz4": lz4.frame.LZ4FrameDecompressor, b"zstd": zstd.ZstdDecompressor}


class RawMessage(NamedTuple):
    topic: str
    type: str
    is_ros1: bool
    arrival_ns: int
    data: bytes


Scan = Callable[[Path], Iterator[RawMessage]]
"""Yields what it can and then raises, if the file breaks off."""


def scan_mcap(path: Path) -> Iterator[RawMessage]:
    """The `mcap` library drops the whole chunk in which a file breaks off, and with it all of a short recording."""
    schemas: dict[int, str] = {}
    channels: dict[int, tuple[str, str, bool]] = {}
    with path.open("rb") as stream:
        stream.seek(8)
        for opcode, body in _mcap_records(stream):
            if opcode == _MCAP_FOOTER:
                return
            if opcode == _MCAP_SCHEMA:
                (key,) = _unpack("<H", body)
                schemas[key] = _sized(body).decode()
            elif opcode == _MCAP_CHANNEL:
                key, schema = _unpack("<HH", body)
                channels[key] = (_sized(body).decode(), schemas.get(schema, ""), _sized(body) == b"ros1")
            elif opcode == _MCAP_MESSAGE:
                channel, _, logged_ns, _ = _unpack("<HIQQ", body)
                yield RawMessage(*channels[channel], logged_ns, body.read())
    raise EOFError


def _mcap_records(stream: IO[bytes], *, in_chunk: bool = False) -> Iterator[tuple[int, IO[bytes]]]:
    while head := stream.read(9):
        opcode, size = struct.unpack("<BQ", head)
        if opcode == 0:
            raise EOFError  # space that the file system gave and the recorder never filled
        if opcode == _MCAP_CHUNK and not in_chunk:
            chunk = io.BytesIO(stream.read(_limited(size)))
            chunk.seek(28)  # times, size and checksum
            compression, (packed_size,) = _sized(chunk), _unpack("<Q", chunk)
            yield from _mcap_records(_decompressed(compression, chunk.read(packed_size)), in_chunk=True)
        else:
            yield opcode, io.BytesIO(_exactly(stream, size))


def scan_ros1(path: Path) -> Iterator[RawMessage]:
    connections: dict[bytes, tuple[str, str]] = {}
    with path.open("rb") as stream:
        stream.readline(20)
        (index_position,) = struct.unpack("<Q", _ros1_fields(_sized(stream))[b"index_pos"])
        _sized(stream)
        for header, data in _ros1_records(stream):
            if header[b"op"] == _ROS1_CONNECTION:
                connections[header[b"conn"]] = (header[b"topic"].decode(), _ros1_fields(data)[b"type"].decode())
            elif header[b"op"] == _ROS1_MESSAGE:
                seconds, nanoseconds = struct.unpack("<II", header[b"time"])
                yield RawMessage(*connections[header[b"conn"]], True, seconds * 10**9 + nanoseconds, data)
        if not 0 < index_position < stream.tell():
            raise EOFError


def _ros1_records(stream: IO[bytes], *, in_chunk: bool = False) -> Iterator[tuple[dict[bytes, bytes], bytes]]:
    while head := stream.read(4):
        header = _ros1_fields(_exactly(stream, *struct.unpack("<I", head)))
        if header[b"op"] == _ROS1_CHUNK and not in_chunk:
            # The recorder writes a chunk's size when the chunk is full, so the last one may say 0.
            size = _limited(*_unpack("<I", stream)) or MAX_RECORD_BYTES
            yield from _ros1_records(_decompressed(header[b"compression"], stream.read(size)), in_chunk=True)
        else:
            yield header, _sized(stream)


def _ros1_fields(header: bytes) -> dict[bytes, bytes]:
    stream, fields = io.BytesIO(header), {}
    while stream.tell() < len(header):
        name, _, value = _sized(stream).partition(b"=")
        fields[name] = value
    return fields


def scan_sqlite(path: Path) -> Iterator[RawMessage]:
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as database:
        database.execute("PRAGMA writable_schema = ON")  # SQLite then opens a file shorter than its header says
        topics = {key: (name, kind) for key, name, kind in database.execute("SELECT id, name, type FROM topics")}
        # One row a query, since a cursor reads ahead and would lose the last good row to the first bad one.
        following = "SELECT id, topic_id, timestamp, data FROM messages WHERE id > ? ORDER BY id LIMIT 1"
        key = -1
        while row := database.execute(following, (key,)).fetchone():
            key, topic, arrival_ns, data = row
            yield RawMessage(*topics[topic], False, arrival_ns, data)
    with path.open("rb") as stream:
        page_size, pages = _unpack(">16xH10xI", stream)
    if path.stat().st_size < pages * page_size:
        raise EOFError


def unzipped(data: bytes) -> bytes:
    """rosbag2 can compress each message by itself."""
    return _decompressed(b"zstd", data).read() if data.startswith(_ZSTD_MAGIC) else data


def _decompressed(compression: bytes, data: bytes) -> IO[bytes]:
    """As much as the data gives, though it be cut short."""
    if compression in (b"", b"none"):
        return io.BytesIO(data)
    return io.BytesIO(_DECOMPRESSORS[compression]().decompress(data, MAX_RECORD_BYTES))


def _limited(size: int) -> int:
    if size > MAX_RECORD_BYTES:
        raise EOFError
    return size


def _exactly(stream: IO[bytes], size: int) -> bytes:
    if len(data := stream.read(_limited(size))) < size:
        raise EOFError
    return data


def _unpack(layout: str, stream: IO[bytes]) -> tuple[int, ...]:
    return struct.unpack(layout, _exactly(stream, struct.calcsize(layout)))


def _sized(stream: IO[bytes]) -> bytes:
    return _exactly(stream, *_unpack("<I", stream))
