"""Evidence that also knows the taught words. Every other word is judged exactly as before."""

import numpy as np
from scipy.special import expit

from whichone.base.arrays import Bools, Floats
from whichone.language.concepts import Aspect, Concept
from whichone.language.spelling import key_of
from whichone.perception import View
from whichone.recognition.evidence import SceneEvidence
from whichone.recognition.examples import length_of
from whichone.recognition.lexicon import Lexicon
from whichone.recognition.memory import Kind, Word
from whichone.recognition.prototypes import SAME_THING, SAME_TRAIT, Prototype, palette_of
from whichone.recognition.taught_words import TaughtWords
from whichone.recognition.word_lookup import aspect_of, is_ordinary, word_called

_HIGH_RES_CROPS = 3
_HOPELESS_LOGIT = -5.0
_YIELD_TO_RIVAL = 0.4
_RIVAL_SHARPNESS, _RIVAL_MOST = 6.0, 2.5
"""An object that is more like another taught thing loses logit, but not all: one thing may have two names."""


class TaughtEvidence:
    def __init__(self, looks: SceneEvidence, view: View, taught_words: TaughtWords) -> None:
        self._looks, self._view, self._taught_words = looks, view, taught_words
        self._palettes: dict[int, Floats] = {}
        self._rivals: tuple[object, dict[tuple[Word, int], tuple[float, float]]] = None, {}
        """The taught words that they were found among, and `_rival_of` by word and object."""

    def is_cheap(self, concept: Concept) -> bool:
        return self.word_for(concept) is None and self._looks.is_cheap(concept)

    def colour_likeness(self) -> Floats:
        return self._looks.colour_likeness()

    def probability(self, concept: Concept, among: Bools) -> Floats:
        word = self.word_for(concept)
        if word and word.means:
            concept = Concept(aspect_of(word.means, self._lexicon, concept.aspect), word.means)
            word = self.word_for(concept)
        if word is None or (prototype := self._taught_words.prototype(word)) is None:
            return self._looks.probability(concept, among)
        taught = expit(self._logits(word, prototype, among))
        if not is_ordinary(concept.words, self._lexicon):
            return taught
        # "This is a mug" adds one more mug, and takes none away.
        untaught = self._looks.probability(concept, among)
        if " " in key_of(concept.words):
            # A compound is nearly a proper name: "the travel mug" is the taught one, or else one that is plainly so.
            untaught = untaught**3 * (1 - 0.9 * taught.max())
        for index in np.flatnonzero(untaught > np.maximum(taught, 0.3)).tolist():
            # What was taught under another name is more likely called by that one.
            untaught[index] *= 1 - _YIELD_TO_RIVAL * expit(self._rival_of(word, index)[0])
        return np.maximum(taught, untaught)

    def word_for(self, concept: Concept) -> Word | None:
        if concept.aspect not in (Aspect.NAME, Aspect.ATTRIBUTE) or not (words := self._taught_words.words()):
            return None
        return word_called(key_of(concept.words), words, self._lexicon)

    @property
    def _lexicon(self) -> Lexicon:
        return self._taught_words.appearance.lexicon

    def _logits(self, word: Word, prototype: Prototype, among: Bools) -> Floats:
        logits = np.full(len(among), -np.inf)
        self._looks.low_res(np.flatnonzero(among).tolist())
        for index in np.flatnonzero(among).tolist():
            logits[index] = self._logit(word, prototype, index, close=False)
        for index in np.argsort(-logits, kind="stable")[:_HIGH_RES_CROPS].tolist():
            if logits[index] > _HOPELESS_LOGIT:
                logits[index] = self._logit(word, prototype, index, close=True)
            if logits[index] > _HOPELESS_LOGIT and word.kind is Kind.NAME:
                logits[index] -= self._lost_to_rival(word, index, logits[index])
        return logits

    def _lost_to_rival(self, word: Word, index: int, logit: float) -> float:
        rivals_logit, lead = self._rival_of(word, index)
        return min(max(0.0, logit - rivals_logit) + _RIVAL_SHARPNESS * lead, _RIVAL_MOST) if lead else 0.0

    def _rival_of(self, word: Word, index: int) -> tuple[float, float]:
        """The logit of the taught name that suits the object better than `word`, and that name's lead."""
        among, known = self._rivals
        if among is not (words := self._taught_words.words()):
            known = {}
            self._rivals = words, known
        if (word, index) not in known:
            known[word, index] = self._searched_rival(word, index)
        return known[word, index]

    def _searched_rival(self, word: Word, index: int) -> tuple[float, float]:
        rival, lead = self._taught_words.rival(word, self._looks.features_of(index).high_res.embedding) or (None, 0.0)
        if rival is None or (prototype := self._taught_words.prototype(rival)) is None:
            return -np.inf, 0.0
        return self._logit(rival, prototype, index, close=True), lead

    def _logit(self, word: Word, prototype: Prototype, index: int, *, close: bool) -> float:
        features = self._looks.features_of(index)
        if index not in self._palettes:
            self._palettes[index] = palette_of(features.hsv)
        embedding = (features.high_res if close else features.low_res).embedding
        thing = self._view.objects[index]
        is_covered = any(other.rests_on is thing for other in self._view.objects)  # and so longer than it looks
        cues = prototype.cues(embedding, self._palettes[index], None if is_covered else length_of(thing), close=close)
        logit = self._taught_words.appearance.factors.logit(SAME_THING, cues)
        if word.kind is Kind.ATTRIBUTE:
            shared = prototype.trait_cues(embedding, self._palettes[index], close=close)
            return max(logit, self._taught_words.appearance.factors.logit(SAME_TRAIT, shared))
        return logit
