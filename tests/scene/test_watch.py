import gc
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from helpers.moving_banana import with_banana_moved

from whichone import Frame, InputError, Watch
from whichone.lab.evaluation.clips import moving_clip, still_frames
from whichone.lab.evaluation.tracking import ids_by_truth, score_ids
from whichone.lab.sim import Catalogue, Item, Placement, Viewpoint, World, meshes, paints
from whichone.lab.sim.items import Body

RED, BLUE, GREEN, YELLOW = (200, 25, 25), (25, 50, 200), (30, 160, 50), (230, 210, 30)
AWAY = (0, 0, -5)
LEFT_TWIN, RIGHT_TWIN, BLUE_BLOCK, GREEN_BLOCK, SPARE = range(5)


class Table:
    """Twin red blocks, a blue and a green one, and a yellow one out of sight."""

    def __init__(self, grounder, *, depth=True):
        spots = [(RED, -0.2, 0), (RED, 0.1, -0.1), (BLUE, -0.05, 0.15), (GREEN, 0.25, 0.1), (YELLOW, 0, 0)]
        self.world = World([Placement.upright(_block(colour), x, y) for colour, x, y in spots])
        self.world.move(SPARE, AWAY)
        self.watch, self.depth, self.seed = grounder.watch(work_ahead=False), depth, 0

    def look(self, **viewpoint):
        """The id that each block has now, by its index."""
        self.seed += 1
        shot = self.world.render(Viewpoint.looking_at(**viewpoint), seed=self.seed)
        if self.depth:
            scene = self.watch.look(replace(shot.frame, camera_to_base=None))
        else:
            scene = self.watch.look(Frame(shot.frame.rgb), masks=sorted(shot.masks, key=np.argmax))
        return {truth - 1: id_ for truth, id_ in ids_by_truth(scene.objects, shot.instances).items()}


def _block(colour):
    body = Body(meshes.joined(meshes.cuboid((0.06, 0.06, 0.06), paints.plain(colour))))
    return Item(name=f"block-{colour}", category="block", mesh_id="block", source=body)


@pytest.fixture
def table(grounder):
    return Table(grounder)


@pytest.mark.slow
def test_ids_last_through_moving_objects_a_moving_camera_occlusion_and_a_swap(grounder):
    watch = grounder.watch()
    frames = moving_clip(Catalogue.procedural(), [0, 0])
    clip = [ids_by_truth(watch.look(each.frame, masks=each.masks).objects, each.instances) for each in frames]
    figures = score_ids([clip])
    assert figures["ids_right"] >= 98
    assert figures["swaps_noticed"] == 1


def test_the_score_counts_a_switch_in_every_later_frame():
    figures = score_ids([[{1: 0, 2: 1}] * 30 + [{3: 0, 2: 1}] * 10])
    assert (figures["frames_with_every_id_right"], figures["ids_right"], figures["swaps_noticed"]) == (75, 87.5, 0)


@pytest.mark.slow
def test_twins_keep_their_ids_when_the_camera_leaps(table):
    before = table.look()
    assert len(before) == 4
    assert table.look(yaw_deg=100, pitch_deg=60) == before


@pytest.mark.slow
@pytest.mark.parametrize("depth", [True, False])
def test_twins_keep_their_ids_when_one_passes_the_other(grounder, depth):
    table = Table(grounder, depth=depth)
    before = table.look()
    for step, x in enumerate(np.linspace(-0.2, 0.25, 10)):
        table.world.move(LEFT_TWIN, (x, 0, 0))
        assert table.look(yaw_deg=step) == before


@pytest.mark.slow
def test_a_swap_gets_a_new_id_and_a_new_answer_in_the_next_frame(table):
    before = table.look()
    assert table.watch.find("the blue one").object.id == before[BLUE_BLOCK]
    table.world.move(BLUE_BLOCK, AWAY)
    table.world.move(SPARE, (-0.05, 0.15, 0))
    after = table.look()
    assert after[SPARE] not in before.values()
    assert table.watch.result.status == "not_found"
    assert table.watch.find("the yellow one").object.id == after[SPARE]


@pytest.mark.slow
def test_a_target_stays_the_same_object_and_its_twin_never_stands_in(table):
    ids = table.look()
    text = "the leftmost red one"
    assert table.watch.follow(text).object.id == ids[LEFT_TWIN]
    table.world.move(LEFT_TWIN, (0.28, -0.08, 0))
    table.look()
    assert table.watch.scene.find(text).object.id == ids[RIGHT_TWIN]
    target = table.watch.follow(text).object
    assert (target.id, target.position_m[0]) == (ids[LEFT_TWIN], pytest.approx(0.28, abs=0.02))
    assert table.watch.scene.grasps(target)
    table.world.move(LEFT_TWIN, AWAY)
    table.look()
    assert table.watch.result.status == table.watch.follow(text).status == "not_found"
    table.world.move(LEFT_TWIN, (0.28, -0.08, 0))
    table.look()
    assert table.watch.follow(text).object.id == ids[LEFT_TWIN]


@pytest.mark.slow
def test_what_passes_in_front_of_the_target_does_not_take_its_id(grounder):
    body = Body(meshes.joined(meshes.cuboid((0.1, 0.1, 0.02), paints.plain(RED))))
    hand = Placement.upright(Item(name="hand", category="hand", mesh_id="hand", source=body), 0, 0)
    world, watch = World([Placement.upright(_block(RED), 0, 0), hand]), grounder.watch()
    ids = []
    for hand_m in (AWAY, (0.06, 0, 0.3), (0.03, 0, 0.3), (0, 0, 0.3), (-0.06, 0, 0.3), AWAY):
        world.move(1, hand_m)
        shot = world.render(Viewpoint.looking_at(pitch_deg=90))
        ids.append(ids_by_truth(watch.look(shot.frame, masks=shot.masks).objects, shot.instances))
    assert ids == [{1: 0}, {1: 0, 2: 1}, {1: 0, 2: 1}, {2: 1}, {1: 0, 2: 1}, {1: 0}]


@pytest.mark.slow
def test_a_question_is_answered_on_a_later_frame(table):
    ids = table.look()
    assert table.watch.find("the red one").status == "ambiguous"
    table.world.move(RIGHT_TWIN, AWAY)
    table.look()
    assert table.watch.result.status == "ambiguous"
    table.world.move(RIGHT_TWIN, (0.1, -0.1, 0))
    table.look(yaw_deg=170)
    result = table.watch.answer("the left one")
    assert result.object.id == ids[LEFT_TWIN]
    assert result.scene is table.watch.scene


@pytest.mark.slow
def test_only_changed_objects_are_embedded_again(grounder, table, monkeypatch):
    encoder, calls = grounder.taught_words.appearance.lexicon.encoder, []
    embed = encoder.embed_images
    monkeypatch.setattr(encoder, "embed_images", lambda crops: calls.extend(crops) or embed(crops))

    def embeddings():
        table.look()
        calls.clear()
        for index in range(len(table.watch.scene.objects)):
            table.watch.scene.context.appearance.features_of(index).low_res  # noqa: B018
        return len(calls)

    assert [embeddings(), embeddings()] == [4, 0]
    table.world.move(BLUE_BLOCK, AWAY)
    table.world.move(SPARE, (-0.05, 0.15, 0))
    assert embeddings() == 1


@pytest.mark.slow
def test_a_thousand_frames_and_queries_in_flat_memory(grounder):
    watch, frames = grounder.watch(), still_frames(Frame.sample(), 2)
    moved = replace(frames[1], rgb=np.roll(frames[1].rgb, 3, axis=1), depth_m=np.roll(frames[1].depth_m, 3, axis=1))

    def run(count):
        for number in range(count):
            watch.look(moved if number % 200 == 50 else frames[number % 2])
            assert watch.find("the banana").status == "found"
        gc.collect()
        return sys.getallocatedblocks()

    early, late = run(600), run(800)  # the first run fills the caches of NumPy and the interpreter
    assert late - early < 400  # anything kept for each frame would be at least 800 blocks


def test_frames_of_any_size_and_emptiness_may_follow_one_another(grounder):
    watch, sample = grounder.watch(), Frame.sample()
    for frame, boxes in [
        (sample, None),
        (Frame(np.zeros((8, 8, 3), np.uint8)), [(0, 0, 8, 8)]),
        (Frame(np.zeros((8, 8, 3), np.uint8)), [(1, 1, 2, 2)]),
        (replace(sample, depth_m=sample.depth_m * 0), []),
        (sample, [(0, 0, 640, 480), (5, 5, 6, 6)]),
    ]:
        objects = watch.look(frame, boxes=boxes).objects
        assert len({thing.id for thing in objects}) == len(objects if boxes is None else boxes)


def test_any_finder_may_offer_a_shortcut_for_a_partly_changed_frame(grounder, sample_scene):
    view, calls = sample_scene.view, []
    finder = SimpleNamespace(
        look=lambda frame, **_: calls.append("look") or view,
        look_again=lambda frame, *_, **__: calls.append("look_again") or (view, np.ones(frame.shape, bool)),
    )
    watch = Watch(finder, grounder.scene_of)
    for frame in (view.frame, with_banana_moved(-60)):
        watch.look(frame)
    assert calls == ["look", "look_again"]


def test_asking_before_looking(grounder):
    with pytest.raises(InputError, match="no frame yet"):
        grounder.watch().find("the mug")


@pytest.mark.slow
def test_a_change_in_one_corner_keeps_the_other_objects_and_agrees_with_a_fresh_look(grounder, table):
    before, masks = table.look(), {one.id: one.mask_in_box for one in table.watch.scene.objects}
    table.world.move(GREEN_BLOCK, (0.22, 0.07, 0))
    assert table.look() == before
    scene = table.watch.scene
    assert [one.id for one in scene.objects if one.mask_in_box is not masks[one.id]] == [before[GREEN_BLOCK]]
    fresh = np.array([one.position_m for one in grounder.look(scene.frame).objects])
    assert np.array([one.position_m for one in scene.objects]) == pytest.approx(fresh, abs=0.004)
