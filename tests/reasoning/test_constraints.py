"""Every kind of constraint, on scenes whose answer is plain from their coordinates."""

import pytest
from helpers.tabletops import related, table, the, word

from whichone.language.program import (
    Alone,
    AnyOf,
    Arrangement,
    Bearing,
    Degree,
    MemberOf,
    Not,
    Person,
    Ranked,
    Toward,
)
from whichone.language.program import Relation as R
from whichone.language.program import Scale as S
from whichone.reasoning import Status

CROSS = table(("red box", 0, 0), ("red mug", -15, 0), ("blue mug", 15, 0), ("green mug", 0, 15), ("yellow mug", 0, -15))
LINE = table(("red mug", -30, 0), ("blue mug", -15, 0), ("box", 0, 0), ("red mug", 9, 0), ("green mug", 50, 0))
SIZED = table(
    ("can", -30, 0, 0, (4, 4, 4)), ("box", -10, 0), ("can", 10, 0, 0, (7, 7, 24)), ("can", 40, 0, 0, (30, 20, 7))
)
PILES = table(
    ("book", -20, 0, 0, (20, 15, 4)),
    ("book", -20, 0, 4, (18, 13, 4)),
    ("can", -20, 0, 8, (6, 6, 10)),
    ("bowl", 20, 0, 0, (16, 16, 7)),
    ("can", 20, 0, 1, (6, 6, 10)),
    ("can", 0, 20, 0, (6, 6, 10)),
    ("bowl", 0, -20, 0, (16, 16, 7)),
)
BLOCKS = table(
    *[("green block", x, 20) for x in (-40, -30, -20)],
    ("green block", 40, -30),
    *[("blue block", x, -10) for x in (-5, 5)],
    ("red block", 0, -21),
    ("blue block", 40, 20),
    ("red block", 30, 20),
)
RING = table(*[("blue block", x, y) for x, y in ((-10, 0), (10, 0), (0, 10), (0, -10))], ("red", 0, 0), ("red", 20, 0))

CASES = [
    (CROSS, the("mug", related(R.LEFT_OF, "box")), 1),
    (CROSS, the("mug", related(R.RIGHT_OF, "box")), 2),
    (CROSS, the("mug", related(R.BEHIND, "box")), 3),
    (CROSS, the("mug", related(R.IN_FRONT_OF, "box")), 4),
    (CROSS, the("mug", related(R.FURTHER_THAN, "red mug")), 3),
    (CROSS, the("mug", related(R.CLOSER_THAN, "red mug")), 4),
    (CROSS, the("", related(R.SAME_COLOUR_AS, "box")), 1),
    (CROSS, the("red", related(R.OTHER_THAN, "box")), 1),
    (CROSS, the("", related(R.BETWEEN, "red mug", "blue mug")), 0),
    (CROSS, the("", related(R.BETWEEN, Person.SPEAKER, "box")), 4),
    (CROSS, the("mug", Bearing(3, the("box"))), 2),
    (CROSS, the("mug", Bearing(12)), 3),
    (CROSS, the("", Toward((S.MIDDLE,))), 0),
    (CROSS, the("mug", Toward((S.BACK,))), 3),
    (CROSS, the("mug", related(R.NEXT_TO, Person.SPEAKER)), 4),
    (CROSS, the("mug", Ranked((S.FAR,), anchor=Person.ROBOT)), 3),
    (CROSS, the("red", Not(word("mug"))), 0),
    (CROSS, the("red", AnyOf((word("mug"), word("can")))), 1),
    (LINE, the("mug", related(R.NEXT_TO, "box")), 3),
    (LINE, the("mug", related(R.TOUCHING, "box")), 3),
    (LINE, the("mug", related(R.FAR_FROM, "box")), 4),
    (LINE, the("mug", related(R.LEFT_OF, "box", degree=Degree.JUST)), 1),
    (LINE, the("mug", related(R.RIGHT_OF, "box", degree=Degree.FAR)), 4),
    (LINE, the("red mug", Not(related(R.NEXT_TO, "box"))), 0),
    (LINE, the("red mug", Not(Ranked((S.LEFT,)))), 3),
    (LINE, the("mug", Ranked((S.LEFT,), 3)), 3),
    (LINE, the("mug", Ranked((), 2)), 1),
    (LINE, the("mug", Ranked((S.NEAR,), 2, the("box"))), 1),
    (LINE, the("mug", Ranked((S.NEAR,), anchor=the("blue mug"))), 0),
    (LINE, the("mug", Ranked((S.RIGHT,)), related(R.LEFT_OF, "box")), 1),
    (LINE, the("mug", Alone()), 4),
    (LINE, the("red mug", related(R.LEFT_OF, the("mug", related(R.LEFT_OF, "box")))), 0),
    (SIZED, the("can", related(R.SMALLER_THAN, "box")), 0),
    (SIZED, the("can", related(R.TALLER_THAN, "box")), 2),
    (SIZED, the("can", Ranked((S.BIG,))), 3),
    (SIZED, the("can", Ranked((S.SHORT,))), 0),
    (SIZED, the("can", Toward((S.TALL,))), 2),
    (SIZED, the("", Ranked((S.WIDE,))), 3),
    (PILES, the("can", related(R.ON, "book")), 2),
    (PILES, the("can", related(R.ABOVE, "book")), 2),
    (PILES, the("book", related(R.UNDER, "book")), 0),
    (PILES, the("can", related(R.INSIDE, "bowl")), 4),
    (PILES, the("bowl", related(R.CONTAINS, "can")), 3),
    (PILES, the("book", Ranked((S.TOP,))), 1),
    (PILES, the("", Ranked((S.BOTTOM,)), MemberOf(the("", Toward((S.LEFT,)), arrangement=Arrangement.STACK))), 0),
    (BLOCKS, the("red", related(R.NEXT_TO, the("blue block", count=2))), 6),
    (BLOCKS, the("", Toward((S.MIDDLE,)), MemberOf(the("green", count=3, arrangement=Arrangement.ROW))), 1),
    (BLOCKS, the("", Ranked((S.RIGHT,)), MemberOf(the("green", arrangement=Arrangement.CLUSTER))), 2),
    (BLOCKS, the("green", related(R.BETWEEN, the("green", count=2))), 1),
    (BLOCKS, the("", Toward((S.FRONT, S.RIGHT, S.CORNER))), 3),
    (RING, the("red", related(R.SURROUNDED_BY, "blue block")), 4),
    (RING, the("", related(R.TOUCHING, the("red", count=2))), 1),
    (RING, the("blue", related(R.LEFT_OF, "red"), related(R.RIGHT_OF, "red")), 1),
    (RING, the("red", Toward((S.MIDDLE,)), MemberOf(the("blue", arrangement=Arrangement.CLUSTER))), 4),
    (BLOCKS, the("", Ranked((S.LEFT,)), MemberOf(the("", count=3, arrangement=Arrangement.ROW))), 0),
    (RING, the("red", Toward((S.EDGE,))), 5),
]


@pytest.mark.parametrize(("scene", "phrase", "expected"), CASES)
def test_finds_the_object_that_the_coordinates_single_out(ground, scene, phrase, expected):
    belief = ground(phrase, scene)
    assert (belief.status, belief.members) == (Status.FOUND, (expected,)), belief.trace[-1]
