"""The answer to one sentence about one scene."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from whichone.actions import Action
from whichone.language.program import Program, Quantifier, Verb, Word
from whichone.perception import SceneObject
from whichone.reasoning import Belief, Status, Step, say, say_constraint, say_mismatch
from whichone.reasoning.placing import Destination, destination_of

if TYPE_CHECKING:
    from supervision import Detections

    from whichone.scene import Scene


@dataclass(frozen=True)
class Candidate:
    object: SceneObject
    probability: float
    """That it is the one meant; for "a mug" and "the mugs", that it would do."""


@dataclass(frozen=True)
class Trace:
    """Why the result is what it is."""

    words: tuple[Word, ...]
    program: Program | None
    steps: tuple[Step, ...]
    ids: tuple[int, ...]
    """The objects that each step's scores are of."""

    def __str__(self) -> str:
        lines = [" ".join(f"{word.text}/{word.role}" if word.role else word.text for word in self.words)]
        for step in self.steps:
            best = sorted(zip(step.scores, self.ids, strict=True), key=lambda pair: -pair[0])[:4]
            scores = "  ".join(f"#{id_} {score:.2f}" for score, id_ in best)
            lines.append(f"{'  ' * step.depth + step.label:<44} {scores}")
        return "\n".join(lines)


@dataclass(frozen=True)
class Answer:
    """Made by `Scene.ask`."""

    text: str
    value: int | bool | str | None
    """A count, yes or no, a colour, a name or a place; None unless the status is `found`."""
    objects: tuple[SceneObject, ...]
    probability: float
    status: Status

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """Made by `Scene.find`."""

    scene: Scene
    text: str
    belief: Belief

    @property
    def status(self) -> Status:
        # A caller that acts on whatever is found must not be handed the knife of "don't pick the knife".
        return Status.NOT_UNDERSTOOD if self.prohibited else self.belief.status

    @property
    def prohibited(self) -> bool:
        """Whether the sentence forbids something, as "don't pick the knife" and "stop" do."""
        return bool(self.belief.parse and self.belief.parse.program.prohibited)

    @property
    def objects(self) -> tuple[SceneObject, ...]:
        """Empty unless found; several for a plural."""
        members = self.belief.members if self.status is Status.FOUND else ()
        return tuple(self.scene.objects[index] for index in members)

    @property
    def object(self) -> SceneObject | None:
        return next(iter(self.objects), None)

    @property
    def candidates(self) -> tuple[Candidate, ...]:
        """Every object, best first, whatever the status."""
        belief = self.belief
        scores = belief.probabilities if belief.quantifier is Quantifier.THE else belief.fits
        return tuple(Candidate(self.scene.objects[index], float(scores[index])) for index in belief.ranking)

    @property
    def action(self) -> Action | None:
        """None unless the sentence tells the robot to do something, and every object that it names was found."""
        program = self.trace.program
        if self.object is None or program is None or program.verb is None or self._doubtful_landmark:
            return None
        if (destination := self._destination) is None:
            return None if program.verb is Verb.PLACE else Action(program.verb, self.object)
        return Action(program.verb, self.object, self.scene.place_of(destination))

    @property
    def unparsed(self) -> tuple[str, ...]:
        """The words that were not understood."""
        return self.belief.unparsed

    @property
    def trace(self) -> Trace:
        parse, ids = self.belief.parse, tuple(thing.id for thing in self.scene.objects)
        return Trace(parse.words if parse else (), parse.program if parse else None, self.belief.trace, ids)

    @property
    def message(self) -> str:
        """What to tell the person."""
        belief, program = self.belief, self.trace.program
        if self.prohibited:
            return "I will not do that."
        match self.status:
            case Status.FOUND if program and program.target:
                doubt = (
                    f" I cannot tell where {say_constraint(self._destination.place)} is."
                    if self._doubtful_landmark and self._destination
                    else ""
                )
                return f"Found {say(program.target)}.{doubt}"
            case Status.AMBIGUOUS:
                return "Which one do you mean?"
            case Status.NOT_FOUND:
                return say_mismatch(belief.mismatch) if belief.mismatch else "I see nothing like that."
        return f'I did not understand "{", ".join(belief.unparsed) or self.text.strip()}".'

    def to_json(self) -> str:
        """The documented, versioned form that the command line, ROS and HTTP give."""
        from whichone.export import ResultJson

        return ResultJson.of(self).model_dump_json()

    def to_detections(self) -> Detections:
        """The found objects as `supervision.Detections`."""
        from whichone.export import to_detections

        found = [one for one in self.candidates if one.object in self.objects]
        return to_detections([one.object for one in found], [one.probability for one in found])

    @cached_property
    def _destination(self) -> Destination | None:
        scene = self.scene
        return destination_of(scene.reasoner, self.belief, scene.layout, scene.evidence) if self.objects else None

    @property
    def _doubtful_landmark(self) -> bool:
        return bool(self._destination and any(one.status is not Status.FOUND for one in self._destination.landmarks))

    def _repr_png_(self) -> bytes:
        from whichone.drawing import draw_explanation, encoded

        return encoded(draw_explanation(self), "PNG")

    def __repr__(self) -> str:
        return f"Result({self.status}, {self.message!r}, object={self.object})"
