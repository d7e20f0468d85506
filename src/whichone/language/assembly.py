"""Builds a program from a tagging: its steps in order, and the condition on them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from whichone.language.phrases import PhraseBuilder
from whichone.language.program import (
    HOSTING,
    Asked,
    Condition,
    Constraint,
    Goal,
    Is,
    Move,
    Not,
    Phrase,
    Program,
    Ranked,
    Related,
    Relation,
    Scale,
    Toward,
    Unparsed,
    Verb,
)
from whichone.language.tags import FORBIDDEN, FOREIGN, Link, Logic, Mention, Role, Tagging, Use
from whichone.language.trees import walk

_HANDLING = (Verb.PICK, Verb.PLACE)


@dataclass(eq=False)
class _Step:
    """The numbers are indices of spans."""

    verb: Verb | None
    start: int
    head: int
    spans: list[int] = field(default_factory=list)
    """What is said of its destination and its grip."""
    recipient: str | None = None
    route: tuple[str, ...] = ()


def assemble(tagging: Tagging, unknown: Sequence[str] = ()) -> Program:
    """`unknown` holds words that the tagger passed over without having met them."""
    act = tagging.act
    if act == FOREIGN:
        return Program(None, foreign=True)
    assembler = _Assembler(tagging)
    program = replace(
        Program(None) if tagging.target is None else assembler.program(tagging.target),
        asked=act if isinstance(act, Asked) else None,
        prohibited=act == FORBIDDEN,
        taught=next(map(tagging.words, tagging.with_role(Role.TAUGHT)), None),
        reply=tagging.reply,
    )
    if program.target is None:
        return program
    return replace(program, target=_with(program.target, [Unparsed(one) for one in (*assembler.unread(), *unknown)]))


def is_whole(tagging: Tagging) -> bool:
    """Whether all that the tagger took to have a meaning finds a place in the program."""
    if tagging.target is None or tagging.act == FOREIGN:
        return True
    assembler = _Assembler(tagging)
    program = assembler.program(tagging.target)
    nodes = (node for step in program.steps for root in (step.target, *step.goals) for node in walk(root))
    lost = {node.words for node in nodes if isinstance(node, Unparsed)} | {*assembler.unread()}
    return lost <= set(map(tagging.words, tagging.with_role(Role.UNKNOWN)))


class _Assembler:
    def __init__(self, tagging: Tagging) -> None:
        self._tagging, self._spans, self._phrases = tagging, tagging.spans, PhraseBuilder(tagging)
        self._node = self._phrases.node

    def program(self, target: int) -> Program:
        tagging, phrases = self._tagging, self._phrases
        steps = self._steps(target) if isinstance(tagging.act, Verb) else []
        if not steps:
            return self._without_steps(target)
        stated = next((self._spans[index] for index in tagging.with_role(Role.CONDITION)), None)
        subject = stated.argument if stated else None
        phrases.roots = {self._node(head) for head in (subject, *(step.head for step in steps)) if head is not None}
        phrases.has_several_steps = len(steps) > 1 or stated is not None
        condition = None
        if stated and subject is not None:
            described = phrases.phrase(subject)
            claim = phrases.constraints(subject, phrases.spans_about(subject, Use.CLAIM))
            condition = Condition(described, tuple(claim), stated.logic is Logic.NOT)
        heads = [subject, *(step.head for step in steps)]
        built = [self._step(step, after) for step, after in zip(steps, heads, strict=False)]
        split = min(tagging.with_role(Role.OTHERWISE), default=len(self._spans))
        count = sum(step.start < split for step in steps) or len(steps)
        return replace(
            _as_one(built[:count]),
            condition=condition,
            otherwise=_as_one(built[count:]) if built[count:] else None,
            cue=next(map(tagging.words, tagging.with_role(Role.CUE)), None),
        )

    def unread(self) -> list[str]:
        for index, span in enumerate(self._spans):
            if span.use is Use.SETTING and span.mention is not Mention.NONE:
                self._phrases.phrase(index)
                self._phrases.constraints(index, self._phrases.spans_about(index, Use.SETTING))
        return self._phrases.unread()

    def _without_steps(self, head: int) -> Program:
        phrases = self._phrases
        target = phrases.phrase(head)
        claim, *others = (
            phrases.constraints(head, phrases.spans_about(head, use)) for use in Use if use is not Use.DESCRIPTION
        )
        extra = [one for constraints in others for one in constraints if not isinstance(one, Move)]
        if self._tagging.act is Asked.WHETHER:
            return Program(_with(target, extra), claim=tuple(claim))
        # What was taken for a destination or claim, in a sentence that has none, describes the target.
        return Program(_with(target, [*extra, *claim]))

    def _steps(self, target: int) -> list[_Step]:
        steps = list(self._ordered(target))
        if steps and all(step.verb is Verb.GO_TO and self._node(step.head) != self._node(target) for step in steps):
            steps.append(_Step(None, target, target))  # "go to the kitchen and find the apple"
        for node in {self._node(step.head) for step in steps}:
            own = [step for step in steps if self._node(step.head) == node]
            for use in (Use.DESTINATION, Use.GRIP):
                for index in self._phrases.spans_about(node, use):
                    _latest(own, index)[0].spans.append(index)
        for index in self._tagging.with_role(Role.RECIPIENT):
            for step in _latest(steps, index):
                step.recipient = self._spans[index].tag.meaning or self._tagging.words(index)
        for index in self._tagging.with_role(Role.ROUTE):
            going = [step for step in steps if step.verb is Verb.GO_TO]
            for step in sorted(going, key=lambda step: max(step.start - index, index - step.head))[:1]:
                step.route += (self._tagging.words(index),)
        self._share_destinations(steps)
        return self._merged(steps)

    def _ordered(self, target: int) -> Iterator[_Step]:
        """One for each object of each verb."""
        verb = None
        held: list[int] = []
        verbs = self._tagging.with_role(Role.VERB)
        for index, span in enumerate(self._spans):
            if span.tag.role is Role.VERB:
                verb = Verb(span.tag.meaning)
            elif not (span.tag.role is Role.OTHERWISE and verb and index > verbs[-1]):
                continue
            head = target if span.argument is None else span.argument
            heads = self._phrases.conjuncts(head)
            if self._spans[head].link is Link.SAME and self._spans[head].mention is Mention.ALL:
                heads = held if self._node(head) in map(self._node, held) else self._phrases.conjuncts(self._node(head))
            held = (
                [*held, *(one for one in heads if one not in held)]
                if verb is Verb.PICK
                else held * (verb is Verb.GO_TO)
            )
            yield from (_Step(verb, index, one) for one in heads)

    def _share_destinations(self, steps: list[_Step]) -> None:
        """ "Put the mug and the ball in the bin"; "put the red one in the bin, otherwise the blue one"."""
        for place, step in enumerate(steps):
            is_elliptic = self._spans[step.start].tag.role is Role.OTHERWISE
            donors = (
                steps[place - 1 : place]
                if is_elliptic
                else [one for one in steps[place:] + steps[:place] if one.start == step.start]
            )
            step.spans = step.spans or next((one.spans for one in donors if one.spans), [])
            if is_elliptic:
                step.recipient = step.recipient or steps[place - 1].recipient

    def _merged(self, steps: list[_Step]) -> list[_Step]:
        """Picking an object and then placing it, or handing it over, is one step."""
        merged: list[_Step] = []
        for step in steps:
            for earlier in reversed(merged):
                is_same_branch = not any(
                    earlier.start < at <= step.start for at in self._tagging.with_role(Role.OTHERWISE)
                )
                if earlier.verb not in _HANDLING or step.verb not in _HANDLING or not is_same_branch:
                    break
                if self._node(earlier.head) == self._node(step.head):
                    is_given_away = earlier.recipient and (step.recipient or step.verb is Verb.PLACE)
                    if not is_given_away and all(self._spans[index].use is Use.GRIP for index in earlier.spans):
                        merged.remove(earlier)
                        step = replace(
                            step,
                            head=earlier.head,
                            spans=earlier.spans + step.spans,
                            recipient=step.recipient or earlier.recipient,
                        )
                    break
            merged.append(step)
        return merged

    def _step(self, step: _Step, after: int | None) -> Program:
        target = self._phrases.phrase(step.head, after)
        grips = [index for index in step.spans if self._spans[index].use is Use.GRIP]
        places = [index for index in step.spans if index not in grips]
        said = self._phrases.constraints(step.head, places)
        parts = [one.concept.words for one in self._phrases.constraints(step.head, grips) if isinstance(one, Is)]
        goals = _goals([goal for one in said if (goal := _as_goal(one))]) if step.verb in _HANDLING else []
        # Words that were taken for a destination, but cannot be one, are not understood.
        unfit = [] if goals and all(map(_as_goal, said)) else places[: len(said)]
        return Program(
            _with(target, [Unparsed(self._tagging.words(index)) for index in unfit]),
            Verb.PLACE if goals else step.verb,
            part=" ".join(parts) or None,
            recipient=step.recipient,
            route=step.route,
        ).with_goals(goals)


def _latest(steps: list[_Step], index: int) -> list[_Step]:
    """Those of the last verb before that span."""
    start = max((step.start for step in steps if step.start < index), default=min((s.start for s in steps), default=0))
    return [step for step in steps if step.start == start]


def _as_one(steps: list[Program]) -> Program:
    handled = [step.target for step in steps if step.verb in _HANDLING][:1] or [steps[-1].target]
    own = [index for index, step in enumerate(steps) if step.target is handled[0]]
    main = min(own, key=lambda index: (steps[index].verb is not Verb.PLACE, steps[index].verb is not Verb.PICK))
    return replace(steps[main], before=tuple(steps[:main]), after=tuple(steps[main + 1 :]))


def _as_goal(constraint: Constraint) -> Goal | None:
    match constraint:
        case Ranked((Scale.NEAR | Scale.FAR as way,), 1, anchor) if anchor:
            return Related(Relation.NEXT_TO if way is Scale.NEAR else Relation.FAR_FROM, (anchor,))
        case Ranked(scales, 1, None, viewpoint) if scales:
            return Toward(scales, viewpoint)
        case Related() | Toward() | Move() | Not(Related() | Toward()):
            return constraint
    return None


def _goals(goals: list[Goal]) -> list[Goal]:
    """What is to bear the object comes first. A second such thing bears the first: "in the box on the sofa"."""
    hosts = [one for one in goals if isinstance(one, Related) and one.relation in HOSTING]
    others = sorted((one for one in goals if one not in hosts), key=lambda goal: isinstance(goal, Not))
    while len(hosts) > 1 and isinstance(landmark := hosts[-2].landmarks[0], Phrase):
        hosts[-2:] = [replace(hosts[-2], landmarks=(_with(landmark, hosts[-1:]),))]
    return [*hosts, *others]


def _with(phrase: Phrase, constraints: Sequence[Constraint]) -> Phrase:
    return (
        replace(phrase, constraints=tuple(dict.fromkeys([*phrase.constraints, *constraints])))
        if constraints
        else phrase
    )
