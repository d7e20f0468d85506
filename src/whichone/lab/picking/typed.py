"""Carrying out a person's own instructions in one simulated scene."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from whichone.export.drawing import draw_objects, save_picture
from whichone.lab.picking.film import Film
from whichone.lab.picking.session import Session
from whichone.lab.picking.tasks import OBJECT_COUNTS
from whichone.lab.picking.trials import Experiment
from whichone.lab.sim import Workplace
from whichone.language.program import Verb
from whichone.scene.result import Result

_MOVED_M = 0.02


def obey(
    experiment: Experiment,
    lines: Iterator[str],
    tell: Callable[[str], None],
    *,
    film: Film | None = None,
    picture: Path | None = None,
) -> Iterator[dict[str, Any]]:
    """Take instructions and answers from `lines`, and yield what truly came of each instruction.

    `picture` always holds what the camera sees now.
    """
    rng, count = np.random.default_rng(experiment.seed), OBJECT_COUNTS[experiment.difficulties[0]]
    cell = experiment.conditions.draw_cell(rng, count)
    session, items = Session(experiment.grounder, cell, film), cell.world.items
    tell(
        f"{'In' if experiment.place is Workplace.BIN else 'On'} the {experiment.place}: "
        + ", ".join(sorted(f"{item.colour} {item.category}" for item in items))
        + "."
    )

    def person(result: Result) -> str | None:
        tell(result.message)
        return next(lines, None)

    while True:
        frame, _ = cell.photograph()
        if picture:
            save_picture(draw_objects(frame, ()), picture)
        if (text := next(lines, None)) is None:
            return
        undersides_m, centres_m = cell.undersides_m(), cell.centres_m()
        outcome = session.carry_out(frame, text, person)
        lifted = [items[index].name for index in cell.lifted(undersides_m)] if outcome.done is Verb.PICK else []
        session.free_the_hand()
        moved = np.flatnonzero(np.linalg.norm(cell.centres_m() - centres_m, axis=1) > _MOVED_M)
        tell(outcome.message + (f" Lifted: {', '.join(lifted) or 'nothing'}." if outcome.done is Verb.PICK else ""))
        yield {
            "text": text,
            "status": outcome.result.status,
            "questions": outcome.questions,
            "done": outcome.done,
            "refusal": outcome.refusal,
            "message": outcome.message,
            "lifted": lifted,
            "moved": [items[index].name for index in moved],
        }
