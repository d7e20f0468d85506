"""Reading the two domains: photos in a folder for each class, or the scenes of `whichone sim generate`."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from whichone.base.arrays import Pixels
from whichone.base.errors import InputError, TooLargeError
from whichone.frames import Frame
from whichone.lab.evaluation.benchmark import true_objects
from whichone.lab.papers.model.features import crop
from whichone.language.nouns import singular
from whichone.models.mobilenet import SIDE_PX

MAX_PHOTOS = 20_000
MAX_CLASSES = 200
_SUFFIXES = (".jpg", ".jpeg", ".jfif", ".png", ".webp", ".tif", ".tiff", ".bmp", ".heic", ".heif", ".avif")
"""AVIF cannot be read. It is listed so that such a photo is named, and not passed over."""
_UNLABELLED = ("unlabelled", "unlabeled", "unsorted")
_LEFT_BY_TOOLS = (".", "__MACOSX", "@eaDir")
_KEPT_SIDE_PX = 3 * SIDE_PX // 2
"""Leaves room for the random crops."""
_LEAST_SIDE_PX = 8


@dataclass
class Photos:
    by_class: dict[str, list[Pixels]] = field(default_factory=dict)
    unlabelled: list[Pixels] = field(default_factory=list)

    def labelled(self) -> tuple[list[Pixels], list[str]]:
        pairs = [(photo, name) for name, own in self.by_class.items() for photo in own]
        return [photo for photo, _ in pairs], [name for _, name in pairs]


def class_name(text: str) -> str:
    """`Coffee_Mugs`, `coffee-mug` and `CoffeeMug` are all "coffee mug"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|[_\-\s]+", " ", unicodedata.normalize("NFKC", text))
    return singular(name) if (name := spaced.lower().strip()) else ""


def read_photos(folder: Path, option: str) -> Photos:
    """Copies of one picture count once, or a held-out photo might also be trained on."""
    if not folder.is_dir():
        raise InputError(f"{option}: {folder} is not a folder")
    scenes = sorted(path.parent for path in folder.glob("[!.]*/objects.json"))
    found: dict[bytes, tuple[str, Pixels, Path]] = {}
    for name, picture, path in _crops_of_scenes(scenes) if scenes else _photos_in(folder):
        photo = _shrunk(picture)
        digest = hashlib.sha256(photo.tobytes()).digest()
        other_name, _, other_path = found.get(digest, ("", photo, path))
        if name and other_name and name != other_name and not scenes:
            raise InputError(f"{path} and {other_path} are the same photo in two classes; remove one")
        found[digest] = other_name or name, photo, path
        if len(found) == MAX_PHOTOS:
            break
    photos = Photos()
    # By content, so that what the files are called changes nothing.
    for name, photo, _ in map(found.__getitem__, sorted(found)):
        (photos.by_class.setdefault(name, []) if name else photos.unlabelled).append(photo)
    photos.by_class = dict(sorted(photos.by_class.items()))
    if not photos.by_class:
        raise InputError(f"{option}: {folder} has no labelled photo; give each class a folder, as in mug/1.jpg")
    if len(photos.by_class) > MAX_CLASSES:
        raise TooLargeError(f"{option}: {folder} has {len(photos.by_class)} classes; keep at most {MAX_CLASSES}")
    return photos


def _photos_in(folder: Path) -> Iterator[tuple[str, Pixels, Path]]:
    """The name is empty for a photo without a label."""
    paths = [
        (entry, path)
        for entry in sorted(folder.iterdir())
        for path in (sorted(entry.rglob("*")) if entry.is_dir() else [entry])
        if path.suffix.lower() in _SUFFIXES and path.is_file()
        if not any(part.startswith(_LEFT_BY_TOOLS) for part in path.relative_to(folder).parts)
    ]
    if len(paths) > MAX_PHOTOS:
        raise TooLargeError(f"{folder} holds {len(paths)} photos; keep at most {MAX_PHOTOS}")
    for entry, path in tqdm(paths, f"Reading {folder}", unit="photo", disable=None, leave=False):
        name = "" if path == entry else class_name(entry.name)
        yield "" if name.partition(" ")[0] in _UNLABELLED else name, Frame.load(path).rgb, path


def _crops_of_scenes(scenes: list[Path]) -> Iterator[tuple[str, Pixels, Path]]:
    for scene in tqdm(scenes, "Reading scenes", unit="scene", disable=None, leave=False):
        rgb = Frame.load(scene).rgb
        for thing in true_objects(scene):
            if min((picture := crop(rgb, thing.box)).shape[:2]) >= _LEAST_SIDE_PX:
                yield class_name(thing.name or ""), picture, scene


def _shrunk(picture: Pixels) -> Pixels:
    width, height = np.minimum(picture.shape[1::-1], _KEPT_SIDE_PX).tolist()
    return np.asarray(cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA), np.uint8)
