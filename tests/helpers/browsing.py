"""Starting browsers, and doing on the page what a person does."""

import base64
import shutil
from contextlib import contextmanager, suppress
from itertools import count

import pytest
from helpers.sample_truth import BOXES
from playwright.sync_api import Error, expect

PROGRAMS = {"chromium": ("chromium", "chromium-browser", "google-chrome"), "firefox": ("firefox-esr", "firefox")}
OPTIONS = {
    "chromium": {
        "args": ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
    },
    # This channel drives a stock Firefox. The preferences spare it processes that no test needs.
    "firefox": {"channel": "moz-firefox", "firefox_user_prefs": {"dom.ipc.processPrelaunch.enabled": False}},
}
# A script cannot make the entries of a real drop, so these stand in for them.
DROP = """tree => {
  const fileOf = (name, data) => new File([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))], name);
  const readerOf = (entries) => ({ readEntries: (give) => give(entries.splice(0, 2)) });
  const entryOf = ([name, inside]) => typeof inside === "string"
    ? { name, isFile: true, file: (give) => give(fileOf(name, inside)) }
    : { name, isDirectory: true, createReader: () => readerOf(Object.entries(inside).map(entryOf)) };
  const dropped = Object.entries(tree);
  const dataTransfer = {
    types: ["Files"],
    items: dropped.map((one) => ({ webkitGetAsEntry: () => entryOf(one) })),
    files: dropped.filter(([, inside]) => typeof inside === "string").map((one) => fileOf(...one)),
  };
  document.dispatchEvent(Object.assign(new Event("drop"), { dataTransfer }));
}"""


def launched(playwright, name):
    if not (path := next(filter(None, map(shutil.which, PROGRAMS[name])), None)):
        pytest.skip(f"needs {name} on PATH")
    return getattr(playwright, name).launch(executable_path=path, **OPTIONS[name])


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def send(page, text):
    page.locator("#line").fill(text)
    page.keyboard.press("Enter")


def say(page, text):
    """Returns the robot's bubble."""
    send(page, text)
    expect(page.locator("#log")).to_have_attribute("aria-busy", "false")
    return page.locator(".said.robot").last


def drop(page, tree):
    """By name, the bytes of each file or the tree of each folder."""

    def encoded(inside):
        if isinstance(inside, bytes):
            return base64.b64encode(inside).decode()
        return {name: encoded(one) for name, one in inside.items()}

    page.evaluate(DROP, encoded(tree))


@contextmanager
def holding(page, pattern):
    """Requests get no reply. Yields a function that waits for the next one and gives its route."""
    held, given = [], count()

    def next_held():
        index = next(given)
        for _ in range(3000):
            if index < len(held):
                return held[index]
            page.wait_for_timeout(20)
        pytest.fail(f"no request for {pattern} came")

    page.route(pattern, lambda route: held.append(route))
    yield next_held
    for route in held:
        with suppress(Error):  # it has had its reply
            route.abort()
    page.unroute(pattern)


def spot(page, name):
    """Where the middle of one of the sample's objects is on the screen."""
    picture, (x0, y0, x1, y1) = page.locator("#picture").bounding_box(), BOXES[name]
    scale = picture["width"] / 640
    return picture["x"] + scale * (x0 + x1) / 2, picture["y"] + scale * (y0 + y1) / 2


def expect_on(page, selector, *names):
    """The selector's shapes lie over these objects, and there are no others."""
    expect(page.locator(selector)).to_have_count(len(names))
    boxes = [shape.bounding_box() for shape in page.locator(selector).all()]
    for x, y in (spot(page, name) for name in names):
        assert any(0 < x - box["x"] < box["width"] and 0 < y - box["y"] < box["height"] for box in boxes)
