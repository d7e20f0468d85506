"""Teaches the student to give for a small picture what the published model gives for the large one."""

import time
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import trange

from whichone.appearance.crops import resized
from whichone.files import replacing
from whichone.lab.train.adapter.distortions import distorted
from whichone.lab.train.adapter.pictures import read_pictures
from whichone.lab.train.adapter.student import Student
from whichone.models.siglip import GLANCE_GRID, PATCH_PX, SigLIP

_BATCH = 16
_PEAK_RATE = 1e-3
_WARM_UP_STEPS = 30
_CHECKPOINT_EVERY_S = 60


def lessons_of(shard: Path, teacher: SigLIP, seed: int) -> tuple[Tensor, Tensor]:
    """The shard's pictures, distorted and small, and the teacher's embeddings of them; kept beside it."""
    if not (path := shard.with_suffix(".lessons.npz")).exists():
        torch.manual_seed(seed)
        pictures = distorted(torch.from_numpy(read_pictures(shard)).permute(0, 3, 1, 2) / 255)
        large = (255 * pictures).round().byte().permute(0, 2, 3, 1).contiguous().numpy()
        small = [resized(picture, GLANCE_GRID * PATCH_PX) for picture in large]
        with replacing(path) as partial:
            np.savez(partial, small=small, wanted=[teacher.embed_image(picture) for picture in large])
    with np.load(path) as stored:
        return torch.from_numpy(stored["small"]), torch.from_numpy(stored["wanted"])


def distil(student: Student, small: Tensor, wanted: Tensor, nouns: Tensor, steps: int, checkpoint: Path) -> None:
    """`nouns` are embeddings of texts that glances will be held against. A stopped run goes on where it was."""
    # Most of an embedding's directions tell no two nouns apart, so errors in those that do count again.
    contrasts = nouns - nouns.mean(dim=0)
    contrasts *= nouns.shape[1] ** 0.5 / 2 / contrasts.norm()
    order = torch.cat([torch.randperm(len(small)) for _ in range(1 + steps * _BATCH // len(small))]).split(_BATCH)
    learned = student.learned()
    optimiser, done = torch.optim.AdamW(learned.values(), betas=(0.9, 0.95), weight_decay=0.02), 0
    if checkpoint.exists():
        state = torch.load(checkpoint, weights_only=True)
        for name, values in learned.items():
            values.data.copy_(state["learned"][name])
        optimiser.load_state_dict(state["optimiser"])
        done = state["steps"]
    saved = time.monotonic()
    for step in trange(done, steps, desc="distilling", disable=None):
        errors = student(small[order[step]]) - wanted[order[step]]
        ((errors.square().sum() + (errors @ contrasts.T).square().sum()) / len(errors)).backward()
        nn.utils.clip_grad_norm_(learned.values(), 1.0)
        optimiser.param_groups[0]["lr"] = _PEAK_RATE * min((step + 1) / _WARM_UP_STEPS, 1 - step / steps)
        optimiser.step()
        optimiser.zero_grad()
        if time.monotonic() - saved > _CHECKPOINT_EVERY_S:
            with replacing(checkpoint) as partial:
                torch.save({"learned": learned, "optimiser": optimiser.state_dict(), "steps": step + 1}, partial)
            saved = time.monotonic()
