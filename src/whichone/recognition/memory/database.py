"""The SQLite file: transactions that a kill or a second writer cannot harm, on a file that is known to be sound."""

import re
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from whichone.base.errors import InputError
from whichone.recognition.memory import schema

_OF_BAD_TABLES = re.compile("no such|syntax error|has no column|unsupported file format|mismatch|decode")
_PATIENCE_S = 60
_BLANK = 0
"""The version of a file in which nothing was ever stored."""


class Database:
    """The file is made, or upgraded, by the first write. Without a path, everything stays in this process."""

    def __init__(self, path: Path | None) -> None:
        if path and path.is_dir():
            raise InputError(f"the memory {path} is a folder; name a file, such as {path / 'memory.sqlite'}")
        self.path = path
        self._lock = threading.RLock()
        self._private, self._upgraded = (
            sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False) for _ in range(2)
        )
        self._writes = 0
        self._checked: tuple[int, ...] = ()
        self._upgraded.execute("PRAGMA foreign_keys = ON")
        schema.create(self._private)
        with self.reading():
            pass

    def __del__(self) -> None:
        if hasattr(self, "_private"):
            self._private.close()
            self._upgraded.close()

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
        """A consistent snapshot; a file that is not there yet reads as empty, and an older one as if upgraded."""
        with self._transaction("BEGIN", on_disk=bool(self.path and self.path.exists())) as connection:
            version, revision = self._version(connection), self.revision
            if self._check(connection, version, revision) and version < schema.VERSION:
                connection.backup(self._upgraded)
                schema.upgrade(self._upgraded)
            self._checked = revision
            yield {_BLANK: self._private, schema.VERSION: connection}.get(version, self._upgraded)

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All of the block is stored, or none. Other writers wait for their turn."""
        with self._lock:
            with self._transaction("BEGIN IMMEDIATE", on_disk=self.path is not None) as connection:
                self._check(connection, version := self._version(connection), self.revision)
                if version == _BLANK:
                    schema.create(connection)
                elif version < schema.VERSION:
                    schema.upgrade(connection)
                self._writes += 1
                yield connection
            self._checked = self.revision

    def _damaged(self, cause: object) -> InputError:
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
        except UnicodeDecodeError as error:  # SQLite's own message quotes the damaged bytes
            raise self._damaged("its tables are unreadable") from error
        except (sqlite3.Error, OSError) as error:
            # By class and message, since Python 3.10 does not pass on SQLite's codes.
            if type(error) is sqlite3.DatabaseError or _OF_BAD_TABLES.search(str(error)):
                raise self._damaged(error) from error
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

    def _version(self, connection: sqlite3.Connection) -> int:
        """Refuses a file that is cut short, or is of another program or a later version."""
        tables = {sql for (sql,) in connection.execute("SELECT sql FROM sqlite_master")}
        application, version, page_bytes = (
            connection.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("application_id", "user_version", "page_size")
        )
        # SQLite notices whole pages that are missing, but fills up part of one with zeros.
        if self.path and connection is not self._private and self.path.stat().st_size % page_bytes:
            raise self._damaged("it is cut short")
        if application == schema.APPLICATION_ID and version > schema.VERSION:
            raise InputError(
                f"the memory {self.path} is of version {version}, newer than this whichone reads ({schema.VERSION}), "
                "and was left as it is; upgrade whichone or name another file"
            )
        is_ours = application == schema.APPLICATION_ID and tables.issuperset(schema.TABLES.get(version, ["none"]))
        if not is_ours and (application or version or tables):
            raise self._damaged("its tables are not ours")
        return int(version)

    def _check(self, connection: sqlite3.Connection, version: int, revision: tuple[int, ...]) -> bool:
        """Reads the whole file, so only after something else has changed it. Returns whether it did."""
        if version == _BLANK or connection is self._private or revision == self._checked:
            return False
        if cause := schema.damage_in(connection, version):
            raise self._damaged(cause)
        return True
