"""Draws the README's first picture: `python docs/draw_workplaces.py OBJECTS`, with the folder of scanned objects."""

import sys
import textwrap
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

import whichone
from whichone.export.drawing import INK, WHITE, draw_result
from whichone.lab.sim import Catalogue, Workplace, workplace_stage

PANELS = (
    (Workplace.BIN, 5, "pick up the red box"),
    (Workplace.SHELF, 4, "pick up the mug left of the plane"),
    (Workplace.SHELF, 4, "bring me the green mug"),
)
_WIDTH_PX, _HEIGHT_PX, _CAPTION_PX, _GAP_PX = 640, 480, 104, 12
_ROBOT_INK = (0, 105, 170)


def panel(result: whichone.Result) -> Image.Image:
    """The result and its best grasp, over what the person and the robot said."""
    image = Image.new("RGB", (_WIDTH_PX, _HEIGHT_PX + _CAPTION_PX), WHITE)
    image.paste(draw_result(result, grasps=(result.grasps() or ())[:1]).image)
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(26)
    draw.text((4, _HEIGHT_PX + 6), f"Person: {result.text}", INK, font)
    draw.text((4, _HEIGHT_PX + 38), textwrap.fill(f"Robot: {result.message}", 52), _ROBOT_INK, font)
    return image


if __name__ == "__main__":
    catalogue, grounder = Catalogue.from_folder(Path(sys.argv[1])), whichone.Grounder()
    page = Image.new("RGB", (len(PANELS) * (_WIDTH_PX + _GAP_PX) - _GAP_PX, _HEIGHT_PX + _CAPTION_PX), WHITE)
    for column, (place, seed, text) in enumerate(PANELS):
        frame = workplace_stage(place, catalogue, seed).render().frame
        page.paste(panel(grounder.look(frame).find(text)), (column * (_WIDTH_PX + _GAP_PX), 0))
    page.save(Path(__file__).with_name("images") / "workplaces.jpg", quality=85, optimize=True)
