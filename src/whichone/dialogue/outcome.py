"""Where a step will leave its objects."""

import numpy as np

from whichone.base.arrays import Floats
from whichone.dialogue.conversation import Conversation
from whichone.dialogue.destination import destination_in
from whichone.language.program import Relation
from whichone.perception import Fixture, SceneObject
from whichone.perception.geometry import Relocation
from whichone.reasoning import Layout
from whichone.reasoning.placing import Destination

_GRID = 41


def relocations(step: Conversation) -> list[Relocation]:
    """Of a settled step. They are good enough to judge words by, but not to put anything down."""
    context = step.context_of_places
    if (destination := destination_in(context, step.target.belief, step.answered_landmarks)) is None:
        return []
    things, shapes = context.objects, context.layout.shapes
    moves = []
    for index in step.target.belief.members:
        centre = _best_place(destination.of(index), context.layout)
        if (host := destination.host) is None:
            beside = next((one.members[0] for one in destination.own_landmarks), index)
            bottom = float(context.layout.geometry.levels_m[beside]) if context.layout.has_depth else 0.0
            bearers: list[tuple[SceneObject, str]] = [(one, "on") for one in [things[beside].fixture] if one]
        else:
            is_inside = destination.relation is Relation.INSIDE
            bottom = float((shapes.bottom if is_inside else shapes.top)[host]) * context.layout.has_depth
            ways = ["on", "inside"] if isinstance(things[host], Fixture) else ["inside" if is_inside else "on"]
            bearers = [(things[host], way) for way in ways] + [(one, "on") for one in [things[host].fixture] if one]
        moves.append(Relocation(things[index], centre, bottom, tuple(bearers)))
    return moves


def _best_place(destination: Destination, layout: Layout) -> Floats:
    shapes, steps = layout.shapes, np.linspace(-1, 1, _GRID)
    grid = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    places = np.vstack([layout.middle + grid * (layout.half_extent + 3 * layout.unit), shapes.centre])
    others = ~layout.geometry.is_fixture & (np.arange(len(layout)) != destination.moved)
    gaps = np.linalg.norm(places[:, None] - shapes.centre[others], axis=2) - shapes.radius[others]
    is_free = (gaps > shapes.radius[destination.moved]).all(axis=1) | (destination.host is not None)
    return places[np.argmax(destination.score(places) * np.where(is_free, 1, 0.1))]
