"""Embeddings of words: the vocabulary's ship with the package, and all others are made once."""

from functools import lru_cache
from zipfile import BadZipFile

import numpy as np
from scipy.special import expit

from whichone.base.arrays import Floats, unit
from whichone.base.errors import InputError
from whichone.language.everyday_things import Vocabulary
from whichone.language.prompts import ANY_OBJECT, noun_prompt
from whichone.models import Models
from whichone.models.encoder import ImageTextEncoder
from whichone.models.minilm import MiniLM
from whichone.models.store import SHIPPED_WEIGHTS

LEXICON_FILE = "lexicon.npz"
REMEMBERED_PHRASES = 4096


class Lexicon:
    def __init__(self, models: Models, encoder: ImageTextEncoder) -> None:
        self._models, self.encoder = models, encoder
        self.vocabulary = Vocabulary()
        path = models.trained_file(LEXICON_FILE)
        try:
            with np.load(path) as stored:
                self._row_of_prompt = {prompt: row for row, prompt in enumerate(stored["prompts"].tolist())}
                self._rows = stored["embeddings"]
                self._usual_image = stored["usual_image"]
                self._purposes = unit(stored["purposes"].astype(np.float32))
                made_with = str(stored["encoder"])
        except (ValueError, KeyError, EOFError, BadZipFile) as error:
            raise InputError(
                f"{path} is damaged, or of another version; make it again with `whichone train lexicon`"
            ) from error
        if made_with != encoder.name:
            if path.parent != SHIPPED_WEIGHTS:
                raise InputError(f"{path} is for the encoder {made_with}; make it again with `whichone train lexicon`")
            self._row_of_prompt, self._usual_image = {}, 0 * encoder.embed_text(ANY_OBJECT)
        self.embedding = lru_cache(REMEMBERED_PHRASES)(self._embed)
        self.fit_of_purpose = lru_cache(REMEMBERED_PHRASES)(self._fit_of_purpose)
        self.known_noun = lru_cache(REMEMBERED_PHRASES)(self.vocabulary.known_noun)
        self.things = np.array([self._embed(noun_prompt(thing)) for thing in self.vocabulary.things])
        self.usual_noun = self.things.mean(axis=0)

    def usual_logit(self, text_embedding: Floats) -> float:
        """How well the text fits an average object. Some texts fit everything, and that is no evidence."""
        return self.encoder.logit_scale * float(self._usual_image @ text_embedding)

    def distinctive(self, image_embedding: Floats) -> Floats:
        """The direction in which an object differs from an average one."""
        return unit(image_embedding - self._usual_image)

    def forget_phrases(self) -> None:
        """Return to the state of a fresh start, for timing."""
        for remembered in (self.embedding, self.fit_of_purpose, self.known_noun):
            remembered.cache_clear()

    def _embed(self, prompt: str) -> Floats:
        if prompt in self._row_of_prompt:
            return unit(self._rows[self._row_of_prompt[prompt]].astype(np.float32))
        return self.encoder.embed_text(prompt)

    def _fit_of_purpose(self, words: str) -> Floats:
        """How well each everyday thing serves the purpose, by the listed purposes that mean most nearly the same."""
        likeness = self._purposes @ self._models.get(MiniLM).sentence_vector(words)
        weights = np.exp((likeness - likeness.max()) / 0.06) * expit((likeness - 0.4) / 0.04)
        return np.max(weights[:, None] * list(self.vocabulary.fit_of_purpose.values()), axis=0)
