import numpy as np
import pytest
from helpers.sim_things import cuboid
from scipy.spatial.transform import Rotation

from whichone.lab.sim import Catalogue, Placement, Viewpoint, World, random_stage
from whichone.lab.sim.graph import SceneGraph
from whichone.lab.sim.queries import Describer, Kind, make_queries
from whichone.language.concepts import Aspect, Concept
from whichone.language.program import Is, Phrase, Ranked, Related, Relation, Scale, Toward

CATALOGUE = Catalogue.procedural()


def graph_of(*placements, **camera):
    world = World(placements)
    world.settle()
    return SceneGraph(world.render(Viewpoint.looking_at(**camera), sensor=None))


def at(x, y, category="block", *, z=0.0, **labels):
    return Placement.upright(cuboid(category=category, **labels), x, y, z_m=z)


def named(name, *constraints):
    return Phrase((Is(Concept(Aspect.NAME, name)), *constraints))


def sure(graph, subject, landmark):
    return {relation for relation, truth in graph.relations.items() if truth.sure[subject, landmark]}


@pytest.mark.parametrize(
    ("yaw_deg", "expected"),
    [(0, {Relation.LEFT_OF}), (180, {Relation.RIGHT_OF}), (90, {Relation.BEHIND, Relation.FURTHER_THAN})],
)
@pytest.mark.parametrize("pitch_deg", [30, 60])
def test_directions_are_the_cameras(yaw_deg, pitch_deg, expected):
    assert sure(graph_of(at(-0.1, 0), at(0.1, 0), yaw_deg=yaw_deg, pitch_deg=pitch_deg), 0, 1) == expected


def test_a_narrow_lead_is_neither_true_nor_false():
    graph = graph_of(at(-0.02, -0.15), at(0, 0.15))
    left = graph.relations[Relation.LEFT_OF]
    assert not left.sure[0, 1]
    assert left.possible[0, 1]
    assert not graph.run(named("block", Ranked((Scale.LEFT,))))[0].sure.any()


def test_on_inside_and_next_to_are_told_apart():
    bowl = Placement.upright(CATALOGUE.by_category()["bowl"][0], -0.2, 0)
    graph = graph_of(bowl, at(-0.2, 0, z=0.02, size_m=[0.03] * 3), at(0.1, 0), at(0.1, 0, z=0.051), at(0.17, 0))
    contact = {Relation.ON, Relation.UNDER, Relation.INSIDE, Relation.CONTAINS, Relation.NEXT_TO}
    pairs = [(1, 0), (0, 1), (3, 2), (2, 3), (4, 2), (4, 0)]
    assert [sure(graph, *pair) & contact for pair in pairs] == [
        {Relation.INSIDE},
        {Relation.CONTAINS},
        {Relation.ON},
        {Relation.UNDER},
        {Relation.NEXT_TO},
        set(),
    ]


def test_a_lying_box_is_bigger_but_not_surely_taller_or_shorter():
    lying = Placement(cuboid((0.04, 0.04, 0.25)), np.array([0, 0.1, 0.02]), Rotation.from_euler("y", 90, degrees=True))
    graph = graph_of(lying, at(-0.2, 0, size_m=(0.03, 0.03, 0.12)))
    assert Relation.BIGGER_THAN in sure(graph, 0, 1)
    assert not sure(graph, 0, 1) & {Relation.TALLER_THAN, Relation.SHORTER_THAN}


def test_steps_follow_a_two_hop_phrase_from_its_landmarks_outward():
    graph = graph_of(
        at(-0.2, 0.2, "mug"), at(-0.2, -0.2, "mug"), at(-0.2, 0, "box"), at(0.2, 0, "box"), at(0, 0, "can")
    )
    box = named("box", Related(Relation.LEFT_OF, (named("can"),)))
    _, steps = graph.run(named("mug", Related(Relation.BEHIND, (box,))))
    assert [(step.argument, step.objects, step.landmarks) for step in steps] == [
        ("mug", (1, 2), ()),
        ("box", (3, 4), ()),
        ("can", (5,), ()),
        ("left_of", (3,), (5,)),
        ("behind", (1,), (3,)),
    ]


@pytest.mark.parametrize(
    ("others", "kind"),
    [
        ([at(0.1, 0, "cup")], Kind.CATEGORY),
        ([at(0.1, 0, "box", colour="blue")], Kind.COLOUR),
        ([at(0.1, 0, "mug", colour="blue", colours=("blue", "red"))], Kind.COLOUR),
        ([at(0.1, 0, "box")], Kind.ONE_HOP),
        ([at(-0.2, -0.08, "box", size_m=(0.2, 0.04, 0.15))], Kind.CATEGORY),
    ],
    ids=["a cup may be called a mug", "idle colour", "second colour", "idle relation", "hidden"],
)
def test_no_query_is_made_that_a_person_could_dispute(others, kind):
    graph = graph_of(at(-0.1, 0, "mug"), *others)
    assert graph.objects[0].item.category == "mug"
    assert not list(Describer(graph, np.random.default_rng(0)).describe(0, kind))


def test_an_empty_table_has_only_absent_queries():
    queries = make_queries(graph_of(), CATALOGUE, np.random.default_rng(0))
    assert [(query.kind, query.targets) for query in queries] == [(Kind.ABSENT, ())]


def hops(phrase):
    return sum(1 + hops(c.landmarks[0]) for c in phrase.constraints if isinstance(c, Related))


def fits(seen, phrase, objects):
    """A reading without margins, from labels and the camera's own axes; None for what it cannot judge."""
    same_kind = [other for other in objects if other.item.category == seen.item.category]
    for constraint in phrase.constraints:
        match constraint:
            case Is(Concept(Aspect.NAME, words)):
                item = seen.item
                holds = words in (item.category.split()[-1], item.category, *item.other_names)
                holds |= words == f"{item.brand} {item.category}".lower()
            case Is(Concept(_, words)):
                holds = seen.item.colour == words
            case Ranked((Scale.LEFT,)) | Toward((Scale.LEFT,)):
                holds = seen is min(same_kind, key=lambda other: other.box[0] + other.box[2])
            case Ranked((Scale.NEAR,)):
                holds = seen is min(same_kind, key=lambda other: np.linalg.norm(other.position_m))
            case Related(Relation.LEFT_OF | Relation.RIGHT_OF as relation, (landmark,)):
                verdicts = [fits(other, landmark, objects) for other in objects]
                if None in verdicts:
                    return None
                is_left = seen.position_m[0] < objects[verdicts.index(True)].position_m[0]
                holds = is_left == (relation is Relation.LEFT_OF)
            case _:
                return None
        if not holds:
            return False
    return True


def test_queries_of_every_kind_agree_with_an_independent_reading():
    checked, kinds = 0, set()
    for seed in range(8):
        shot = random_stage(CATALOGUE, seed, count=(12, 15), clutter="spread").render()
        for query in make_queries(SceneGraph(shot), CATALOGUE, np.random.default_rng(seed), per_kind=4):
            kinds.add(query.kind)
            phrase = query.sentence.program.target
            assert min(len(query.targets), 2) == {Kind.ABSENT: 0, Kind.AMBIGUOUS: 2}.get(query.kind, 1)
            assert query.steps[-1].objects == query.targets
            assert query.kind is Kind.ABSENT or hops(phrase) == {Kind.ONE_HOP: 1, Kind.TWO_HOP: 2}.get(query.kind, 0)
            verdicts = {seen.id: fits(seen, phrase, shot.objects) for seen in shot.objects}
            if None not in verdicts.values():
                checked += 1
                assert tuple(id_ for id_, holds in verdicts.items() if holds) == query.targets, query.sentence.text
    assert kinds == set(Kind)
    assert checked > 80
