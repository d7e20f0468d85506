"""Adding, listing and forgetting what was taught."""

import difflib
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from whichone.base.errors import InputError
from whichone.base.files import user_path
from whichone.language.spelling import accents_of, key_of
from whichone.recognition.memory.database import Database
from whichone.recognition.memory.schema import insert_examples, update_checksum
from whichone.recognition.memory.words import MAX_EXAMPLES, Example, Kind, Word, checked_text, meanings_of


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
        """Of the file; None if nothing is kept on disk."""
        return self.database.path

    def words(self) -> tuple[Word, ...]:
        """All that was taught, in alphabetical order."""
        with self.database.reading() as connection:
            return _words(connection, "ORDER BY key")

    def lessons(self) -> list[Lesson]:
        """Every word with its examples, as they stood at one moment."""
        with self.database.reading() as connection:
            words = _words(connection, "ORDER BY key")
            return [Lesson(word, _examples(connection, word.text)) for word in words]

    def word(self, text: str) -> Word:
        """The word that is spelled like this, whatever the case and punctuation.

        Raises InputError if there is none.
        """
        with self.database.reading() as connection:
            if found := _words(connection, "WHERE key = ?", key_of(text)):
                return found[0]
        alike = difflib.get_close_matches(text, [word.text for word in self.words()], n=1)
        remedy = f"did you mean {alike[0]!r}?" if alike else "`whichone memory list` shows what was"
        raise InputError(f"{text!r} was never taught; {remedy}")

    def add(self, lessons: Iterable[Lesson], *, redefine: bool = False) -> None:
        """Store all of the lessons or none. Examples join those that the word has; a repeated one counts once.

        Args:
            redefine: whether a synonym may lose the meaning that it has.

        Raises:
            InputError: a word is unusable, clashes with a stored one, or leads back to itself through synonyms.
        """
        checked = [(checked_text(lesson.word.text), lesson) for lesson in lessons]
        with self.database.writing() as connection:
            for text, lesson in checked:
                _add(connection, text, lesson, redefine=redefine)

    def forget(self, text: str) -> Word:
        """Remove a word with its pictures, and return it."""
        word = self.word(text)
        with self.database.writing() as connection:
            connection.execute("DELETE FROM words WHERE key = ?", (key_of(text),))
        return word

    def examples(self, text: str) -> list[Example]:
        """The views from which a word was taught; empty for an unknown word."""
        with self.database.reading() as connection:
            return _examples(connection, text)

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
        """Store one encoder's embeddings of a word's examples, each under the example's digest."""
        with self.database.writing() as connection:
            _keep_embeddings(connection, key_of(text), encoder, by_digest.items())


def _examples(connection: sqlite3.Connection, text: str) -> list[Example]:
    query = "SELECT picture, colours, length_m FROM examples WHERE key = ? ORDER BY id"
    return [Example(*row) for row in connection.execute(query, (key_of(text),))]


def _words(connection: sqlite3.Connection, clause: str, *values: str) -> tuple[Word, ...]:
    views = "SELECT count(*) FROM examples WHERE key = words.key"
    rows = connection.execute(f"SELECT text, kind, means, ({views}) FROM words {clause}", values)
    return tuple(Word(text, Kind(kind), means, views) for text, kind, means, views in rows)


def _add(connection: sqlite3.Connection, text: str, lesson: Lesson, *, redefine: bool) -> None:
    key, word = key_of(text), lesson.word
    means = None if word.means is None else _meaning(connection, text, checked_text(word.means), redefine=redefine)
    kind, spelled = connection.execute(
        "INSERT INTO words VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET means = excluded.means RETURNING kind, text",
        (key, text, word.kind.value, means),
    ).fetchone()
    if kind != word.kind:
        raise InputError(f"{text!r} was taught before as another kind of word ({kind}); forget it first")
    if len({tuple(accents) for one in (text, spelled) if (accents := accents_of(one))}) > 1:
        raise InputError(f"{text!r} differs from {spelled!r} only in accents, which are ignored; choose another name")
    insert_examples(connection, key, list(lesson.examples))
    if connection.execute("SELECT count(*) FROM examples WHERE key = ?", (key,)).fetchone()[0] > MAX_EXAMPLES:
        raise InputError(f"{text!r} would have more than {MAX_EXAMPLES} views; forget it and teach it from fewer")
    update_checksum(connection, key)
    for encoder, vectors in lesson.embeddings.items():
        _keep_embeddings(connection, key, encoder, zip((one.digest for one in lesson.examples), vectors, strict=True))


def _meaning(connection: sqlite3.Connection, text: str, means: str, *, redefine: bool) -> str:
    """What to store for a synonym: the word at the end of any other synonyms."""

    def means_of(key: str) -> str | None:
        return next((word.means for word in _words(connection, "WHERE key = ?", key)), None)

    old, new = meanings_of(text, means_of), meanings_of(means, means_of)
    if key_of(text) == key_of(means) or key_of(text) == key_of(new[-1]):
        raise InputError(f"{text!r} cannot be a synonym of itself ({' -> '.join([text, *new])}); give another word")
    if len(old) > 1 and key_of(old[-1]) != key_of(new[-1]) and not redefine:
        raise InputError(f"{text!r} already means {old[1]!r}, not {means!r}; forget it first")
    return new[-1]


def _keep_embeddings(
    connection: sqlite3.Connection, key: str, encoder: str, vectors: Iterable[tuple[str, bytes]]
) -> None:
    connection.executemany(
        "INSERT OR REPLACE INTO embeddings SELECT id, ?, ? FROM examples WHERE key = ? AND digest = ?",
        [(encoder, vector, key, digest) for digest, vector in vectors],
    )
