"""From a settled step to what the robot is to do."""

from dataclasses import replace

import numpy as np

from whichone.dialogue import Context, Conversation
from whichone.dialogue.destination import destination_in
from whichone.dialogue.second_look import with_fixtures
from whichone.language.program import Known, Parse, Phrase, Program, Quantifier, Relation, Verb
from whichone.language.trees import with_landmarks
from whichone.manipulation import Grasp, Placements, plan_placement, plan_placement_on
from whichone.manipulation.actions import Action, Place
from whichone.manipulation.placement import plan_placement_on_level
from whichone.perception import Fixture, FixtureKind, SceneObject
from whichone.reasoning import Belief
from whichone.scene.counterparts import Counterparts


def actions_of(step: Conversation, context: Context, belief: Belief) -> tuple[Action, ...]:
    """One for each object that was found. `belief` is about the objects of `context`, which may be of a later frame."""
    program, context = step.program, with_fixtures(context, *step.program.goals)
    if program.verb is None:
        return ()
    destination = destination_in(context, belief, step.answered_landmarks)
    places = [
        Place.of(destination.of(index), context.objects, step.goals) if destination else None
        for index in belief.members
    ]
    if destination and not all(places):
        return ()
    return tuple(
        Action(program.verb, context.objects[index], place, program.part, program.recipient, program.route)
        for index, place in zip(belief.members, places, strict=True)
    )


def place_in(context: Context, parse: Parse, moved: int) -> Place | None:
    """The destination of the sentence, for the object with that index."""
    context = with_fixtures(context, *parse.program.goals)
    certain = np.eye(len(context.objects))[moved]
    destination = destination_in(context, Belief(certain, 0.0, certain, parse=parse))
    return Place.of(destination, context.objects) if destination else None


def placements_at(context: Context, thing: SceneObject, place: Place, grasp: Grasp | None) -> Placements:
    host = next(iter(place.objects), thing)
    view = context.view.for_planning(host, thing)
    index, destination = view.index_of(thing), place.destination
    if place.relation not in (Relation.ON, Relation.INSIDE):
        return plan_placement(view, index, destination.score, grasp=grasp, near=host)
    host_index, fit = view.index_of(host), destination.score_on_host
    if isinstance(host, Fixture) and host.kind is not FixtureKind.CONTAINER:
        return plan_placement_on_level(view, index, host_index, fit, grasp=grasp)
    return plan_placement_on(view, index, host_index, inside=place.relation is Relation.INSIDE, grasp=grasp, fit=fit)


def resumed(action: Action, counterparts: Counterparts) -> Action | None:
    """The same step about the things of the later frame; None if one of them is not seen there."""
    old, named = action.destination, action.destination.landmarks if action.destination else ()
    found = {one: counterparts.of(one) for one in dict.fromkeys([action.object, *(t for one in named for t in one)])}
    later = {one: same for one, same in found.items() if same}
    if len(later) < len(found):
        return None
    context = counterparts.after.about(tuple(dict.fromkeys([*counterparts.after.objects, *later.values()])))
    thing = later[action.object]
    if old is None:
        return replace(action, object=thing)
    phrases = [
        Phrase((Known(tuple(later[one].id for one in things), ""),), Quantifier.ALL if things[1:] else Quantifier.THE)
        for things in named
    ]
    program = Program(Phrase(), Verb.PLACE).with_goals(with_landmarks(old.destination.goals, phrases))
    place = place_in(context, Parse(program, 1.0, ()), context.objects.index(thing))
    return replace(action, object=thing, destination=replace(place, text=old.text)) if place else None
