"""Objects with attributes from Visual Genome: `attributes.json`, with the images in `VG_100K/` and `VG_100K_2/`."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from pydantic import BaseModel, TypeAdapter, ValidationError
from tqdm import tqdm

from whichone.base.errors import InputError
from whichone.frames import Frame
from whichone.lab.train.attribute_labels import family_labels
from whichone.lab.train.observations import Observation, Observer
from whichone.language.adjectives import COLOURS, MATERIALS, SHAPES
from whichone.language.colour_words import colour_words

LEAST_SIDE_PX = 24
MOST_IMAGES = 2000


class _Region(BaseModel):
    x: float
    y: float
    w: float
    h: float
    attributes: list[str] = []

    def labels(self) -> dict[str, float]:
        """People list only some attributes, so a word counts as false only beside another of its family."""
        words = [word.strip().lower() for word in self.attributes]
        colours = [plain for word in words for plain in colour_words(word)]
        return family_labels(colours, COLOURS) | family_labels(words, SHAPES) | family_labels(words, MATERIALS)


class _Image(BaseModel):
    image_id: int
    attributes: list[_Region]


def labelled_images(
    observer: Observer, folder: Path, seed: int
) -> Iterator[list[tuple[Observation, dict[str, float]]]]:
    """A seeded sample of the images that are on disk, each as its objects with their labels."""
    listing = folder / "attributes.json"
    try:
        images = TypeAdapter(list[_Image]).validate_json(listing.read_bytes())
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{listing} is not Visual Genome's attribute file: {first['loc']}: {first['msg']}") from error
    paths = {path.stem: path for path in sorted(folder.rglob("*.jpg"))}
    usable = [image for image in images if str(image.image_id) in paths]
    if not usable:
        raise InputError(f"{folder} holds none of the images that {listing.name} lists; unpack them there")
    for position in tqdm(np.random.default_rng(seed).permutation(len(usable))[:MOST_IMAGES], "images", disable=None):
        frame = Frame.load(paths[str(usable[position].image_id)])
        height, width = frame.shape
        yield [
            # One at a time: the regions overlap, and would fade one another.
            (observer.in_box(frame, (r.x, r.y, r.x + r.w, r.y + r.h)), labels)
            for r in usable[position].attributes
            if (labels := r.labels()) and min(r.w, r.h, width - r.x, height - r.y) >= LEAST_SIDE_PX
        ]
