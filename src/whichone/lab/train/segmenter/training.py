"""The training loop, which can be stopped and resumed."""

import shutil
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import nn

from whichone.errors import InputError
from whichone.files import replacing
from whichone.lab.evaluation.segmentation import overlap_scores
from whichone.lab.sim import Catalogue, random_stage
from whichone.lab.train.segmenter.batches import Views, box_batch, scene_batch
from whichone.lab.train.segmenter.export import export
from whichone.lab.train.segmenter.losses import outliner_loss, segmenter_loss
from whichone.lab.train.segmenter.networks import OutlinerNet, SegmenterNet
from whichone.lab.train.segmenter.optimiser import Optimiser
from whichone.lab.train.segmenter.renders import render_shards
from whichone.models import Models
from whichone.perception import Perceiver

BOXES_PER_IMAGE = 2
CHECKPOINT_EVERY_S = 30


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
    "full": Size(scenes=204, steps=4600, batch=8, side=160, test_scenes=30),
}


def run(out: Path, seed: int, size: str, objects: Path | None) -> dict[str, float]:
    if size not in SIZES:
        raise InputError(f"size is {size!r}; choose one of {', '.join(SIZES)}")
    plan, work = SIZES[size], out / f"segmenter-{size}-{seed}.partial"
    work.mkdir(parents=True, exist_ok=True)
    views = Views.from_shards(render_shards(work, plan.scenes, seed, objects))
    with torch.random.fork_rng(devices=[]):
        segmenter, outliner = fit(views, plan, seed, work / "checkpoint.pt")
    export(segmenter, out / "segmenter.onnx", planes=6)
    export(outliner, out / "outliner.onnx", planes=7)
    shutil.rmtree(work)
    return held_out_figures(out, plan.test_scenes)


def fit(views: Views, plan: Size, seed: int, checkpoint: Path) -> tuple[nn.Module, nn.Module]:
    torch.manual_seed(seed)
    segmenter, outliner = SegmenterNet(), OutlinerNet()
    networks = nn.ModuleList([segmenter, outliner]).to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser, done = Optimiser(networks), 0
    if checkpoint.exists():
        state = torch.load(checkpoint, weights_only=True)
        networks.load_state_dict(state["networks"])
        optimiser.load_state_dict(state["optimiser"])
        done = state["steps"]
    saved, ious = time.monotonic(), []
    for step in range(done, plan.steps):
        # Seeded by the step, so that a resumed run draws what an unbroken one would.
        torch.manual_seed(int(np.random.SeedSequence([seed, step]).generate_state(1)[0]))
        batch = scene_batch(views, plan.batch, plan.side)
        planes, masks, usable = box_batch(batch, BOXES_PER_IMAGE)
        scene_loss, scene_iou = segmenter_loss(segmenter(batch.planes), batch.ids)
        box_loss, box_iou = outliner_loss(outliner(planes), masks, usable)
        (scene_loss + box_loss).backward()
        optimiser.step(step, plan.steps)
        ious.append(torch.stack([scene_iou, box_iou]))
        if time.monotonic() - saved > CHECKPOINT_EVERY_S or step + 1 == plan.steps:
            with replacing(checkpoint) as partial:
                state = {"networks": networks.state_dict(), "optimiser": optimiser.state_dict(), "steps": step + 1}
                torch.save(state, partial)
            found, boxed = torch.stack(ious).mean(dim=0).tolist()
            print(f"step {step + 1}/{plan.steps}: IoU {found:.3f} from seeds, {boxed:.3f} in boxes", file=sys.stderr)
            saved, ious = time.monotonic(), []
    return segmenter, outliner


def held_out_figures(weights: Path, scenes: int) -> dict[str, float]:
    """The whole of perception on fresh scenes, seen through the simulator's own sensor, which training never uses."""
    perceiver = Perceiver(Models(weights=weights))
    found: list[tuple[float, float]] = []
    boxed: list[tuple[float, float]] = []
    for index in range(scenes):
        shot = random_stage(Catalogue.procedural(), [2**31, index], harsh=True).render()
        for scores, boxes in ((found, None), (boxed, shot.boxes)):
            objects = perceiver.look(shot.frame, boxes=boxes).objects
            scores.append(overlap_scores([thing.mask for thing in objects], shot.instances))
    figures = 100 * np.concatenate([np.mean(found, axis=0), np.mean(boxed, axis=0)])
    return dict(zip(("overlap_f", "percent_75", "overlap_f_given", "percent_75_given"), figures.tolist(), strict=True))
