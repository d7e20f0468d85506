"""How well each relation holds between objects."""

import numpy as np
from scipy.special import expit

from whichone.arrays import Floats
from whichone.language.program import Degree, Relation, Scale
from whichone.reasoning.choice import Fit
from whichone.reasoning.factors import Factors
from whichone.reasoning.judged import judged_relation
from whichone.reasoning.layout import Layout, Seat
from whichone.reasoning.pairs import Features, Pairs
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
_CONVERSES = {Relation.UNDER: Relation.ON, Relation.CONTAINS: Relation.INSIDE}
COMPARISONS = {
    Relation.BIGGER_THAN: Scale.BIG,
    Relation.SMALLER_THAN: Scale.SMALL,
    Relation.TALLER_THAN: Scale.TALL,
    Relation.SHORTER_THAN: Scale.SHORT,
}

# The cost, in log weight, of each squared radian off the axis and of each e-fold of distance.
_STRAIGHTNESS = {Degree.PLAIN: 2.0, Degree.JUST: 5.0, Degree.SLIGHTLY: 0.5, Degree.FAR: 1.0}
_CLOSENESS = {Degree.PLAIN: 2.5, Degree.JUST: 4.0, Degree.SLIGHTLY: 4.0, Degree.FAR: -4.0}
_NEXT_TO_CLOSENESS = 4.0
_PICTURE_SENSE = 0.5
"""How often "above" with depth, or "on top of" without, is said of places in the picture and not of a stack."""
_INSIDE_AS_ON = 0.6
_JUST_NEXT_TO = 2.0


def measure(relation: Relation, layout: Layout, pairs: Pairs, seat: Seat) -> tuple[str, Features]:
    """The name of the factor that judges a relation, and what it judges by."""
    match relation:
        case Relation.NEXT_TO | Relation.TOUCHING | Relation.FAR_FROM:
            return relation.value, pairs.nearness
        case Relation.FURTHER_THAN | Relation.CLOSER_THAN:
            lead = layout.distance_from(seat, pairs.figures)[:, None] - layout.distance_from(seat, pairs.landmarks)
            return "further", {"lead": np.clip(lead if relation is Relation.FURTHER_THAN else -lead, -2, 2)}
        case _ if relation in COMPARISONS:
            figures, landmarks = (
                log_size(COMPARISONS[relation], shapes, layout.has_depth) for shapes in (pairs.figures, pairs.landmarks)
            )
            name = "bigger" if COMPARISONS[relation] in (Scale.BIG, Scale.SMALL) else "taller"
            return name, {"log_ratio": np.clip(figures[:, None] - landmarks, -1, 1)}
    name = "beside" if relation in (Relation.LEFT_OF, Relation.RIGHT_OF) else "behind"
    return name, pairs.direction(direction_of(DIRECTIONS[relation], seat))


def measure_stacking(relation: Relation, layout: Layout) -> tuple[str, Features]:
    """As `measure`, for "on" and "inside"."""
    return relation.value + ("" if layout.has_depth else "_in_image"), layout.stacking


def stacked(relation: Relation, layout: Layout, factors: Factors) -> Floats:
    """For each pair of objects, the probability of one of the `STACKING` relations."""
    if relation in _CONVERSES:
        return stacked(_CONVERSES[relation], layout, factors).T
    return factors.truth(*measure_stacking(relation, layout)) * (1 - np.eye(len(layout)))


def relate_in(layout: Layout, relation: Relation, degree: Degree, seat: Seat, factors: Factors) -> Fit:
    """As `relate`, between the objects of a scene: only they can lie on one another."""
    if (judged := judged_relation(layout, relation)) is not None:
        return Fit.plain(judged)
    on_top = Relation.ON if relation in (Relation.ON, Relation.ABOVE) else Relation.UNDER
    if relation in STACKING and (layout.has_depth or relation in (Relation.INSIDE, Relation.CONTAINS)):
        truth = stacked(relation, layout, factors)
        if relation in (Relation.ON, Relation.UNDER):
            # What is in a bowl is loosely on it.
            nested = stacked(Relation.INSIDE if relation is Relation.ON else Relation.CONTAINS, layout, factors)
            truth = np.maximum(truth, _INSIDE_AS_ON * nested)
        return Fit.plain(truth)
    fit = relate(layout, relation, degree, layout.pairs, seat, factors)
    if relation not in STACKING and relation not in (Relation.ABOVE, Relation.BELOW):
        return fit
    truth = stacked(on_top, layout, factors)
    if not layout.has_depth:
        return Fit(np.maximum(truth, fit.truth * (_PICTURE_SENSE if relation in STACKING else 1)), fit.preference)
    return Fit(np.maximum(truth, _PICTURE_SENSE * fit.truth), (1 - truth) * (fit.preference - 3))


def relate(layout: Layout, relation: Relation, degree: Degree, pairs: Pairs, seat: Seat, factors: Factors) -> Fit:
    """A relation with one landmark, for every pair, as seen from above: "on" is "just above, in the picture"."""
    if relation in (Relation.INSIDE, Relation.CONTAINS):
        return Fit.plain(expit(-6 * pairs.outside(pairs.figures.centre) / pairs.unit))
    if relation in STACKING:
        relation, degree = Relation.ABOVE if relation is Relation.ON else Relation.BELOW, Degree.JUST
    name, features = measure(relation, layout, pairs, seat)
    if relation is Relation.NEXT_TO and degree is Degree.JUST:
        features = features | {"gap": _JUST_NEXT_TO * features["gap"]}
    truth = factors.truth(name, features)
    if relation in DIRECTIONS:
        return _graded_direction(truth, features, degree, pairs)
    if relation in (Relation.NEXT_TO, Relation.TOUCHING):
        closeness = _NEXT_TO_CLOSENESS * (2 if degree is Degree.JUST else 1)
        return Fit(truth, -closeness * np.log(np.maximum(pairs.separation, 0.3)))
    if relation is Relation.FAR_FROM:
        return Fit(truth, _NEXT_TO_CLOSENESS * np.log(pairs.separation))
    return Fit.plain(truth)


def bearing(hour: float, pairs: Pairs, seat: Seat, factors: Factors) -> Fit:
    features = pairs.direction(seat.towards_hour(hour))
    fit = _graded_direction(factors.truth("behind", features), features, Degree.PLAIN, pairs)
    return fit & Fit.preferring(-_STRAIGHTNESS[Degree.JUST] * features["angle"] ** 2)


def _graded_direction(truth: Floats, features: Features, degree: Degree, pairs: Pairs) -> Fit:
    if degree is Degree.SLIGHTLY:
        truth = np.maximum(truth, expit(12 * features["cleared"] - 1.5))
    off_axis = _STRAIGHTNESS[degree] * features["angle"] ** 2
    return Fit(truth, -off_axis - _CLOSENESS[degree] * np.log(np.maximum(pairs.separation, 0.5)))
