"""Evidence that also knows the taught words. Every other word is judged exactly as before."""

from collections.abc import Mapping

import numpy as np
from scipy.special import expit

from whichone.appearance.adjectives import REPORTED, plain_adjective
from whichone.appearance.colour import colour_named
from whichone.appearance.evidence import SceneEvidence
from whichone.appearance.examples import length_of
from whichone.appearance.lexicon import Lexicon
from whichone.appearance.likeness import SAME_THING, SAME_TRAIT, Portrait, palette_of
from whichone.appearance.teachings import Teachings
from whichone.arrays import Bools, Floats
from whichone.concepts import Aspect, Concept
from whichone.memory import Kind, Word, key_of
from whichone.perception import View

_OWNERS = ("my", "our", "your", "his", "her", "their")
_CLOSE_LOOKS = 3
_HOPELESS_LOGIT = -5.0
_YIELD_TO_RIVAL = 0.4
_RIVAL_SHARPNESS, _RIVAL_MOST = 6.0, 2.5
"""An object that is more like another taught thing loses logit, but not all: one thing may have two names."""


class TaughtEvidence:
    def __init__(self, looks: SceneEvidence, view: View, teachings: Teachings) -> None:
        self._looks, self._view, self._teachings = looks, view, teachings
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
            concept = Concept(_aspect_of(word.means, self._lexicon, concept.aspect), word.means)
            word = self.word_for(concept)
        if word is None or (portrait := self._teachings.portrait(word)) is None:
            return self._looks.probability(concept, among)
        taught = expit(self._logits(word, portrait, among))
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
        if concept.aspect not in (Aspect.NAME, Aspect.ATTRIBUTE) or not (words := self._teachings.words()):
            return None
        return word_called(key_of(concept.words), words, self._lexicon)

    @property
    def _lexicon(self) -> Lexicon:
        return self._teachings.appearance.lexicon

    def _logits(self, word: Word, portrait: Portrait, among: Bools) -> Floats:
        logits = np.full(len(among), -np.inf)
        for index in np.flatnonzero(among).tolist():
            logits[index] = self._logit(word, portrait, index, close=False)
        for index in np.argsort(-logits, kind="stable")[:_CLOSE_LOOKS].tolist():
            if logits[index] > _HOPELESS_LOGIT:
                logits[index] = self._logit(word, portrait, index, close=True)
            if logits[index] > _HOPELESS_LOGIT and word.kind is Kind.NAME:
                logits[index] -= self._lost_to_rival(word, index, logits[index])
        return logits

    def _lost_to_rival(self, word: Word, index: int, logit: float) -> float:
        rivals_logit, lead = self._rival_of(word, index)
        return min(max(0.0, logit - rivals_logit) + _RIVAL_SHARPNESS * lead, _RIVAL_MOST) if lead else 0.0

    def _rival_of(self, word: Word, index: int) -> tuple[float, float]:
        """The logit of the taught name that suits the object better than `word`, and that name's lead."""
        among, known = self._rivals
        if among is not (words := self._teachings.words()):
            known = {}
            self._rivals = words, known
        if (word, index) not in known:
            known[word, index] = self._searched_rival(word, index)
        return known[word, index]

    def _searched_rival(self, word: Word, index: int) -> tuple[float, float]:
        rival, lead = self._teachings.rival(word, self._looks.sight(index).close_look.embedding) or (None, 0.0)
        if rival is None or (portrait := self._teachings.portrait(rival)) is None:
            return -np.inf, 0.0
        return self._logit(rival, portrait, index, close=True), lead

    def _logit(self, word: Word, portrait: Portrait, index: int, *, close: bool) -> float:
        sight = self._looks.sight(index)
        if index not in self._palettes:
            self._palettes[index] = palette_of(sight.hsv)
        embedding = (sight.close_look if close else sight.glance).embedding
        cues = portrait.cues(embedding, self._palettes[index], length_of(self._view.objects[index]), close=close)
        logit = self._teachings.appearance.factors.logit(SAME_THING, cues)
        if word.kind is Kind.ATTRIBUTE:
            shared = portrait.trait_cues(embedding, self._palettes[index], close=close)
            return max(logit, self._teachings.appearance.factors.logit(SAME_TRAIT, shared))
        return logit


def word_called(key: str, words: Mapping[str, Word], lexicon: Lexicon) -> Word | None:
    """ "The travel mug" may stand for "my travel mug", but "the mug" is still any mug after "my mug" was taught."""
    if key in words or (" " not in key and is_ordinary(key, lexicon)):
        return words.get(key)
    return next((words[owned] for owner in _OWNERS if (owned := f"{owner} {key}") in words), None)


def is_ordinary(words: str, lexicon: Lexicon) -> bool:
    """Whether the words meant something before any teaching: "mug", "red", "soup can"."""
    key, nouns = key_of(words), lexicon.vocabulary.fit_of_noun
    return key in nouns or all(word in nouns or _is_adjective(word) for word in key.split())


def is_attribute(word: Word, words: Mapping[str, Word], lexicon: Lexicon) -> bool:
    """Also true of a synonym for an adjective, taught or ordinary."""
    meant = words.get(key_of(word.means), word) if word.means else word
    if meant.means:
        return _aspect_of(meant.means, lexicon, Aspect.NAME) is Aspect.ATTRIBUTE
    return meant.kind is Kind.ATTRIBUTE


def _is_adjective(words: str) -> bool:
    return colour_named(words) is not None or plain_adjective(words) in REPORTED


def _aspect_of(words: str, lexicon: Lexicon, otherwise: Aspect) -> Aspect:
    if lexicon.known_noun(words.lower()) and not _is_adjective(words.lower()):
        return Aspect.NAME
    return Aspect.ATTRIBUTE if _is_adjective(words.lower()) and not lexicon.known_noun(words.lower()) else otherwise
