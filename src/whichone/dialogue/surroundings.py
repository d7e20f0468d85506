"""What a conversation can see and reason with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from whichone.appearance import SceneEvidence
from whichone.appearance.taught import TaughtEvidence
from whichone.appearance.teachings import Teachings
from whichone.arrays import Bools, Floats
from whichone.concepts import Concept, Evidence
from whichone.dialogue.names import parse_with_names
from whichone.language import Parser
from whichone.language.program import Parse, Person, Phrase
from whichone.perception import SceneObject, View
from whichone.reasoning import Belief, Layout, Reasoner
from whichone.reasoning.describing import Describer


@dataclass(frozen=True, eq=False)
class Surroundings:
    view: View
    layout: Layout = field(repr=False)
    evidence: SceneEvidence = field(repr=False)
    parser: Parser = field(repr=False)
    reasoner: Reasoner = field(repr=False)
    teachings: Teachings = field(repr=False)
    wrong_pick_cost: float = field(repr=False)
    pointing: bool = field(repr=False)
    """Whether the person can see which object the robot means by "this one"."""

    @property
    def objects(self) -> tuple[SceneObject, ...]:
        return self.view.objects

    @cached_property
    def knowledge(self) -> TaughtEvidence:
        """`evidence`, and all that was taught."""
        return TaughtEvidence(self.evidence, self.view, self.teachings)

    def parse(self, text: str) -> tuple[Parse, ...]:
        return parse_with_names(text, self.parser, self.teachings)

    def ground(self, parses: Sequence[Parse], assuming: Mapping[Concept, Floats] | None = None) -> Belief:
        evidence = Assumed(self.knowledge, assuming) if assuming else self.knowledge
        return self.reasoner.ground(parses, self.layout, evidence, wrong_pick_cost=self.wrong_pick_cost)

    def likelihood(self, phrase: Phrase, among: Floats | None = None) -> Floats:
        return self.reasoner.likelihood(phrase, self.layout, self.knowledge, among=among)

    def describer(self, voice: Person) -> Describer:
        looks = self.evidence
        return Describer(self.reasoner, self.layout, looks, names=looks.names, attributes=looks.colours, voice=voice)


@dataclass(frozen=True, eq=False)
class Assumed:
    """Evidence in which some concepts have given values for each object."""

    evidence: Evidence
    values: Mapping[Concept, Floats]

    def is_cheap(self, concept: Concept) -> bool:
        return concept in self.values or self.evidence.is_cheap(concept)

    def probability(self, concept: Concept, among: Bools) -> Floats:
        if concept in self.values:
            return np.where(among, self.values[concept], 0.0)
        return self.evidence.probability(concept, among)

    def colour_likeness(self) -> Floats:
        return self.evidence.colour_likeness()
