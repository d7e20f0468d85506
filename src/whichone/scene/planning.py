"""From a settled step to what the robot is to do."""

from whichone.dialogue import Context, Conversation
from whichone.dialogue.destination import destination_in
from whichone.dialogue.second_look import with_fixtures
from whichone.manipulation.actions import Action, Place
from whichone.reasoning import Belief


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
