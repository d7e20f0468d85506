"""All that one grounder was taught, ready for use and kept in step with its memory."""

import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from whichone.appearance.evidence import Appearance
from whichone.appearance.examples import Showing, embeddings_of, encoder_of, hsv_of, is_intact
from whichone.appearance.gallery import Gallery
from whichone.appearance.likeness import Portrait
from whichone.arrays import Floats
from whichone.errors import InputError
from whichone.memory import Example, Kind, Lesson, Memory, Word, key_of
from whichone.memory.words import meanings_of

_MOST_GUESSES = 256
_PATIENCE_S = 2


class Teachings:
    """Words are read when the memory changes, and embeddings only when a sentence uses a taught word."""

    def __init__(self, memory: Memory, appearance: Appearance) -> None:
        self.memory, self.appearance = memory, appearance
        self._lock = threading.RLock()
        self._revision: tuple[int, ...] | None = None
        self._words: dict[str, Word] = {}
        self._vectors: dict[str, dict[str, bytes]] | None = None
        self._portraits: dict[str, Portrait] = {}
        self._gallery: Gallery | None = None
        self._guesses: dict[str, tuple[Word, Portrait]] = {}

    def words(self) -> dict[str, Word]:
        """By key, guesses included. Do not change it; a new one comes whenever anything is taught or forgotten."""
        with self._lock:
            if (revision := self.memory.database.revision) != self._revision:
                stored = _by_key(self.memory.words())
                self._guesses = {key: guess for key, guess in self._guesses.items() if key not in stored}
                self._words = {key: word for key, (word, _) in self._guesses.items()} | stored
                self._portraits = {key: portrait for key, (_, portrait) in self._guesses.items()}
                self._revision, self._vectors, self._gallery = revision, None, None
            return self._words

    def learn(self, word: Word, showings: Sequence[Showing] = ()) -> Word:
        """Store it for good; returns the word as the memory now lists it."""
        examples, vectors = [one.example() for one in showings], [one.vector() for one in showings]
        self.memory.add([Lesson(word, examples, {encoder_of(self.appearance): vectors})], redefine=True)
        return self.memory.word(word.text)

    def guess(self, text: str, showing: Showing | None) -> None:
        """Take a name to mean this object until the process ends, since nobody has confirmed it; None withdraws."""
        with self._lock:
            self._guesses.pop(key_of(text), None)
            if showing:
                portrait = portrait_of([showing])
                self._guesses = dict([*self._guesses.items(), (key_of(text), (Word(text), portrait))][-_MOST_GUESSES:])
            self._revision = None

    def is_guess(self, text: str) -> bool:
        with self._lock:
            return key_of(text) in self.words() and key_of(text) in self._guesses

    def portrait(self, word: Word) -> Portrait | None:
        """None if the word has just been forgotten."""
        key = key_of(word.text)
        with self._lock:
            if key not in self._portraits and (examples := self.memory.examples(word.text)):
                self._portraits[key] = _portrait(examples, self._vectors_of(word, examples))
            return self._portraits.get(key)

    def rival(self, word: Word, close_look: Floats) -> tuple[Word, float] | None:
        """Another taught name that suits an object better than this one, and by how much."""
        with self._lock:
            words = self.words()
            if self._gallery is None:
                names = {key: one for key, one in words.items() if one.kind is Kind.NAME and one.views}
                if len(names) < 2 or len(views := self._close_looks(names)) < 2:
                    return None
                self._gallery = Gallery(views)
            found = self._gallery.rival(key_of(word.text), close_look)
            return found and (words[found[0]], found[1])

    def _close_looks(self, names: Mapping[str, Word]) -> dict[str, Floats]:
        """Without those that another process has just forgotten."""
        stored = self._stored_vectors()
        if lacking := [word for key, word in names.items() if len(stored.get(key, ())) < word.views]:
            from tqdm import tqdm

            for word in tqdm(lacking, "Embedding taught pictures, once", unit="name", delay=_PATIENCE_S):
                self._vectors_of(word, self.memory.examples(word.text))
        return {key: np.array([embeddings_of(one)[1] for one in stored[key].values()]) for key in names if stored[key]}

    def _stored_vectors(self) -> dict[str, dict[str, bytes]]:
        if self._vectors is None:
            self._vectors = {
                key: {digest: vector for digest, vector in vectors.items() if is_intact(vector)}
                for key, vectors in self.memory.embeddings(encoder_of(self.appearance)).items()
            }
        return self._vectors

    def _vectors_of(self, word: Word, examples: Sequence[Example]) -> list[bytes]:
        """After an import, a change of encoder or damage, they are made from the pictures."""
        known = self._stored_vectors().setdefault(key_of(word.text), {})
        fresh = {
            one.digest: Showing.restored(one, self.appearance).vector() for one in examples if one.digest not in known
        }
        if fresh:
            known |= fresh
            # A memory that cannot be written to still works; it is only slower to start.
            with suppress(InputError):
                self.memory.keep_embeddings(word.text, encoder_of(self.appearance), fresh)
        return [known[example.digest] for example in examples]


def _by_key(words: Sequence[Word]) -> dict[str, Word]:
    """A synonym whose meaning has itself become a synonym gets that one's meaning."""
    by_key = {key_of(word.text): word for word in words}
    means = {key: word.means for key, word in by_key.items() if word.means}
    return by_key | {key: replace(by_key[key], means=meanings_of(text, means.get)[-1]) for key, text in means.items()}


def portrait_of(showings: Sequence[Showing]) -> Portrait:
    return _portrait([one.example() for one in showings], [one.vector() for one in showings])


def _portrait(examples: Sequence[Example], vectors: Sequence[bytes]) -> Portrait:
    embeddings = np.array([embeddings_of(vector) for vector in vectors])
    return Portrait.of(embeddings, [hsv_of(one) for one in examples], [one.length_m for one in examples])
