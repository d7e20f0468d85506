"""Laws that hold for any program on any scene."""

from dataclasses import fields, is_dataclass, replace

import numpy as np
import pytest
from helpers.tabletops import Labels, context_of, parsed, picture_layout, related, table, table_layout, the, word
from hypothesis import given, settings
from hypothesis import strategies as st

from whichone.dialogue.scene_questions import Answerer
from whichone.language.program import (
    Alone,
    AnyOf,
    Arrangement,
    Asked,
    Bearing,
    Degree,
    MemberOf,
    Not,
    Person,
    Phrase,
    Quantifier,
    Ranked,
    Related,
    Relation,
    Scale,
    Toward,
    Unparsed,
)
from whichone.reasoning import Status
from whichone.reasoning.placing import destination_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

people = st.sampled_from(Person)
viewpoints = st.none() | people
scales = st.lists(st.sampled_from(Scale), min_size=1, max_size=2).map(tuple)
words = st.sampled_from(["mug", "box", "red", "banana"]).map(word)


def relations_to(phrases):
    landmarks = st.lists(phrases | people, min_size=1, max_size=2).map(tuple)
    return st.builds(Related, st.sampled_from(Relation), landmarks, st.sampled_from(Degree), viewpoints)


def phrases_over(phrases):
    plain = st.one_of(
        words,
        relations_to(phrases),
        st.builds(Toward, scales, viewpoints),
        st.builds(Ranked, scales, st.sampled_from([1, 1, 2, 40]), st.none() | people | phrases, viewpoints),
        st.builds(Bearing, st.integers(1, 12), st.none() | phrases, viewpoints),
        st.builds(MemberOf, phrases),
        st.sampled_from([Alone(), Unparsed("zzz")]),
    )
    constraints = plain | st.builds(Not, plain) | st.builds(AnyOf, st.tuples(plain, plain))
    return st.builds(
        Phrase,
        st.lists(constraints, max_size=3).map(tuple),
        st.sampled_from(Quantifier),
        st.sampled_from([None, None, None, 1, 2, 3, 99]),
        st.sampled_from([None, None, None, *Arrangement]),
    )


phrases = st.recursive(st.builds(Phrase, st.tuples(words)), phrases_over, max_leaves=4)


def random_scene(seed, count, *, depth, mirrored=False, robot="opposite"):
    rng = np.random.default_rng(seed)
    centres, sizes = rng.uniform(-0.3, 0.3, (count, 3)), rng.uniform(0.04, 0.15, (count, 3))
    centres[:, 2] = sizes[:, 2] / 2
    centres[:, 0] *= -1 if mirrored else 1
    labels = Labels([dict(zip(("mug", "box", "red"), rng.beta(0.3, 0.3, 3), strict=True)) for _ in range(count)])
    if depth:
        return table_layout(centres, sizes, robot=robot), labels
    boxes = np.hstack([centres[:, :2] - sizes[:, :2] / 2, centres[:, :2] + sizes[:, :2] / 2])
    return picture_layout(1000 * boxes + 500, robot=robot), labels


def mirror(node):
    swaps = {Scale.LEFT: Scale.RIGHT, Relation.LEFT_OF: Relation.RIGHT_OF}
    if isinstance(node, tuple):
        return tuple(map(mirror, node))
    if is_dataclass(node):
        node = replace(node, **{field.name: mirror(getattr(node, field.name)) for field in fields(node)})
        return replace(node, hour=12 - node.hour) if isinstance(node, Bearing) else node
    return (swaps | {right: left for left, right in swaps.items()}).get(node, node)


@settings(max_examples=200)
@given(phrases, st.integers(0, 99), st.sampled_from([0, 1, 2, 7]), st.booleans(), st.sampled_from(Asked), st.data())
def test_any_program_gives_a_distribution_an_answer_and_a_destination(
    reasoner, phrase, seed, count, depth, asked, data
):
    scene = random_scene(seed, count, depth=depth)
    place = data.draw(relations_to(phrases) | st.builds(Toward, scales, viewpoints))
    belief = reasoner.ground([parsed(phrase, asked=asked, destination=place)], *scene)
    assert belief.probabilities.sum() + belief.absent + belief.misunderstood == pytest.approx(1)
    assert ((belief.fits >= 0) & (belief.fits <= 1 + 1e-6)).all() and (belief.probabilities >= 0).all()
    assert belief.status in Status
    assert belief.mismatch is None or str(belief.mismatch)
    assert all(np.isfinite(step.scores).all() and len(step.scores) == count for step in belief.trace)
    assert Answerer(context_of(reasoner, *scene, lambda _: ["mug"], lambda _: ["red"])).answer(belief).text
    if destination := destination_of(reasoner, belief, *scene):
        scores = destination.score(np.array([[0.0, 0.0], [0.2, -0.1]]))
        assert ((scores >= 0) & (scores <= 1 + 1e-6)).all()


@settings(max_examples=150)
@given(phrases, st.integers(0, 99), st.booleans())
def test_a_mirrored_sentence_means_the_same_object_in_the_mirrored_scene(ground, phrase, seed, depth):
    belief = ground(phrase, random_scene(seed, 7, depth=depth))
    mirrored = ground(mirror(phrase), random_scene(seed, 7, depth=depth, mirrored=True))
    assert mirrored.probabilities == pytest.approx(belief.probabilities, abs=0.02)


@pytest.mark.parametrize(("perspective", "expected"), [("camera", 1), ("opposite", 2), ("left", 3), ("right", 4)])
def test_left_turns_with_the_perspective(ground, perspective, expected):
    things = ("box", 0, 0), ("mug", -15, 0), ("mug", 15, 0), ("mug", 0, 15), ("mug", 0, -15)
    assert ground(
        the("mug", related(Relation.LEFT_OF, "box")), table(*things, speaker=perspective, robot=perspective)
    ).members == (expected,)


def test_the_size_of_the_picture_does_not_matter(ground):
    boxes, labels = np.array([[10, 40, 30, 60], [35, 40, 55, 60], [90, 10, 110, 30]]), Labels(["mug", "box", "mug"])
    phrase = the("mug", related(Relation.NEXT_TO, "box"))
    small, large = (ground(phrase, (picture_layout(boxes * zoom), labels)) for zoom in (1, 20))
    assert small.members == (0,)
    assert small.probabilities == pytest.approx(large.probabilities)


def test_each_concept_is_judged_once_for_each_object_however_deep_the_sentence(ground):
    layout, labels = random_scene(0, 9, depth=True)
    asked, judge = [], labels.probability
    labels.probability = lambda concept, among: asked.append(among.sum()) or judge(concept, among)
    phrase = the("mug")
    for _ in range(8):
        phrase = the("mug", related(Relation.LEFT_OF, phrase))
    ground(phrase, (layout, labels))
    assert sum(asked) == 9
