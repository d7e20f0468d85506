"""Judges concepts on the objects of one view, looking no closer than the sentence needs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property, partial

import numpy as np
from scipy.special import expit, logit

from whichone.base.arrays import Bools, Floats
from whichone.base.boxes import box_intersections, boxes_of
from whichone.language.adjectives import COLOURS, LOOSELY_SAID_OF, REPORTED, plain_adjective
from whichone.language.concepts import Aspect, Concept
from whichone.language.prompts import noun_prompt
from whichone.models import Models
from whichone.models.calibration import Cues, load_calibration
from whichone.models.encoder import DEFAULT_ENCODER, ImageTextEncoder
from whichone.models.idle import Step
from whichone.perception.detected import SHORT_LIST
from whichone.perception.objects import Fixture
from whichone.perception.view import View
from whichone.recognition import colour
from whichone.recognition.crops import borders_on, crop_of, share_in_crop
from whichone.recognition.factors import Factors
from whichone.recognition.features import Embedding, ObjectFeatures
from whichone.recognition.fixtures import by_label, to_be_looked_at
from whichone.recognition.kinship import SAME_KIND, kinship_cues
from whichone.recognition.lexicon import Lexicon
from whichone.recognition.scorers import Scorer, scorer_of
from whichone.recognition.shape import shape_cues
from whichone.recognition.unknown import unknown_probability

HIGH_RES_CROPS = 2
"""For one concept; each costs several at low resolution."""
SETTLED_LOGIT = 1.5
SETTLED_ALONE_LOGIT = 0.0
HOPELESS_LOGIT = -3.0
CLEAR_LEAD = 2.0
PLAIN_TO_SEE_LOGIT = 3.5
PERSON_SUSPICION, NEIGHBOUR_SUSPICION = 0.1, 0.2
_FAR_BEHIND = -6.0
_RULED_OUT = 0.003
_NOTICEABLE = 0.15
_MOST_FOR_A_COLOUR = 12
_MOST_AHEAD = 24
_CROWD = 27
"""Beyond so many objects, the detector and the crops of its short list cost less than all the crops."""


class Appearance:
    """The encoder and the calibrated factors, which are loaded at their first use."""

    def __init__(self, models: Models, encoder: Callable[[Models], ImageTextEncoder] = DEFAULT_ENCODER) -> None:
        self._models, self._make_encoder, self.factors = models, encoder, models.get(Factors)
        self.calibration = models.get(load_calibration)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self._models, self._models.get(self._make_encoder))

    def evidence(self, view: View, known_features: Mapping[int, ObjectFeatures] | None = None) -> "SceneEvidence":
        """For `known_features`, see `EvidenceModel`."""
        return SceneEvidence(self, view, dict(known_features or {}))


class SceneEvidence:
    def __init__(self, appearance: Appearance, view: View, features_by_index: dict[int, ObjectFeatures]) -> None:
        self._appearance = appearance
        self._view = view
        self._shapes: dict[int, Cues] = {}
        self.features_by_index = features_by_index
        """Of the objects that have been looked at so far, by index."""
        self._most_high_res = HIGH_RES_CROPS

    def at_a_glance(self) -> "SceneEvidence":
        """The same, with no crop at high resolution. The two share what they work out."""
        glance = copy(self)
        glance._most_high_res = 0
        return glance

    def is_cheap(self, concept: Concept) -> bool:
        if concept.aspect is not Aspect.ATTRIBUTE:
            return False
        return colour.colour_named(concept.words.lower()) is not None

    def probability(self, concept: Concept, among: Bools) -> Floats:
        looked_at = among & np.array(to_be_looked_at(concept, self._view), bool)
        return np.where(looked_at, self._by_looks(concept, looked_at), among * by_label(concept, self._view))

    def _by_looks(self, concept: Concept, among: Bools) -> Floats:
        scorer = scorer_of(concept, self._appearance.lexicon)
        second_opinion, asked = self._second_opinion(concept), among
        among = self._short_list(concept, among)
        logits = self._first_logits(scorer, among)
        # The detector's proposals overlap, so among them a neighbour may be a part of the object itself.
        if concept.aspect is Aspect.NAME and self._view.detected is None:
            second_opinion += self._owed_to_neighbours(scorer, logits)
        logits += second_opinion
        if scorer.from_encoder and concept.aspect is not Aspect.ATTRIBUTE:
            looked_at: list[int] = []
            # One at a time, since the first often settles it.
            while len(looked_at) < self._most_high_res and (calls := _close_calls(logits, but=looked_at)):
                looked_at.append(index := calls[0])
                logits[index] = self._logit(scorer, index, self.features_of(index).high_res) + second_opinion[index]
        if scorer.factor in ("name", "new name") and among.any():
            logits[among] += self._beside_the_best(np.flatnonzero(among).tolist(), logits[among])
        if concept.aspect is Aspect.ATTRIBUTE and (loose := LOOSELY_SAID_OF.get(plain_adjective(concept.words))):
            return np.maximum(expit(logits), loose[1] * self.probability(Concept(Aspect.ATTRIBUTE, loose[0]), among))
        return np.where(asked & ~among, _RULED_OUT, expit(logits))

    def colour_likeness(self) -> Floats:
        shares = np.array([self.features_of(index).colour_shares for index in range(len(self._view.objects))])
        shares = shares.reshape(-1, len(COLOURS)) ** 2
        shares /= np.linalg.norm(shares, axis=1, keepdims=True) + 1e-9
        return expit((shares @ shares.T - 0.65) / 0.08)

    def same_kind(self, some: Sequence[int], others: Sequence[int]) -> Floats:
        """For each pair, the log of how much likelier their likeness is if they are of one kind than if not."""
        seen = [
            [(one, self._view.objects[index]) for index, one in zip(indices, self.low_res(indices), strict=True)]
            for indices in (some, others)
        ]
        return self._appearance.factors.logit(SAME_KIND, kinship_cues(seen[0], seen[1], self._appearance.lexicon))

    def low_res(self, indices: Iterable[int]) -> list[Embedding]:
        return ObjectFeatures.embed_together([self.features_of(index) for index in indices])

    def steps_ahead(self) -> list[Step]:
        """What any sentence may need, the likeliest first. They hold the crops, and not the frame."""
        objects = [self.features_of(index) for index in range(len(self._view.objects))]
        glances = [partial(getattr, one, "low_res") for one in objects]
        close_looks = [partial(getattr, one, "high_res") for one in objects[:_MOST_AHEAD]]
        return [*glances, self._appearance.lexicon.encoder.load, *close_looks]

    def attributes(self, index: int) -> dict[str, float]:
        """The probability of each colour, shape, material and size."""
        seen = self.features_of(index).high_res
        scorers = {word: scorer_of(Concept(Aspect.ATTRIBUTE, word), self._appearance.lexicon) for word in REPORTED}
        return {word: self._as_seen(scorer, index, seen) for word, scorer in scorers.items()}

    def names(self, index: int) -> list[str]:
        """A few plain nouns that are probably true of the object, the most telling first."""
        nouns = self._appearance.lexicon.vocabulary.nouns_for(self.features_of(index).low_res.things)
        return [noun for noun, share in nouns if share >= 0.4]

    def colours(self, index: int) -> list[str]:
        """The colours that the object would probably be called by, likeliest first."""
        scorers = {word: scorer_of(Concept(Aspect.ATTRIBUTE, word), self._appearance.lexicon) for word in COLOURS}
        only = np.arange(len(self._view.objects)) == index
        logits = {word: self._first_logits(scorer, only)[index] for word, scorer in scorers.items()}
        return [word for word in sorted(logits, key=logits.__getitem__, reverse=True) if logits[word] > -0.5]

    def unknown_probability(self, index: int) -> float:
        """That recognition is too uninformed to name the object."""
        return unknown_probability(self.features_of(index), self._appearance.lexicon)

    def may_be_person(self, index: int) -> bool:
        """Also true of what borders on a hand: a finger that was found apart looks like nothing much."""
        body_parts, objects = self._appearance.lexicon.vocabulary.fit_of_noun["body part"], self._view.objects
        if self._view.is_near_a_person(objects[index]):
            return True
        near = [other for other, thing in enumerate(objects) if other == index or borders_on(objects[index], thing)]
        return any(
            seen.things @ body_parts > (PERSON_SUSPICION if other == index else NEIGHBOUR_SUSPICION)
            for other, seen in zip(near, self.low_res(near), strict=True)
        )

    def features_of(self, index: int) -> ObjectFeatures:
        if index not in self.features_by_index:
            rgb, objects = self._view.frame.rgb, self._view.objects
            crop, hsv = crop_of(rgb, objects[index], objects), colour.sample_hsv(rgb, objects[index], self._gains)
            self.features_by_index[index] = ObjectFeatures(crop, hsv, self._appearance.lexicon)
        return self.features_by_index[index]

    def cues(self, scorer: Scorer, index: int, seen: Embedding | None) -> Cues:
        cues = scorer.from_pixels(self.features_of(index))
        if scorer.uses_shape:
            if index not in self._shapes:
                self._shapes[index] = shape_cues(self._view.objects[index], self._view.support)
            cues |= self._shapes[index]
        return cues | scorer.from_encoder(seen) if scorer.from_encoder and seen else cues

    def _short_list(self, concept: Concept, among: Bools) -> Bools:
        """Among many objects, the detector chooses whose crops are worth embedding for a name."""
        view, indices = self._view, np.flatnonzero(among)
        if concept.aspect is not Aspect.NAME or len(indices) <= SHORT_LIST:
            return among
        detected = view.second_look.detected if view.second_look and len(indices) > _CROWD else None
        if not (detected := view.detected or detected):
            return among
        ruled_out = detected.rules_out(noun_prompt(concept.words), [view.objects[index] for index in indices])
        return np.isin(range(len(among)), indices[~ruled_out])

    def _second_opinion(self, concept: Concept) -> Floats:
        """What the detector, where it has looked, adds to each object's log-odds of a name."""
        view = self._view
        if view.detected is None or concept.aspect is not Aspect.NAME:
            return np.zeros(len(view.objects))
        prompt = noun_prompt(concept.words)
        logits, best = view.detected.logits(prompt, view.objects), view.detected.logits_of_boxes(prompt).max()
        cues = ({"logit": one, "behind its best": min(0, one - best)} for one in logits)
        return np.array([self._appearance.calibration.logit("detector", one) for one in cues])

    def _owed_to_neighbours(self, scorer: Scorer, logits: Floats) -> Floats:
        """A cable on a book looks like a book. What a bearer of the name in its crop takes from each object."""
        objects, borrowed = self._view.objects, np.zeros(len(logits))
        boxes = boxes_of(objects)
        hopeful, is_object = logits > HOPELESS_LOGIT, [not isinstance(thing, Fixture) for thing in objects]
        overlap = (box_intersections(boxes, boxes) > 0) & hopeful[:, None] & is_object & ~np.eye(len(boxes), dtype=bool)
        for index, other in np.argwhere(overlap).tolist():
            if (share := share_in_crop(objects[other], objects[index])) > _NOTICEABLE:
                theirs = self._logit(scorer, other, self.features_of(other).low_res)
                may_lend = expit(theirs) * expit(theirs - logits[index] + CLEAR_LEAD)
                borrowed[index] = max(borrowed[index], share**2 * may_lend)
        return self._appearance.calibration["rivals"]["in the crop"] * borrowed

    def _beside_the_best(self, indices: list[int], logits: Floats) -> Floats:
        """What the best bearer of a name adds to the log-odds of the others: its twins gain, and the rest lose."""
        best = int(logits.argmax())
        behind, alike = np.maximum(logits - logits[best], _FAR_BEHIND), self.same_kind([indices[best]], indices)[0]
        cues = ({"behind the best": gap, "like the best": like} for gap, like in zip(behind, alike, strict=True))
        gains = np.array([self._appearance.calibration.logit("rivals", one) for one in cues]) * expit(logits[best])
        return np.minimum(gains, logits[best] - logits) * (np.arange(len(logits)) != best)

    @cached_property
    def _gains(self) -> Floats:
        return colour.channel_gains(self._view.frame.rgb)

    def _as_seen(self, scorer: Scorer, index: int, seen: Embedding | None) -> float:
        cues, factors = self.cues(scorer, index, seen), self._appearance.factors
        if (factor := _factor(scorer, seen)) in factors:
            cues["simulated"] = factors.logit(factor, cues)
        return float(expit(self._appearance.calibration.logit(scorer.family or factor, cues)))

    def _logit(self, scorer: Scorer, index: int, seen: Embedding | None) -> float:
        """That a person would say so: "heavy" cannot be seen, and now and then people misname a thing."""
        blind = expit(self._appearance.calibration[scorer.family or _factor(scorer, seen)]["blind"])
        probability = blind / 2 + (1 - blind) * self._as_seen(scorer, index, seen)
        return float(logit(max(probability, scorer.at_least(self.features_of(index)))))

    def _first_logits(self, scorer: Scorer, among: Bools) -> Floats:
        logits, indices = np.full(len(among), -np.inf), np.flatnonzero(among).tolist()
        if scorer.quick_factor or not scorer.from_encoder:
            logits[indices] = [self._logit(scorer, index, None) for index in indices]
            doubtful = (index for index in indices if scorer.from_encoder and abs(logits[index]) <= PLAIN_TO_SEE_LOGIT)
            indices = sorted(doubtful, key=lambda index: abs(logits[index]))[:_MOST_FOR_A_COLOUR]
        logits[indices] = [self._logit(scorer, *one) for one in zip(indices, self.low_res(indices), strict=True)]
        return logits


def _factor(scorer: Scorer, seen: Embedding | None) -> str:
    return scorer.factor if seen else scorer.quick_factor or scorer.factor


def _close_calls(logits: Floats, *, but: Sequence[int]) -> list[int]:
    """The objects whose closer inspection could change the answer."""
    best = float(logits.max(initial=-np.inf))
    in_the_running = logits > max(HOPELESS_LOGIT, min(best, SETTLED_LOGIT) - CLEAR_LEAD)
    doubtful = in_the_running & (logits < (SETTLED_LOGIT if in_the_running.sum() > 1 else SETTLED_ALONE_LOGIT))
    return [int(index) for index in np.argsort(-logits, kind="stable") if doubtful[index] and index not in but]
