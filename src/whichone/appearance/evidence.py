"""Judges concepts on the objects of one view, looking no closer than the sentence needs."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from whichone.appearance import colour
from whichone.appearance.adjectives import COLOURS, LOOSELY_SAID_OF, REPORTED, plain_adjective
from whichone.appearance.crops import borders_on, crop_of
from whichone.appearance.factors import Cues, Factors
from whichone.appearance.judges import Judge, judge_of
from whichone.appearance.lexicon import Lexicon
from whichone.appearance.shape import shape_cues
from whichone.appearance.sight import Impression, Sight
from whichone.arrays import Bools, Floats
from whichone.concepts import Aspect, Concept
from whichone.models import Models
from whichone.models.siglip import SigLIP
from whichone.perception.view import View

CLOSE_LOOKS = 2
"""For one concept; each costs three glances."""
SETTLED_LOGIT = 1.5
SETTLED_ALONE_LOGIT = 0.0
HOPELESS_LOGIT = -3.0
CLEAR_LEAD = 2.0
PLAIN_TO_SEE_LOGIT = 3.5
PERSON_SUSPICION = 0.04


class Appearance:
    def __init__(self, models: Models) -> None:
        self.encoder = models.get(SigLIP)
        self.lexicon = models.get(Lexicon)
        self.factors = models.get(Factors)

    def evidence(self, view: View, carried: Mapping[int, Sight] | None = None) -> "SceneEvidence":
        """`carried` holds, by index in this view, the sights of objects that look as they did in an earlier one."""
        return SceneEvidence(self, view, dict(carried or {}))


class SceneEvidence:
    def __init__(self, appearance: Appearance, view: View, sights: dict[int, Sight]) -> None:
        self._appearance = appearance
        self._view = view
        self._shapes: dict[int, Cues] = {}
        self.sights = sights
        """Of the objects that have been looked at so far, by index."""

    def is_cheap(self, concept: Concept) -> bool:
        if concept.aspect is not Aspect.ATTRIBUTE:
            return False
        return colour.colour_named(concept.words.lower()) is not None

    def probability(self, concept: Concept, among: Bools) -> Floats:
        judge = judge_of(concept, self._appearance.lexicon)
        logits = np.full(len(among), -np.inf)
        for index in np.flatnonzero(among).tolist():
            logits[index] = self._first_logit(judge, index)
        if judge.from_encoder and concept.aspect is not Aspect.ATTRIBUTE:
            for index in _close_calls(logits):
                logits[index] = self._logit(judge, index, self.sight(index).close_look)
        if concept.aspect is Aspect.ATTRIBUTE and (loose := LOOSELY_SAID_OF.get(plain_adjective(concept.words))):
            return np.maximum(expit(logits), loose[1] * self.probability(Concept(Aspect.ATTRIBUTE, loose[0]), among))
        return expit(logits)

    def colour_likeness(self) -> Floats:
        shares = np.array([self.sight(index).colour_shares for index in range(len(self._view.objects))])
        shares = shares.reshape(-1, len(COLOURS)) ** 2
        shares /= np.linalg.norm(shares, axis=1, keepdims=True) + 1e-9
        return expit((shares @ shares.T - 0.65) / 0.08)

    def attributes(self, index: int) -> dict[str, float]:
        """The probability of each colour, shape, material and size."""
        seen = self.sight(index).close_look
        judges = {word: judge_of(Concept(Aspect.ATTRIBUTE, word), self._appearance.lexicon) for word in REPORTED}
        return {word: self._as_seen(judge, index, seen) for word, judge in judges.items()}

    def names(self, index: int) -> list[str]:
        """A few plain nouns that are probably true of the object, the most telling first."""
        nouns = self._appearance.lexicon.vocabulary.nouns_for(self.sight(index).glance.things)
        return [noun for noun, share in nouns[:12] if share >= 0.4]

    def colours(self, index: int) -> list[str]:
        """The colours that the object would probably be called by, likeliest first."""
        judges = {word: judge_of(Concept(Aspect.ATTRIBUTE, word), self._appearance.lexicon) for word in COLOURS}
        logits = {word: self._first_logit(judge, index) for word, judge in judges.items()}
        return [word for word in sorted(logits, key=logits.__getitem__, reverse=True) if logits[word] > -0.5]

    def may_be_person(self, index: int) -> bool:
        """Also true of what borders on a hand: a finger that was found apart looks like nothing much."""
        body_parts, objects = self._appearance.lexicon.vocabulary.fit_of_noun["body part"], self._view.objects
        near = [other for other, thing in enumerate(objects) if other == index or borders_on(objects[index], thing)]
        return any(self.sight(other).glance.things @ body_parts > PERSON_SUSPICION for other in near)

    def sight(self, index: int) -> Sight:
        if index not in self.sights:
            rgb, objects = self._view.frame.rgb, self._view.objects
            crop, hsv = crop_of(rgb, objects[index], objects), colour.sample_hsv(rgb, objects[index], self._gains)
            self.sights[index] = Sight(crop, hsv, self._appearance.encoder, self._appearance.lexicon)
        return self.sights[index]

    def cues(self, judge: Judge, index: int, seen: Impression | None) -> Cues:
        cues = judge.from_pixels(self.sight(index))
        if judge.uses_shape:
            if index not in self._shapes:
                self._shapes[index] = shape_cues(self._view.objects[index], self._view.support)
            cues |= self._shapes[index]
        return cues | judge.from_encoder(seen) if judge.from_encoder and seen else cues

    @cached_property
    def _gains(self) -> Floats:
        return colour.channel_gains(self._view.frame.rgb)

    def _as_seen(self, judge: Judge, index: int, seen: Impression | None) -> float:
        factor = judge.factor if seen else judge.quick_factor or judge.factor
        return float(expit(self._appearance.factors.logit(factor, self.cues(judge, index, seen))))

    def _logit(self, judge: Judge, index: int, seen: Impression | None) -> float:
        """That a person would say so, which allows for more than that it is so."""
        return float(logit(judge.tempered(self._as_seen(judge, index, seen), self.sight(index))))

    def _first_logit(self, judge: Judge, index: int) -> float:
        if judge.quick_factor and abs(quick := self._logit(judge, index, None)) > PLAIN_TO_SEE_LOGIT:
            return quick
        return self._logit(judge, index, self.sight(index).glance if judge.from_encoder else None)


def _close_calls(logits: Floats) -> list[int]:
    """The objects whose closer inspection could change the answer."""
    best = logits.max(initial=-np.inf)
    in_the_running = logits > max(HOPELESS_LOGIT, min(best, SETTLED_LOGIT) - CLEAR_LEAD)
    doubtful = in_the_running & (logits < (SETTLED_LOGIT if in_the_running.sum() > 1 else SETTLED_ALONE_LOGIT))
    return [int(index) for index in np.argsort(-logits, kind="stable") if doubtful[index]][:CLOSE_LOOKS]
