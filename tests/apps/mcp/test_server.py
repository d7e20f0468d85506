"""The SDK's own client drives the command, in a second process."""

import base64
import io
import json
import os
import shutil
import sys
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from anyio.from_thread import start_blocking_portal
from helpers.ros_messages import PERIOD_NS, START_NS, record
from helpers.sample_truth import POSITIONS_M
from mcp import Client, StdioServerParameters
from PIL import Image

from whichone import Frame, Memory
from whichone.export.drawing import AMBER, CYAN, GREEN

SAMPLE = Frame.sample()


class Planner:
    def __init__(self, portal, client):
        self.call = partial(portal.call, client.call_tool)
        self.tools = {tool.name: tool for tool in portal.call(client.list_tools).tools}

    def __call__(self, tool, **arguments):
        """The structured reply. Every one must also come as text, and with a picture."""
        reply = self.call(tool, arguments)
        assert not reply.is_error, reply.content
        text, picture = reply.content
        assert json.loads(text.text) == reply.structured_content
        assert len(text.text) < 3000
        self.overlay = np.array(Image.open(io.BytesIO(base64.b64decode(picture.data))), dtype=int)
        return reply.structured_content

    def error_of(self, tool, **arguments):
        reply = self.call(tool, arguments)
        assert reply.is_error
        return reply.content[0].text

    def sees(self, colour):
        return np.count_nonzero(np.abs(self.overlay - colour).max(axis=2) < 40) > 100


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """The folder that may be read. Beside it, `private` has the same scene and recording."""
    home = tmp_path_factory.mktemp("mcp")
    SAMPLE.save(home / "private" / "table")
    blank = replace(SAMPLE, rgb=np.zeros_like(SAMPLE.rgb))
    record(home / "private", "mcap", [blank, SAMPLE, blank])
    return shutil.copytree(home / "private", home / "frames")


@pytest.fixture(scope="module")
def planner(root):
    arguments = ["-m", "whichone", "mcp", str(root), "--memory", str(root.parent / "words.sqlite")]
    command = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    stray = []

    async def note_what_is_not_protocol(message):
        if isinstance(message, Exception):
            stray.append(message)

    client = Client(command, read_timeout_seconds=300, message_handler=note_what_is_not_protocol)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Planner(portal, client)
    assert stray == []


@pytest.fixture(scope="module")
def table(planner):
    return partial(planner, scene_id=planner("look", path="table")["scene_id"])


def distance_m(pose, name):
    truth = np.append(POSITIONS_M[name], 1)
    truth = SAMPLE.camera_to_base @ truth if pose["frame"] == "base" else truth
    return np.linalg.norm(truth[:3] - pose["position_m"])


def test_every_tool_has_a_schema_and_says_whether_it_can_store_a_word(planner, root):
    assert list(planner.tools) == ["look", "find", "answer", "ask", "grasps", "teach"]
    assert all(tool.output_schema["properties"] for tool in planner.tools.values())
    storing = [name for name, tool in planner.tools.items() if not tool.annotations.read_only_hint]
    assert storing == ["find", "answer", "teach"]
    assert str(root.resolve()) in planner.tools["look"].description


def test_a_question_leads_to_a_plan_and_a_grasp(planner, table):
    asked = table("find", text="pick up the mug")
    assert (asked["status"], asked["plan"], len(asked["in_question"])) == ("ambiguous", [], 2)
    assert asked["question"]["text"] in asked["message"]
    assert planner.sees(AMBER)
    assert table("ask", text="how many mugs are there?")["value"] == 2

    found = table("answer", text="the red one")
    ((mug,), (step,)) = found["objects"], found["plan"]
    assert (step["verb"], step["object_id"]) == ("pick", mug["id"])
    assert distance_m(mug["pose"], "mug_red") < 0.03
    assert planner.sees(GREEN)
    assert not planner.sees(CYAN)

    grasps = table("grasps", object_id=mug["id"], count=2)
    assert (grasps["in_plan"], len(grasps["ranked"]), grasps["ranked"][0]["pose"]["frame"]) == (True, 2, "base")
    assert distance_m(grasps["ranked"][0]["pose"], "mug_red") < 0.07
    assert planner.sees(CYAN)


def test_a_suction_cup_gets_grasps_of_its_own(table):
    (box,) = table("find", text="pick up the red box")["objects"]
    grasps = table("grasps", object_id=box["id"], gripper="suction")
    assert (grasps["in_plan"], {grasp["kind"] for grasp in grasps["ranked"]}) == (True, {"suction"})


def test_a_question_about_a_landmark_shows_the_landmarks_and_pointing_answers_it(table):
    mugs = table("find", text="the mug")["in_question"]
    assert set(mugs) <= set(table("find", text="put the ball next to the mug")["in_question"])
    (step,) = table("answer", object_id=mugs[1])["plan"]
    assert step["destination"]["object_ids"] == [mugs[1]]


@pytest.mark.parametrize("text", ["the banana", "don't pick up the banana", "pick up the banana when I say go"])
def test_without_an_order_for_now_there_is_no_plan(table, text):
    (step,) = table("find", text="pick up the banana")["plan"]
    assert table("find", text=text)["plan"] == []
    assert not table("grasps", object_id=step["object_id"])["in_plan"]


def test_a_chosen_frame_of_a_recording(planner):
    scene = planner("look", path="drive", frame_index=1)
    assert scene["stamp_ns"] == START_NS + PERIOD_NS
    (banana,) = planner("find", scene_id=scene["scene_id"], text="the banana")["objects"]
    assert banana["pose"]["frame"] == "camera"
    assert distance_m(banana["pose"], "banana") < 0.03
    assert "from 0 to 2" in planner.error_of("look", path="drive", frame_index=3)


def test_a_taught_name_is_stored_and_holds_in_another_scene(planner, table, root):
    (can,) = table("find", text="the can")["objects"]
    assert table("teach", object_id=can["id"], text="my dax")["views"] == 1
    assert [word.text for word in Memory(root.parent / "words.sqlite").words()] == ["my dax"]

    scene = planner("look", path="table/color.png", depth="table/depth.png", camera=[680, 680, 319.5, 239.5])
    assert "read as millimetres" in scene["warnings"][0]
    (found,) = planner("find", scene_id=scene["scene_id"], text="my dax")["objects"]
    assert distance_m(found["pose"], "soup_can") < 0.03


@pytest.mark.parametrize(
    ("path", "argument", "outside"),
    [
        ("table", "path", "table"),
        ("table", "path", "drive"),
        ("table", "depth", "table/depth.png"),
        ("table", "camera", "table/camera.json"),
        ("table", "camera_to_base", "table/camera.json"),
        ("drive", "camera", "table/camera.json"),
        ("drive", "camera_to_base", "table/camera.json"),
    ],
)
def test_no_argument_names_a_file_outside(planner, root, path, argument, outside):
    for name in (f"../private/{outside}", str(root.parent / "private" / outside)):
        assert "leads outside" in planner.error_of("look", **{"path": path, argument: name})


@pytest.mark.parametrize("folder", ["table", "drive"])
def test_no_file_of_a_folder_is_a_link_to_outside(planner, root, folder):
    for private in (root.parent / "private" / folder).iterdir():
        copy = shutil.copytree(root / folder, root / f"{private.name}-linked")
        (copy / private.name).unlink()
        (copy / private.name).symlink_to(private)
        assert f"{private.name} leads outside" in planner.error_of("look", path=copy.name)


@pytest.mark.parametrize(
    ("tool", "arguments", "remedy"),
    [
        ("look", {"path": "drive", "frame": 1}, "it takes path, frame_index"),
        ("look", {"path": "drive", "frame_index": 10**6}, "less than or equal to 10000"),
        ("look", {"path": "drive", "depth": "table/depth.png"}, "depth_topic"),
        ("look", {"path": "table", "frame_index": 1}, "leave out frame_index"),
        ("look", {"path": "drive", "target_frame": "base_link"}, "/tf"),
        ("look", {"path": "table", "register_depth": True}, "depth camera"),
        ("look", {"path": "."}, "`path`, `depth` and `camera`"),
        ("look", {"path": "table", "camera": []}, "fx"),
        ("find", {"scene_id": "table", "text": "the mug"}, "call look"),
        ("answer", {}, "exactly one of"),
        ("grasps", {"object_id": 99}, "ids are"),
        ("grasps", {"object_id": 0, "gripper": "suction", "max_opening_m": 0.05}, "leave out max_opening_m"),
    ],
)
def test_a_mistake_is_told_with_its_remedy(planner, table, tool, arguments, remedy):
    scene = {} if tool == "look" else table.keywords
    assert remedy in planner.error_of(tool, **scene | arguments)
