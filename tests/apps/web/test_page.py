"""The page in Chromium."""

import base64
import io
import re
import shutil
from contextlib import contextmanager

import pytest
from helpers.sample_truth import BOXES
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from whichone import Frame

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE_MS = 90_000
DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, data] of Object.entries(files)) {
    dataTransfer.items.add(new File([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))], name));
  }
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=FLAGS) as browser:
        yield browser


@pytest.fixture
def tab(browser, server, remote):
    @contextmanager
    def tab(**options):
        """Fails on a script error, a breach of the security policy, or a request to another host."""
        faults = []
        with browser.new_context(base_url=server.url, **options) as context:
            page = context.new_page()
            page.set_default_timeout(PATIENCE_MS)
            page.on("pageerror", lambda error: faults.append(error))
            page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
            page.on("request", lambda sent: sent.url.startswith((server.url, "blob:", "data:")) or faults.append(sent))
            yield page
        assert faults == []

    return tab


@pytest.fixture
def page(tab):
    with tab() as page:
        yield opened(page)


def opened(page):
    page.goto("/")
    expect(page.locator("#scene-facts")).to_contain_text("640")
    return page


def say(page, text):
    page.get_by_label("Your sentence").fill(text)
    page.keyboard.press("Enter")


def spot(page, name):
    """Where the object's middle is on the screen."""
    picture, (x0, y0, x1, y1) = page.locator("#picture").bounding_box(), BOXES[name]
    scale = picture["width"] / 640
    return picture["x"] + scale * (x0 + x1) / 2, picture["y"] + scale * (y0 + y1) / 2


def expect_found(page, name):
    expect(page.locator(".object.found")).to_have_count(1)
    box, (x, y) = page.locator(".object.found").bounding_box(), spot(page, name)
    assert 0 < x - box["x"] < box["width"]
    assert 0 < y - box["y"] < box["height"]


def drop(page, files):
    page.evaluate(DROP, {name: base64.b64encode(data).decode() for name, data in files.items()})


def test_a_sentence_shows_the_object_its_grasp_its_roles_and_its_steps(page):
    say(page, "the mug behind the red box")
    expect_found(page, "mug_blue")
    expect(page.locator("#grasp")).to_be_visible()
    expect(page.locator("#caption")).to_contain_text("Best grasp")
    roles = [page.locator(f".word[data-role={role}]").first for role in ("name", "relation", "attribute", "other")]
    assert [word.locator("span").inner_text() for word in roles] == ["mug", "behind", "red", "the"]
    assert len({word.evaluate("word => getComputedStyle(word).color") for word in roles}) == 4
    page.locator("#steps").get_by_role("button", name="the red box", exact=True).hover()
    expect(page.locator("#canvas")).to_have_class("scored")
    expect_found(page, "cracker_box")
    page.mouse.move(0, 0)
    expect_found(page, "mug_blue")


def test_each_step_of_a_plan_is_marked_on_its_object(page):
    say(page, "put the banana and the ball in the bowl")
    expect(page.locator(".object.found")).to_have_count(2)
    expect(page.locator(".object.landmark")).to_have_count(1)
    expect(page.get_by_text(re.compile(r"1\. #\d+ place inside the bowl; 2\. #\d+ place inside"))).to_be_visible()
    for number, name in enumerate(("banana", "tennis_ball"), 1):
        label, (x, y) = page.get_by_text(f"step {number}", exact=True).bounding_box(), spot(page, name)
        assert abs(label["x"] - x) + abs(label["y"] - y) < 250


def test_a_question_is_answered_by_a_button_or_by_a_click_on_the_object(page):
    say(page, "pick up the mug")
    expect(page.locator(".object.asked")).to_have_count(2)
    page.locator(".options").get_by_role("button", name=re.compile("red|left")).click()
    expect_found(page, "mug_red")
    expect(page.locator(".options")).to_have_count(0)
    page.get_by_role("button", name="Start over").click()
    page.get_by_role("button", name="pick up the mug").click()
    expect(page.locator(".object.asked")).to_have_count(2)
    page.mouse.click(*spot(page, "mug_blue"))
    expect_found(page, "mug_blue")


def test_teaching_and_forgetting_by_keyboard_and_markup_stays_text(page, remote):
    name = "<b>dax</b> & co"
    page.get_by_role("button", name="Simulate").focus()
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#attributes li").first).to_contain_text("%")
    for _ in range(3):
        page.keyboard.press("Tab")
    page.keyboard.type(f"{name}\n")
    expect(page.locator("#words bdi")).to_have_text(name)
    page.keyboard.press("Escape")
    expect(page.locator(".object:focus")).to_have_count(1)
    say(page, "<img src=x> <i>mug</i>")
    expect(page.locator(".said.robot")).to_have_count(2)
    expect(page.locator(".said.person")).to_have_text("<img src=x> <i>mug</i>")
    expect(page.locator("#log :is(img, i), #sentence :is(img, i), #words b, #object-note b")).to_have_count(0)
    page.get_by_role("button", name="Forget").press("Enter")
    assert len(remote.get("/api/words").json()) == 1
    page.keyboard.press("Enter")
    expect(page.locator("#words li")).to_have_count(0)
    assert remote.get("/api/words").json() == []


def test_dropped_files_are_told_apart_and_a_bad_one_keeps_the_scene(page, files):
    drop(page, {"notes.png": b"no image"})
    expect(page.get_by_role("alert")).to_contain_text("not a PNG")
    expect(page.locator("#picture")).to_be_visible()
    drop(page, {"1_Depth.png": files["depth"], "info.json": files["camera"], "1.png": files["color"]})
    expect(page.get_by_role("alert")).to_be_hidden()
    expect(page.locator("#scene-facts")).to_contain_text("with depth")
    drop(page, {"a.png": files["color"], "b.png": files["depth"]})
    expect(page.get_by_role("dialog", name="Open an RGB-D set")).to_be_visible()


def test_a_photo_on_a_phone(tab):
    photo = io.BytesIO()
    Image.fromarray(Frame.sample().rgb).save(photo, "JPEG", quality=95)
    with tab(viewport={"width": 340, "height": 700}, has_touch=True, color_scheme="dark") as page:
        chosen = {"name": "IMG_1.jpg", "mimeType": "image/jpeg", "buffer": photo.getvalue()}
        opened(page).locator("#photo-file").set_input_files(chosen)
        expect(page.locator("#scene-facts")).to_contain_text("no depth")
        say(page, "the banana")
        expect_found(page, "banana")
        expect(page.locator("#caption")).to_contain_text("needs a frame with depth")
        say(page, "x" * 200)
        expect(page.locator(".said.robot")).to_have_count(3)
        assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_it_shows_progress_and_asks_for_the_token(tab):
    loading = {"status": "loading", "step": "Loading the models", "progress": 0.5, "simulator": True}

    def demand_token(route):
        if route.request.headers.get("authorization") == "Bearer open-sesame":
            route.continue_()
        else:
            route.fulfill(status=401, json={"detail": "no token"})

    with tab() as page:
        page.route("**/healthz", lambda route: route.fulfill(json=loading))
        page.route("**/api/**", demand_token)
        page.goto("/")
        expect(page.get_by_role("progressbar", name="Loading the models")).to_have_attribute("value", "0.5")
        loading["status"] = "ready"
        for token, hint in (("guess", "WHICHONE_TOKEN"), ("open-sesame", "wrong")):
            expect(page.locator("#token-hint")).to_contain_text(hint)
            page.locator("#token").fill(token)
            page.keyboard.press("Enter")
        expect(page.locator("#picture")).to_be_visible()


def test_the_api_docs_load_from_this_server_alone(tab):
    with tab() as page:
        page.goto("/docs")
        page.get_by_text("/api/find", exact=True).click()
        expect(page.get_by_text("The frame is not kept")).to_be_visible()
