import asyncio
import threading
from contextlib import contextmanager
from functools import partial

import httpx
import pytest

from whichone import SetupError
from whichone.apps.serving.errors import ServingError
from whichone.apps.serving.scenes import SceneStore
from whichone.apps.web import Limits, create_app
from whichone.apps.web.problems import response_to

pytestmark = pytest.mark.anyio

MULTIPART = {"Content-Type": "multipart/form-data; boundary=b"}
PART_HEAD = b'--b\r\nContent-Disposition: form-data; name="color"; filename="a"\r\n\r\n'


@pytest.fixture
def anyio_backend():
    return "asyncio"


def never():
    raise SetupError("no models here")


@contextmanager
def loading(load=never, **limits):
    """A client of an application whose models load only once the event is set."""
    release = threading.Event()
    app = create_app(lambda: release.wait(120) and load(), limits=Limits(**limits))
    try:
        yield httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost"), release
    finally:
        release.set()


async def test_a_full_queue_turns_the_next_away_and_then_serves_those_in_it(grounder):
    with loading(lambda: grounder, queue=3) as (client, release):
        requests = [asyncio.create_task(client.get("/api/words")) for _ in range(4)]
        refused = await next(asyncio.as_completed(requests))
        assert (refused.status_code, refused.headers["retry-after"]) == (429, "1")
        health = (await client.get("/healthz")).json()
        assert (health["status"], health["progress"]) == ("loading", 0)
        release.set()
        assert sorted(response.status_code for response in await asyncio.gather(*requests)) == [200, 200, 200, 429]
        assert (await client.get("/api/words")).status_code == 200
        assert (await client.get("/healthz")).json()["status"] == "ready"


async def test_a_request_whose_turn_does_not_come_gets_503():
    with loading(wait_s=0.01) as (client, _):
        response = await client.get("/api/words")
        assert response.status_code == 503
        assert "still loading" in response.json()["detail"]


async def test_models_that_fail_to_load_are_reported():
    with loading() as (client, release):
        release.set()
        assert (await client.get("/api/words")).json() == {"detail": "no models here"}
        assert (await client.get("/healthz")).status_code == 503


@pytest.mark.parametrize("stated", [{"Content-Length": "1000000"}, {}], ids=["stated", "chunked"])
async def test_an_upload_past_the_limit_is_not_read_to_its_end(stated):
    sent = []

    async def body():
        yield PART_HEAD
        for _ in range(1000):
            sent.append(1000)
            yield bytes(1000)

    with loading(upload_bytes=10_000) as (client, _):
        response = await client.post("/api/scenes", content=body(), headers=MULTIPART | stated)
    assert response.status_code == 413
    assert "10,000 bytes" in response.json()["detail"]
    assert sum(sent) <= (0 if stated else 10_000)


async def test_json_has_a_smaller_limit_than_files():
    with loading() as (client, _):
        assert (await client.post("/api/scenes/any/find", json={"text": "a" * 100_000})).status_code == 413


async def test_a_stalled_upload_loses_its_place():
    async def body():
        yield PART_HEAD
        await asyncio.sleep(60)

    with loading(upload_s=0.01, queue=1) as (client, _):
        for _ in range(2):
            assert (await client.post("/api/scenes", content=body(), headers=MULTIPART)).status_code == 408


class Clock:
    now_s = 0

    def __call__(self):
        return self.now_s


def status_of(action):
    with pytest.raises(ServingError) as caught:
        action()
    return response_to(caught.value).status_code


@pytest.mark.parametrize("limit", [{"scenes": 2}, {"scene_bytes": 5 * 2**20}], ids=["count", "bytes"])
def test_a_new_scene_displaces_the_longest_idle_but_none_in_use(sample_scene, limit):
    clock = Clock()
    store = SceneStore(Limits(**limit, protected_s=100), clock)
    add = partial(store.add, sample_scene.frame, lambda _: sample_scene)
    first, second = add(), add()
    clock.now_s = 99
    assert status_of(add) == 429
    chat = store.chat(first)
    clock.now_s = 101
    third = add()
    assert status_of(partial(store.chat, second)) == 404
    assert store.chat(first) is chat is not store.chat(third)


def test_a_frame_that_fails_displaces_nothing(sample_scene):
    store = SceneStore(Limits(scenes=1, protected_s=0))
    kept = store.add(sample_scene.frame, lambda _: sample_scene)
    with pytest.raises(SetupError):
        store.add(sample_scene.frame, lambda _: never())
    assert store.chat(kept).scene is sample_scene


def test_an_idle_scene_expires(sample_scene):
    clock = Clock()
    store = SceneStore(Limits(kept_s=100), clock)
    kept = store.add(sample_scene.frame, lambda _: sample_scene)
    clock.now_s = 101
    assert status_of(partial(store.chat, kept)) == 404
