"""Trains both networks together, in a run that can be stopped and resumed."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import nn

from whichone.base.errors import InputError
from whichone.lab.evaluation.segmentation import overlap_scores
from whichone.lab.sim import Catalogue, random_stage
from whichone.lab.train import loop
from whichone.lab.train.muon import muon_and_adamw
from whichone.lab.train.segmenter.batches import Views, box_batch, scene_batch
from whichone.lab.train.segmenter.export import export
from whichone.lab.train.segmenter.losses import outliner_loss, segmenter_loss
from whichone.lab.train.segmenter.networks import OutlinerNet, SegmenterNet
from whichone.lab.train.segmenter.renders import render_shards
from whichone.models import Models
from whichone.perception import Perceiver

BOXES_PER_IMAGE = 2


@dataclass(frozen=True)
class Size:
    scenes: int
    steps: int
    batch: int
    side: int
    test_scenes: int


SIZES = {
    "quick": Size(scenes=1, steps=2, batch=2, side=64, test_scenes=1),
    "small": Size(scenes=120, steps=2000, batch=8, side=160, test_scenes=30),
    "full": Size(scenes=804, steps=5400, batch=8, side=160, test_scenes=30),
}


def run(out: Path, seed: int, size: str, objects: Path | None) -> dict[str, float]:
    if size not in SIZES:
        raise InputError(f"size is {size!r}; choose one of {', '.join(SIZES)}")
    plan, work = SIZES[size], out / f"segmenter-{size}-{seed}.partial"
    work.mkdir(parents=True, exist_ok=True)
    shards = render_shards(work, plan.scenes, seed, objects)
    with torch.random.fork_rng(devices=[]):
        segmenter, outliner = fit(Views.from_shards(shards), plan, seed, work / "checkpoint.pt")
    export(segmenter, out / "segmenter.onnx", planes=5)
    export(outliner, out / "outliner.onnx", planes=6)
    shutil.rmtree(work)
    return held_out_figures(out, plan.test_scenes)


def fit(views: Views, plan: Size, seed: int, checkpoint: Path) -> tuple[nn.Module, nn.Module]:
    torch.manual_seed(seed)
    segmenter, outliner = SegmenterNet(), OutlinerNet()
    networks = nn.ModuleList([segmenter, outliner]).to(memory_format=torch.channels_last)
    kernels = [value for name, value in networks.named_parameters() if value.ndim == 4 and "head" not in name]

    def loss(step: int) -> torch.Tensor:
        # Seeded by the step, so that a resumed run draws what an unbroken one would.
        torch.manual_seed(int(np.random.SeedSequence([seed, step]).generate_state(1)[0]))
        batch = scene_batch(views, plan.batch, plan.side)
        planes, masks, usable = box_batch(batch, BOXES_PER_IMAGE)
        return segmenter_loss(segmenter(batch.planes), batch) + outliner_loss(outliner(planes), masks, usable)

    schedule = loop.Schedule(plan.steps, 0.004, warm_up=100, decay_share=0.5)
    optimisers = muon_and_adamw(networks, kernels, weight_decay=0.03)
    loop.fit(networks, loss, schedule, optimisers=optimisers, max_gradient_norm=3.0, checkpoint=checkpoint)
    return segmenter, outliner


def held_out_figures(weights: Path, scenes: int) -> dict[str, float]:
    """Both networks, without the detector, on fresh scenes of the built-in objects."""
    perceiver = Perceiver(Models(weights=weights))
    found: list[tuple[float, float]] = []
    boxed: list[tuple[float, float]] = []
    for index in range(scenes):
        shot = random_stage(Catalogue.procedural(), [2**31, index], harsh=True).render()
        given = perceiver.look(shot.frame, boxes=shot.boxes)
        alone = perceiver.segmented(*perceiver.surroundings(shot.frame))
        for scores, objects in ((found, alone), (boxed, list(given.objects))):
            scores.append(overlap_scores([thing.mask for thing in objects], shot.instances))
    figures = 100 * np.concatenate([np.mean(found, axis=0), np.mean(boxed, axis=0)])
    return dict(zip(("overlap_f", "percent_75", "overlap_f_given", "percent_75_given"), figures.tolist(), strict=True))
