"""Writes a program on one line, in a fixed order, so that equal meanings give equal text.

pick [mug, +red, left_of([box]), rank:near(robot)#2]
"""

from whichone.language.concepts import Aspect
from whichone.language.program import (
    Alone,
    AnyOf,
    Bearing,
    Constraint,
    Degree,
    Distance,
    Is,
    MemberOf,
    Move,
    Not,
    Person,
    Phrase,
    Program,
    Quantifier,
    Ranked,
    Related,
    Relation,
    Toward,
)

_ASPECTS = {Aspect.NAME: "", Aspect.ATTRIBUTE: "+", Aspect.PART: "with ", Aspect.PRINT: "says ", Aspect.PURPOSE: "use "}


def outline(program: Program) -> str:
    condition = program.condition
    parts = [
        program.reply,
        program.cue and f"on {program.cue}:",
        condition and ("unless" if condition.negated else "if"),
        condition and f"{_phrase(condition.subject)}{f' is {_constraints(condition.claim)}' * bool(condition.claim)}:",
        "; ".join(map(_step, program.steps)),
        program.otherwise and f"else {outline(program.otherwise)}",
        program.taught and f"named {program.taught}",
        program.foreign and "foreign",
    ]
    return " ".join(str(part) for part in parts if part) or "nothing"


def _step(step: Program) -> str:
    parts = [
        "forbid" if step.prohibited else step.verb or step.withheld,
        step.asked and f"{step.asked}?",
        step.target and _phrase(step.target),
        step.part and f"by {step.part}",
        step.recipient and f"for {step.recipient.lower()}",
        step.route and f"via {' '.join(step.route)}",
        step.goals and f"-> {_constraints(step.goals)}",
        step.claim and f"is {_constraints(step.claim)}",
    ]
    return " ".join(str(part) for part in parts if part)


def _phrase(phrase: Phrase | Person) -> str:
    if isinstance(phrase, Person):
        return phrase.value
    quantifier = {Quantifier.THE: "", Quantifier.ANY: "a", Quantifier.ALL: "all"}[phrase.quantifier]
    owner = {None: "", Person.SPEAKER: "my", Person.ROBOT: "your"}[phrase.owner]
    return f"{owner}{phrase.count or quantifier}{phrase.arrangement or ''}[{_constraints(phrase.constraints)}]"


def _constraints(constraints: tuple[Constraint, ...]) -> str:
    return ", ".join(sorted({text for constraint in constraints for text in _texts(constraint)}))


def _texts(constraint: Constraint) -> list[str]:
    match constraint:
        case Is(concept):
            return [_ASPECTS[concept.aspect] + concept.words]
        case Related(relation, landmarks, degree, viewpoint, distance):
            said = [_phrase(landmark) for landmark in landmarks]
            groups = [", ".join(said)] if relation in (Relation.BETWEEN, Relation.SURROUNDED_BY) else said
            return [f"{_how(degree, distance)}{relation}({group}){_seen(viewpoint)}" for group in groups]
        case Toward(scales, viewpoint):
            return [f"at:{'-'.join(scales)}{_seen(viewpoint)}"]
        case Ranked(scales, place, anchor, viewpoint):
            origin = f"({_phrase(anchor)})" if anchor else ""
            return [f"rank:{'-'.join(scales)}{origin}{f'#{place}' if place > 1 else ''}{_seen(viewpoint)}"]
        case Bearing(hour, landmark, viewpoint):
            return [f"hour:{hour:g}{f'({_phrase(landmark)})' if landmark else ''}{_seen(viewpoint)}"]
        case Move(way, degree, distance, anchor, viewpoint):
            return [f"{_how(degree, distance)}move:{way}{f'({_phrase(anchor)})' if anchor else ''}{_seen(viewpoint)}"]
        case Alone():
            return ["alone!"]
        case MemberOf(group):
            return [f"of({_phrase(group)})"]
        case Not(inner):
            return [f"not {text}" for text in _texts(inner)]
        case AnyOf(options):
            return [" or ".join(sorted({text for option in options for text in _texts(option)}))]
    return [f"?{constraint.words.lower()}"]


def _how(degree: Degree, distance: Distance | None) -> str:
    if distance:
        return f"{distance.amount:g}{'w' if distance.in_widths else 'm'} "
    return "" if degree is Degree.PLAIN else f"{degree} "


def _seen(viewpoint: Person | None) -> str:
    return f"@{viewpoint}" if viewpoint else ""
