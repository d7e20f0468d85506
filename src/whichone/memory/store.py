"""Adding, listing and forgetting what was taught."""

import difflib
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from whichone.errors import InputError
from whichone.files import user_path
from whichone.memory.database import Database
from whichone.memory.words import MAX_EXAMPLES, Example, Kind, Word, checked_text, key_of


@dataclass(frozen=True)
class Lesson:
    word: Word
    examples: Sequence[Example] = ()
    embeddings: Mapping[str, Sequence[bytes]] = field(default_factory=dict)
    """By the encoder's name, one for each example. They only save time: the pictures are what counts."""


class Memory:
    """Threads and processes may share one file. It is made when the first word is taught, and not before."""

    def __init__(self, path: str | Path | None = None) -> None:
        if not isinstance(path, str | Path | None) or path == "":
            raise InputError(f"memory is {path!r}; give the path of a file, or None to keep nothing on disk")
        self.database = Database(None if path is None else user_path(path).absolute())

    @property
    def path(self) -> Path | None:
        return self.database.path

    def words(self) -> tuple[Word, ...]:
        """All that was taught, in alphabetical order."""
        with self.database.reading() as connection:
            return self._words(connection, "ORDER BY key")

    def lessons(self) -> list[Lesson]:
        """Every word with its examples, as they stood at one moment."""
        with self.database.reading() as connection:
            words = self._words(connection, "ORDER BY key")
            return [Lesson(word, self._examples(connection, word.text)) for word in words]

    def word(self, text: str) -> Word:
        """The word that is spelled like this, whatever the case and punctuation."""
        with self.database.reading() as connection:
            if found := self._words(connection, "WHERE key = ?", key_of(text)):
                return found[0]
        alike = difflib.get_close_matches(text, [word.text for word in self.words()], n=1)
        remedy = f"did you mean {alike[0]!r}?" if alike else "`whichone memory list` shows what was"
        raise InputError(f"{text!r} was never taught; {remedy}")

    def add(self, lessons: Iterable[Lesson]) -> None:
        """Store all of the lessons or none. Examples join those that the word has; a repeated one counts once."""
        checked = [(checked_text(lesson.word.text), lesson) for lesson in lessons]
        with self.database.writing() as connection:
            for text, lesson in checked:
                _add(connection, text, lesson)

    def forget(self, text: str) -> Word:
        """Remove a word with its pictures, and return it."""
        word = self.word(text)
        with self.database.writing() as connection:
            connection.execute("DELETE FROM words WHERE key = ?", (key_of(text),))
        return word

    def examples(self, text: str) -> list[Example]:
        with self.database.reading() as connection:
            return self._examples(connection, text)

    def embeddings(self, encoder: str) -> dict[str, dict[str, bytes]]:
        """Those that this encoder has made, by the word's key and then the example's digest."""
        found: dict[str, dict[str, bytes]] = {}
        with self.database.reading() as connection:
            for key, digest, vector in connection.execute(
                "SELECT key, digest, vector FROM examples JOIN embeddings ON id = example WHERE encoder = ?", (encoder,)
            ):
                found.setdefault(key, {})[digest] = vector
        return found

    def keep_embeddings(self, text: str, encoder: str, by_digest: Mapping[str, bytes]) -> None:
        with self.database.writing() as connection:
            _keep_embeddings(connection, key_of(text), encoder, by_digest.items())

    def _examples(self, connection: sqlite3.Connection, text: str) -> list[Example]:
        rows = connection.execute(
            "SELECT digest, picture, colours, length_m FROM examples WHERE key = ? ORDER BY id", (key_of(text),)
        ).fetchall()
        examples = [Example(*row[1:]) for row in rows]
        if any(example.digest != row[0] for example, row in zip(examples, rows, strict=True)):
            raise self.database.damaged(f"a picture of {text!r} has changed")
        return examples

    def _words(self, connection: sqlite3.Connection, clause: str, *values: str) -> tuple[Word, ...]:
        views = "SELECT count(*) FROM examples WHERE key = words.key"
        rows = connection.execute(f"SELECT text, kind, means, ({views}) FROM words {clause}", values).fetchall()
        if not all(isinstance(text, str) and kind in tuple(Kind) for text, kind, *_ in rows):
            raise self.database.damaged("a word is unreadable")
        return tuple(Word(text, Kind(kind), means, views) for text, kind, means, views in rows)


def _add(connection: sqlite3.Connection, text: str, lesson: Lesson) -> None:
    key, word = key_of(text), lesson.word
    (kind,) = connection.execute(
        "INSERT INTO words VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET means = excluded.means RETURNING kind",
        (key, text, word.kind.value, word.means),
    ).fetchone()
    if kind != word.kind:
        raise InputError(f"{text!r} was taught before as another kind of word ({kind}); forget it first")
    connection.executemany(
        "INSERT OR IGNORE INTO examples (key, digest, length_m, colours, picture) VALUES (?, ?, ?, ?, ?)",
        [(key, one.digest, one.length_m, one.colours, one.picture) for one in lesson.examples],
    )
    if connection.execute("SELECT count(*) FROM examples WHERE key = ?", (key,)).fetchone()[0] > MAX_EXAMPLES:
        raise InputError(f"{text!r} would have more than {MAX_EXAMPLES} views; forget it and teach it from fewer")
    for encoder, vectors in lesson.embeddings.items():
        _keep_embeddings(connection, key, encoder, zip((one.digest for one in lesson.examples), vectors, strict=True))


def _keep_embeddings(
    connection: sqlite3.Connection, key: str, encoder: str, vectors: Iterable[tuple[str, bytes]]
) -> None:
    connection.executemany(
        "INSERT OR REPLACE INTO embeddings SELECT id, ?, ? FROM examples WHERE key = ? AND digest = ?",
        [(encoder, vector, key, digest) for digest, vector in vectors],
    )
