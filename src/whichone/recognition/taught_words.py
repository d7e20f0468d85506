"""All that one grounder was taught, ready for use and kept in step with its memory."""

import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from whichone.base.arrays import Floats
from whichone.base.errors import InputError
from whichone.language.spelling import key_of
from whichone.recognition.evidence import Appearance
from whichone.recognition.examples import TaughtView, embeddings_of, encoder_of, hsv_of, is_intact
from whichone.recognition.gallery import Gallery
from whichone.recognition.lexicon import Lexicon
from whichone.recognition.memory import Example, Kind, Lesson, Memory, Word
from whichone.recognition.memory.words import meanings_of
from whichone.recognition.prototypes import Prototype
from whichone.recognition.word_lookup import is_attribute, is_ordinary, word_called

_MOST_GUESSES = 256
_PATIENCE_S = 2


class TaughtWords:
    """Words are read when the memory changes, and embeddings only when a sentence uses a taught word."""

    def __init__(self, memory: Memory, appearance: Appearance) -> None:
        self.memory, self.appearance = memory, appearance
        self._lock = threading.RLock()
        self._revision: tuple[int, ...] | None = None
        self._words: dict[str, Word] = {}
        self._vectors: dict[str, dict[str, bytes]] | None = None
        self._prototypes: dict[str, Prototype] = {}
        self._gallery: Gallery | None = None
        self._guesses: dict[str, tuple[Word, Prototype]] = {}

    def words(self) -> dict[str, Word]:
        """By key, guesses included. Do not change it; a new one comes whenever anything is taught or forgotten."""
        with self._lock:
            if (revision := self.memory.database.revision) != self._revision:
                stored = _by_key(self.memory.words())
                self._guesses = {key: guess for key, guess in self._guesses.items() if key not in stored}
                self._words = {key: word for key, (word, _) in self._guesses.items()} | stored
                self._prototypes = {key: prototype for key, (_, prototype) in self._guesses.items()}
                self._revision, self._vectors, self._gallery = revision, None, None
            return self._words

    def name_for(self, key: str) -> tuple[str, bool] | None:
        """The taught words that a key means and whether they are an adjective, where the parser might misread them."""
        words, lexicon = self.words(), self.appearance.lexicon
        word = word_called(key, words, lexicon)
        # Ordinary words parse as they are, unless they are a whole name that the parser might take apart.
        if word and (not is_ordinary(key, lexicon) or (" " in key and key in words)):
            return word.text, is_attribute(word, words, lexicon)
        return None

    def learn(self, word: Word, taught_views: Sequence[TaughtView] = ()) -> Word:
        """Store it for good; returns the word as the memory now lists it."""
        examples, vectors = [one.example() for one in taught_views], [one.vector() for one in taught_views]
        self.memory.add([Lesson(word, examples, {encoder_of(self.appearance): vectors})], redefine=True)
        return self.memory.word(word.text)

    def guess(self, text: str, taught_view: TaughtView | None) -> None:
        """Take a name to mean this object until the process ends, since nobody has confirmed it; None withdraws."""
        with self._lock:
            self._guesses.pop(key_of(text), None)
            if taught_view:
                prototype = prototype_of([taught_view], self.appearance.lexicon)
                self._guesses = dict([*self._guesses.items(), (key_of(text), (Word(text), prototype))][-_MOST_GUESSES:])
            self._revision = None

    def is_guess(self, text: str) -> bool:
        with self._lock:
            return key_of(text) in self.words() and key_of(text) in self._guesses

    def prototype(self, word: Word) -> Prototype | None:
        """None if the word has just been forgotten."""
        key = key_of(word.text)
        with self._lock:
            if key not in self._prototypes and (examples := self.memory.examples(word.text)):
                self._prototypes[key] = _prototype(examples, self._vectors_of(word, examples), self.appearance.lexicon)
            return self._prototypes.get(key)

    def rival(self, word: Word, high_res: Floats) -> tuple[Word, float] | None:
        """Another taught name that suits an object better than this one, and by how much."""
        with self._lock:
            words = self.words()
            if self._gallery is None:
                names = {key: one for key, one in words.items() if one.kind is Kind.NAME and one.views}
                if len(names) < 2 or len(views := self._high_res_embeddings(names)) < 2:
                    return None
                self._gallery = Gallery(views)
            found = self._gallery.rival(key_of(word.text), high_res)
            return found and (words[found[0]], found[1])

    def _high_res_embeddings(self, names: Mapping[str, Word]) -> dict[str, Floats]:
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
            one.digest: TaughtView.restored(one, self.appearance).vector()
            for one in examples
            if one.digest not in known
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


def prototype_of(taught_views: Sequence[TaughtView], lexicon: Lexicon) -> Prototype:
    return _prototype([one.example() for one in taught_views], [one.vector() for one in taught_views], lexicon)


def _prototype(examples: Sequence[Example], vectors: Sequence[bytes], lexicon: Lexicon) -> Prototype:
    embeddings = np.array([embeddings_of(vector) for vector in vectors])
    return Prototype.of(
        embeddings, [hsv_of(one) for one in examples], [one.length_m for one in examples], lexicon.distinctive
    )
