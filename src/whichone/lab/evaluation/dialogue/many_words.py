"""Whether a large memory slows `find` down."""

import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from tqdm import trange

from whichone.frames import Frame
from whichone.grounder import Grounder
from whichone.lab.evaluation.metrics import Figures
from whichone.perception import View
from whichone.recognition.examples import TaughtView, encoder_of
from whichone.recognition.memory import Lesson, Word

_NAME = "my travel mug"
_SENTENCES = {"plain sentence": "the mug behind the red box", "taught name": f"pick up {_NAME}"}


def time_many_words(*, words: int, repeats: int) -> Figures:
    """Median processor time on the sample frame, with one taught name and with many. The two take turns."""
    with TemporaryDirectory() as folder:
        few, many = (grounder_taught(count, Path(folder) / f"{count}.sqlite") for count in (1, words))
        view = few.look(Frame.sample()).view
        figures: Figures = {}
        for name, text in _SENTENCES.items():
            for fresh in (True, False):
                finds = [_finder(grounder, view, text, fresh) for grounder in (few, many)]
                times = [[_milliseconds(find) for find in finds] for _ in trange(repeats, desc=name, disable=None)]
                few_ms, many_ms = np.median(times, axis=0).tolist()
                figures[f"{name}, {'first' if fresh else 'further'} on its frame"] = {
                    "ms_with_1": round(few_ms, 1),
                    f"ms_with_{words}": round(many_ms, 1),
                    "percent_slower": round(100 * (many_ms / few_ms - 1), 1),
                }
    return figures


def grounder_taught(count: int, path: Path) -> Grounder:
    """The other names share the sample's objects, three views each; what they show does not change the time."""
    grounder = Grounder(memory=path)
    scene = grounder.look(Frame.sample())
    grounder.teach(scene.find("the red mug").candidates[0].object, _NAME)
    views = [TaughtView.of(thing, index, scene.context.appearance) for index, thing in enumerate(scene.objects[:3])]
    examples, vectors = [one.example() for one in views], [one.vector() for one in views]
    embeddings = {encoder_of(grounder.taught_words.appearance): vectors}
    grounder.memory.add(Lesson(Word(f"part number {n}"), examples, embeddings) for n in range(1, count))
    return grounder


def _finder(grounder: Grounder, view: View, text: str, fresh: bool) -> Callable[[], object]:
    scene = grounder.scene_of(view)
    scene.find(text)
    return lambda: (grounder.scene_of(view) if fresh else scene).find(text)


def _milliseconds(action: Callable[[], object]) -> float:
    start = time.process_time()
    action()
    return 1000 * (time.process_time() - start)
