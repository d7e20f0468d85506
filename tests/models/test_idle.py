import subprocess
import sys
import threading

import numpy as np

from whichone import Frame
from whichone.models.idle import idle_work
from whichone.models.siglip import SigLIP


def test_working_ahead_leaves_nothing_to_embed_and_changes_no_answer(grounder, monkeypatch):
    text = "the mug behind the red box"
    plain = grounder.look(Frame.sample()).find(text)
    scene = grounder.look(Frame.sample())
    scene.work_ahead().result()
    monkeypatch.delattr(SigLIP, "embed_images")
    assert np.allclose(scene.find(text).belief.probabilities, plain.belief.probabilities, atol=1e-4)


def test_a_request_breaks_off_a_network_and_the_step_is_done_afterwards(models):
    begun, requested, broken_off, log = threading.Event(), threading.Event(), threading.Event(), []

    def step():
        begun.set()
        requested.wait()
        try:
            models.get(SigLIP).embed_images([np.zeros((96, 96, 3), np.uint8)])
            log.append("embedded")
        finally:
            broken_off.set()

    work = idle_work.begin([step])
    begun.wait()
    with idle_work.giving_way():
        requested.set()
        broken_off.wait()
        log.append("request")
    work.result()
    assert log == ["request", "embedded"]


def test_newer_work_replaces_the_older_and_a_failing_step_is_passed_over():
    log = []
    with idle_work.giving_way():
        idle_work.begin([lambda: log.append("old")])
        work = idle_work.begin([lambda: 1 / 0, lambda: log.append("new")])
    work.result()
    assert log == ["new"]


def test_a_program_ends_without_finishing_its_work_ahead():
    script = (
        "import time; from whichone.models.idle import idle_work\n"
        "idle_work.begin([lambda: time.sleep(0.05)] * 400 + [lambda: print('finished')])"
    )
    assert subprocess.check_output([sys.executable, "-c", script]) == b""
