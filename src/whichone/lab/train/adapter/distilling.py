"""Teaches the student to give for a small picture what the published model gives for the large one."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from whichone.base.files import replacing
from whichone.lab.train.adapter.distortions import distorted
from whichone.lab.train.adapter.pictures import read_pictures
from whichone.lab.train.adapter.student import Student
from whichone.lab.train.loop import Schedule, fit
from whichone.models.siglip import SigLIP
from whichone.recognition.crops import resized

_BATCH = 16


def lessons_of(shard: Path, teacher: SigLIP, seed: int) -> tuple[Tensor, Tensor]:
    """The shard's pictures, distorted and small, and the teacher's embeddings of them; kept beside it."""
    if not (path := shard.with_suffix(".lessons.npz")).exists():
        torch.manual_seed(seed)
        pictures = distorted(torch.from_numpy(read_pictures(shard)).permute(0, 3, 1, 2) / 255)
        large = (255 * pictures).round().byte().permute(0, 2, 3, 1).contiguous().numpy()
        small = [resized(picture, teacher.low_res_px) for picture in large]
        with replacing(path) as partial:
            np.savez(partial, small=small, wanted=teacher.embed_images(list(large)))
    with np.load(path) as stored:
        return torch.from_numpy(stored["small"]), torch.from_numpy(stored["wanted"])


def distil(student: Student, small: Tensor, wanted: Tensor, nouns: Tensor, steps: int, checkpoint: Path) -> None:
    """`nouns` are embeddings of texts that the crops will be compared with. A stopped run goes on where it was."""
    # Most of an embedding's directions tell no two nouns apart, so errors in those that do count again.
    contrasts = nouns - nouns.mean(dim=0)
    contrasts *= nouns.shape[1] ** 0.5 / 2 / contrasts.norm()
    order = torch.cat([torch.randperm(len(small)) for _ in range(1 + steps * _BATCH // len(small))]).split(_BATCH)
    learned = student.learned()

    def loss(step: int) -> Tensor:
        errors = student(small[order[step]]) - wanted[order[step]]
        return (errors.square().sum() + (errors @ contrasts.T).square().sum()) / len(errors)

    optimiser = torch.optim.AdamW(learned.values(), betas=(0.9, 0.95), weight_decay=0.02)
    schedule = Schedule(steps, 1e-3, warm_up=30)
    fit(learned, loss, schedule, optimisers=[optimiser], max_gradient_norm=1.0, checkpoint=checkpoint)
