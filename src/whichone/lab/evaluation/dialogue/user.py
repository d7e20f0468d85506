"""A person who knows which object they mean, and answers from a question's words and the ground truth alone."""

import re
from collections.abc import Sequence

import numpy as np

from whichone.lab.evaluation.dialogue.truth import ORDINALS, Truth
from whichone.lab.evaluation.metrics import is_same_box
from whichone.language.nouns import plural
from whichone.language.program import Scale
from whichone.scene.result import Result

_ASKED = re.compile(r"(?:Do you mean|Is it|is it:?) (.+)\?$")
_COUNTED = re.compile(r"I see \w+ (.+?)(?: like that)?\. Do")
_REGIONS = re.compile(r"Among all the things here, is it \w+ \w+ (\w+)")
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
        errs, text = self._rng.random() < self._wrong_share, question.text
        own_words = {form for word in re.findall(r"[\w'-]+", result.text.lower()) for form in (word, plural(word))}
        offered = _ASKED.search(text)
        options = re.split(r", | or ", offered[1].removeprefix("this one, ")) if offered else []
        if len(options) == 1:
            if self._points and question.object:
                is_meant = is_same_box(question.object.box, self._truth.objects[self._target].box)
            else:
                is_meant = self._target in self._fitting(options[0], own_words)
            return "yes" if is_meant != errs else "no"
        right = self._answer(text, options, own_words, self._target)
        if not errs:
            return right
        others = self._alike if len(self._alike) > 1 else range(len(self._truth.objects))
        wrong = [answer for index in others if (answer := self._answer(text, options, own_words, index)) != right]
        wrong = wrong or [option for option in options if option not in right] or [right]
        return wrong[self._rng.integers(len(wrong))]

    def describe(self, index: int) -> str:
        """By its looks and its name, and by its place if one of its like looks the same."""
        looks = self._looks(index)
        twins = [other for other in self._alike if self._looks(other) == looks]
        place = self._place(index, twins, _ENDS[0]) if len(twins) > 1 and index in twins else "the one"
        if not looks:
            return place if place != "the one" else "I don't know"
        return place.replace(" one", f" {' '.join(looks)}" + " one" * (not self._truth.words(index, "name")), 1)

    def _answer(self, text: str, options: list[str], own_words: set[str], meant: int) -> str | tuple[float, float]:
        truth = self._truth
        if not options:
            x0, y0, x1, y1 = truth.objects[meant].box
            return ((x0 + x1) / 2, (y0 + y1) / 2) if self._points else self.describe(meant)
        if counted := _COUNTED.search(text):
            if meant not in (group := self._fitting(counted[1], own_words, among=self._alike)):
                return "none of them"
            ends = next((pair for pair in _ENDS if pair[0] in options[0] or pair[1] in options[0]), _ENDS[0])
            return self._place(meant, group, ends) if len(group) > 1 else self._named(meant)
        if region := _REGIONS.search(text):
            values = truth.orders[Scale(region[1])]
            return options[min(int(3 * (values.max() - values[meant]) / (np.ptp(values) or 1)), 2)]
        if "What colour" in text:
            colours = truth.words(meant, "colour")
            return next((f"the {one} one" for one in colours[:1] if one != "multicoloured"), "I don't know")
        true = [option for option in options if meant in self._fitting(option, own_words)]
        return true[0] if len(true) == 1 else self.describe(meant)

    def _fitting(self, words: str, own_words: set[str], among: Sequence[int] | None = None) -> list[int]:
        """The person knows what their own noun covers, even where the labels use another."""
        head = re.split(r" (?:from|furthest|to|in|on|next|behind|inside|under) ", words)[0].split()[-1]
        if head in own_words and head not in ("one", "object", "thing"):
            return self._truth.fitting(words, self._alike, own_words=[head])
        return self._truth.fitting(words, among)

    def _place(self, index: int, group: Sequence[int], ends: tuple[Scale, Scale]) -> str:
        """Counted from the nearer end."""
        place, end = min(((self._truth.in_order(end, group).index(index), end) for end in ends), key=lambda one: one[0])
        if place >= len(ORDINALS):
            return "the one in the middle"
        if end in _SIZES:
            return f"the {ORDINALS[place] + ' ' if place else ''}{_SIZES[end]} one"
        return f"the {ORDINALS[place]} one from the {end}" if place else f"the {end} one"

    def _looks(self, index: int) -> list[str]:
        return self._truth.looks(index) + self._truth.words(index, "name")[:1]

    def _named(self, index: int) -> str:
        names, colours = (self._truth.words(index, label)[:1] for label in ("name", "colour"))
        return f"the {' '.join(colours + names)}" if names else self.describe(index)
