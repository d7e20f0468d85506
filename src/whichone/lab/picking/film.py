"""Recording a session: the camera's frame, the arm and the conversation."""

import shutil
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from whichone.base.errors import InputError
from whichone.base.files import replacing
from whichone.export.drawing import INK, WHITE, draw_result
from whichone.lab.picking.cell import Cell
from whichone.lab.sim import Viewpoint
from whichone.manipulation import Grasp
from whichone.scene.result import Result

_PANEL_PX = (440, 330)
_LINES, _LINE_PX, _LINE_CHARACTERS = 4, 24, 96
_FRAME_MS = 80
_READING_FRAMES = 20
_MOST_PICTURES = 1000
"""They are held in memory, about a megabyte each; recording stops here."""
_ROBOT_INK = (0, 105, 170)
_ONLOOKER = Viewpoint.looking_at((0, 0.1, 0.17), distance_m=1.35, pitch_deg=24, yaw_deg=22, focal_px=720)


class Film:
    def __init__(self) -> None:
        self.pictures: list[Image.Image] = []
        self._lines: list[tuple[str, tuple[int, int, int]]] = []
        self._seen = Image.new("RGB", _PANEL_PX, WHITE)
        self._repeats: list[int] = []
        self._last_shot_s = 0.0

    def say(self, cell: Cell, result: Result, *, person: str, robot: str, grasps: Sequence[Grasp]) -> None:
        """Add a line of the conversation; the robot's lines come with what it has in mind."""
        text, ink = (f"Robot: {robot}", _ROBOT_INK) if robot else (f"Person: {person}", INK)
        self._lines += [(line, ink) for line in textwrap.wrap(text, _LINE_CHARACTERS)]
        if robot:
            self._seen = draw_result(result, _PANEL_PX[0], grasps=grasps).image
        elif person == result.text:
            self._seen = Image.fromarray(result.scene.frame.rgb).resize(_PANEL_PX)
        self._shoot(cell, _READING_FRAMES)

    def watch(self, cell: Cell) -> None:
        if (cell.world.data.time - self._last_shot_s) * 1000 > _FRAME_MS - 1:
            self._shoot(cell, 1)

    def write(self, path: Path) -> None:
        if path.suffix.lower() == ".gif":
            self._write_gif(path)
            return
        writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 1000 / _FRAME_MS, self.pictures[0].size)
        for picture, repeats in zip(self.pictures, self._repeats, strict=True):
            for _ in range(repeats):
                writer.write(cv2.cvtColor(np.asarray(picture), cv2.COLOR_RGB2BGR))
        writer.release()

    def _write_gif(self, path: Path) -> None:
        # With one palette and no dithering, what stands still is the same in every picture and is stored once.
        samples = np.vstack([np.asarray(picture) for picture in self.pictures[:: max(1, len(self.pictures) // 8)]])
        palette = Image.fromarray(samples).quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
        first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in self.pictures)
        durations_ms = [repeats * _FRAME_MS for repeats in (*self._repeats[:-1], _READING_FRAMES)]
        first.save(path, save_all=True, append_images=rest, duration=durations_ms, loop=0)

    def _shoot(self, cell: Cell, repeats: int) -> None:
        self._last_shot_s = cell.world.data.time
        if len(self.pictures) >= _MOST_PICTURES:
            return
        width, height = _PANEL_PX
        page = Image.new("RGB", (2 * width, height + _LINES * _LINE_PX + 12), WHITE)
        page.paste(self._seen)
        page.paste(Image.fromarray(cell.world.picture(_ONLOOKER)).resize(_PANEL_PX), (width, 0))
        draw, font = ImageDraw.Draw(page), ImageFont.load_default(18)
        for row, (line, ink) in enumerate(self._lines[-_LINES:]):
            draw.text((10, height + 6 + row * _LINE_PX), line, ink, font)
        self.pictures.append(page)
        self._repeats.append(repeats)


@contextmanager
def filming(path: Path | None) -> Iterator[Film | None]:
    """A film that is written to `path` at the end of the block; none without a path."""
    if path is None:
        yield None
        return
    if path.suffix.lower() not in (".gif", ".mp4"):
        raise InputError(f"cannot write a video called {path}; end its name in .mp4 or .gif")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    film = Film()
    yield film
    if film.pictures:
        # Encoding takes seconds, so it is done elsewhere: a kill in that time leaves nothing beside `path`.
        with TemporaryDirectory() as folder, replacing(path) as partial:
            film.write(encoded := Path(folder, f"film{path.suffix}"))
            shutil.copyfile(encoded, partial)
