"""How often a query's status changes when the picture changes too little for a person to notice."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import cv2
import numpy as np
from tqdm import tqdm

from whichone.frames import Frame
from whichone.lab.evaluation.benchmark import BenchmarkScene
from whichone.lab.evaluation.grounding import Setting
from whichone.lab.evaluation.metrics import Figures, percent


def _as_jpeg(frame: Frame) -> Frame:
    _, jpeg = cv2.imencode(".jpg", frame.rgb[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 85])
    return replace(frame, rgb=np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB)))


def _shifted(frame: Frame) -> Frame:
    columns = np.maximum(np.arange(frame.shape[1]) - 1, 0)
    return replace(
        frame, rgb=frame.rgb[:, columns], depth_m=None if frame.depth_m is None else frame.depth_m[:, columns]
    )


def _darker(frame: Frame) -> Frame:
    return replace(frame, rgb=(0.8 * frame.rgb).round().astype(np.uint8))


CHANGES: dict[str, Callable[[Frame], Frame]] = {"JPEG": _as_jpeg, "one pixel": _shifted, "20% darker": _darker}


def score_stability(scenes: Sequence[BenchmarkScene], setting: Setting) -> Figures:
    changed: dict[str, list[bool]] = {name: [] for name in CHANGES}
    for scene in tqdm(scenes, unit="scene", disable=None):
        seen = setting.look(scene)
        before = [seen.find(query.text).status for query in scene.queries]
        for name, change in CHANGES.items():
            seen = setting.look(scene, change)
            changed[name] += [
                seen.find(one.text).status is not was for one, was in zip(scene.queries, before, strict=True)
            ]
    changed["any of them"] = np.any(list(changed.values()), axis=0).tolist()
    return {name: {"queries": len(rows), "status_changed": percent(rows)} for name, rows in changed.items()}
