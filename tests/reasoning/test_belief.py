"""How evidence, readings and costs turn into a status."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from helpers.tabletops import parsed, related, table, the, word
from hypothesis import given
from hypothesis import strategies as st

from whichone.base.errors import InputError
from whichone.language.program import AnyOf, Not, Person, Quantifier, Ranked, Related, Toward, Unparsed
from whichone.language.program import Relation as R
from whichone.language.program import Scale as S
from whichone.reasoning import Belief, Layout, Status
from whichone.reasoning.choice import Fit, count_distribution, meant

THINGS = ("red mug", -20, 0), ("blue mug", 20, 15), ("box", 20, 0)
MUGS = table(*THINGS)


@given(st.lists(st.tuples(st.floats(0, 1), st.floats(-5, 5)), min_size=1, max_size=6))
def test_the_integral_equals_the_sum_over_all_worlds(objects):
    truth, preference = np.array(objects).T
    expected, counts = np.zeros(len(truth)), np.zeros(len(truth) + 1)
    for world in map(np.array, itertools.product((False, True), repeat=len(truth))):
        chance = np.where(world, truth, 1 - truth).prod()
        counts[world.sum()] += chance
        if world.any():
            share = world * np.exp(preference) / (world @ np.exp(preference))
            expected += chance * (0.25 * share + 0.75 * share**3)
    assert meant(Fit(truth, preference), ambiguous_speech=0.25) == pytest.approx(expected, abs=2e-3)
    assert count_distribution(truth, len(truth)) == pytest.approx(counts)


@pytest.mark.parametrize("twins", [2, 8, 40])
def test_a_name_that_fits_several_is_ambiguous_however_many(ground, twins):
    belief = ground(the("mug"), table(*[("mug", 12 * k, 0) for k in range(twins)]))
    assert belief.status is Status.AMBIGUOUS
    assert belief.probabilities == pytest.approx(1 / twins, rel=0.02)


def test_weak_evidence_for_one_object_is_enough_when_nothing_else_competes(ground):
    assert ground(the("mug"), table(({"mug": 0.6}, 0, 0), ("box", 20, 0))).status is Status.FOUND
    assert ground(the("mug"), table(({"mug": 0.6}, 0, 0), ({"mug": 0.5}, 20, 0))).status is Status.AMBIGUOUS


def test_the_cost_of_a_wrong_pick_sets_how_readily_it_asks(ground):
    scene = table(({"mug": 0.95}, 0, 0), ({"mug": 0.3}, 20, 0))
    assert ground(the("mug"), scene, wrong_pick_cost=2).status is Status.FOUND
    assert ground(the("mug"), scene, wrong_pick_cost=50).status is Status.AMBIGUOUS


@pytest.mark.parametrize("cost", [0, -1, float("nan"), float("inf"), "high"])
def test_a_senseless_cost_is_refused(ground, cost):
    with pytest.raises(InputError, match="wrong_pick_cost"):
        ground(the("mug"), MUGS, wrong_pick_cost=cost)


def test_an_unknown_seat_is_refused_with_the_valid_ones(sample_scene):
    with pytest.raises(InputError, match=r"robot is 'north'.*opposite"):
        Layout.from_view(sample_scene.view, robot="north")


@pytest.mark.parametrize(
    ("phrase", "explanation"),
    [
        (the("banana"), "I see no banana."),
        (the("green mug"), "I see two mugs, but none is green."),
        (the("mug", quantifier=Quantifier.ALL, count=3), "I see only two mugs."),
        (the("mug", Not(AnyOf((word("red"), word("blue"))))), "I see two mugs, but they are all red or blue."),
        (the("mug", related(R.BEHIND, "bowl")), "I see no bowl."),
        (the("red mug", related(R.RIGHT_OF, "box")), "I see one red mug, but it is not to the right of the box."),
        (the("box", related(R.NEXT_TO, "box")), "I see one box, but it is not next to the box."),
        (the("mug", Ranked((S.LEFT,), 3)), "I see two mugs, but none is the third from the left."),
    ],
)
def test_not_found_says_which_part_failed(ground, phrase, explanation):
    belief = ground(phrase, MUGS)
    assert belief.status is Status.NOT_FOUND
    assert str(belief.mismatch) == explanation


def test_a_relation_does_not_outvote_the_name(ground):
    scene = table(({"mug": 0.95}, -30, 0), ({"box": 0.99}, 0, 0), ({"mug": 0.08}, 15, 0))
    assert ground(the("mug", related(R.RIGHT_OF, "box")), scene).status is not Status.FOUND


def test_with_nobody_to_ask_the_likeliest_answer_is_taken_even_if_that_is_none():
    def guess(probabilities, absent):
        belief = Belief(np.array(probabilities), absent, np.array(probabilities))
        assert belief.status is Status.AMBIGUOUS
        return replace(belief, must_choose=True).status

    assert (guess([0.5, 0.4], 0.1), guess([0.3, 0.3], 0.4)) == (Status.FOUND, Status.NOT_FOUND)


def test_passable_evidence_for_every_part_is_believed_and_one_false_part_is_not(ground):
    phrase = the("red shiny mug")
    assert ground(phrase, table(({"red": 0.35, "shiny": 0.35, "mug": 0.35}, 0, 0))).status is Status.FOUND
    assert ground(phrase, table(({"red": 0.04, "shiny": 0.99, "mug": 0.99}, 0, 0))).status is not Status.FOUND
    assert ground(phrase, table(({"red": 0.01, "shiny": 0.99, "mug": 0.99}, 0, 0))).status is Status.NOT_FOUND


def test_near_misses_are_ranked_first_when_nothing_fits(ground):
    assert ground(the("red mug", related(R.RIGHT_OF, "box")), MUGS).ranking[-1] == 2


def test_an_empty_table_holds_nothing(ground):
    belief = ground(the("mug", Ranked((S.LEFT,))), table())
    assert (belief.status, belief.ranking, belief.members) == (Status.NOT_FOUND, (), ())


def test_the_landmark_is_never_the_answer(ground):
    scene = table(("mug", 0, 0), ("mug", 0, 15))
    assert ground(the("mug", related(R.BEHIND, "mug")), scene).probabilities[1] > 0.95


def test_the_relation_settles_which_of_two_landmarks_is_meant(ground):
    scene = table(("mug", -30, 0), ("box", 0, 0), ("box", 40, 0), ("mug", 40, 0, 8, (6, 6, 8)))
    belief = ground(the("mug", related(R.ON, "box")), scene)
    assert (belief.status, belief.members) == (Status.FOUND, (3,))


def test_two_directions_from_one_landmark_are_not_met_by_two(ground):
    scene = table(("mug", 0, 0), ("box", 15, 0), ("box", 0, -15), ("mug", 60, 15), ("box", 75, 0))
    assert ground(the("mug", related(R.BEHIND, "box"), related(R.LEFT_OF, "box")), scene).ranking[0] == 3


def test_a_superlative_skips_what_is_probably_something_else(ground):
    scene = table(({"mug": 0.05}, -40, 0), ("mug", 0, 0), ("mug", 20, 0))
    belief = ground(the("mug", Ranked((S.LEFT,))), scene)
    assert (belief.status, belief.members) == (Status.FOUND, (1,))


def test_a_tie_for_a_superlative_is_asked_about(ground):
    assert ground(the("mug", Ranked((S.LEFT,))), table(("mug", 0, 0), ("mug", 0.3, 20))).status is Status.AMBIGUOUS


def test_a_fragment_loses_to_a_whole_object(ground):
    layout, evidence = table(("mug", 0, 0), ("mug", 20, 0))
    doubtful = Layout(layout.geometry, np.array([0.1, 1.0]))
    assert ground(the("mug"), (doubtful, evidence)).probabilities[1] > 0.9


def test_a_bare_left_between_people_who_face_each_other_is_asked_about(ground):
    facing = table(*THINGS, robot="opposite")
    assert ground(the("mug", Toward((S.LEFT,))), facing).status is Status.AMBIGUOUS
    for person, expected in ((Person.SPEAKER, 0), (Person.ROBOT, 1)):
        belief = ground(the("mug", Toward((S.LEFT,), person)), facing)
        assert (belief.status, belief.members) == (Status.FOUND, (expected,))


def test_a_bare_left_is_settled_when_only_one_reading_fits(ground):
    belief = ground(the("red mug", related(R.RIGHT_OF, "box")), table(*THINGS, robot="opposite"))
    assert (belief.status, belief.members) == (Status.FOUND, (0,))


def test_the_scene_overrules_a_likelier_parse_that_fits_nothing(reasoner):
    parses = [parsed(the("green mug"), 0.6), parsed(the("blue mug"), 0.4)]
    belief = reasoner.ground(parses, *MUGS)
    assert (belief.status, belief.members, belief.parse) == (Status.FOUND, (1,), parses[1])


def test_words_that_were_not_understood_are_never_dropped_for_a_confident_answer(ground):
    belief = ground(the("red mug", Unparsed("athwart the glim")), MUGS)
    assert (belief.status, belief.unparsed, belief.ranking[0]) == (Status.NOT_UNDERSTOOD, ("athwart the glim",), 0)


@pytest.mark.parametrize("target", [None, the("", Unparsed("blorp"))])
def test_a_sentence_about_no_object_is_not_understood(ground, target):
    assert ground(target, MUGS).status is Status.NOT_UNDERSTOOD


def test_any_one_match_is_taken_without_a_question(ground):
    belief = ground(the("mug", quantifier=Quantifier.ANY), table(({"mug": 0.7}, 0, 0), ("mug", 20, 0), ("mug", 40, 0)))
    assert (belief.status, belief.members) == (Status.FOUND, (1,))


@pytest.mark.parametrize(
    ("constraints", "count", "expected"),
    [
        ((), None, {0, 1, 2, 4}),
        ((word("red"),), None, {0, 4}),
        ((word("red"),), 2, {0, 4}),
        ((Toward((S.LEFT,)),), None, {0, 1}),
        ((related(R.LEFT_OF, "box"),), None, {0, 1, 2}),
        ((Ranked((S.RIGHT,)),), 2, {2, 4}),
    ],
)
def test_a_plural_covers_every_member(ground, constraints, count, expected):
    scene = table(("red mug", -40, 0), ("mug", -28, 0), ("mug", 20, 0), ("box", 35, 0), ("red mug", 50, 0))
    belief = ground(the("mug", *constraints, quantifier=Quantifier.ALL, count=count), scene)
    assert (belief.status, set(belief.members)) == (Status.FOUND, expected)


def test_more_than_there_are_is_not_found(ground):
    assert ground(the("mug", quantifier=Quantifier.ALL, count=3), MUGS).status is Status.NOT_FOUND


def test_an_answer_is_weighed_and_a_mistaken_one_can_be_undone(ground, reasoner):
    asked = ground(the("mug"), MUGS)

    def told(belief, phrase):
        likelihood = reasoner.likelihood(phrase, *MUGS, among=asked.probabilities)
        return belief.updated(0.05 + 0.95 * likelihood, if_absent=0.05)

    left = told(asked, the("", Toward((S.LEFT,))))
    assert (left.status, left.members) == (Status.FOUND, (0,))
    assert told(told(left, the("blue")), the("", related(R.BEHIND, "box"))).members == (1,)


def test_only_objects_that_cheap_evidence_leaves_are_looked_at(ground):
    layout, evidence = table(*THINGS, ("can", 0, 30))
    ground(the("red mug"), (layout, evidence))
    assert evidence.looked_at == {0}


def test_the_rest_are_looked_at_when_the_cheap_favourite_disappoints(ground):
    scene = table(({"red": 0.99, "mug": 1e-5}, 0, 0), ({"red": 0.01, "mug": 0.99}, 20, 0))
    assert ground(the("red mug"), scene).ranking[0] == 1


def test_the_trace_scores_each_step_landmarks_first(ground):
    trace = ground(the("mug", related(R.BEHIND, "box")), MUGS).trace
    assert [(step.label, step.depth, int(np.argmax(step.scores))) for step in trace[1:]] == [
        ("box", 1, 2),
        ("behind the box", 0, 1),
        ("the mug behind the box", 0, 1),
    ]


def test_closer_than_a_plural_is_closer_than_every_one(ground):
    row = table(*(({"mug": 0.99}, 10 * place, 15 * place) for place in range(4)))
    mugs = replace(the("mug"), quantifier=Quantifier.ALL)
    belief = ground(the("mug", Related(R.CLOSER_THAN, (mugs,))), row)
    assert (belief.status, belief.members) == (Status.FOUND, (0,))
