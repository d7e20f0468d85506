"""A person who knows which object they mean, and answers from the ground truth alone."""

from collections.abc import Sequence

import numpy as np

from whichone.dialogue import Question, Topic
from whichone.dialogue.ambiguity import names_in
from whichone.lab.evaluation.dialogue.truth import Truth
from whichone.lab.evaluation.metrics import is_same_box
from whichone.language.program import Phrase, Ranked, Scale, Toward
from whichone.scene.result import Result

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_ENDS = (
    (Scale.LEFT, Scale.RIGHT),
    (Scale.FRONT, Scale.BACK),
    (Scale.BIG, Scale.SMALL),
    (Scale.TOP, Scale.BOTTOM),
)
_SIZES = {Scale.BIG: "biggest", Scale.SMALL: "smallest"}


class SimulatedUser:
    """Call it with a result that has a question. It hears the words, and sees what is pointed at; no probabilities.

    Args:
        target: the id of the object that it means.
        alike: the ids of all that fit what it first said; by default those with the target's name.
        wrong_share: how often it answers as if it meant another of those, or turns a yes into a no.
        points: whether it sees what the robot points at, and points back when asked to describe.
    """

    def __init__(
        self,
        truth: Truth,
        target: int,
        alike: Sequence[int] = (),
        *,
        wrong_share: float = 0.0,
        points: bool = False,
        seed: int | Sequence[int] = 0,
    ) -> None:
        self._truth, self._target = truth, truth.index_of(target)
        heads = [[name.split()[-1] for name in truth.words(index, "name")[:1]] for index in range(len(truth.objects))]
        namesakes = [index for index, head in enumerate(heads) if head == heads[self._target]]
        self._alike = [truth.index_of(id_) for id_ in alike] if len(alike) > 1 else namesakes
        self._wrong_share, self._points, self._rng = wrong_share, points, np.random.default_rng(seed)

    def __call__(self, result: Result) -> str | tuple[float, float]:
        if (question := result.question) is None:
            return "never mind"
        errs = self._rng.random() < self._wrong_share
        if question.topic is Topic.CONFIRM:
            return "yes" if self._is_meant(question, result.text) != errs else "no"
        right = self._answer(question, self._target)
        if not errs:
            return right
        others = self._alike if len(self._alike) > 1 else range(len(self._truth.objects))
        wrong = [answer for index in others if (answer := self._answer(question, index)) != right]
        wrong = wrong or [option for option in question.options if option not in right] or [right]
        return wrong[self._rng.integers(len(wrong))]

    def describe(self, index: int) -> str:
        """By its looks and its name, and by its place if one of its like looks the same."""
        looks = self._looks(index)
        twins = [other for other in self._alike if self._looks(other) == looks]
        place = self._place(index, twins, _ENDS[0]) if len(twins) > 1 and index in twins else "the one"
        if not looks:
            return place if place != "the one" else "I don't know"
        return place.replace(" one", f" {' '.join(looks)}" + " one" * (not self._truth.words(index, "name")), 1)

    def _answer(self, question: Question, meant: int) -> str | tuple[float, float]:
        truth = self._truth
        if question.group and isinstance(rank := question.meanings[0].constraints[0], Ranked):
            group = truth.fitting(Phrase(question.group.narrowing), self._alike)
            if meant not in group:
                return "none of them"
            ends = next(pair for pair in _ENDS if rank.scales[0] in pair)
            return self._place(meant, group, ends) if len(group) > 1 else self._named(meant)
        if question.topic is Topic.LOCATION and isinstance(side := question.meanings[0].constraints[0], Toward):
            values = truth.orders[side.scales[0]]
            return question.options[min(int(3 * (values.max() - values[meant]) / (np.ptp(values) or 1)), 2)]
        if question.topic is Topic.COLOUR:
            colours = truth.words(meant, "colour")
            return next((f"the {one} one" for one in colours[:1] if one != "multicoloured"), "I don't know")
        true = [
            one
            for one, meaning in zip(question.options, question.meanings, strict=True)
            if meant in truth.fitting(meaning)
        ]
        if len(true) == 1:
            return true[0]
        if question.topic is not Topic.DESCRIBE:
            return self._named(meant) if question.topic is Topic.KIND else "I don't know"
        x0, y0, x1, y1 = truth.objects[meant].box
        return ((x0 + x1) / 2, (y0 + y1) / 2) if self._points else self.describe(meant)

    def _is_meant(self, question: Question, request: str) -> bool:
        if self._points and question.object:
            return is_same_box(question.object.box, self._truth.objects[self._target].box)
        # The user knows what its own noun covers, even where the labels use another.
        said = question.meanings[0]
        own = [name for name in names_in(said) if name.concept.words in request.lower()]
        rest = Phrase(tuple(one for one in said.constraints if one not in own))
        return self._target in self._truth.fitting(rest, self._alike if own else None)

    def _place(self, index: int, group: Sequence[int], ends: tuple[Scale, Scale]) -> str:
        """Counted from the nearer end."""
        place, end = min(((self._truth.in_order(end, group).index(index), end) for end in ends), key=lambda one: one[0])
        if end in _SIZES:
            return f"the {_ORDINALS[place] + ' ' if place else ''}{_SIZES[end]} one"
        if place >= len(_ORDINALS):
            return "the one in the middle"
        return f"the {_ORDINALS[place]} one from the {end}" if place else f"the {end} one"

    def _looks(self, index: int) -> list[str]:
        return self._truth.looks(index) + self._truth.words(index, "name")[:1]

    def _named(self, index: int) -> str:
        names, colours = (self._truth.words(index, label)[:1] for label in ("name", "colour"))
        return f"the {' '.join(colours + names)}" if names else self.describe(index)
