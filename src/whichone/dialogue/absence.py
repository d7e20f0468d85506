"""Why "there is none" would claim too much: the place that was named cannot be seen well enough."""

import numpy as np

from whichone.dialogue.context import Context
from whichone.language import messages
from whichone.language.fixtures import names_a_place
from whichone.language.program import Parse, Phrase, Program, Related, Relation
from whichone.perception import Fixture, FixtureKind
from whichone.reasoning import Status

_COVERING = (Relation.INSIDE, Relation.UNDER, Relation.BEHIND)


def unseen_place(context: Context, target: Phrase | None) -> str | None:
    """What to say of a target that was not found; None where the camera would have seen it."""
    for place in (one for one in (target.constraints if target else ()) if isinstance(one, Related)):
        for landmark in (one for one in place.landmarks if isinstance(one, Phrase)):
            belief = context.ground([Parse(Program(landmark), 1.0, ())])
            if belief.status is Status.NOT_FOUND:
                if names_a_place(landmark):
                    return messages.out_of_view(landmark)
                continue
            thing = context.objects[int(np.argmax(belief.probabilities))]
            if not isinstance(thing, Fixture):
                # The camera sees into an open vessel, and whatever else stands in it.
                is_open = place.relation is Relation.INSIDE and any(one.rests_on is thing for one in context.objects)
                if place.relation in _COVERING and not is_open:
                    return messages.may_be_hidden(place)
            elif not thing.position_reliable:
                return messages.no_depth_at(place)
            elif _hides(thing, place.relation):
                return messages.may_be_hidden(place)
    return None


def _hides(fixture: Fixture, relation: Relation) -> bool:
    if relation in (Relation.ON, Relation.AT) or (
        relation is Relation.INSIDE and fixture.kind is not FixtureKind.FURNITURE
    ):
        return not (fixture.support and fixture.support.seen)
    return relation in _COVERING
