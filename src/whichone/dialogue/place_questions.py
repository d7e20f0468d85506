"""Questions that put the candidates in order, or tell them apart by their neighbours."""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit

from whichone.base.arrays import Floats
from whichone.base.boxes import boxes_of
from whichone.dialogue.ambiguity import Ambiguity, just
from whichone.dialogue.context import Context
from whichone.dialogue.question import MOST_OPTIONS, Group, Question, Topic
from whichone.language import questions
from whichone.language.program import SIZES, Person, Phrase, Ranked, Scale, Toward, names_in
from whichone.language.wording import say_constraint
from whichone.reasoning import Perspective
from whichone.reasoning.choice import count_distribution
from whichone.reasoning.scales import direction_of, log_size

_OTHER_END = {Scale.LEFT: Scale.RIGHT, Scale.FRONT: Scale.BACK, Scale.BIG: Scale.SMALL, Scale.TOP: Scale.BOTTOM}
_LONGEST_ROW = {Scale.LEFT: 8, Scale.FRONT: 6, Scale.BIG: 2, Scale.TOP: 4}
_PLACES_COVER = 0.85
"""Of the belief; else the places that there is room to offer are not offered."""
_SHARPNESS = {Scale.LEFT: 16.0, Scale.FRONT: 9.0, Scale.BIG: 7.0, Scale.TOP: 8.0}
"""How quickly an order becomes plain to see, for each object's width of difference or each e-fold of size."""
_CAN_SAY = 0.9
"""Left and right are plain to everyone; this is how often any other order is."""
_REGION_SHARPNESS = 14.0
_MOST_RELATIONS = 3


def order_questions(ambiguity: Ambiguity) -> Iterator[Question]:
    for group in ambiguity.groups:
        counted = group.weights > 0.5
        if not ambiguity.bears_the_name[counted].all():
            continue  # "I see three mugs" would not be true.
        for scale, longest in _LONGEST_ROW.items():
            can_be_seen = scale is not Scale.TOP or ambiguity.context.layout.has_depth
            if 2 <= counted.sum() <= longest and can_be_seen and not ambiguity.has_said(scale, _OTHER_END[scale]):
                yield from _order_question(ambiguity, group, scale, int(counted.sum()))


def region_questions(ambiguity: Ambiguity) -> Iterator[Question]:
    """These need no agreement on which objects fit the description."""
    if np.count_nonzero(ambiguity.probabilities > ambiguity.probabilities.max() / 4) < 3:
        return  # Between two, a person would ask about those two.
    layout = ambiguity.context.layout
    viewpoint = None if layout.speaker is layout.robot else Person.SPEAKER
    for scale in (Scale.LEFT, Scale.FRONT):
        if ambiguity.has_said(scale, Scale.MIDDLE, _OTHER_END[scale]):
            continue
        shares = [_share_of_span(measure, layout.objectness) for measure in _measures(ambiguity.context, scale)]
        start, end = (
            np.mean([expit(_REGION_SHARPNESS * (s - 2 / 3)) for s in side], 0)
            for side in (shares, 1 - np.array(shares))
        )
        meanings = tuple(just(Toward((one,), viewpoint)) for one in (scale, Scale.MIDDLE, _OTHER_END[scale]))
        options = tuple(say_constraint(meaning.constraints[0], voice=Person.ROBOT) for meaning in meanings)
        truths = _CAN_SAY * np.stack([start, 1 - start - end, end], axis=1)
        text = questions.which_region(options)
        yield Question(text, Topic.LOCATION, options, meanings=meanings, truths=truths)


def relation_questions(ambiguity: Ambiguity) -> Iterator[Question]:
    places = dict.fromkeys(ambiguity.describer.whereabouts(index) for index in ambiguity.contenders[:_MOST_RELATIONS])
    meanings = tuple(just(place) for place in places if place and place not in ambiguity.said.constraints)
    if len(meanings) > 1:
        options = tuple(map(questions.option, meanings))
        among = ambiguity.groups[0].weights if ambiguity.groups else None  # A made-up noun picks out no group.
        truths = np.stack([ambiguity.context.likelihood(meaning, among) for meaning in meanings], axis=1)
        # The speaker may not know the neighbour by the robot's word for it.
        truths = 0.6 * truths + 0.1 / len(meanings)
        yield Question(questions.which_of(options), Topic.RELATION, options, meanings=meanings, truths=truths)


def _order_question(ambiguity: Ambiguity, group: Group, scale: Scale, count: int) -> Iterator[Question]:
    """Each place is named from its nearer end, so that an object that the robot missed upsets fewer of them."""
    layout, other_end = ambiguity.context.layout, _OTHER_END[scale]
    viewpoint = None if layout.speaker is layout.robot or scale in (Scale.BIG, Scale.TOP) else Person.SPEAKER
    ahead = _is_ahead(ambiguity.context, scale)
    rivals = group.weights * (1 - np.eye(len(layout)))
    from_start, from_end = (count_distribution(order * rivals, count) for order in (ahead, 1 - ahead))
    meanings, truths = [], []
    for place in range(count):
        back = count - 1 - place
        rank = Ranked((scale if place <= back else other_end,), min(place, back) + 1, viewpoint=viewpoint)
        meanings.append(just(rank))
        truths.append(from_start[:, place] if place <= back else from_end[:, back])
    # Of an object outside the group, the speaker says "none of them".
    inside = np.clip(3 * group.weights, 0.1, 1)[:, None] * (1 if scale is Scale.LEFT else _CAN_SAY)
    chances = inside * np.stack(truths, axis=1)
    beliefs, offered = ambiguity.probabilities @ chances, list(range(count))
    if count > MOST_OPTIONS:
        likeliest = np.argsort(-beliefs, kind="stable")[:MOST_OPTIONS].tolist()
        offered = sorted(place for place in likeliest if place in likeliest[:2] or beliefs[place] > beliefs.max() / 10)
        if beliefs[offered].sum() < _PLACES_COVER * beliefs.sum():
            return
    meanings = [meanings[place] for place in offered]
    options = tuple(map(questions.option, meanings))
    if count == 3:
        options = options[0], questions.MIDDLE_ONE, options[2]
    named = names_in(ambiguity.said)
    kind = Phrase((*group.narrowing, *(() if names_in(Phrase(group.narrowing)) else named)))
    like_that = len(ambiguity.said.constraints) > len(named) or not kind.constraints
    text = questions.which_in_row(kind, count, options, like_that=like_that)
    topic = Topic.SIZE if scale in SIZES else Topic.LOCATION
    yield Question(text, topic, options, meanings=tuple(meanings), group=group, truths=chances[:, offered])


def _is_ahead(context: Context, scale: Scale) -> Floats:
    """For each pair, the probability that the speaker puts the second object before the first."""
    return np.mean([expit(_SHARPNESS[scale] * (one - one[:, None])) for one in _measures(context, scale)], axis=0)


def _share_of_span(measure: Floats, objectness: Floats) -> Floats:
    """From 0 to 1 across the objects; where they span less than a few widths, all stay near one half."""
    sure = measure[objectness >= objectness.max() / 2]
    return 0.5 + (measure - (sure.max() + sure.min()) / 2) / np.maximum(np.ptp(sure), 2)


def _measures(context: Context, scale: Scale) -> list[Floats]:
    """The ways in which a person might order the objects; greater comes first."""
    layout, shapes = context.layout, context.layout.shapes
    if scale in SIZES:
        measures = [log_size(scale, shapes, layout.has_depth)]
    elif scale is Scale.TOP:
        measures = [shapes.bottom / layout.unit]
    else:
        measures = [shapes.centre @ direction_of(scale, layout.speaker) / layout.unit]
    if scale is Scale.LEFT and layout.speaker is Perspective.CAMERA:
        # Perspective can reverse two objects, and people read "left" from the picture as well as from the table.
        boxes = boxes_of(context.objects)
        measures.append(-(boxes[:, 0] + boxes[:, 2]) / 2 / np.median(boxes[:, 2] - boxes[:, 0]))
    return measures
