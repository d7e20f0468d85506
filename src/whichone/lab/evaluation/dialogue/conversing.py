"""Holds one conversation, and sums up many."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from whichone.lab.evaluation.benchmark import TrueObject
from whichone.lab.evaluation.dialogue.truth import Truth
from whichone.lab.evaluation.dialogue.user import SimulatedUser
from whichone.lab.evaluation.metrics import Figures, is_same_box, percent
from whichone.perception import SceneObject
from whichone.reasoning import Status
from whichone.scene import Scene
from whichone.scene.result import Result

MOST_QUESTIONS = 3


@dataclass(frozen=True)
class Condition:
    pointing: bool
    wrong_share: float

    def __str__(self) -> str:
        manner = "pointing" if self.pointing else "words only"
        return f"{manner}, {self.wrong_share:.0%} wrong" if self.wrong_share else manner


@dataclass(frozen=True)
class Talk:
    condition: Condition
    group: str
    lines: tuple[str, ...]
    """The request, and then each question and its answer."""
    status: Status
    is_right: bool

    @property
    def questions(self) -> int:
        return len(self.lines) // 2


def converse(result: Result, user: Callable[[Result], str | tuple[float, float]]) -> tuple[Result, tuple[str, ...]]:
    """The last result, which is still ambiguous if a fourth question would be needed, and all that was said."""
    lines = [result.text]
    while result.question and len(lines) // 2 < MOST_QUESTIONS:
        answer = user(result)
        lines += [result.question.text, str(answer)]
        result = result.answer(answer)
    return result, tuple(lines)


def is_among(found: SceneObject | None, truths: Sequence[TrueObject]) -> bool:
    return found is not None and any(is_same_box(found.box, truth.box) for truth in truths)


def talks_about(
    scene: Scene,
    truth: Truth,
    text: str,
    targets: Sequence[int],
    alike: Sequence[int],
    *,
    group: str,
    wrong_share: float,
    seed: Sequence[int],
    any_will_do: bool = False,
) -> Iterator[Talk]:
    """With each target in turn, with and without pointing, and with and without wrong answers."""
    for pointing in (False, True):
        first = scene.with_pointing(pointing).find(text)
        for share in dict.fromkeys((0.0, wrong_share)):
            for target in targets:
                user = SimulatedUser(truth, target, alike, wrong_share=share, points=pointing, seed=(*seed, target))
                result, lines = converse(first, user)
                right = [truth.objects[truth.index_of(id_)] for id_ in (alike if any_will_do else [target])]
                yield Talk(Condition(pointing, share), group, lines, result.status, is_among(result.object, right))


def figures_of(talks: Sequence[Talk]) -> Figures:
    """For each condition, of all conversations and then of each group."""
    rows: dict[str, list[Talk]] = {}
    for condition in dict.fromkeys(talk.condition for talk in talks):
        rows[str(condition)] = [talk for talk in talks if talk.condition == condition]
        for talk in sorted(rows[str(condition)], key=lambda talk: talk.group):
            rows.setdefault(f"{condition}: {talk.group}", []).append(talk)
    return {
        name: {
            "conversations": len(row),
            "right_object": percent([talk.is_right for talk in row]),
            "mean_questions": round(float(np.mean([talk.questions for talk in row])), 2),
            "wrong_pick": percent([talk.status is Status.FOUND and not talk.is_right for talk in row]),
            "too_many_questions": percent([talk.status is Status.AMBIGUOUS for talk in row]),
            "gave_up": percent([talk.status in (Status.NOT_FOUND, Status.NOT_UNDERSTOOD) for talk in row]),
        }
        for name, row in rows.items()
    }
