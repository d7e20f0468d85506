"""One self-contained HTML page of the queries that went wrong."""

import base64
from collections.abc import Sequence
from html import escape
from pathlib import Path

from PIL import Image

from whichone.base.files import replacing
from whichone.export.drawing import RED, WHITE, draw_result, encoded
from whichone.lab.evaluation.benchmark import TrueObject
from whichone.lab.evaluation.grounding import Outcome
from whichone.scene.result import Result

_STYLE = """
body { font: 15px system-ui, sans-serif; margin: 2em }
main { display: grid; gap: 1.5em; grid-template-columns: repeat(auto-fill, minmax(400px, 1fr)) }
figure { margin: 0 } img { max-width: 100% } pre { font-size: 12px; white-space: pre-wrap; margin: .3em 0 }
"""


def describe_failure(result: Result, targets: Sequence[TrueObject]) -> str:
    """The picture and the trace of one result, as HTML."""
    canvas = draw_result(result, 420)
    for target in targets:
        canvas.box(target.box, WHITE)
    for first in result.candidates[:1]:
        canvas.outline(first.object, RED, f"{first.probability:.0%}")
    return f"{_image_tag(canvas.image)}<p>{escape(result.message)}</p><pre>{escape(str(result.trace))}</pre>"


def write_failure_page(outcomes: Sequence[Outcome], path: Path) -> None:
    failures = sorted((one for one in outcomes if not one.is_right), key=lambda one: not one.is_wrong_pick)
    cards = [
        f"<figure><b>{escape(one.query.text)}</b><br>{escape(one.query.scene)}, {escape(one.query.kind)}: "
        f"{'wrong pick' if one.is_wrong_pick else one.status}<br>{one.details}</figure>"
        for one in failures
    ]
    page = (
        f'<!doctype html><meta charset="utf-8"><title>whichone failures</title><style>{_STYLE}</style>'
        f"<h1>{len(failures)} failures in {len(outcomes)} queries</h1>"
        "<p>Wrong picks come first. The true object has a white box, and the first candidate a red outline.</p>"
        f"<main>{''.join(cards)}</main>"
    )
    with replacing(path) as partial:
        partial.write_text(page, encoding="utf-8")


def _image_tag(image: Image.Image) -> str:
    jpeg = base64.b64encode(encoded(image, "JPEG")).decode()
    return f'<img alt="" src="data:image/jpeg;base64,{jpeg}">'
