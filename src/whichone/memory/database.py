"""The SQLite file: its schema, its version, and transactions that a kill or a second writer cannot harm."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from whichone.errors import InputError

VERSION = 1
APPLICATION_ID = int.from_bytes(b"WHI1")
_PATIENCE_S = 60

_TABLES = (
    "CREATE TABLE words (key TEXT PRIMARY KEY, text TEXT NOT NULL, kind TEXT NOT NULL, means TEXT)",
    """CREATE TABLE examples (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        key TEXT NOT NULL REFERENCES words ON DELETE CASCADE,
        digest TEXT NOT NULL,
        length_m REAL,
        colours BLOB NOT NULL,
        picture BLOB NOT NULL,
        UNIQUE (key, digest))""",
    """CREATE TABLE embeddings (
        example INTEGER NOT NULL REFERENCES examples ON DELETE CASCADE,
        encoder TEXT NOT NULL,
        vector BLOB NOT NULL,
        PRIMARY KEY (example, encoder))""",
)


class Database:
    """The file is made by the first write. Without a path, everything stays in this process."""

    def __init__(self, path: Path | None) -> None:
        if path and path.is_dir():
            raise InputError(f"the memory {path} is a folder; name a file, such as {path / 'memory.sqlite'}")
        self.path = path
        self._lock = threading.RLock()
        self._private = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        self._writes = 0
        _create_tables(self._private)
        with self.reading() as connection:
            if (verdict := connection.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise self.damaged(" ".join(verdict.split()))
            connection.execute("SELECT 1 FROM words, examples, embeddings LIMIT 0")

    def __del__(self) -> None:
        if private := getattr(self, "_private", None):
            private.close()

    @property
    def revision(self) -> tuple[int, ...]:
        """Changes when any process writes. It costs one `stat`."""
        try:
            file = self.path.stat() if self.path else None
        except OSError:
            file = None
        return (self._writes, file.st_ino, file.st_mtime_ns, file.st_size) if file else (self._writes,)

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """A consistent snapshot; a file that is not there yet reads as empty."""
        with self._transaction("BEGIN", on_disk=bool(self.path and self.path.exists())) as connection:
            yield self._private if self._is_blank(connection) else connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All of the block is stored, or none. Other writers wait for their turn."""
        with self._transaction("BEGIN IMMEDIATE", on_disk=self.path is not None) as connection:
            if self._is_blank(connection):
                _create_tables(connection)
            self._writes += 1
            yield connection

    def damaged(self, cause: object) -> InputError:
        return InputError(
            f"the memory {self.path} is damaged or not a whichone memory ({cause}), and was left as it is; "
            "restore it from a copy, or move it away to start afresh"
        )

    @contextmanager
    def _transaction(self, begin: str, *, on_disk: bool) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._connection(on_disk) as connection, connection:
                connection.execute("PRAGMA foreign_keys = ON")
                # What is forgotten must not linger in the file: crops show people's homes.
                connection.execute("PRAGMA secure_delete = ON")
                connection.execute(begin)
                yield connection
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorname", "") in ("SQLITE_NOTADB", "SQLITE_CORRUPT", "SQLITE_ERROR"):
                raise self.damaged(error) from error
            raise InputError(
                f"cannot use the memory {self.path} ({error}); check its folder, permissions and free space"
            ) from error

    @contextmanager
    def _connection(self, on_disk: bool) -> Iterator[sqlite3.Connection]:
        if not on_disk or self.path is None:
            yield self._private
            return
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path, timeout=_PATIENCE_S, isolation_level=None)) as connection:
            yield connection

    def _is_blank(self, connection: sqlite3.Connection) -> bool:
        """Whether nothing was ever stored. Refuses a file of another program or of a later version."""
        application, version, tables = (
            connection.execute(query).fetchone()[0]
            for query in ("PRAGMA application_id", "PRAGMA user_version", "SELECT count(*) FROM sqlite_master")
        )
        if application == APPLICATION_ID and version > VERSION:
            raise InputError(
                f"the memory {self.path} is of version {version}, newer than this whichone reads ({VERSION}), "
                "and was left as it is; upgrade whichone or name another file"
            )
        if (application, version) != (APPLICATION_ID, VERSION) and (application or version or tables):
            raise self.damaged("its tables are not ours")
        # SQLite takes a file of one byte for an empty one.
        if not tables and self.path and self.path.stat().st_size == 1:
            raise self.damaged("file is not a database")
        return not tables


def _create_tables(connection: sqlite3.Connection) -> None:
    for statement in (*_TABLES, f"PRAGMA application_id = {APPLICATION_ID}", f"PRAGMA user_version = {VERSION}"):
        connection.execute(statement)
