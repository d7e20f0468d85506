import json
from dataclasses import replace

import numpy as np
import pytest
import supervision
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pycocotools import mask as coco
from scipy.spatial.transform import Rotation

from whichone import Frame, InputError
from whichone.export import MaskJson, ResultJson, from_detections, to_detections

CAMERA_TO_BASE = np.array([[0, 0, 1, 0.1], [-1, 0, 0, 0.2], [0, -1, 0, 0.7], [0, 0, 0, 1]])


@pytest.fixture(scope="module")
def scene(grounder):
    return grounder.look(replace(Frame.sample(), camera_to_base=None))


@given(arrays(bool, st.tuples(st.integers(1, 9), st.integers(1, 9))), st.sampled_from([1, 7, 60]))
def test_masks_are_encoded_as_pycocotools_encodes_them(small, scale):
    mask = small.repeat(scale, 0).repeat(scale, 1)
    expected = coco.encode(np.asfortranarray(mask.astype(np.uint8)))
    encoded = MaskJson.of(mask)
    assert (list(encoded.size), encoded.counts.encode()) == (expected["size"], expected["counts"])
    assert np.array_equal(encoded.decode(), mask)


@pytest.mark.parametrize("counts", ["", "12", "~" * 500, "é"])
def test_counts_of_another_mask_are_refused(counts):
    with pytest.raises(InputError, match="run-length"):
        MaskJson(size=(10, 10), counts=counts).decode()


def test_a_found_result_holds_the_object_and_reads_back(scene):
    result = scene.find("pick up the banana")
    text = ResultJson.of(result, grasps=scene.grasps(result.object)).model_dump_json()
    report = json.loads(text)
    assert (report["version"], report["status"], report["action"]["verb"]) == (1, "found", "pick")
    assert report["object"]["box"] == list(result.object.box)
    assert np.allclose(report["object"]["position_m"], result.object.position_m, atol=1e-5)
    assert np.array_equal(coco.decode(report["object"]["mask"]), result.object.mask)
    assert [each["object"]["id"] for each in report["candidates"]] == [each.object.id for each in result.candidates]
    assert report["grasps"]["ranked"][0]["pose"]["frame"] == "camera"
    assert ResultJson.model_validate_json(text).model_dump_json() == text


@pytest.mark.parametrize("text", ["the elephant", "don't pick the banana", "", "\N{BANANA}"])
def test_other_statuses_have_no_object_and_no_action(scene, text):
    report = json.loads(scene.find(text).to_json())
    assert report["status"] != "found"
    assert (report["object"], report["objects"], report["action"]) == (None, [], None)


def test_with_extrinsics_the_object_also_comes_in_the_base_frame(scene):
    result = scene.find("the banana")
    view = replace(scene.view, frame=replace(scene.frame, camera_to_base=CAMERA_TO_BASE))
    moved = replace(scene, context=replace(scene.context, view=view))
    pose = ResultJson.of(replace(result, scene=moved)).object.pose_in_base
    x, y, z = result.object.position_m
    assert pose.frame == "base"
    assert np.allclose(pose.position_m, (z + 0.1, 0.2 - x, 0.7 - y), atol=1e-4)
    own_axes = Rotation.from_quat(result.object.orientation_xyzw).as_matrix()
    assert np.allclose(
        Rotation.from_quat(pose.orientation_xyzw).as_matrix(), CAMERA_TO_BASE[:3, :3] @ own_axes, atol=1e-3
    )


def test_every_field_is_documented(request):
    page = (request.config.rootpath / "docs" / "output.md").read_text()
    schema = ResultJson.model_json_schema(mode="serialization")
    names = {name for model in (schema, *schema["$defs"].values()) for name in model.get("properties", ())}
    assert {name for name in names if f"`{name}`" not in page} == set()


def test_detections_go_out_and_come_back(grounder, scene):
    detections = to_detections(scene.objects)
    assert np.array_equal(detections.area, [thing.mask.sum() for thing in scene.objects])
    assert supervision.MaskAnnotator().annotate(scene.frame.rgb.copy(), detections).shape == scene.frame.rgb.shape
    again = grounder.look(scene.frame, **from_detections(detections[::-1]))
    assert [thing.box for thing in again.objects] == [thing.box for thing in reversed(scene.objects)]
    boxed = grounder.look(scene.frame, **from_detections(supervision.Detections(xyxy=detections.xyxy)))
    assert [thing.box for thing in boxed.objects] == [thing.box for thing in scene.objects]


def test_no_detections_means_no_objects(grounder, scene):
    assert grounder.look(scene.frame, **from_detections(to_detections([]))).objects == ()
