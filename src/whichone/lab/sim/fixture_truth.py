"""What each object of a shot rests on or in, and queries that name it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import ndimage

from whichone.lab.sim import naming
from whichone.lab.sim.graph import SceneGraph
from whichone.lab.sim.props import Prop
from whichone.lab.sim.shot import Shot, TrueObject
from whichone.perception.labels import FIXTURES, Label

_LEAST_SHARE = 0.03
"""Of the picture, that a fixture must fill to be spoken of."""
_CLEARLY_BESIDE_M = 0.2


def bearer_of(seen: TrueObject, shot: Shot) -> Prop | None:
    """None for what is held."""
    centre = seen.placement.centre_m
    under = [
        (spot.low_m[2], prop)
        for prop in shot.props
        for spot in prop.spots
        if (centre > spot.low_m).all() and (centre[:2] < spot.high_m[:2]).all()
    ]
    return None if seen.placement.held_by else max(under, key=lambda pair: pair[0], default=(0, shot.props[0]))[1]


def fixture_id(prop: Prop, shot: Shot) -> int:
    """Its value in `Shot.prop_instances`, negated."""
    return -1 - shot.props.index(prop)


def prop_records(shot: Shot) -> list[dict[str, Any]]:
    """Of the fixtures and bodies that are in view."""
    return [
        {
            "id": fixture_id(prop, shot),
            "label": prop.label.name.lower(),
            "name": prop.name,
            "box": [window[1].start, window[0].start, window[1].stop, window[0].stop],
        }
        for prop, window in zip(shot.props, ndimage.find_objects(shot.prop_instances), strict=False)
        if window and prop.label in (*FIXTURES, Label.ROBOT, Label.PERSON)
    ]


def fixture_queries(shot: Shot, graph: SceneGraph) -> Iterator[tuple[str, int]]:
    """Sentences such as "the mug in the left bin", each with the id of the one object that it fits."""
    shares = np.bincount(shot.prop_instances.ravel(), minlength=len(shot.props) + 1)[1:] / shot.prop_instances.size
    in_view = [prop for prop, share in zip(shot.props, shares, strict=True) if share and prop.label in FIXTURES]
    bearers = [bearer_of(seen, shot) for seen in shot.objects]
    for seen, bearer, is_nameable in zip(shot.objects, bearers, graph.nameable, strict=True):
        if bearer is None or not is_nameable or shares[shot.props.index(bearer)] < _LEAST_SHARE:
            continue
        noun, name = seen.item.category, _own_name(bearer, in_view, shot)
        neighbours = [other for other, its in zip(shot.objects, bearers, strict=True) if its is bearer]
        if name and not any(other is not seen and naming.might_be_called(other.item, noun) for other in neighbours):
            yield f"the {noun} {'in' if bearer.walled else 'on'} the {name}", seen.id


def _own_name(fixture: Prop, in_view: list[Prop], shot: Shot) -> str:
    """As in "bin" or "left bin"; empty where no such words tell it from its namesakes."""
    namesakes = [prop for prop in in_view if prop.name == fixture.name and prop is not fixture]
    if not namesakes:
        return fixture.name
    own_x, other_x = (shot.viewpoint.to_camera(one.mesh.vertices_m.mean(axis=0))[0] for one in (fixture, namesakes[0]))
    if len(namesakes) > 1 or abs(own_x - other_x) <= _CLEARLY_BESIDE_M:
        return ""
    return f"{'right' if own_x > other_x else 'left'} {fixture.name}"
