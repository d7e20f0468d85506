"""How well each relation holds between objects."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from whichone.base.arrays import Floats
from whichone.language.program import Degree, Relation, Scale
from whichone.models.calibration import Calibration, shipped_calibration
from whichone.perception import View
from whichone.perception.pairs import Features, Pairs
from whichone.reasoning.choice import Fit
from whichone.reasoning.layout import Layout, Perspective
from whichone.reasoning.scales import direction_of, log_size

DIRECTIONS = {
    Relation.LEFT_OF: Scale.LEFT,
    Relation.RIGHT_OF: Scale.RIGHT,
    Relation.BEHIND: Scale.BACK,
    Relation.IN_FRONT_OF: Scale.FRONT,
    Relation.ABOVE: Scale.TOP,
    Relation.BELOW: Scale.BOTTOM,
}
STACKING = {Relation.ON, Relation.UNDER, Relation.INSIDE, Relation.CONTAINS}
COMPARISONS = {
    Relation.BIGGER_THAN: Scale.BIG,
    Relation.SMALLER_THAN: Scale.SMALL,
    Relation.TALLER_THAN: Scale.TALL,
    Relation.SHORTER_THAN: Scale.SHORT,
}
COMPARING = {*COMPARISONS, Relation.CLOSER_THAN, Relation.FURTHER_THAN}


def measure(relation: Relation, layout: Layout, pairs: Pairs, perspective: Perspective) -> tuple[str, Features]:
    """The name of the factor that judges a relation, and what it judges by."""
    match relation:
        case Relation.NEXT_TO | Relation.TOUCHING | Relation.FAR_FROM:
            return relation.value, pairs.nearness
        case Relation.FURTHER_THAN | Relation.CLOSER_THAN:
            lead = layout.distance_from(perspective, pairs.figures)[:, None] - layout.distance_from(
                perspective, pairs.landmarks
            )
            return "further", {"lead": np.clip(lead if relation is Relation.FURTHER_THAN else -lead, -2, 2)}
        case _ if relation in COMPARISONS:
            figures, landmarks = (
                log_size(COMPARISONS[relation], shapes, layout.has_depth) for shapes in (pairs.figures, pairs.landmarks)
            )
            name = "bigger" if COMPARISONS[relation] in (Scale.BIG, Scale.SMALL) else "taller"
            return name, {"log_ratio": np.clip(figures[:, None] - landmarks, -1, 1)}
    name = "beside" if relation in (Relation.LEFT_OF, Relation.RIGHT_OF) else "behind"
    return name, pairs.direction(direction_of(DIRECTIONS[relation], perspective))


class GeometricRelations:
    """The default `RelationModel`: fitted factors on measurements between the objects' shapes."""

    def __init__(self, calibration: Calibration | None = None) -> None:
        self._calibration = calibration or shipped_calibration()

    def layout(self, view: View, *, speaker: str, robot: str) -> Layout:
        return replace(Layout.from_view(view, speaker=speaker, robot=robot), calibration=self._calibration)

    def relate(self, layout: Layout, relation: Relation, degree: Degree, perspective: Perspective) -> Fit:
        """As the function `relate`, but objects of a scene can also lie on one another."""
        if relation not in STACKING | {Relation.ABOVE, Relation.BELOW}:
            return relate(layout, relation, degree, layout.pairs, perspective)
        on, inside = layout.geometry.on, layout.geometry.inside
        # Also how often "above" with depth, or "on top of" without, is said of places in the picture.
        loosely = layout.speech.loosely
        over = _over(layout, relation)
        if relation in (Relation.UNDER, Relation.CONTAINS, Relation.BELOW):
            on, inside, over = on.T, inside.T, over.T
        if relation in (Relation.INSIDE, Relation.CONTAINS):
            return Fit.plain(inside)
        if relation in STACKING and layout.has_depth:
            return Fit.plain(np.max([on, loosely * inside, over], axis=0))  # what is in a bowl is loosely on it
        fit = relate(layout, relation, degree, layout.pairs, perspective)
        if not layout.has_depth:
            return Fit(np.maximum(on, fit.truth * (loosely if relation in STACKING else 1)), fit.preference)
        on, on_one_level = np.maximum(on, over), ~(layout.geometry.higher | layout.geometry.higher.T)
        straight = (
            -layout.calibration["closeness"][degree] * np.log(np.maximum(layout.pairs.separation, 0.5)) * ~on_one_level
        )
        return Fit(np.maximum(on, loosely * fit.truth * on_one_level), (1 - on) * (fit.preference - 3) + straight)

    def first(self, layout: Layout, scale: Scale, rivals: Floats) -> Fit | None:
        return None


def _over(layout: Layout, relation: Relation) -> Floats:
    """[upper, lower]: on a higher level and not far to the side. Only a fixture has things "under" it like that."""
    geometry = layout.geometry
    if relation is Relation.UNDER:
        covers = layout.speech.clearly(-layout.pairs.outside(layout.shapes.centre) / layout.unit).T
        return covers * geometry.is_fixture[:, None] * (layout.shapes.top[:, None] > layout.shapes.top + layout.unit)
    rise = geometry.levels_m[:, None] - geometry.levels_m
    return (
        geometry.higher
        * expit(3 - 3 * layout.pairs.gap * layout.unit / np.maximum(rise, 0.01))
        * (relation not in STACKING)
    )


def relate(layout: Layout, relation: Relation, degree: Degree, pairs: Pairs, perspective: Perspective) -> Fit:
    """A relation with one landmark, for every pair, as seen from above: "on" is "just above, in the picture"."""
    if relation in (Relation.INSIDE, Relation.CONTAINS):
        return Fit.plain(layout.speech.clearly(-pairs.outside(pairs.figures.centre) / pairs.unit))
    if relation in STACKING:
        relation, degree = Relation.ABOVE if relation is Relation.ON else Relation.BELOW, Degree.JUST
    name, features = measure(relation, layout, pairs, perspective)
    if relation is Relation.NEXT_TO and degree is Degree.JUST:
        features = features | {"gap": 2 * features["gap"]}
    truth = layout.geometry.factors.truth(name, features)
    if relation in DIRECTIONS:
        return _graded_direction(truth, features, degree, pairs, layout.calibration)
    if relation in (Relation.NEXT_TO, Relation.TOUCHING):
        closeness = layout.calibration["closeness"]["next to"] * (2 if degree is Degree.JUST else 1)
        return Fit(truth, -closeness * np.log(np.maximum(pairs.separation, 0.3)))
    if relation is Relation.FAR_FROM:
        return Fit(truth, layout.calibration["closeness"]["next to"] * np.log(pairs.separation))
    return Fit.plain(truth)


def bearing(hour: float, pairs: Pairs, perspective: Perspective, layout: Layout) -> Fit:
    features = pairs.direction(perspective.towards_hour(hour))
    fit = _graded_direction(
        layout.geometry.factors.truth("behind", features), features, Degree.PLAIN, pairs, layout.calibration
    )
    return fit & Fit.preferring(-layout.calibration["straightness"][Degree.JUST] * features["angle"] ** 2)


def _graded_direction(truth: Floats, features: Features, degree: Degree, pairs: Pairs, calibration: Calibration) -> Fit:
    if degree is Degree.SLIGHTLY:
        truth = np.maximum(truth, expit(12 * features["cleared"] - 1.5))
    off_axis = calibration["straightness"][degree] * features["angle"] ** 2
    return Fit(truth, -off_axis - calibration["closeness"][degree] * np.log(np.maximum(pairs.separation, 0.5)))
