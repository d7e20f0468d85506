"""The live view's API, on frames that the test hands out one by one."""

from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient
from helpers.moving_banana import with_banana_moved

from whichone import InputError
from whichone.apps.web import LiveView, create_app


def test_a_request_stays_on_its_object_while_it_moves_hides_and_the_camera_fails(grounder):
    shifts_px = iter((0, -30, -60, "unplugged", None, -60))

    def newest():
        if (shift_px := next(shifts_px)) == "unplugged":
            raise InputError("the camera sends no frames")
        return with_banana_moved(shift_px)

    def chosen_in_next_frame():
        client.post(f"{path}/next").raise_for_status()
        return client.get(f"{path}/turn").json()["result"]["object"]

    app = create_app(lambda: grounder, live=LiveView(SimpleNamespace(newest=newest)))
    with TestClient(app, base_url="http://localhost") as client:
        path = f"/api/scenes/{client.post('/api/live').json()['id']}"
        banana = client.post(f"{path}/find", json={"text": "pick up the nearest thing"}).json()["object"]
        for shift_px in (-30, -60):
            moved = chosen_in_next_frame()
            assert (moved["id"], moved["box"][0]) == (banana["id"], pytest.approx(banana["box"][0] + shift_px, abs=5))
        assert "no frames" in client.post(f"{path}/next").json()["detail"]
        assert chosen_in_next_frame() is None
        assert chosen_in_next_frame()["id"] == banana["id"]


def test_a_question_is_answered_some_frames_later(remote):
    path = f"/api/scenes/{remote.post('/api/live').json()['id']}"
    asked = remote.post(f"{path}/say", json={"text": "pick up the mug"}).json()
    for _ in range(2):
        remote.post(f"{path}/next").raise_for_status()
    mug = asked["shown"][1]["object_id"]
    assert remote.post(f"{path}/say", json={"object_id": mug}).json()["result"]["action"]["object_id"] == mug


def test_without_a_camera_there_is_no_live_scene_and_no_next_frame(client):
    path = f"/api/scenes/{client.post('/api/sample').json()['id']}"
    assert [client.post(one).status_code for one in ("/api/live", f"{path}/next")] == [409, 409]
