"""Draws random commands."""

from dataclasses import replace

from whichone.lab.grammar.lexicon import Lexicon
from whichone.lab.grammar.phrase_sampling import PhraseSampler
from whichone.lab.grammar.sentence import words
from whichone.lab.grammar.templates import Voice
from whichone.language.concepts import Aspect, Concept
from whichone.language.program import (
    Condition,
    Constraint,
    Degree,
    Goal,
    Is,
    Move,
    Not,
    Person,
    Phrase,
    Program,
    Quantifier,
    Related,
    Relation,
    Scale,
    Verb,
    names_in,
)

_BESIDE = (Relation.LEFT_OF, Relation.RIGHT_OF, Relation.NEXT_TO, Relation.IN_FRONT_OF, Relation.BEHIND)
_SELDOM = (
    Relation.BETWEEN,
    Relation.BETWEEN,
    Relation.UNDER,
    Relation.ABOVE,
    Relation.BELOW,
    Relation.FAR_FROM,
    Relation.TOUCHING,
)


class OrderSampler:
    def __init__(self, voice: Voice, draw: PhraseSampler) -> None:
        self._voice, self._chance, self._draw, self._lexicon = voice, voice.chance, draw, Lexicon(voice)

    def program(self) -> Program:
        kinds = {self._step: 78, self._several: 10, self._errand: 3 + 7 * self._draw.is_in_a_room, self._conditional: 5}
        program = self._voice.weighted(kinds)()
        return replace(program, cue=self._lexicon.word("cues")) if self._chance(0.02) else program

    def _step(self, target: Phrase | None = None, *, stays: bool = False) -> Program:
        """With `stays`, the robot goes nowhere."""
        draw, in_a_room = self._draw, self._draw.is_in_a_room
        going = 0 if stays else 14 if in_a_room else 3
        verb = self._voice.weighted(
            {Verb.PICK: 40 if in_a_room else 62, Verb.PLACE: 36, Verb.POINT_AT: 3.5, Verb.GO_TO: going}
        )
        if verb is Verb.GO_TO:
            return self._going()
        if target is None and self._chance(0.1):
            return Program(self._unlike_a_grip(), Verb.PICK)
        part = self._lexicon.word("grips") if self._chance(0.015 if verb is Verb.PLACE else 0.05) else None
        if verb is Verb.PLACE and not self._chance(0.08):
            first, *further = self._goals()
            moved = target or (
                Phrase()
                if self._chance(0.1)
                else draw.with_source(draw.phrase(4))
                if self._chance(0.28)
                else draw.short()
            )
            return Program(moved, verb, first, further=tuple(further), part=part)
        recipient = None
        if verb is Verb.PICK and self._chance(0.3):
            recipient = (
                self._voice.text("someone", furniture=words(self._lexicon.furniture()))
                if self._chance(0.13)
                else Person.SPEAKER
            )
        return Program(target or (draw.short() if part else draw.target()), verb, part=part, recipient=recipient)

    def _unlike_a_grip(self) -> Phrase:
        """ "The lid on the table" is no part of the table, and "the pen by the phone" is not held by it."""
        if self._chance(0.15):
            name, relation, other = self._lexicon.word("grips"), Relation.ON, self._draw.furniture(2, bears=True)
        else:
            name, relation, other = self._lexicon.countable(), Relation.NEXT_TO, self._draw.phrase(4)
        return Phrase((Is(Concept(Aspect.NAME, name)), Related(relation, (other,))))

    def _going(self) -> Program:
        draw = self._draw
        place = (
            draw.furniture(self._voice.choose((1, 0)))
            if self._chance(0.85 if draw.is_in_a_room else 0.3)
            else draw.short()
        )
        route = (self._voice.text("route", furniture=words(self._lexicon.furniture())),) if self._chance(0.3) else ()
        return Program(place, Verb.GO_TO, route=route, part=self._voice.text("sides") if self._chance(0.15) else None)

    def _goals(self) -> list[Goal]:
        draw, choose = self._draw, self._voice.choose
        host = Related(
            self._voice.rng.choice((Relation.ON, Relation.ON, Relation.INSIDE, Relation.AT)),
            (draw.furniture(bears=True),),
        )
        kinds = {"host": 40, "host and more": 22, "region": 9} if draw.is_in_a_room else {"host": 5, "region": 3}
        match self._voice.weighted(
            kinds | {"on": 12 if draw.is_in_a_room else 35, "beside": 22, "place": 6, "move": 10, "not": 4}
        ):
            case "host":
                return [host]
            case "host and more" | "beside" if self._chance(0.08):
                return [*[replace(host, relation=Relation.ON)] * self._chance(0.5), *draw.diagonal(2)]
            case "host and more":
                more = [self._beside() for _ in range(choose((1, 1, 1, 2)))]
                return [replace(host, relation=choose((Relation.ON, Relation.INSIDE))), *more]
            case "region":
                place, furniture = draw.region(2)
                return [furniture, place, *[self._beside()] * self._chance(0.2)]
            case "on" if self._chance(0.04):  # "on the lid of the tin" is no way to hold a thing
                part = Is(Concept(Aspect.NAME, self._lexicon.word("grips")))
                return [Related(Relation.ON, (Phrase((part, Related(Relation.AT, (draw.phrase(4),)))),))]
            case "on":
                return [
                    draw.related(1, choose((*[Relation.ON] * 2, *[Relation.INSIDE] * 2, Relation.AT, Relation.ABOVE)))
                ]
            case "beside":
                return [self._beside() for _ in range(1 + self._chance(0.1))]
            case "place":
                return [draw.place()]
            case "move":
                return [self._move() for _ in range(1 + self._chance(0.08))]
        inner = draw.place() if self._chance(0.2) else draw.related(2, choose((Relation.INSIDE, Relation.ON, *_BESIDE)))
        return [*[host] * self._chance(0.15), Not(inner)]

    def _beside(self) -> Goal:
        if self._chance(0.08):
            return self._draw.place()
        if self._chance(0.07):
            return Related(self._voice.choose((Relation.IN_FRONT_OF, Relation.NEXT_TO)), (self._draw.person(),))
        return self._draw.related(2, self._voice.rng.choice(_SELDOM if self._chance(0.2) else _BESIDE), measured=0.14)

    def _move(self) -> Move:
        draw, rng = self._draw, self._voice.rng
        way = rng.choice((Scale.LEFT, Scale.RIGHT, Scale.BACK, Scale.FRONT, Scale.NEAR, Scale.NEAR, Scale.FAR))
        anchor = None
        if way in (Scale.NEAR, Scale.FAR) and self._chance(0.8):
            anchor = draw.person() if self._chance(0.55) else draw.phrase(2)
        viewpoint = draw.viewpoint(0.12 * (way in (Scale.LEFT, Scale.RIGHT)))
        if self._chance(0.5):
            return Move(way, Degree.PLAIN, draw.distance(in_widths=self._chance(0.3)), anchor, viewpoint)
        return Move(way, Degree.SLIGHTLY if viewpoint or self._chance(0.5) else Degree.PLAIN, None, anchor, viewpoint)

    def _several(self) -> Program:
        """Of other objects, or of the same ones again."""
        first, draw = self._step(self._draw.phrase(2), stays=not self._chance(0.3)), self._draw
        later = []
        if self._chance(0.45):
            first = replace(first, part=None)
            later = [replace(first, target=draw.phrase(3)) for _ in range(self._voice.choose((1, 1, 2)))]
        elif first.target and first.destination and self._chance(0.5):
            first = replace(first, target=(known := replace(first.target, referent=0)))
            beside = Related(self._voice.rng.choice((Relation.ON, *_BESIDE)), (known,))
            again = (
                Program(draw.phrase(3), Verb.PLACE, beside),
                Program(known, Verb.POINT_AT),
                self._step(known, stays=True),
            )
            later = [self._voice.choose(again)]
        while not later or self._chance(0.15):
            later.append(self._step(draw.phrase(2)))
        return replace(first, after=tuple(later))

    def _errand(self) -> Program:
        """ "Go to the kitchen and bring me the mug"."""
        going, draw = self._going(), self._draw
        if self._chance(0.12):
            return Program(draw.phrase(2), before=(going,))
        if going.target and self._chance(0.2):
            going = replace(going, target=(known := replace(going.target, referent=0)))
            there = Related(self._voice.choose((Relation.ON, Relation.AT, Relation.INSIDE)), (known,))
            thing = draw.phrase(4)
            fetching = Program(replace(thing, constraints=(*thing.constraints, there)), Verb.PICK)
            return replace(self._voice.choose((fetching, Program(thing, Verb.PLACE, there))), before=(going,))
        step = self._step(draw.phrase(2), stays=True)
        return step if step.verb is Verb.POINT_AT else replace(step, before=(going,))

    def _conditional(self) -> Program:
        draw, subject = self._draw, replace(self._draw.phrase(3), referent=0, owner=None)
        claim: tuple[Constraint, ...] = ()
        if self._chance(0.45):
            colour = Is(Concept(Aspect.ATTRIBUTE, self._lexicon.colour()))
            claims: list[Constraint] = [draw.related(3), draw.related(3), colour, draw.place(), Not(draw.related(3))]
            claim = (self._voice.choose(claims),)
        elif subject.quantifier is Quantifier.THE and self._chance(0.75):
            subject = replace(subject, quantifier=Quantifier.ANY)
        negated = self._chance(0.2)
        step = self._step(subject if not negated and self._chance(0.6) else draw.phrase(3), stays=True)
        otherwise = None
        if self._chance(0.55):
            looks = names_in(subject)
            other = (
                Phrase((Is(Concept(Aspect.ATTRIBUTE, self._lexicon.colour())), *looks))
                if self._chance(0.5)
                else draw.phrase(3)
            )
            otherwise = replace(step, target=other) if self._chance(0.6) else self._step(other, stays=True)
        return replace(step, condition=Condition(subject, claim, negated), otherwise=otherwise)
