"""Pictures of objects, results and the steps that led to them."""

import colorsys
import io
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from whichone.base.errors import InputError
from whichone.base.files import replacing
from whichone.export.records import Record, Recorded
from whichone.frames import Frame
from whichone.language.program import Word
from whichone.language.tags import Role
from whichone.manipulation import Grasp
from whichone.perception import Fixture, SceneObject

RGB = tuple[int, int, int]

GREEN, AMBER, RED, CYAN = (40, 220, 110), (255, 185, 30), (255, 80, 80), (0, 225, 255)
WHITE, INK, FAINT = (255, 255, 255), (24, 28, 36), (150, 156, 168)
LONGEST_SIDE_PX = 1280
_PANEL_PX = 640
_MOST_STEPS = 12
_PAD = 12


class Canvas:
    """A frame to draw on, in the frame's own pixel coordinates whatever the size of the picture."""

    def __init__(self, frame: Frame, longest_side_px: int = LONGEST_SIDE_PX, *, brightness: float = 1.0) -> None:
        self._frame = frame
        self._scale = min(1.0, longest_side_px / max(frame.shape))
        size = [max(1, round(side * self._scale)) for side in frame.shape[::-1]]
        self._photo = Image.fromarray(frame.rgb).resize((size[0], size[1]), Image.Resampling.BILINEAR, reducing_gap=2)
        self.image = self._photo.point(lambda value: value * brightness)
        self._draw = ImageDraw.Draw(self.image)
        self._line_px = max(1, round(max(size) / 300))

    def reveal(self, thing: SceneObject, strength: float) -> None:
        """Bring an object back to full brightness, by a strength from 0 to 1."""
        x0, y0, x1, y1 = self._box(thing.box)
        mask = Image.fromarray((thing.mask_in_box * (255 * strength)).astype(np.uint8)).resize((x1 - x0, y1 - y0))
        self.image.paste(self._photo.crop((x0, y0, x1, y1)), (x0, y0), mask)

    def outline(self, thing: SceneObject, colour: RGB, label: str = "") -> None:
        contours, _ = cv2.findContours(thing.mask_in_box.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        for contour in contours:
            points = (np.vstack([contour[:, 0], contour[:1, 0]]) + thing.box[:2]) * self._scale
            self._draw.line(points.ravel().tolist(), colour, self._line_px, joint="curve")
        self.label(thing.box, label, colour)

    def box(self, box: Sequence[float], colour: RGB) -> None:
        self._draw.rectangle(self._box(box), outline=colour, width=self._line_px)

    def label(self, box: Sequence[float], text: str, colour: RGB) -> None:
        if text:
            font = _font(11 + 2 * self._line_px)
            x, y = self._box(box)[:2]
            corner = (x + 3, max(2, y - int(font.size) - 4))
            left, top, right, bottom = self._draw.textbbox(corner, text, font)
            self._draw.rounded_rectangle((left - 3, top - 3, right + 3, bottom + 3), 3, colour)
            self._draw.text(corner, text, INK, font)

    def grasp(self, grasp: Grasp) -> None:
        if camera := self._frame.camera:
            for segment in camera.project(grasp.outline_m()) * self._scale:
                self._draw.line(segment.ravel().tolist(), CYAN, self._line_px + 1)

    def _box(self, box: Sequence[float]) -> tuple[int, int, int, int]:
        x0, y0, x1, y1 = (round(value * self._scale) for value in box)
        return x0, y0, max(x1, x0 + 1), max(y1, y0 + 1)


def draw_objects(
    frame: Frame,
    objects: Iterable[SceneObject],
    longest_side_px: int = LONGEST_SIDE_PX,
    *,
    fixtures: Iterable[Fixture] = (),
) -> Image.Image:
    """Each object outlined, with its id, over the fixtures in grey."""
    canvas = Canvas(frame, longest_side_px)
    for fixture in fixtures:
        canvas.outline(fixture, FAINT, f"{fixture.id} {fixture.label.name.lower()}")
    for thing in objects:
        canvas.outline(thing, _distinct_colour(thing.id, 0.75, 1), str(thing.id))
    return canvas.image


def draw_result(result: Recorded, longest_side_px: int = LONGEST_SIDE_PX, *, grasps: Iterable[Grasp] = ()) -> Canvas:
    """What was found in green, or the candidates that a question is about in amber."""
    record = result.record
    canvas = Canvas(record.frame, longest_side_px)
    for candidate in reversed(record.shown):
        canvas.outline(candidate.object, GREEN if record.objects else AMBER, f"{candidate.probability:.0%}")
    for grasp in grasps:
        canvas.grasp(grasp)
    return canvas


def draw_explanation(result: Recorded, *, grasps: Iterable[Grasp] = ()) -> Image.Image:
    """The sentence coloured by role, the answer, and each step's scores on the frame."""
    record = result.record
    answer = _captioned(draw_result(result, _PANEL_PX, grasps=grasps).image, f"{record.status}: {record.message}", 18)
    steps = [
        _captioned(_draw_scores(record, step.scores), f"{number}. {step.label}", 14)
        for number, step in enumerate(record.trace.steps[-_MOST_STEPS:], 1)
    ]
    columns = [steps[start : start + 2] for start in range(0, len(steps), 2)]
    column_px = steps[0].width + _PAD if steps else 0
    width = max(_PANEL_PX, answer.width + len(columns) * column_px) + 2 * _PAD
    sentence = _draw_sentence(record.trace.words, width)
    body_px = max([answer.height, *(2 * step.height for step in steps)])
    page = Image.new("RGB", (width, sentence.height + body_px + _PAD), WHITE)
    page.paste(sentence)
    page.paste(answer, (_PAD, sentence.height))
    for column, panels in enumerate(columns):
        for row, panel in enumerate(panels):
            page.paste(panel, (answer.width + 2 * _PAD + column * column_px, sentence.height + row * panel.height))
    return page


def encoded(image: Image.Image, file_format: str) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, file_format)
    return buffer.getvalue()


def save_picture(image: Image.Image, path: Path) -> None:
    if path.suffix.lower() not in (".png", ".jpg", ".jpeg", ".webp"):
        raise InputError(f"cannot write a picture called {path}; end its name in .png, .jpg or .webp")
    with replacing(path) as partial:
        image.save(partial)


def _draw_scores(record: Record, scores: Sequence[float | None]) -> Image.Image:
    canvas = Canvas(record.frame, _PANEL_PX // 2 - 18, brightness=0.35)
    judged = [(score, thing) for score, thing in zip(scores, record.all_objects, strict=True) if score is not None]
    for score, thing in sorted(judged, key=lambda pair: pair[0]):
        canvas.reveal(thing, min(score, 1.0))
        if score >= 0.15:
            canvas.outline(thing, GREEN if score >= 0.5 else FAINT, f"{score:.2f}")
    return canvas.image


def _draw_sentence(words: Sequence[Word], width: int) -> Image.Image:
    placed, x, y = [], _PAD, _PAD
    for word in words:
        word_px = round(max(_font(22).getlength(word.text), _font(11).getlength(word.role))) + 12
        if x + word_px > width:
            x, y = _PAD, y + 48
        placed.append((word, x, y))
        x += word_px
    image = Image.new("RGB", (width, y + 46), WHITE)
    draw = ImageDraw.Draw(image)
    for word, x, y in placed:
        role = "" if word.role == Role.OTHER else word.role
        colour = _distinct_colour(list(Role).index(Role(role)), 0.9, 0.65) if role else FAINT
        draw.text((x, y), word.text, colour, _font(22))
        draw.text((x, y + 27), role, colour, _font(11))
    return image


def _captioned(image: Image.Image, caption: str, font_px: int) -> Image.Image:
    while _font(font_px).getlength(caption) > image.width and len(caption) > 8:
        caption = caption[:-4] + "..."
    page = Image.new("RGB", (image.width, image.height + font_px + 14), WHITE)
    ImageDraw.Draw(page).text((0, 6), caption, INK, _font(font_px))
    page.paste(image, (0, font_px + 14))
    return page


def _distinct_colour(number: int, saturation: float, value: float) -> RGB:
    red, green, blue = (round(255 * part) for part in colorsys.hsv_to_rgb(number * 0.618 % 1, saturation, value))
    return red, green, blue


@cache
def _font(size_px: int) -> ImageFont.FreeTypeFont:
    return ImageFont.load_default(size_px)  # type: ignore[return-value]
