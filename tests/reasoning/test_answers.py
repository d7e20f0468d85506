"""Questions, descriptions and destinations."""

import numpy as np
import pytest
from helpers.tabletops import COLOURS, context_of, parsed, related, table, the, word

from whichone.dialogue.scene_questions import Answerer
from whichone.language.program import Asked, Person, Quantifier, Toward, Unparsed
from whichone.language.program import Relation as R
from whichone.language.program import Scale as S
from whichone.reasoning import Status
from whichone.reasoning.describing import Describer
from whichone.reasoning.placing import destination_of

DESK = table(
    ("red mug", -30, 0),
    ("blue mug", -15, 0),
    ("box", 0, 0, 0, (14, 14, 6)),
    ("green can", 0, 0, 6, (6, 6, 10)),
    ("blue mug", 30, 0),
)
ALL = {"quantifier": Quantifier.ALL}


def vocabulary(evidence):
    return (
        lambda index: [one for one in evidence.labels[index] if one not in COLOURS],
        lambda index: [one for one in evidence.labels[index] if one in COLOURS],
    )


@pytest.mark.parametrize(
    ("asked", "target", "claim", "value", "text"),
    [
        (Asked.COUNT, the("mug", related(R.LEFT_OF, "box"), **ALL), (), 2, "I see two mugs to the left of the box."),
        (Asked.COUNT, the("banana", **ALL), (), 0, "I see no bananas."),
        (Asked.WHETHER, the("red mug", quantifier=Quantifier.ANY), (), True, "Yes, I see one red mug."),
        (Asked.WHETHER, the("mug", count=4, **ALL), (), False, "No, I see three mugs."),
        (Asked.WHETHER, the("can"), (related(R.ON, "box"),), True, "Yes."),
        (Asked.WHETHER, the("mug", **ALL), (word("blue"),), False, "No."),
        (Asked.COLOUR, the("can"), (), "green", "It is green."),
        (Asked.COLOUR, the("mug"), (), None, "I am not sure which is the mug."),
        (Asked.COLOUR, the("blue mug"), (), "blue", "It is blue."),
        (Asked.WHETHER, the("mug"), (related(R.ON, "box"),), False, "No."),
        (Asked.WHETHER, the("mug"), (word("red"),), None, "I am not sure which is the mug."),
        (Asked.WHAT, the("", related(R.UNDER, "can")), (), "box", "It is a box."),
        (Asked.WHAT, the("", related(R.ON, "box")), (), "can", "It is a can."),
        (Asked.WHERE, the("can"), (), "on top of the box", "It is on top of the box."),
        (Asked.WHERE, the("yellow mug"), (), None, "I see three mugs, but none is yellow."),
        (Asked.COUNT, the("mug", Unparsed("agley"), **ALL), (), None, 'I did not understand "agley".'),
    ],
)
def test_answers(reasoner, asked, target, claim, value, text):
    belief = reasoner.ground([parsed(target, asked=asked, claim=claim)], *DESK)
    answer = Answerer(context_of(reasoner, *DESK, *vocabulary(DESK[1]))).answer(belief)
    assert (answer.value, answer.text) == (value, text)


def first_description(reasoner, scene, index):
    names, colours = vocabulary(scene[1])
    return next(Describer(reasoner, *scene, names=names, attributes=colours).descriptions(index))


def test_a_description_says_no_more_than_it_needs(reasoner):
    assert [first_description(reasoner, DESK, index).text for index in (0, 2, 4)] == [
        "the red mug",
        "the box",
        "the rightmost mug",
    ]


@pytest.mark.parametrize("robot", ["camera", "opposite"])
def test_every_one_of_many_twins_gets_a_description_that_finds_it(reasoner, ground, robot):
    scene = table(*[("red mug", 12 * k, 14 * (k % 3)) for k in range(8)], robot=robot)
    for index in range(8):
        belief = ground(first_description(reasoner, scene, index).phrase, scene)
        assert (belief.status, belief.members) == (Status.FOUND, (index,))


@pytest.mark.parametrize(
    ("place", "best_cm"),
    [
        (related(R.BEHIND, "box"), (0, 15)),
        (related(R.RIGHT_OF, "box"), (15, 0)),
        (related(R.ON, "box"), (0, 0)),
        (related(R.BETWEEN, "box", the("mug", Toward((S.RIGHT,)))), (15, 0)),
        (related(R.NEXT_TO, Person.SPEAKER), (0, -15)),
        (Toward((S.BACK, S.LEFT, S.CORNER)), (-35, 15)),
    ],
)
def test_the_best_position_is_the_one_described(reasoner, place, best_cm):
    positions_cm = [(0, 15), (15, 0), (0, 0), (0, -15), (-35, 15), (60, 5)]
    belief = reasoner.ground([parsed(the("red mug"), destination=place)], *DESK)
    scores = destination_of(reasoner, belief, *DESK).score(np.array(positions_cm) / 100)
    assert positions_cm[scores.argmax()] == best_cm
    assert scores.max() > 0.5


def test_the_moved_object_is_not_its_own_destination(reasoner):
    scene = table(("red mug", 0, 0), ("blue mug", 30, 0))
    belief = reasoner.ground([parsed(the("red mug"), destination=related(R.NEXT_TO, "mug"))], *scene)
    (landmark,) = destination_of(reasoner, belief, *scene).landmarks
    assert (landmark.status, landmark.members) == (Status.FOUND, (1,))
