"""What a conversation can see and reason with."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from whichone.base.arrays import Bools, Floats
from whichone.language.concepts import Concept, Evidence
from whichone.language.fixtures import without_background
from whichone.language.names import parse_with_names
from whichone.language.parser import SentenceParser
from whichone.language.program import Parse, Person, Phrase
from whichone.perception import FixtureKind, SceneObject, View
from whichone.perception.detected import Detected
from whichone.perception.geometry import Relocation
from whichone.reasoning import Belief, Layout, Reasoner
from whichone.reasoning.describing import Describer, WordsFor
from whichone.recognition import ObjectFeatures, Recognition, SceneEvidence
from whichone.recognition.fixtures import fixture_probability
from whichone.recognition.taught_words import TaughtWords

Judge = Callable[[View, Mapping[int, ObjectFeatures] | None], tuple[Layout, Recognition]]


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
    judge: Judge | None = None
    """Makes the layout and the recognition of another view."""
    origin: Context | None = None
    """That of the first look, if this one has further things."""
    added: dict[SceneObject, tuple[View, Layout, Recognition]] = field(default_factory=dict)
    """Shared by all contexts of a frame: each thing that a sentence brought in, with the latest view that holds it."""

    @property
    def first_look(self) -> Context:
        return (
            replace(self.origin, pointing=self.pointing)
            if self.origin and self.origin.pointing != self.pointing
            else self.origin or self
        )

    def as_first_look(self) -> Context:
        """Sentences start from these objects, and add none."""
        return replace(self, view=replace(self.view, second_look=None), origin=None, added={})

    def about(self, things: tuple[SceneObject, ...], detected: Detected | None = None) -> Context:
        """The same frame with these things to choose from. What is known of their looks is shared."""
        first, detected = self.first_look, detected or self.view.detected
        if self.judge is None or (things == self.objects and detected is self.view.detected):
            return self
        holders = {
            index: first.holding(thing)
            for index, thing in enumerate(things)
            if thing in first.objects or thing in self.added
        }
        known = {index: one.appearance.features_of(one.objects.index(things[index])) for index, one in holders.items()}
        view = replace(self.view, objects=things, detected=detected)
        layout, recognition = self.judge(view, known)
        self.added.update((thing, (view, layout, recognition)) for thing in things if thing not in first.objects)
        return replace(self, view=view, layout=layout, recognition=recognition, origin=first)

    def imagined(self, things: tuple[SceneObject, ...], moved: tuple[Relocation, ...]) -> Context:
        """As the frame will be, with only these things left. Nothing that is found in it gets into this one."""
        real = self.about(things)
        view = replace(real.view, moved=moved)
        known = real.appearance.features_by_index
        layout, recognition = self.judge(view, known) if self.judge else (real.layout, real.recognition)
        return replace(real, view=view, layout=layout, recognition=recognition, origin=None, added={})

    def holding(self, thing: SceneObject) -> Context:
        """A context of this frame whose objects include the thing, if there is one."""
        if not isinstance(thing, SceneObject) or thing in self.objects:
            return self
        if thing in self.added:
            view, layout, recognition = self.added[thing]
            return replace(self, view=view, layout=layout, recognition=recognition, origin=self.first_look)
        return self.about((*self.objects, thing)) if thing in self.view.fixtures else self.first_look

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
        parses = parse_with_names(text, self.parser, self.taught_words.words(), self.taught_words.name_for)
        return tuple(replace(one, program=without_background(one.program, self._tells_apart)) for one in parses)

    def _tells_apart(self, kind: str) -> bool:
        """Not where every object is on one and the same surface, which might be of that kind."""
        bearers = {thing.fixture for thing in self.first_look.objects if thing.fixture}
        if len(bearers) > 1:
            return True
        return any(one.kind is FixtureKind.SURFACE and fixture_probability(one, kind) < 0.1 for one in bearers)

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
