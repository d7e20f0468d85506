"""Crops of simulated objects, as the encoder will meet them. They need no labels: SigLIP itself is the teacher."""

import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image
from tqdm import trange

from whichone.base.arrays import Pixels
from whichone.base.files import replacing
from whichone.frames import Frame
from whichone.lab.sim import Catalogue, Viewpoint, World
from whichone.lab.sim.chance import Rng, pick
from whichone.lab.sim.scenes import random_viewpoint
from whichone.lab.train.segmenter.renders import random_world, turn_objects
from whichone.lab.train.segmenter.variety import varied_catalogue
from whichone.perception import SceneObject
from whichone.recognition.crops import SIDE_PX, crop_of

SCENES_PER_SHARD = 10
_LEAST_PIXELS = 500


def render_pictures(folder: Path, catalogue: Catalogue, scenes: int, seed: int) -> list[Path]:
    """Files of JPEG pictures. Those that an interrupted run finished are kept."""
    paths = []
    for first in trange(0, scenes, SCENES_PER_SHARD, desc="rendering", unit="shard", disable=None):
        paths.append(folder / f"pictures-{seed}-{first:05}.npz")
        if not paths[-1].exists():
            rng = np.random.default_rng([seed, first])
            pictures = _pictures(catalogue, min(SCENES_PER_SHARD, scenes - first), rng)
            with replacing(paths[-1]) as partial:
                np.savez(partial, *map(_as_jpeg, pictures))
    return paths


def read_pictures(path: Path) -> Pixels:
    with np.load(path) as stored:
        return np.stack([np.asarray(Image.open(io.BytesIO(jpeg.tobytes()))) for jpeg in stored.values()])


def _pictures(catalogue: Catalogue, scenes: int, rng: Rng) -> Iterator[Pixels]:
    varied = varied_catalogue(catalogue, rng)
    for _ in range(scenes):
        world = random_world(pick(rng, (catalogue, varied)), rng, crossed=False)
        for viewpoint in (random_viewpoint(world.placements, rng, harsh=True), _close_up(world, rng)):
            turn_objects(world, rng.normal(0, 10))
            shot = world.render(viewpoint, sensor=None)
            things = [
                SceneObject(seen.id, seen.box, mask[seen.box[1] : seen.box[3], seen.box[0] : seen.box[2]], mask.shape)
                for seen, mask in zip(shot.objects, shot.masks, strict=True)
            ]
            for thing, seen in zip(things, shot.objects, strict=True):
                if seen.pixels >= _LEAST_PIXELS and seen.visible_share > 0.3:
                    yield crop_of(shot.frame.rgb, thing, things if rng.random() < 0.8 else ())
        yield _some_part_of(shot.frame, rng)


def _close_up(world: World, rng: Rng) -> Viewpoint:
    target_m = pick(rng, world.placements).centre_m if world.placements else (0, 0, 0)
    pitch, yaw, focal = rng.uniform((12, -35, 700), (70, 35, 1200))
    return Viewpoint.looking_at(target_m, distance_m=0.7, pitch_deg=pitch, yaw_deg=yaw, focal_px=focal)


def _some_part_of(frame: Frame, rng: Rng) -> Pixels:
    """Backgrounds and several objects at once, which a detector's boxes hold too."""
    side = int(rng.integers(80, min(frame.shape)))
    top, left = (int(rng.integers(length - side + 1)) for length in frame.shape)
    return np.asarray(Image.fromarray(frame.rgb[top : top + side, left : left + side]).resize((SIDE_PX, SIDE_PX)))


def _as_jpeg(picture: Pixels) -> Pixels:
    stream = io.BytesIO()
    Image.fromarray(picture).save(stream, "JPEG", quality=80, optimize=True)
    return np.frombuffer(stream.getvalue(), np.uint8)
