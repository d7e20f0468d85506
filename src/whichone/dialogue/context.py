"""What a conversation can see and reason with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from whichone.base.arrays import Bools, Floats
from whichone.language.concepts import Concept, Evidence
from whichone.language.names import parse_with_names
from whichone.language.parser import SentenceParser
from whichone.language.program import Parse, Person, Phrase
from whichone.perception import SceneObject, View
from whichone.reasoning import Belief, Layout, Reasoner
from whichone.reasoning.describing import Describer, WordsFor
from whichone.recognition import Recognition, SceneEvidence
from whichone.recognition.taught_words import TaughtWords


@dataclass(frozen=True, eq=False, repr=False)
class Context:
    """The objects of one view, with the parts that judge words about them."""

    view: View
    layout: Layout
    recognition: Recognition
    parser: SentenceParser
    reasoner: Reasoner
    taught_words: TaughtWords
    wrong_pick_cost: float
    pointing: bool
    """Whether the person can see which object the robot means by "this one"."""

    @property
    def objects(self) -> tuple[SceneObject, ...]:
        return self.view.objects

    @property
    def appearance(self) -> SceneEvidence:
        return self.recognition.appearance

    @property
    def evidence(self) -> Evidence:
        return self.recognition.evidence

    def parse(self, text: str) -> tuple[Parse, ...]:
        return parse_with_names(text, self.parser, self.taught_words.words(), self.taught_words.name_for)

    def ground(self, parses: Sequence[Parse], evidence: Evidence | None = None) -> Belief:
        evidence = evidence or self.evidence
        return self.reasoner.ground(parses, self.layout, evidence, wrong_pick_cost=self.wrong_pick_cost)

    def likelihood(self, answer: Phrase, among: Floats | None = None) -> Floats:
        return self.reasoner.likelihood(answer, self.layout, self.recognition.lenient, among=among)

    def describer(self, voice: Person, names: WordsFor | None = None) -> Describer:
        """With `names`, it speaks in the nouns of a conversation, and takes them as leniently."""
        evidence, colours = self.recognition.lenient if names else self.appearance, self.appearance.colours
        names = names or self.appearance.names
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
