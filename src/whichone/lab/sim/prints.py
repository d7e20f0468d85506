"""Printed packaging: a brand, a picture, small print and a barcode on a coloured ground."""

from functools import cache, lru_cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from whichone.base.arrays import Floats, Pixels
from whichone.lab.sim.chance import Rng, pick
from whichone.lab.sim.paints import PAPER, blend, clouds, shade

_INK = (20, 20, 22)
_FLAKES = ((225, 170, 70), (200, 135, 45), (240, 200, 110))


def front_label(rng: Rng, rgb: Floats, brand: str, variety: str, *, size: tuple[int, int] = (160, 208)) -> Pixels:
    """The face of a packet, `size` wide and high, most of which keeps the colour `rgb`."""
    width, height = size
    label = blend(rgb * 0.85, rgb * 1.1, 0.5 + 0.3 * clouds(rng, (height, width), (3, 2)))
    _ornament(rng, label)
    picture = _bowl_of_flakes if "cereal" in variety else pick(rng, (_photograph, _photograph, _emblem))
    picture(rng, label[int(0.56 * height) : int(0.93 * height), int(0.14 * width) : int(0.86 * width)])
    behind_brand = rgb
    if rng.random() < 0.5:
        behind_brand = np.array(PAPER) if rng.random() < 0.6 else shade(rng)
        centre, axes = (width // 2, int(0.23 * height)), (int(0.48 * width), int(0.14 * height))
        cv2.ellipse(label, centre, axes, rng.uniform(-6, 6), 0, 360, behind_brand.tolist(), -1, cv2.LINE_AA)
    write(label, brand, top=0.14, height=0.18, rgb=legible_on(behind_brand))
    write(label, variety.upper(), top=0.41, height=0.11, rgb=legible_on(rgb))
    return label


def side_label(rng: Rng, rgb: Floats, brand: str) -> Pixels:
    """A narrow face with a panel of small print."""
    label = np.full((160, 56, 3), rgb if rng.random() < 0.8 else shade(rng), np.uint8)
    write(label, brand, top=0.04, height=0.1, rgb=legible_on(label[0, 0].astype(float)))
    top = int(rng.integers(30, 70))
    if rng.random() < 0.65:
        label[top:125, 6:50] = PAPER
    for row in range(top + 4, 120, 5):
        label[row : row + 2, 9:47][:, rng.random(38) < 0.7] = legible_on(label[top, 7].astype(float))
    label[132:152, 12:44] = PAPER
    label[134:150, 14:42][:, rng.random(28) < 0.5] = _INK
    return label


def wrapper(rng: Rng, rgb: Floats, brand: str, variety: str) -> Pixels:
    """A label that goes round a can or bottle and shows its name from any side."""
    face = front_label(rng, rgb, brand, variety, size=(112, 160))
    return np.hstack([face, face, side_label(rng, rgb, brand)[:, ::2], face])


def write(label: Pixels, text: str, *, top: float, height: float, rgb: tuple[int, int, int]) -> None:
    """Centre a line of text on the label; `top` and `height` are shares of the label's height."""
    if not text:
        return
    letters = _lettering(text)
    rows = max(2, int(height * label.shape[0]))
    columns = min(int(0.86 * label.shape[1]), rows * letters.shape[1] // letters.shape[0])
    y, x = int(top * label.shape[0]), (label.shape[1] - columns) // 2
    cover = cv2.resize(letters, (columns, rows), interpolation=cv2.INTER_AREA)[..., None] / 255
    area = label[y : y + rows, x : x + columns]
    area[:] = area * (1 - cover) + cover * rgb


def legible_on(rgb: Floats) -> tuple[int, int, int]:
    return _INK if np.dot(rgb, (0.3, 0.6, 0.1)) > 150 else PAPER


@lru_cache(maxsize=512)
def _lettering(text: str) -> Pixels:
    left, top, right, bottom = _font().getbbox(text, stroke_width=1)
    image = Image.new("L", (int(right - left), int(bottom - top)))
    ImageDraw.Draw(image).text((-left, -top), text, fill=255, font=_font(), stroke_width=1)
    return np.asarray(image)


@cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(40)


def _ornament(rng: Rng, label: Pixels) -> None:
    """Bands and badges, whose edges a segmenter must learn not to cut along."""
    height, width, _ = label.shape
    for _ in range(rng.integers(1, 4)):
        left, right = (int(row) for row in (pick(rng, (0.03, 0.62, 0.8, 0.97)) + rng.normal(0, 0.04, 2)) * height)
        cv2.line(label, (0, left), (width, right), shade(rng).tolist(), int(rng.integers(3, height // 8)), cv2.LINE_AA)
    for _ in range(rng.integers(3)):
        centre = (int(pick(rng, (0.12, 0.88)) * width), int(rng.uniform(0.55, 0.95) * height))
        cv2.circle(label, centre, width // 10, shade(rng).tolist(), -1, cv2.LINE_AA)


def _photograph(rng: Rng, area: Pixels) -> None:
    shape = (area.shape[0], area.shape[1])
    area[:] = blend(shade(rng), shade(rng), 0.5 + 0.5 * clouds(rng, shape, (4, 5)) + 0.2 * clouds(rng, shape, (16, 20)))


def _emblem(rng: Rng, area: Pixels) -> None:
    height, width, _ = area.shape
    rgb = shade(rng)
    for _ in range(rng.integers(2, 7)):
        centre = (int(rng.uniform(0.25, 0.75) * width), int(rng.uniform(0.35, 0.65) * height))
        cv2.circle(area, centre, height // 4, (rgb * rng.uniform(0.6, 1.1)).tolist(), -1, cv2.LINE_AA)


def _bowl_of_flakes(rng: Rng, area: Pixels) -> None:
    height, width, _ = area.shape
    centre = (width // 2, height // 3)
    cv2.ellipse(area, centre, (width // 2, 2 * height // 3), 0, 0, 180, (215, 222, 235), -1, cv2.LINE_AA)
    cv2.ellipse(area, centre, (width // 2, height // 4), 0, 0, 360, PAPER, -1, cv2.LINE_AA)
    for x, y in rng.normal(centre, (width / 6, height / 10), (60, 2)):
        cv2.circle(area, (int(x), int(y)), 4, pick(rng, _FLAKES), 2, cv2.LINE_AA)
