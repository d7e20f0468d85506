"""Times whichone beside OWL-ViT B/32. They take turns on each frame, so that both meet the same load."""

import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from whichone.base.errors import SetupError
from whichone.frames import Frame
from whichone.grounder import Grounder
from whichone.lab.evaluation import peer
from whichone.lab.evaluation.benchmark import load_benchmark
from whichone.lab.evaluation.clips import clip_of_one_mover, still_frames
from whichone.lab.evaluation.enlarging import enlarged
from whichone.lab.evaluation.metrics import Figures
from whichone.lab.sim import Catalogue
from whichone.language.concepts import Aspect
from whichone.language.program import Is
from whichone.language.trees import walk
from whichone.models import owlvit

FIRST, FURTHER, KNOWN = "new frame to first answer", "further sentence, new noun", "further sentence, known words"
GRASP, RUNNING = "new frame to first grasp", "sentence while a camera runs"
MOVING, CROWD = "frame in which one object moves", "new frame, 150 boxes given"
_SAMPLE_SENTENCES = (
    "the mug behind the red box",
    "pick up the banana",
    "the bowl in front of the tin of soup",
    "the leftmost mug",
    "something to drink from",
    "the jar of Dijon mustard",
    "the tennis ball",
    "the can with the red and white label",
)
_STOCK_FILES = ("config.json", "preprocessor_config.json", "tokenizer_config.json", "special_tokens_map.json")
_RGBD_SIZES = {"sample at 640x480": (640, 480), "sample at 1280x720": (1280, 720)}
_PHOTO_SIZES = {"photo at 640x480": (640, 480), "photo at 4000x3000": (4000, 3000)}
_PROCESS_RUNS, _SIZE_RUNS = 3, 3
_CLIPS, _CLIP_FRAMES = 5, 8
_STILL_FRAMES = 60
_INSTRUCTIONS = ("avx2", "avx512_f", "avx_vnni", "avx512_vnni", "amx_int8", "neon", "dot", "i8mm")
_PEER_SETTLING_S = 0.25
_PEAK_OF_CHILD = (
    "import resource, subprocess, sys; subprocess.run([sys.executable, *sys.argv[1:]]);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


@dataclass(frozen=True)
class Case:
    frame: Frame
    first: str
    further: str
    others: Sequence[str] = ()
    """If there are any, the slower measurements are made on this frame too."""


class _Stopwatch:
    def __init__(self) -> None:
        self.ms: dict[tuple[str, str], list[float]] = defaultdict(list)

    def time(self, who: str, what: str, work: Callable[[], Any]) -> Any:
        start = time.perf_counter()
        outcome = work()
        self.ms[who, what].append(1000 * (time.perf_counter() - start))
        return outcome

    def row(self, what: str, peers_what: str | None = None, percentile: int = 50) -> dict[str, float | None]:
        ours, stock, int8 = (
            round(float(np.percentile(times, percentile)), 1) if (times := self.ms[key]) else None
            for key in (("whichone", what), ("stock", peers_what or what), ("int8", peers_what or what))
        )
        of_int8, of_stock = (round(peer_ms / ours, 2) if ours and peer_ms else None for peer_ms in (int8, stock))
        return {
            "whichone_ms": ours,
            "owlvit_int8_ms": int8,
            "times_faster_than_int8": of_int8,
            "owlvit_ms": stock,
            "times_faster": of_stock,
        }


def benchmark(folder: Path | None, *, device: str, weights: Path | None, seed: int) -> Figures:
    """Medians unless a row says otherwise. Without a benchmark folder, the shipped sample frame is used."""
    cases = list(_cases(folder, np.random.default_rng(seed)))
    grounder, watch = Grounder(device=device, weights=weights), _Stopwatch()
    stock_folder = str(grounder.models.source(replace(owlvit.CHECKPOINT, files=owlvit.CHECKPOINT.files + _STOCK_FILES)))
    stock, int8 = peer.StockOwlViT(stock_folder), grounder.models.get(owlvit.OwlViT)
    for number, case in enumerate(tqdm([cases[0], *cases], unit="frame", disable=None)):
        clock = watch if number else _Stopwatch()  # The first round only warms all three up.
        _time_whichone(clock, grounder, case)
        _time_peer(clock, "int8", int8.detect, lambda seen, text: seen.logits(int8.embed([text])).argmax(), case)
        _time_peer(clock, "stock", stock.look, stock.find, case)
        time.sleep(_PEER_SETTLING_S)  # PyTorch's threads spin for a while after their work.
    _time_still(watch, grounder)
    _time_sizes(watch, grounder)
    _time_moving(watch, grounder, seed)
    peak_mb = _time_processes(watch, cases[0], stock_folder, grounder)
    return {
        FIRST: watch.row(FIRST),
        "  95th percentile": watch.row(FIRST, percentile=95),
        "  slowest": watch.row(FIRST, percentile=100),
        GRASP: watch.row(GRASP, FIRST),
        RUNNING: watch.row(RUNNING, FIRST),
        FURTHER: watch.row(FURTHER),
        KNOWN: watch.row(KNOWN, FURTHER),
        "finding the objects": watch.row("look", FIRST),
        "grasps for one object": watch.row("grasps", FIRST),
        "frame of a still stream": watch.row("still", FIRST),
        **{name: watch.row(name, FIRST) for name in (MOVING, CROWD, *_RGBD_SIZES, *_PHOTO_SIZES)},
        **{name: watch.row(name, FURTHER) for name in ("15 objects, known words", "150 objects, known words")},
        "whole process": watch.row("process") | {"whichone_peak_mb": peak_mb},
        "  its answer alone": watch.row("answer"),
    }


def processor() -> str:
    """Its name, the cores, and those of its instructions that decide how fast int8 is."""
    capabilities = torch.cpu.get_capabilities()
    instructions = ", ".join(name for name in _INSTRUCTIONS if capabilities.get(name))
    return f"{capabilities['cpu_name']}, {os.cpu_count()} cores: {instructions}"


def _cases(folder: Path | None, random: np.random.Generator) -> Iterator[Case]:
    if folder is None:
        for first, further in zip(_SAMPLE_SENTENCES, np.roll(_SAMPLE_SENTENCES, 3), strict=True):
            yield Case(Frame.sample(), first, str(further), [str(further)])
        return
    for scene in load_benchmark(folder):
        frame, texts = Frame.load(scene.folder), random.permutation([query.text for query in scene.queries]).tolist()
        for start in range(0, min(4, len(texts)), 2):
            yield Case(frame, texts[start], texts[(start + 1) % len(texts)], () if start else texts[1:])


def _time_whichone(watch: _Stopwatch, grounder: Grounder, case: Case) -> None:
    time_ours = partial(watch.time, "whichone")
    lexicon = grounder.taught_words.appearance.lexicon
    lexicon.forget_phrases()
    result = time_ours(FIRST, lambda: time_ours("look", partial(grounder.look, case.frame)).find(case.first))
    if result.object and result.object.position_m:
        time_ours("grasps", partial(result.scene.grasps, result.object))
        watch.ms["whichone", GRASP].append(watch.ms["whichone", FIRST][-1] + watch.ms["whichone", "grasps"][-1])
    result.scene.find(case.further)
    time_ours(KNOWN, partial(result.scene.find, case.further))
    for text in [text for text in case.others if _has_a_new_noun(grounder, text)][:1]:
        lexicon.forget_phrases()
        time_ours(FURTHER, partial(result.scene.find, text))
    if case.others:
        stream = grounder.watch()
        stream.look(case.frame).work_ahead().result()
        lexicon.forget_phrases()
        time_ours(RUNNING, lambda: stream.look(case.frame).find(case.first))


def _has_a_new_noun(grounder: Grounder, text: str) -> bool:
    said = (one.concept for one in walk(grounder.parts.parser.parse(text)[0].program.target) if isinstance(one, Is))
    known_noun = grounder.taught_words.appearance.lexicon.known_noun
    return any(one.aspect is Aspect.NAME and not known_noun(one.words) for one in said)


def _time_moving(watch: _Stopwatch, grounder: Grounder, seed: int) -> None:
    """On renders, so the row stays empty without OpenGL."""
    with suppress(SetupError):
        for number in range(_CLIPS):
            first, *rest = islice(clip_of_one_mover(Catalogue.procedural(), [seed, number]), _CLIP_FRAMES)
            stream = grounder.watch(work_ahead=False)
            stream.look(first.frame)
            for each in rest:
                watch.time("whichone", MOVING, partial(stream.look, each.frame))


def _time_peer(watch: _Stopwatch, who: str, look: Callable[..., Any], find: Callable[..., Any], case: Case) -> None:
    def first() -> Any:
        seen = look(case.frame.rgb.copy())
        find(seen, case.first)
        return seen

    watch.time(who, FURTHER, partial(find, watch.time(who, FIRST, first), case.further))


def _time_still(watch: _Stopwatch, grounder: Grounder) -> None:
    """The mean time to look at a further frame of a still, noisy scene, and to find an object afresh."""
    stream, sentence = grounder.watch(work_ahead=False), _SAMPLE_SENTENCES[0]
    first, *rest = still_frames(Frame.sample(), _STILL_FRAMES + 1)
    stream.look(first).find(sentence)
    start = time.perf_counter()
    for frame in rest:
        stream.look(frame).find(sentence)
    watch.ms["whichone", "still"].append(1000 * (time.perf_counter() - start) / len(rest))


def _time_sizes(watch: _Stopwatch, grounder: Grounder) -> None:
    """The sample frame at other resolutions, and with many objects."""
    sample, sentence = Frame.sample(), _SAMPLE_SENTENCES[0]
    frames = {name: enlarged(sample, *size) for name, size in _RGBD_SIZES.items()}
    frames |= {name: enlarged(Frame(rgb=sample.rgb), *size) for name, size in _PHOTO_SIZES.items()}
    boxes = [(x, y, x + 36, y + 40) for x in range(10, 610, 40) for y in range(30, 470, 44)]
    crowds = {
        f"{count} objects, known words": grounder.look(sample, boxes=boxes[:: 150 // count]) for count in (15, 150)
    }
    for clock in [_Stopwatch(), *[watch] * _SIZE_RUNS]:
        for name, frame in frames.items():
            clock.time("whichone", name, partial(lambda each: grounder.look(each).find(sentence), frame))
        clock.time("whichone", CROWD, lambda: grounder.look(sample, boxes=boxes).find("the mug"))
        for name, crowd in crowds.items():
            clock.time("whichone", name, partial(crowd.find, "the second red thing from the left that is behind a box"))


def _time_processes(watch: _Stopwatch, case: Case, stock_folder: str, grounder: Grounder) -> float:
    """From start to exit, with warm caches. Returns whichone's peak memory in MB."""
    with tempfile.TemporaryDirectory() as scratch:
        frame = Path(scratch, "frame")
        case.frame.save(frame)
        ours = ["-m", "whichone", "find", str(frame), "--", case.first]
        # By its path, so that the peer's process does not pay for importing whichone.
        run_peer = f"import runpy; runpy.run_path({peer.__file__!r}, run_name='__main__')"
        stock = ["-c", run_peer, stock_folder, str(frame / "color.png"), case.first]
        for _ in range(_PROCESS_RUNS):
            watch.time("whichone", "process", partial(_run_python, ours, scratch))
            watch.time("whichone", "answer", lambda: grounder.look(case.frame).find(case.first))
            watch.time("stock", "process", partial(_run_python, stock, scratch))
        # A child forked from this large process would start with its peak; one of a small launcher does not.
        peak = float(_run_python(["-c", _PEAK_OF_CHILD, *ours], scratch).split()[-1])
    return round(peak / (2**20 if sys.platform == "darwin" else 2**10))


def _run_python(arguments: Sequence[str], scratch: str) -> str:
    environment = os.environ | {"WHICHONE_MEMORY": str(Path(scratch, "memory.sqlite"))}
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, env=environment, check=False)
    if not done.stdout:
        raise SetupError(f"a timed process gave no answer: {done.stderr.strip().splitlines()[-1:]}")
    return done.stdout
