"""What a conversation can see and reason with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from whichone.appearance import SceneEvidence
from whichone.appearance.kin import KindredEvidence
from whichone.appearance.taught import TaughtEvidence
from whichone.appearance.teachings import Teachings
from whichone.arrays import Bools, Floats
from whichone.concepts import Concept, Evidence
from whichone.dialogue.names import parse_with_names
from whichone.language import Parser
from whichone.language.program import Parse, Person, Phrase
from whichone.perception import SceneObject, View
from whichone.reasoning import Belief, Layout, Reasoner
from whichone.reasoning.describing import Describer, WordsFor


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

    @cached_property
    def lenient(self) -> Evidence:
        """For use once several objects are known to fit, when doubtful ones of their shape probably do too."""
        return KindredEvidence(self.knowledge, self.evidence, self.view, self.teachings.appearance.lexicon)

    def ground(self, parses: Sequence[Parse], evidence: Evidence | None = None) -> Belief:
        evidence = evidence or self.knowledge
        return self.reasoner.ground(parses, self.layout, evidence, wrong_pick_cost=self.wrong_pick_cost)

    def likelihood(self, answer: Phrase, among: Floats | None = None) -> Floats:
        return self.reasoner.likelihood(answer, self.layout, self.lenient, among=among)

    def describer(self, voice: Person, names: WordsFor | None = None) -> Describer:
        """With `names`, it speaks in the nouns of a conversation, and takes them as leniently."""
        evidence, colours = self.lenient if names else self.evidence, self.evidence.colours
        names = names or self.evidence.names
        return Describer(self.reasoner, self.layout, evidence, names=names, attributes=colours, voice=voice)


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
