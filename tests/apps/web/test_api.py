import gc
import io
import json
import sys
import weakref

import cv2
import numpy as np
import pytest
from helpers.sample_truth import BOXES
from PIL import Image
from scipy.ndimage import binary_fill_holes

from whichone import Frame
from whichone.export import MaskJson, ResultJson

SENTENCE = "the mug behind the red box"


def centre(name):
    x0, y0, x1, y1 = BOXES[name]
    return [(x0 + x1) / 2, (y0 + y1) / 2]


def is_at(thing, name):
    (x0, y0, x1, y1), (x, y) = thing["box"], centre(name)
    return x0 < x < x1 and y0 < y < y1


@pytest.fixture(scope="module")
def scene(client, files):
    response = client.post("/api/scenes", files=files)
    assert response.status_code == 201
    return response.json()


@pytest.fixture(scope="module")
def post(client, scene):
    return lambda step, **body: client.post(f"/api/scenes/{scene['id']}/{step}", json=body)


@pytest.fixture(scope="module")
def ball(scene):
    return next(thing for thing in scene["objects"] if is_at(thing, "tennis_ball"))


def test_one_shot_gives_the_json_of_the_command_line(client, files, sample_scene):
    result = sample_scene.find(SENTENCE)
    expected = ResultJson.of(result, grasps=sample_scene.grasps(result.object)).model_dump(mode="json")
    reply = client.post("/api/find", files=files, data={"text": SENTENCE, "grasps": "true"}).json()
    assert reply == expected
    assert is_at(reply["object"], "mug_blue")


def test_the_camera_may_be_text_and_the_speaker_may_stand_opposite(client, files):
    data = {"text": "the mug on my left", "camera": files["camera"].decode(), "speaker": "opposite"}
    reply = client.post("/api/find", files={"color": files["color"], "depth": files["depth"]}, data=data).json()
    assert is_at(reply["candidates"][0]["object"], "mug_blue")


def test_outlines_follow_the_masks(scene):
    assert (scene["width"], scene["height"], scene["has_depth"]) == (640, 480, True)
    for thing in scene["objects"]:
        mask = binary_fill_holes(MaskJson(**thing["mask"]).decode())
        drawn = (
            cv2.fillPoly(
                np.zeros(mask.shape, np.uint8), [np.rint(part).astype(np.int32) for part in thing["outline_px"]], 1
            )
            > 0
        )
        assert (drawn & mask).sum() / (drawn | mask).sum() > 0.8


def test_a_scene_can_be_fetched_again_with_its_picture(client, scene):
    assert client.get(f"/api/scenes/{scene['id']}").json() == scene
    picture = np.asarray(Image.open(io.BytesIO(client.get(f"/api/scenes/{scene['id']}/picture").content)), float)
    assert np.abs(picture - Frame.sample().rgb).mean() < 6


@pytest.mark.parametrize("reply", [{"text": "the red one"}, {"pixel": centre("mug_red")}])
def test_a_question_is_answered_by_words_or_a_pixel(post, reply):
    asked = post("find", text="the mug").json()
    assert asked["status"] == "ambiguous"
    assert asked["question"]["options"]
    assert is_at(post("answer", **reply).json()["object"], "mug_red")


def test_object_zero_is_an_answer_too(post):
    post("find", text="the thing")
    assert post("answer", object_id=0).json()["object"]["id"] == 0


def test_a_prohibition_gives_no_grasp_whatever_follows(post):
    for reply in (post("find", text="don't pick the banana", grasps=True), post("answer", text="yes", grasps=True)):
        assert [reply.json()[field] for field in ("object", "action", "grasps")] == [None, None, None]


def test_asking_counts_and_leaves_the_question_open(post):
    post("find", text="the mug")
    answer = post("ask", text="how many mugs are there?").json()
    assert (answer["value"], len(answer["object_ids"])) == (2, 2)
    assert is_at(post("answer", text="the red one").json()["object"], "mug_red")


def test_say_takes_any_line(post):
    assert post("say", text="pick up the mug", afresh=True).json()["result"]["question"]
    assert post("say", text="the red one").json()["result"]["action"]["verb"] == "pick"
    turn = post("say", text="is there a banana?").json()
    assert turn["answer"]["value"] is True
    assert turn["message"] == turn["answer"]["text"]


def test_a_line_does_not_answer_a_question_that_the_person_never_saw(post):
    number = post("say", text="pick up the mug", afresh=True).json()["number"]
    assert post("say", text="the blue one", after=number - 1).json()["result"]["action"] is None


def test_each_step_gets_a_place_or_a_reason(client, scene, post):
    post("find", text="put the ball left of the bowl, put the box in the red mug and then pick up the banana")
    beside, inside, picked = client.get(f"/api/scenes/{scene['id']}/placements").json()
    assert np.max(beside["outline_px"], axis=0)[0] < centre("bowl_green")[0]
    assert (inside["pose"], inside["reason"], picked) == (None, "no_room", None)


def test_the_colour_files_name_picks_its_entry_in_a_bop_file(client, files):
    entries = {number: {"cam_K": [fx, 0, 319.5, 0, fx, 239.5, 0, 0, 1]} for number, fx in ((1, 0), (12, 680))}
    named = files | {"color": ("000012.png", files["color"]), "camera": ("scene_camera.json", json.dumps(entries))}
    (warning,) = client.post("/api/scenes", files=named).json()["warnings"]
    assert warning.endswith("read as millimetres; `depth_units_per_metre` sets it")


def test_conversations_do_not_see_one_another(client, post):
    post("find", text="the mug")
    other = f"/api/scenes/{client.post('/api/sample').json()['id']}"
    assert client.post(f"{other}/answer", json={"text": "the red one"}).status_code == 409
    client.post(f"{other}/find", json={"text": "don't pick the banana"})
    assert client.delete(other).status_code == 204
    assert client.get(f"{other}/picture").status_code == 404
    assert client.get("/api/scenes").status_code == 405
    assert is_at(post("answer", text="the red one").json()["object"], "mug_red")


def test_a_deleted_scenes_frame_is_freed_without_waiting_for_the_collector(client):
    gc.disable()
    try:
        scene_id = client.post("/api/sample").json()["id"]
        frame = weakref.ref(client.app.state.service.scenes.chat(scene_id).scene.frame)
        for text in ("pick up the mug", "the red one"):
            client.post(f"/api/scenes/{scene_id}/say", json={"text": text})
        client.delete(f"/api/scenes/{scene_id}")
        assert frame() is None
    finally:
        gc.enable()


def test_grasps_are_drawn_on_their_object_and_heed_the_gripper(client, scene, ball):
    path = f"/api/scenes/{scene['id']}/objects/{ball['id']}/grasps"
    grasps = client.get(path).json()
    assert len(grasps["outlines_px"]) == len(grasps["ranked"]) > 0
    left_finger, right_finger, *_ = grasps["outlines_px"][0]
    assert np.mean([left_finger[0], right_finger[0]], axis=0) == pytest.approx(centre("tennis_ball"), abs=30)
    assert client.get(path, params={"max_opening_m": 0.025}).json()["reason"] == "too_wide"


def test_a_suction_cup_can_be_asked_for_wherever_grasps_can(client, files, scene, post):
    fields = {"text": "the red box", "gripper": "suction"}
    found = post("find", **fields).json()
    path = f"/api/scenes/{scene['id']}/objects/{found['object']['id']}/grasps"
    for grasps in (
        found["grasps"],
        post("answer", object_id=found["object"]["id"], gripper="suction").json()["grasps"],
        client.post("/api/find", files=files, data=fields).json()["grasps"],
        client.get(path, params={"gripper": "suction"}).json(),
    ):
        assert {grasp["kind"] for grasp in grasps["ranked"]} == {"suction"}
    assert "does not open" in client.get(path, params={"gripper": "suction", "max_opening_m": 0.05}).json()["detail"]


def test_an_object_has_attributes_and_a_description_that_finds_it(client, scene, post):
    bowl = next(thing for thing in scene["objects"] if is_at(thing, "bowl_green"))
    looks = client.get(f"/api/scenes/{scene['id']}/objects/{bowl['id']}").json()
    assert looks["attributes"]["green"] > 0.5 > looks["attributes"]["red"]
    assert post("find", text=looks["description"]).json()["object"]["id"] == bowl["id"]


def test_taught_names_belong_to_every_conversation(remote):
    mine, theirs = (remote.post("/api/sample").json() for _ in range(2))
    mug = next(thing for thing in mine["objects"] if is_at(thing, "mug_red"))
    word = remote.post(f"/api/scenes/{mine['id']}/teach", json={"object_id": mug["id"], "text": "Zoë's dax"}).json()
    assert remote.get("/api/words").json() == [word] == [{**word, "text": "Zoë's dax", "kind": "name", "views": 1}]
    assert is_at(
        remote.post(f"/api/scenes/{theirs['id']}/find", json={"text": "Zoë's dax"}).json()["object"], "mug_red"
    )
    assert Image.open(io.BytesIO(remote.get("/api/words/picture", params={"text": "zoe's dax"}).content)).width > 0
    assert [remote.delete("/api/words", params={"text": "ZOË'S DAX"}).status_code for _ in range(2)] == [200, 404]


@pytest.mark.slow
def test_a_simulated_scene_follows_its_seed(remote):
    first, again, other = (remote.post("/api/simulate", params={"seed": seed}).json()["objects"] for seed in (1, 1, 2))
    assert first == again != other


def test_without_the_simulator_the_extra_is_named(client, monkeypatch):
    class Unimportable:
        def __getattr__(self, name):
            raise ModuleNotFoundError(name="mujoco")

    monkeypatch.setitem(sys.modules, "whichone.lab.sim", Unimportable())
    response = client.post("/api/simulate")
    assert response.status_code == 503
    assert "[sim]" in response.json()["detail"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"color": b"no image"}, "colour file is not"),
        ({"color": None}, "color: Field required"),
        ({"camera": None}, "intrinsics; give `camera`"),
        ({"camera": b'{"fx": '}, "malformed"),
        ({"colour": b"misspelt"}, "colour: Extra inputs"),
    ],
)
def test_bad_files_are_refused_with_the_cause(client, files, change, cause):
    response = client.post("/api/scenes", files={name: data for name, data in (files | change).items() if data})
    assert response.status_code == 422
    assert cause in response.json()["detail"]


@pytest.mark.parametrize(
    ("step", "body", "status", "cause"),
    [
        ("find", {"text": "mug " * 2000}, 422, "characters"),
        ("find", {"text": "\ud800"}, 422, "text"),
        ("find", {"text": "mug", "\ud800": 1}, 422, ""),
        ("find", {"text": "mug", "gripper": "magnet"}, 422, "'jaws' or 'suction'"),
        ("say", {"text": "mug", "object_id": 1}, 422, "exactly one"),
        ("say", {"pixel": [float("nan"), 1]}, 422, "finite"),
        ("say", {"pixel": [9000, 1]}, 422, "outside"),
        ("say", {"object_id": -99}, 404, "no such object"),
    ],
)
def test_bad_fields_are_refused_with_the_cause(client, scene, step, body, status, cause):
    path, headers = f"/api/scenes/{scene['id']}/{step}", {"Content-Type": "application/json"}
    response = client.post(path, content=json.dumps(body), headers=headers)
    assert response.status_code == status
    assert cause in response.json()["detail"]


def test_the_usual_slips_with_curl_are_named(client, scene):
    without_at_sign = client.post("/api/find", files={"color": (None, "color.png"), "text": (None, "mug")})
    assert "color=@FILE" in without_at_sign.json()["detail"]
    without_type = client.post(f"/api/scenes/{scene['id']}/find", data={"text": "mug"})
    assert "application/json" in without_type.json()["detail"]
