"""Draws random programs of every construction."""

from dataclasses import replace

from whichone.lab.grammar.order_sampling import OrderSampler
from whichone.lab.grammar.phrase_sampling import PhraseSampler
from whichone.language.concepts import Aspect, Concept
from whichone.language.program import (
    Asked,
    Is,
    Not,
    Phrase,
    Program,
    Quantifier,
    Reply,
    Verb,
)


class Sampler(PhraseSampler):
    def program(self) -> Program:
        kinds = {self._command: 58, self._description: 25, self._question: 6, self._prohibition: 4}
        return self._weighted(
            kinds
            | {self._answer: 6, self._lesson: 2.5, lambda: Program(None, foreign=True): 1.2, lambda: Program(None): 2}
        )()

    def _command(self) -> Program:
        return OrderSampler(self._voice, self).program()

    def _description(self) -> Program:
        if self.is_in_a_room and self._chance(0.6):
            self._names_furniture = True
            return Program(self.furniture(0) if self._chance(0.4) else self.phrase())
        if self._chance(0.13):
            return Program(Phrase((Is(Concept(Aspect.NAME, self._lexicon.name())),)))
        if self._chance(0.15):
            self._alike = None
            listed = [self._attribute() for _ in range(self._rng.randint(2, 6))] + [self._part()] * self._chance(0.2)
            constraints = dict.fromkeys(listed + [self._name(countable=True)] * self._chance(0.55))
            return Program(Phrase(tuple(constraints), Quantifier.ANY if self._chance(0.4) else Quantifier.THE))
        return Program(self.target(listing=True))

    def _question(self) -> Program:
        asked = self._weighted(dict.fromkeys(Asked, 1) | {Asked.WHETHER: 3.5})
        target = Phrase() if self._chance(0.06) else self.short()
        if asked is Asked.COUNT:
            constraints = self._looks(countable=True, named=self._chance(0.85))
            constraints += [self.related(1) if self._chance(0.7) else self.place()] * self._chance(0.6)
            return Program(Phrase(tuple(dict.fromkeys(constraints)), Quantifier.ALL), asked=asked)
        if asked is Asked.WHAT and self._chance(0.6):
            return Program(Phrase((self.related(1),)), asked=asked)
        if asked is Asked.WHETHER and self._chance(0.4):
            claims = {self._attribute: 3, self.place: 2, lambda: self._rank(4): 1, self._name: 0.7, self._part: 0.7}
            claim = self._weighted(claims | {lambda: self.related(1): 5})()
            target = Phrase() if self._chance(0.1) else Phrase(tuple(self._looks(countable=False, named=True)))
            return Program(target, asked=asked, claim=(claim,))
        if asked is Asked.WHETHER and target.constraints and target.quantifier is Quantifier.THE and self._chance(0.4):
            target = replace(target, quantifier=Quantifier.ANY, owner=None)
        return Program(target, asked=asked)

    def _prohibition(self) -> Program:
        return Program(None if self._chance(0.14) else Phrase() if self._chance(0.1) else self.short(), prohibited=True)

    def _answer(self) -> Program:
        if self._chance(0.45):
            return Program(None, reply=self._rng.choice(list(Reply)))
        if self._chance(0.45):
            hints = {self._attribute: 3, self.place: 3, self._rank: 4, self._part: 1, lambda: self.related(2): 1}
            return Program(Phrase((self._weighted(hints)(),)))
        if self._chance(0.35):
            inner = self._weighted({self._attribute: 3, self.place: 1, lambda: self._rank(4): 1})()
            return Program(Phrase((Not(inner),)), reply=Reply.NO if self._chance(0.3) else None)
        reply = self._weighted({Reply.NO: 6, Reply.YES: 2, Reply.NEITHER: 1})
        target = Phrase((self._attribute(),)) if self._chance(0.3) else self.short()
        return Program(target, Verb.PICK if self._chance(0.25) else None, reply=reply)

    def _lesson(self) -> Program:
        name = self._lexicon.made_up() if self._chance(0.3) else self._lexicon.name()
        if self._chance(0.15):
            name = f"{self._lexicon.adjective()} {name}"
        return Program(self.short() if self._chance(0.35) else None, taught=f"my {name}" if self._chance(0.4) else name)
