"""Trains the adapter that brings a small crop's embedding close to the large one's."""

import shutil
from pathlib import Path

import torch
from tqdm import tqdm

from whichone.lab.sim import Catalogue, Split
from whichone.lab.train.adapter.distilling import distil, lessons_of
from whichone.lab.train.adapter.pictures import render_pictures
from whichone.lab.train.adapter.student import Student
from whichone.models import Models
from whichone.models.adapter import ADAPTER_FILE, save_adapter
from whichone.models.siglip import SigLIP
from whichone.recognition import Appearance


def train(out: Path, *, seed: int = 0, quick: bool = False, objects: Path | None = None) -> dict[str, float]:
    """Run again after an interruption, it goes on from its last checkpoint."""
    scenes, steps = (1, 1) if quick else (60, 240)
    work = out / f"adapter-{scenes}-{seed}.partial"
    work.mkdir(parents=True, exist_ok=True)
    # Scanned meshes look the most like real things, so they get half of the scenes to themselves.
    catalogues = Catalogue.built_in_plus(objects, Split.TRAIN), Catalogue.from_option(objects).split(Split.TRAIN)
    shards = [path for n, one in enumerate(catalogues) for path in render_pictures(work, one, scenes, 2 * seed + n)]
    models = Models()
    with torch.random.fork_rng(devices=[]):
        held_out, *lessons = (
            lessons_of(shard, models.get(SigLIP), seed * len(shards) + number)
            for number, shard in enumerate(tqdm(shards, "embedding", unit="shard", disable=None))
        )
        small, wanted = map(torch.cat, zip(*lessons, strict=True))
        torch.manual_seed(seed)
        student = Student(models)
        before = _likeness(student, *held_out)
        distil(
            student, small, wanted, torch.from_numpy(Appearance(models).lexicon.things), steps, work / "checkpoint.pt"
        )
    save_adapter({name: values.detach().numpy() for name, values in student.learned().items()}, out / ADAPTER_FILE)
    shutil.rmtree(work)
    return {"cosine before": before, "cosine": _likeness(student, *held_out)}


@torch.no_grad()
def _likeness(student: Student, small: torch.Tensor, wanted: torch.Tensor) -> float:
    return round(float((student(small) * wanted).sum(dim=1).mean()), 3)
