"""The tables of each version of the file, how to tell that they are sound, and how to upgrade them."""

import hashlib
import json
import re
import sqlite3
import unicodedata

from whichone.language.spelling import ARTICLES, key_of
from whichone.recognition.memory.words import Example, Kind, has_controls

VERSION = 2
APPLICATION_ID = int.from_bytes(b"WHI1", "big")

_FIRST_TABLES = (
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
_CHECKSUMS = "CREATE TABLE checksums (key TEXT PRIMARY KEY REFERENCES words ON DELETE CASCADE, checksum TEXT NOT NULL)"
TABLES = {1: _FIRST_TABLES, 2: (*_FIRST_TABLES, _CHECKSUMS)}
"""By version, as SQLite keeps them: to the letter."""


def create(connection: sqlite3.Connection) -> None:
    for statement in (*_FIRST_TABLES, f"PRAGMA application_id = {APPLICATION_ID}"):
        connection.execute(statement)
    upgrade(connection)


def upgrade(connection: sqlite3.Connection) -> None:
    """From version 1, whose keys left out signs and marks, and whose words had no checksum."""
    moved = []
    for key, text, kind, means in connection.execute("SELECT * FROM words").fetchall():
        if key != key_of(text):
            rows = connection.execute("SELECT picture, colours, length_m FROM examples WHERE key = ?", (key,))
            moved.append(((key_of(text), text, kind, means), [Example(*row) for row in rows]))
            connection.execute("DELETE FROM words WHERE key = ?", (key,))
    for word, examples in moved:  # only now, since one word's new key may be another's old one
        connection.execute("INSERT OR IGNORE INTO words VALUES (?, ?, ?, ?)", word)
        insert_examples(connection, word[0], examples)
    connection.execute(_CHECKSUMS)
    connection.execute(f"PRAGMA user_version = {VERSION}")
    for (key,) in connection.execute("SELECT key FROM words").fetchall():
        update_checksum(connection, key)


def insert_examples(connection: sqlite3.Connection, key: str, examples: list[Example]) -> None:
    connection.executemany(
        "INSERT OR IGNORE INTO examples (key, digest, length_m, colours, picture) VALUES (?, ?, ?, ?, ?)",
        [(key, one.digest, one.length_m, one.colours, one.picture) for one in examples],
    )


def update_checksum(connection: sqlite3.Connection, key: str) -> None:
    connection.execute("INSERT OR REPLACE INTO checksums VALUES (?, ?)", (key, _checksum(connection, key)))


def damage_in(connection: sqlite3.Connection, version: int) -> str | None:
    """The first fault found, if any. SQLite checks only its own structure, so the content is checked here."""
    if (verdict := connection.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
        return " ".join(verdict.split())
    if connection.execute("PRAGMA foreign_key_check").fetchone():
        return "a word is missing"
    checksums = dict(connection.execute("SELECT * FROM checksums")) if version > 1 else {}
    for key, text, kind, means in connection.execute("SELECT * FROM words").fetchall():
        if not _could_be_taught(text) or kind not in tuple(Kind) or (kind == Kind.SYNONYM) != _could_be_taught(means):
            return "a word is unreadable"
        if not (checksums.get(key) == _checksum(connection, key) if version > 1 else key == _first_key_of(text)):
            return f"the word {text!r} has changed"
    for key, digest, *parts in connection.execute("SELECT key, digest, picture, colours FROM examples"):
        if not all(isinstance(part, bytes) for part in parts) or Example(*parts).digest != digest:
            return f"a picture of {key!r} has changed"
    return None


def _could_be_taught(text: object) -> bool:
    return isinstance(text, str) and not has_controls(text)


def _checksum(connection: sqlite3.Connection, key: str) -> str:
    rows = connection.execute(
        "SELECT text, kind, means, digest, length_m FROM words LEFT JOIN examples USING (key) WHERE key = ? "
        "ORDER BY digest",
        (key,),
    )
    return hashlib.sha256(json.dumps(rows.fetchall(), default=bytes.hex).encode()).hexdigest()


def _first_key_of(text: str) -> str:
    """The key that version 1 gave a text, which is the only check that it has on it."""
    tokens = re.findall(r"[^\W_]+(?:['\u2019][^\W_]+)*", unicodedata.normalize("NFC", text))
    keys = ["".join(filter(str.isalnum, unicodedata.normalize("NFKD", token).casefold())) for token in tokens]
    return " ".join(keys[1:] if len(keys) > 1 and keys[0] in ARTICLES else keys)
