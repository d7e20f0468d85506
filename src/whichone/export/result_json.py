"""The JSON result that the command line, the ROS node and the HTTP API all give. docs/output.md describes it."""

from typing import Literal

from typing_extensions import Self

from whichone.dialogue import Question
from whichone.export.parts import GraspsJson, Json, Number, ObjectJson
from whichone.export.records import Recorded
from whichone.language.program import Phrase, Program, Relation, Verb, noun_of
from whichone.language.trees import landmarks_of
from whichone.language.wording import say, say_constraint
from whichone.manipulation import Grasps
from whichone.manipulation.actions import Action
from whichone.reasoning import Status


class CandidateJson(Json):
    object: ObjectJson
    probability: Number


class QuestionJson(Json):
    text: str
    options: list[str]
    """Answers to offer; any other words will do too."""
    object_id: int | None
    """What "this one" is: show it or point at it."""

    @classmethod
    def of(cls, question: Question) -> Self:
        object_id = question.object.id if question.object else None
        return cls(text=question.text, options=list(question.options), object_id=object_id)


class DestinationJson(Json):
    text: str
    relation: Relation | None
    object_ids: list[int]
    """Of its landmarks."""


class ActionJson(Json):
    verb: Verb
    destination: DestinationJson | None
    object_id: int | None = None
    part: str | None = None
    """Of the object: "handle"."""
    recipient: str | None = None
    """Who is to be handed the object: "speaker", or someone else as they were named."""
    route: list[str] = []  # noqa: RUF012 (pydantic copies it)

    @classmethod
    def of(cls, action: Action) -> Self:
        destination = None
        if place := action.destination:
            ids = [thing.id for thing in place.objects]
            destination = DestinationJson(text=place.text, relation=place.relation, object_ids=ids)
        return cls(
            verb=action.verb,
            destination=destination,
            object_id=action.object.id,
            part=action.part,
            recipient=action.recipient,
            route=list(action.route),
        )


class ParsedStepJson(Json):
    """What a step says, whether or not its things are in view. It is no ground for picking anything."""

    verb: Verb | None
    """Null where nothing is ordered, or words were not understood."""
    target: str
    noun: str | None
    """Of the target: "kitchen"."""
    destination: str | None
    destination_noun: str | None
    route: list[str]

    @classmethod
    def of(cls, step: Program, target: Phrase) -> Self:
        return cls(
            verb=step.verb,
            target=say(target),
            noun=noun_of(target),
            destination=" and ".join(map(say_constraint, step.goals)) or None,
            destination_noun=next(map(noun_of, landmarks_of(step.goals)), None),
            route=list(step.route),
        )


class WordJson(Json):
    text: str
    role: str
    start: int
    end: int
    """Offsets into the sentence, in code points."""


class StepJson(Json):
    label: str
    depth: int
    """0 for the target's own steps, 1 for its landmarks', and so on."""
    scores: list[Number | None]
    """In the order of the trace's `ids`; null for an object that was not looked at."""


class TraceJson(Json):
    words: list[WordJson]
    steps: list[StepJson]
    ids: list[int]


class ResultJson(Json):
    """The answer to one sentence."""

    version: Literal[1] = 1
    """Rises when a field is removed or changes its meaning. New fields may come at any time."""
    text: str
    status: Status
    message: str
    """What to tell the person."""
    object: ObjectJson | None
    """Null unless the status is `found`."""
    objects: list[ObjectJson]
    """Empty unless found; several for a plural."""
    candidates: list[CandidateJson]
    """Every object in view, best first, whatever the status."""
    fixtures: list[ObjectJson] = []  # noqa: RUF012 (pydantic copies it)
    """The surfaces, containers and furniture in view."""
    question: QuestionJson | None
    action: ActionJson | None
    """The step of the plan, where there is exactly one."""
    plan: list[ActionJson] = []  # noqa: RUF012
    """Every step in order; empty unless the sentence is understood in full, is for now, and all of it is grounded."""
    waiting_for: str | None = None
    """The word that will start the plan."""
    parse: list[ParsedStepJson] = []  # noqa: RUF012
    """The steps as they were said; empty for an order that has a condition or must wait."""
    unparsed: list[str]
    """Words that were not understood."""
    prohibited: bool = False
    """Whether something was forbidden, as by "stop"."""
    cancelled: bool = False
    """Whether the request was taken back, as by "never mind"."""
    grasps: GraspsJson | None = None
    """Of `object`, where they were asked for."""
    trace: TraceJson
    stamp_ns: int | None = None
    """Of the colour image, in a recording or on ROS."""
    frame_id: str | None = None
    """The tf name of the camera's optical frame, in a recording or on ROS."""
    request_id: str | None = None
    """As the request gave it, on ROS."""

    @classmethod
    def of(
        cls,
        result: Recorded,
        *,
        grasps: Grasps | None = None,
        stamp_ns: int | None = None,
        frame_id: str | None = None,
        request_id: str | None = None,
    ) -> Self:
        """The JSON of a `Result`. The other arguments fill the fields of their names."""
        record = result.record
        objects = {
            thing.id: ObjectJson.of(thing, record.frame)
            for thing in dict.fromkeys((*record.all_objects, *record.fixtures))
        }
        found = [objects[thing.id] for thing in record.objects]
        program = record.trace.program
        is_off = program is None or program.condition or record.waiting_for or record.prohibited or record.cancelled
        steps = program.steps if program and not is_off else ()
        return cls(
            text=record.text,
            status=record.status,
            message=record.message,
            object=found[0] if found else None,
            objects=found,
            candidates=[
                CandidateJson(object=objects[each.object.id], probability=each.probability)
                for each in record.candidates
            ],
            fixtures=[objects[fixture.id] for fixture in record.fixtures],
            question=QuestionJson.of(record.question) if record.question else None,
            action=ActionJson.of(record.action) if record.action else None,
            plan=list(map(ActionJson.of, record.plan)),
            waiting_for=record.waiting_for,
            parse=[ParsedStepJson.of(step, step.target) for step in steps if step.target],
            unparsed=list(record.unparsed),
            prohibited=record.prohibited,
            cancelled=record.cancelled,
            grasps=None if grasps is None else GraspsJson.model_validate(grasps),
            trace=TraceJson.model_validate(record.trace),
            stamp_ns=stamp_ns,
            frame_id=frame_id,
            request_id=request_id,
        )
