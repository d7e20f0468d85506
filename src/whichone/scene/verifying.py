"""Whether a step came out as it was asked, judged from a later frame."""

from dataclasses import dataclass

import numpy as np

from whichone.base.arrays import Floats
from whichone.language import verdicts
from whichone.language.program import HOSTING, Relation
from whichone.manipulation.actions import Action, Place
from whichone.manipulation.cloud import box_to_table
from whichone.manipulation.placement import LEAST_FIT
from whichone.perception import Fixture, FixtureKind, SceneObject, Support
from whichone.scene.counterparts import Counterparts

_CLEAR_M = 0.03


@dataclass(frozen=True)
class Verdict:
    """True only if the step is seen to be done."""

    done: bool | None
    """None where the later frame cannot tell."""
    explanation: str
    object: SceneObject | None = None
    """The step's object in the later scene, if it is seen there."""

    def __bool__(self) -> bool:
        return self.done is True


def verdict_on(action: Action, counterparts: Counterparts) -> Verdict:
    thing, now = action.object, counterparts.of(action.object)
    before = counterparts.before.view.support
    if not (before and counterparts.after.view.support and thing.position_reliable and (now or thing).position_m):
        return Verdict(None, verdicts.NO_DEPTH, now)
    place, stayed = action.destination, counterparts.stayed(thing)
    if stayed and place is None:
        return Verdict(False, verdicts.NOT_MOVED, now)
    if now is None and not stayed:
        # A hand hides what it holds, or takes it out of the picture; where else it is, nobody can say.
        is_hidden = counterparts.hidden(thing)
        return Verdict(None if place or is_hidden else True, verdicts.unseen(is_hidden=is_hidden))
    centre_m = np.array(now.position_m if now else thing.position_m)
    centre_m = before.to_table(counterparts.reversed.in_later_frame(centre_m) if now else centre_m)
    if place is None:
        is_up = centre_m[2] > box_to_table(thing, before)[2, 3] + _CLEAR_M
        is_held = bool(now and (now.held_by or is_up))
        return Verdict(is_held, verdicts.moved(is_held=is_held), now)
    if now and now.held_by:
        return Verdict(False, verdicts.STILL_HELD, now)
    is_piled = place.relation not in HOSTING and now is not None and now.rests_on is not now.fixture
    if not is_piled and _is_at(place, centre_m, np.array((now or thing).size_m)[2], before):
        return Verdict(True, verdicts.at(place.text), now)
    return Verdict(False, verdicts.NOT_MOVED if stayed else verdicts.not_at(place.text), now)


def _is_at(place: Place, centre_m: Floats, height_m: float, support: Support) -> bool:
    """Of an object with its centre there, on the axes of the earlier frame's support."""
    if place.relation not in (Relation.ON, Relation.INSIDE):
        return bool(place.destination.score(centre_m[None])[0] > LEAST_FIT / 2)
    host = place.objects[0]
    if isinstance(host, Fixture) and host.kind is not FixtureKind.CONTAINER and host.support:
        over_m = centre_m[2] - height_m / 2 - host.support.height_over(support)
        is_borne = host.support.beyond_outline_m(centre_m) < 0 and abs(over_m) < 2 * _CLEAR_M
    else:
        box, half_m = box_to_table(host, support), np.divide(np.array(host.size_m), 2)
        local_m = (centre_m - box[:3, 3]) @ box[:3, :3]
        over_m = local_m[2] - height_m / 2 - half_m[2]
        is_borne = (np.abs(local_m) < half_m)[:2].all() and over_m < _CLEAR_M * (place.relation is Relation.ON)
    return bool(is_borne and place.destination.score_on_host(centre_m[None])[0] > LEAST_FIT / 2)
