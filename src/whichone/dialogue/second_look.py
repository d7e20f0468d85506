"""Brings into a scene what a sentence is about: the fixtures that it names, and what the first look missed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from whichone.dialogue.context import Context
from whichone.dialogue.novel_nouns import novel_noun
from whichone.language.concepts import Aspect, Concept
from whichone.language.fixtures import SURFACES, is_fixture_noun, kind_named
from whichone.language.program import Is, Parse, Phrase, Quantifier
from whichone.language.prompts import noun_prompt
from whichone.language.trees import Node, walk
from whichone.perception import Fixture, SceneObject
from whichone.perception.detected import Detected
from whichone.reasoning import Belief, Status
from whichone.reasoning.placing import destination_of
from whichone.recognition.fixtures import fixture_probability

_MOST_PHRASES = 6
_WORTH_NAMING = 0.05
_LEAST_FIT = 0.45
"""High, because the best of hundreds of boxes always fits a little."""
_RIVALS_SHARE = 0.5
"""Of the smaller mask."""


def grounded(context: Context, parses: Sequence[Parse]) -> tuple[Context, Belief]:
    """The belief, with the context that it is about. Every sentence starts from the objects of the first look."""
    program = parses[0].program
    nodes = program.target, *program.goals, *program.claim
    context = with_fixtures(context.first_look, *nodes)
    second_look, detected = context.view.second_look, context.view.detected
    if second_look is None or not second_look.may_add:
        return context, _belief(context, parses)
    looked = _with_detections(context, detected, nodes) if detected else context
    belief = _belief(looked, parses)
    if not detected and _lacks_something(looked, belief):
        again = _with_detections(context, second_look.detected, nodes)
        if not set(again.objects) <= set(looked.objects):
            return again, _belief(again, parses)
    if detected and _lacks_something(looked, belief) and (closer := second_look.enlarged(context.objects)):
        enlarged = _with_detections(context, closer, nodes)
        if not set(enlarged.objects) <= set(looked.objects):
            return enlarged, _belief(enlarged, parses)
    return looked, belief


def with_fixtures(context: Context, *nodes: Node | None) -> Context:
    """With those fixtures among its objects that a noun in these parts of a program might mean."""
    nouns = [one.concept for node in nodes for one in walk(node) if isinstance(one, Is)]
    kinds = set(filter(None, map(kind_named, nouns)))
    named = [
        fixture
        for fixture in context.view.fixtures
        if fixture not in context.objects and any(fixture_probability(fixture, kind) > _WORTH_NAMING for kind in kinds)
    ]
    return context.about((*context.objects, *named))


def _belief(context: Context, parses: Sequence[Parse]) -> Belief:
    """No object is inspected closely where a glance would do even if a wrong pick cost twice as much."""
    if glance := context.recognition.at_a_glance:
        belief = context.ground(parses, glance)
        is_sure = replace(belief, wrong_pick_cost=2 * belief.wrong_pick_cost).status is Status.FOUND
        if is_sure and belief.quantifier is not Quantifier.ALL:
            return belief
    return context.ground(parses)


def _lacks_something(context: Context, belief: Belief) -> bool:
    if belief.status is Status.NOT_FOUND:
        return not novel_noun(context, belief)
    if belief.status is not Status.FOUND:
        return False
    destination = destination_of(context.reasoner, belief, context.layout, context.evidence)
    return bool(destination and any(one.status is Status.NOT_FOUND for one in destination.landmarks))


def _with_detections(context: Context, detected: Detected, nodes: Sequence[Node | None]) -> Context:
    """Of rival proposals for the same pixels, the one stays that the words fit best."""
    second_look = context.view.second_look
    proposed: dict[SceneObject, tuple[Concept, ...]] = {}
    for looks in list(dict.fromkeys(_looks_in(nodes)))[:_MOST_PHRASES]:
        words = [one.words for one in looks] + ["object"] * (looks[-1].aspect is not Aspect.NAME)
        is_furniture = is_fixture_noun(looks[-1]) and kind_named(looks[-1]) == "furniture"
        known = [thing for thing in (*context.objects, *proposed) if is_furniture or not isinstance(thing, Fixture)]
        prompt = noun_prompt(" ".join(words))
        for thing in (
            second_look.things_called(prompt, detected, known, is_furniture=is_furniture) if second_look else ()
        ):
            proposed[thing] = looks
    trial, kept = context.about((*context.objects, *proposed), detected), list(context.objects)

    def fit(things: Sequence[SceneObject], looks: Sequence[Concept]) -> float:
        among = np.array([thing in things for thing in trial.objects])
        truth = np.prod([trial.evidence.probability(concept, among) for concept in looks], axis=0)
        return float(
            (truth * [thing.objectness if among[index] else 0 for index, thing in enumerate(trial.objects)]).max()
        )

    for thing, looks in proposed.items():
        rivals = [other for other in kept if _are_rivals(thing, other)]
        if fit([thing], looks) > max(_LEAST_FIT, fit(rivals, looks)):
            kept = [*(other for other in kept if other not in rivals), thing]
    return context.about(tuple(kept), detected)


def _looks_in(nodes: Sequence[Node | None]) -> Iterator[tuple[Concept, ...]]:
    """For each thing that is mentioned, its adjectives and then its noun. Surfaces have no box to be found in."""
    for phrase in (one for node in nodes for one in walk(node) if isinstance(one, Phrase)):
        concepts = [one.concept for one in phrase.constraints if isinstance(one, Is)]
        looks = tuple(one for aspect in (Aspect.ATTRIBUTE, Aspect.NAME) for one in concepts if one.aspect is aspect)
        if looks and kind_named(looks[-1]) not in (*SURFACES, "room"):
            yield looks


def _are_rivals(one: SceneObject, other: SceneObject) -> bool:
    if isinstance(one, Fixture) != isinstance(other, Fixture):
        return False
    shared = np.count_nonzero(other.mask_over(one.box) & one.mask_in_box)
    return bool(shared > _RIVALS_SHARE * min(np.count_nonzero(thing.mask_in_box) for thing in (one, other)))
