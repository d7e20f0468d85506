"""Teaches each class from its `train` photos, and names each `test` photo by the taught name that fits it best."""

from pathlib import Path

import numpy as np
from tqdm import tqdm

from whichone.base.errors import InputError
from whichone.frames import Frame
from whichone.grounder import Grounder
from whichone.lab.evaluation.metrics import Figures, percent
from whichone.language.concepts import Aspect, Concept


def is_few_shot_set(folder: Path) -> bool:
    return (folder / "train").is_dir() and (folder / "test").is_dir() and not (folder / "queries.jsonl").exists()


def score_few_shot(folder: Path, grounder: Grounder) -> Figures:
    """`own_name_fits` and `other_name_fits` count probabilities above one half."""
    train, test = (_photos_by_class(folder / split) for split in ("train", "test"))
    if untaught := test.keys() - train.keys():
        raise InputError(f"{folder / 'train'} has no photos of {min(untaught)}; add them, or remove it from test")
    for name, photos in tqdm(train.items(), desc="teaching", unit="class", disable=None):
        grounder.teach(photos, name)
    cases = [(list(train).index(name), photo) for name, photos in test.items() for photo in photos]
    fits = np.array([_fits(grounder, photo, list(train)) for _, photo in tqdm(cases, unit="photo", disable=None)])
    is_own = np.eye(len(train), dtype=bool)[[own for own, _ in cases]]
    row = {
        "classes": len(train),
        "photos": len(cases),
        "top1": percent((fits.argmax(axis=1) == is_own.argmax(axis=1)).tolist()),
        "own_name_fits": percent((fits[is_own] > 0.5).tolist()),
        "other_name_fits": percent((fits[~is_own] > 0.5).tolist()),
    }
    return {"overall": row}


def _fits(grounder: Grounder, photo: Path, names: list[str]) -> list[float]:
    frame = Frame.load(photo)
    scene = grounder.look(frame, boxes=[(0, 0, *frame.shape[::-1])])
    return [scene.context.evidence.probability(Concept(Aspect.NAME, name), np.ones(1, bool))[0] for name in names]


def _photos_by_class(folder: Path) -> dict[str, list[Path]]:
    photos: dict[str, list[Path]] = {}
    for path in sorted(folder.glob("*/*")):
        if path.suffix.lower() in (".jpg", ".jpeg", ".png", ".webp") and not path.name.startswith("."):
            photos.setdefault(path.parent.name.replace("-", " ").replace("_", " "), []).append(path)
    if not photos:
        raise InputError(f"{folder} holds no photos; give each class a folder of its own there")
    return photos
