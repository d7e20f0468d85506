"""The page in Chromium and in Firefox. A tab costs seconds, so each browser's tests share one."""

import io
import re

import numpy as np
import pytest
from helpers.browsing import PROGRAMS, drop, expect_on, holding, launched, press, say, send, spot
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from whichone import Frame
from whichone.base.boxes import box_intersections

PATIENCE_MS = 90_000
DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 340, "height": 700}

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="module", params=PROGRAMS)
def tab(request, playwright, server):
    """With its script errors, breaches of the security policy and requests to other hosts."""
    with launched(playwright, request.param) as browser:
        context, faults = browser.new_context(base_url=server.url, viewport=DESKTOP), []
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: re.search("Content.Security.Policy", line.text) and faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith((server.url, "blob:", "data:")) or faults.append(sent))
        page.goto("/")
        expect(page.locator("#scene-title")).to_have_text("Camera")
        yield page, faults


@pytest.fixture
def any_page(tab, remote):
    """On whatever scene the last test left."""
    page, faults = tab
    page.evaluate("document.querySelector('dialog[open]')?.close(); document.getElementById('line').value = ''")
    yield page
    page.unroute_all()
    found, faults[:] = list(faults), []
    assert found == []


@pytest.fixture
def page(any_page):
    """On the sample, with nothing said."""
    title = any_page.locator("#scene-title")
    press(any_page, "Start over" if title.inner_text() == "Sample" else "Sample")
    expect(title).to_have_text("Sample")
    return any_page


def test_a_sentence_shows_the_object_its_grasp_its_roles_and_its_steps(page):
    say(page, "the mug behind the red box")
    expect_on(page, ".object.found", "mug_blue")
    expect(page.locator("#grasp")).to_be_visible()
    expect(page.locator("#caption")).to_contain_text("Best grasp")
    roles = [page.locator(f".word[data-role={role}]").first for role in ("name", "relation", "attribute", "other")]
    assert [word.locator("span").inner_text() for word in roles] == ["mug", "behind", "red", "the"]
    assert len({word.evaluate("word => getComputedStyle(word).color") for word in roles}) == 4
    page.locator("#steps").get_by_role("button", name="the red box", exact=True).hover()
    expect(page.locator("#canvas")).to_have_class("scored")
    expect_on(page, ".object.found", "cracker_box")
    page.mouse.move(0, 0)
    expect_on(page, ".object.found", "mug_blue")


def test_fixtures_steps_destinations_and_a_lack_of_room_are_drawn(page):
    reply = say(page, "put the ball in the bowl and then put the box in the red mug")
    expect(page.locator("#labels .of-fixture", has_text="table")).to_be_visible()
    expect_on(page, ".object.found", "tennis_ball", "cracker_box")
    expect(page.locator("#labels .found")).to_have_text(["step 2", "step 1"])
    expect_on(page, ".object.landmark", "bowl_green")
    place, bowl = (page.locator(shape).bounding_box() for shape in ("#places .place", ".object.landmark"))
    assert bowl["x"] < place["x"] < place["x"] + place["width"] < bowl["x"] + bowl["width"]
    expect_on(page, ".object.full", "mug_red")
    expect(reply.locator("li")).to_have_text([re.compile("ball inside the bowl$"), re.compile("no room in the red ")])


@pytest.mark.parametrize("text", ["put the ball left of the bowl", "put the mugs in the bowl"])
def test_the_label_of_a_place_covers_no_other(page, text):
    say(page, text)
    expect(page.locator("#labels .place").first).to_contain_text("here")
    boxes = [label.bounding_box() for label in page.locator("#labels :is(.found, .place)").all()]
    corners = np.array([[box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"]] for box in boxes])
    assert not np.triu(box_intersections(corners, corners), 1).any()


def test_a_question_marks_what_it_is_about_and_takes_a_button_or_a_click(page, remote):
    say(page, "put the ball left of the mug")
    expect_on(page, ".object.asked", "mug_red", "mug_blue")
    page.mouse.dblclick(*spot(page, "mug_blue"))
    expect_on(page, ".object.landmark", "mug_blue")
    expect(page.locator(".said.person")).to_have_text(["put the ball left of the mug", re.compile(r"\(the blue \w+\)")])
    press(page, "Start over")
    with holding(page, "**/say") as next_held:
        send(page, text := "pick up the mug by the handle")
        line = next_held()
        turn = remote.post(line.request.url, json={"text": text, "afresh": True}).json()
        line.fulfill(json=turn | {"shown": []})  # as if each were too unlikely to be shown
    expect_on(page, ".object.asked", "mug_red", "mug_blue")
    page.locator(".options").get_by_role("button", name=re.compile("red|left")).click()
    expect_on(page, ".object.found", "mug_red")
    expect(page.locator(".plan").last).to_have_text(re.compile(r"^Pick up the red \w+ \(held by the handle\)$"))
    expect(say(page, "what is next to the box?")).to_have_attribute("data-status", "")
    expect(page.locator(".options")).to_have_count(0)


def test_a_card_follows_teaching_and_forgetting_in_any_tab_and_markup_stays_text(page, remote):
    name = "<b>dax</b> & co"
    page.get_by_role("button", name="Simulate").focus()
    page.keyboard.press("Tab")
    assert page.locator(".object:focus").evaluate("one => getComputedStyle(one).stroke") == "rgb(255, 255, 255)"
    expect(page.locator(".object:focus")).to_have_css("outline-style", "solid")
    page.route("**/objects/*", lambda route: route.fulfill(json=route.fetch().json() | {"unknown": True}))
    page.keyboard.press("Enter")
    expect(page.locator("#object-title")).to_have_text(re.compile("^Red .*box$"))
    expect(page.locator("#description")).to_contain_text("new to me")
    page.locator("#name").fill(name)
    page.keyboard.press("Enter")
    expect(page.locator("#object-title")).to_have_text(name)
    expect(page.locator("#description")).not_to_contain_text("new to me")
    expect(page.locator("#object-note")).to_contain_text("I will remember")
    expect(page.locator("#words bdi")).to_have_text(name)
    say(page, "<img src=x> <i>mug</i>")
    expect(page.locator("#log :is(img, i), #sentence :is(img, i), #words b, #object-card b")).to_have_count(0)

    other = page.context.new_page()
    other.route("**/api/live", lambda route: route.fulfill(status=422, json={"detail": "a scene is not needed"}))
    other.goto("/")
    expect(other.locator("#words bdi")).to_have_text(name)
    page.get_by_role("button", name=f"Forget: {name}").dblclick()
    assert len(remote.get("/api/words").json()) == 1
    other.get_by_role("button", name=f"Forget: {name}").press("Enter")
    press(other, f"Forget for good: {name}")
    expect(page.locator("#words li")).to_have_count(0)
    other.close()
    expect(page.locator("#object-note")).to_be_empty()
    expect(page.locator("#description")).to_contain_text("new to me")
    page.locator("#name").press("Escape")
    expect(page.locator(".object:focus")).to_have_count(1)


def test_a_slow_reply_stays_off_the_next_objects_card(page):
    page.mouse.click(*spot(page, "tennis_ball"))
    with holding(page, "**/teach") as next_held:
        page.locator("#name").fill("dax")
        page.keyboard.press("Enter")
        lesson = next_held()
        page.mouse.click(*spot(page, "bowl_green"))
        lesson.fulfill(status=422, json={"detail": "that is no name"})
    expect(page.locator("#words-note")).to_contain_text("no name")
    expect(page.locator("#object-note")).to_be_empty()
    press(page, "Close")


def test_a_line_is_sent_once_and_comes_back_if_the_server_is_down_or_frozen(page):
    page.route(re.compile("/say$|/healthz$"), lambda route: route.abort())
    page.locator("#line").fill("the banana")
    page.get_by_role("button", name="Send").dblclick()
    expect(page.locator("#server-problem")).to_contain_text("does not answer")
    expect(page.locator("#line")).to_have_value("the banana")
    expect(page.locator(".said.person")).to_have_count(1)
    page.unroute_all()
    expect(page.locator("#server-problem")).to_be_hidden()
    with holding(page, re.compile("/say$|/simulate$")) as next_held:
        for starts, stops in (("Send", "Stop waiting"), ("Simulate", "Cancel")):
            press(page, starts)
            next_held()
            press(page, stops)
    expect(page.locator("#working")).to_be_hidden()
    expect(page.locator("#line")).to_have_value("the banana")
    press(page, "Send")
    expect_on(page, ".object.found", "banana")


def test_a_line_typed_while_a_frame_opens_goes_to_that_frame_or_to_none(page):
    with holding(page, "**/api/simulate") as next_held:
        press(page, "Simulate")
        send(page, "the banana")
        next_held().fulfill(status=429, json={"detail": "DELETE one of yours"})
        expect(page.locator("#scene-problem")).to_contain_text("Try again in a minute")
        expect(page.locator("#line")).to_have_value("the banana")
        expect(page.locator(".said.person")).to_have_count(0)
    with holding(page, "**/api/sample") as next_held:
        press(page, "Sample")
        press(page, "Send")
        next_held().continue_()
    expect_on(page, ".object.found", "banana")


def test_a_reload_shows_progress_and_asks_for_the_token_again_after_escape(page, remote):
    loading = remote.get("/healthz").json() | {"status": "loading", "step": "Loading the models", "progress": 0.5}

    def demand_token(route):
        if route.request.headers.get("authorization") == "Bearer open-sesame":
            route.continue_()
        else:
            route.fulfill(status=401, json={"detail": "send the header 'Authorization: Bearer TOKEN'"})

    say(page, "the banana")
    page.route("**/healthz", lambda route: route.fulfill(json=loading))
    page.route("**/api/**", demand_token)
    page.reload()
    expect(page.get_by_role("progressbar", name="Loading the models")).to_have_attribute("value", "0.5")
    loading["status"] = "ready"
    expect(page.locator("#token")).to_be_visible()
    page.keyboard.press("Escape")
    press(page, "Enter the token")
    expect(page.locator("body")).not_to_contain_text("Authorization")
    for token, hint in (("guess", "whoever started"), ("open-sesame", "wrong")):
        expect(page.locator("#token-hint")).to_contain_text(hint)
        page.locator("#token").fill(token)
        page.keyboard.press("Enter")
    expect_on(page, ".object.found", "banana")
    expect(page.locator("#server-problem")).to_be_hidden()


def test_dropped_files_and_folders_are_told_apart_or_asked_about(page, files):
    color, depth, dialog = files["color"], files["depth"], page.locator("#set-dialog")
    for tree, cause in (({"notes.png": b"no image"}, "notes.png is not a PNG"), ({"scene": {}}, "folder is empty")):
        drop(page, tree)
        expect(page.locator("#scene-problem")).to_contain_text(cause)
    for tree, doubt in (
        ({"0001.png": depth}, "is depth"),
        ({"camera.json": files["camera"]}, "describes a camera"),
        ({"scene": {"color.png": color, "depth.png": depth, "objects.json": b'[{"id": 1}]'}}, "no camera file"),
    ):
        drop(page, tree)
        expect(dialog).to_contain_text(doubt)
        page.keyboard.press("Escape")
    expect(page.locator("#scene-title")).to_have_text("Sample")
    sequence = {"rgb": {"1.png": color, "2.png": b""}, "depth": {"1.png": depth}, "rgb.txt": b"1 rgb/1.png"}
    drop(page, {"depth_camera_run": sequence | {"info.json": files["camera"]}})
    expect(page.locator("#scene-title")).to_have_text("depth_camera_run, the first of 2 frames")
    expect(page.locator("#scene-facts")).to_contain_text("with depth")
    press(page, "RGB-D set…")
    assert dialog.locator("[type=file]").evaluate_all("all => all.map((one) => one.files.length)") == [0, 0, 0]


def test_a_set_that_cannot_be_used_gets_a_remedy_in_the_dialogs_words(any_page, files, tmp_path):
    page = any_page
    press(page, "RGB-D set…")
    for field in ("color", "depth"):
        (tmp_path / f"{field}.png").write_bytes(files[field])
        page.locator(f"[name={field}]").set_input_files(tmp_path / f"{field}.png")
    press(page, "Open")
    expect(page.locator("#scene-problem")).to_contain_text("intrinsics; give “Camera”")
    press(page, "Change the files…")
    page.locator("[name=numbers]").fill("680, 680, 319.5, 239.5")
    (tmp_path / "depth.png").unlink()
    press(page, "Open")
    expect(page.locator("#scene-problem")).to_contain_text("“depth.png” was changed or moved")
    expect(page.locator("#server-problem")).to_be_hidden()


def test_an_upload_on_a_phone_outlasts_a_visit_to_the_api_docs(any_page, files, tmp_path):
    page = any_page
    page.set_viewport_size(PHONE)
    drop(page, {"1_Depth.png": files["depth"], "camera.json": files["camera"], "mine.png": files["color"]})
    expect(page.locator("#scene-title")).to_have_text("mine.png")
    say(page, "don't " + "x" * 200)
    say(page, "pick up the mug")
    assert page.locator("#composer").evaluate("row => row.getBoundingClientRect().bottom") <= PHONE["height"]
    page.locator(".options").evaluate("row => row.append(...Array.from(Array(8), () => row.lastChild.cloneNode(true)))")
    assert page.locator(".options").bounding_box()["height"] < 70
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    page.set_viewport_size(DESKTOP)

    page.get_by_role("link", name="API docs").click()
    page.get_by_text("/api/find", exact=True).click()
    page.get_by_role("button", name="Try it out").click()
    for field, content in files.items():
        (tmp_path / field).write_bytes(content)
        page.locator(f"[data-property-name={field}] [type=file]").set_input_files(tmp_path / field)
    press(page, "Execute")
    expect(page.locator(".live-responses-table .response .response-col_status")).to_have_text("200")

    page.goto("/")
    expect(page.locator("#scene-title")).to_have_text("mine.png")
    expect(page.locator(".said.person")).to_have_count(2)
    page.locator(".options").get_by_role("button", name=re.compile("red|left")).click()
    expect_on(page, ".object.found", "mug_red")


def test_the_live_view_keeps_a_request_on_its_object_and_shows_when_frames_stop(any_page):
    page = any_page
    press(page, "Camera")
    expect(page.locator("#scene-title")).to_have_text("Camera")
    say(page, "the banana")
    banana = page.locator(".object.found")
    id_, outline = banana.evaluate("one => [one.dataset.id, one.getAttribute('d')]")
    expect(banana).not_to_have_attribute("d", outline)
    expect(banana).to_have_attribute("data-id", id_)
    page.route("**/next", lambda route: route.fulfill(status=422, json={"detail": "the camera sends no frames"}))
    expect(page.locator("#live-problem")).to_contain_text("sends no frames")
    expect(page.locator("#live-state")).to_have_text("No new frames")
    press(page, "Pause")
    expect(page.locator("#live-state")).to_have_text("Paused")


@pytest.mark.parametrize("tab", ["chromium"], indirect=True)  # the detector is slow
def test_a_photo_has_objects_and_no_grasp(any_page):
    page, photo = any_page, io.BytesIO()
    Image.fromarray(Frame.sample().rgb).save(photo, "JPEG", quality=95)
    chosen = {"name": "IMG_1.jpg", "mimeType": "image/jpeg", "buffer": photo.getvalue()}
    page.locator("#photo-file").set_input_files(chosen)
    expect(page.locator("#scene-facts")).to_contain_text("no depth")
    say(page, "the banana")
    expect_on(page, ".object.found", "banana")
    expect(page.locator("#caption")).to_contain_text("needs a frame with depth")
