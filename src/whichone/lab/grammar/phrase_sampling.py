"""Draws random descriptions."""

from collections.abc import Callable
from dataclasses import replace

from whichone.lab.grammar.amounts import UNITS_M
from whichone.lab.grammar.lexicon import Lexicon
from whichone.lab.grammar.places import SIZES
from whichone.lab.grammar.templates import Voice
from whichone.language.concepts import Aspect, Concept
from whichone.language.program import (
    Alone,
    AnyOf,
    Arrangement,
    Bearing,
    Constraint,
    Degree,
    Distance,
    Is,
    MemberOf,
    Not,
    Person,
    Phrase,
    Quantifier,
    Ranked,
    Related,
    Relation,
    Scale,
    Toward,
    Unparsed,
    is_name,
)

_SIDEWAYS, _LENGTHWAYS = (Scale.LEFT, Scale.RIGHT), (Scale.FRONT, Scale.BACK, Scale.TOP, Scale.BOTTOM)
_ACROSS = (Relation.LEFT_OF, Relation.RIGHT_OF)
_ALONG = (Relation.BEHIND, Relation.IN_FRONT_OF, Relation.ABOVE, Relation.BELOW)
_RELATIONS = dict.fromkeys(Relation, 0.6) | dict.fromkeys((*_ACROSS, *_ALONG[:2], Relation.BETWEEN), 6)
_RELATIONS |= dict.fromkeys((*_ALONG[2:], Relation.INSIDE, Relation.OTHER_THAN, Relation.SURROUNDED_BY), 2.5)
_RELATIONS |= {
    Relation.AT: 0,
    Relation.NEXT_TO: 9,
    Relation.ON: 3,
    Relation.UNDER: 3,
    Relation.TOUCHING: 3,
    Relation.CONTAINS: 1.5,
}
_GRADED = (*_ACROSS, *_ALONG, Relation.NEXT_TO, Relation.BETWEEN, Relation.UNDER)


class PhraseSampler:
    """Some scenes are of everyday things, on a table or in a room. In others, only colour and place differ."""

    def __init__(self, voice: Voice) -> None:
        self._voice, self._rng, self._chance, self._weighted = voice, voice.rng, voice.chance, voice.weighted
        self._lexicon = Lexicon(voice)
        self._alike = self._lexicon.word("shapes" if self._chance(0.8) else "nouns") if self._chance(0.33) else None
        self.is_in_a_room = not self._alike and self._chance(0.6)
        self._names_furniture = False

    def phrase(self, depth: int = 0) -> Phrase:
        """`depth` is 0 for the target, 1 for its landmarks, and so on."""
        if self.is_in_a_room and depth and self._chance(0.35):
            return self.furniture(depth)
        many = self._chance(0.05 if depth == 0 else 0.25 if self._alike else 0.08)
        if many and self._chance(0.75 if depth else 0.25):
            return self._group(depth)
        odds = (0.8, 0.3, 0.25, 0.1, 0.0) if self._alike else (0.6, 0.3, 0.2, 0.1, 0.0)
        located = self._located(depth) if self._chance(odds[min(depth, 4)]) else []
        while located and len(located) < 4 and self._chance((0.33 if self._alike else 0.18) if depth == 0 else 0.06):
            located += [c for c in self._located(depth) if c not in located]
        if depth < 2 and self._chance((0.5 if self.is_in_a_room else 0.08) / (1 + 4 * depth)):
            source = self._source(depth + 1)
            located = (located[:1] if len(source) == 1 and self._chance(0.5) else []) + source
        looks = self._looks(countable=many, named=not self._chance(0.17 if depth == 0 else 0.04))
        ranked = any(isinstance(c, Ranked | MemberOf) for c in located)
        if not looks and not located:
            looks = [self._attribute() for _ in range(self._rng.randint(1, 4))]
        constraints = tuple(dict.fromkeys(self._like_its_group(looks, located)))
        if many and not ranked:
            return Phrase(constraints, Quantifier.ALL)
        if not ranked and self._chance((0.3 if self._alike and depth else 0.16) * (0.4 if located else 1)):
            return Phrase(constraints, Quantifier.ANY)
        if any(isinstance(one, Toward | Ranked) for one in located):
            return Phrase(constraints)  # "My left mug" would say whose left it is.
        return Phrase(constraints, owner=self._weighted({None: 60, Person.SPEAKER: 2.5, Person.ROBOT: 0.3}))

    def furniture(self, depth: int = 1, *, bears: bool = False) -> Phrase:
        """Or a room. With `bears`, something that things are put on or in."""
        if self._chance(0.12):
            return Phrase((_named(self._lexicon.word("rooms")),))
        if not self.is_in_a_room and self._chance(0.75):
            constraints: list[Constraint] = [
                _named(self._voice.choose(("table", "table", "floor", "desk", "board", "counter", "shelf")))
            ]
        else:
            constraints = [
                _named(self._lexicon.word("furniture") if bears and self._chance(0.7) else self._lexicon.furniture())
            ]
        constraints += [self._attribute()] * self._chance(0.18)
        if self._chance(0.15):
            constraints.append(Toward(self._scales()[:2]))
        elif depth < 3 and self._chance(0.75 if depth == 0 else 0.32 / depth):
            ordinal = Ranked((), self._voice.choose((2, 1, 3)))
            around = Related(Relation.INSIDE, (Phrase((_named(self._lexicon.word("rooms")),)),))
            places: dict[Callable[[], list[Constraint]], float] = {
                lambda: self._located(depth): 8,
                lambda: [self.place()]: 3,
                lambda: [ordinal]: 0.5,
                lambda: [replace(ordinal, scales=(self._rng.choice((Scale.TOP, Scale.BOTTOM)),))]: 1,
                lambda: [around]: 1,
                lambda: self._source(depth + 2): 1,
                lambda: [*self.region(4)]: 2,
            }
            constraints += self._weighted(places)()
        return Phrase(
            tuple(dict.fromkeys(constraints)),
            Quantifier.ANY
            if depth and self._chance(0.12) and not any(isinstance(c, Ranked | MemberOf) for c in constraints)
            else Quantifier.THE,
        )

    def with_source(self, phrase: Phrase) -> Phrase:
        return replace(phrase, constraints=(*phrase.constraints, *self._source(2)))

    def setting(self) -> Phrase:
        """What the listener is told to face."""
        if self._chance(0.35):
            return Phrase((_named(self._lexicon.furniture()),), Quantifier.ALL, self._voice.choose((None, None, 2, 3)))
        return self.furniture(2)

    def region(self, depth: int) -> tuple[Toward, Related]:
        """ "On the left side of the desk"."""
        furniture = self.furniture(depth, bears=True)
        return Toward(self._scales() if self._chance(0.85) else (Scale.EDGE,)), Related(Relation.AT, (furniture,))

    def _source(self, depth: int) -> list[Constraint]:
        if self.is_in_a_room and self._chance(0.2):
            return [*self.region(depth)]
        if self._chance(0.15):
            return [Related(self._voice.choose((Relation.CONTAINS, Relation.UNDER)), (self.phrase(4),))]
        relation = self._weighted({Relation.AT: 5, Relation.ON: 4, Relation.INSIDE: 1.5})
        is_furniture = relation is not Relation.AT or self._chance(0.9 if self.is_in_a_room else 0.4)
        return [Related(relation, (self.furniture(depth, bears=True) if is_furniture else self.phrase(depth + 1),))]

    def _like_its_group(self, looks: list[Constraint], located: list[Constraint]) -> list[Constraint]:
        """A member is of its group's kind and colour, whether or not that is said twice."""
        group = next((c.group for c in located if isinstance(c, MemberOf)), None)
        shared = [c for c in group.constraints if isinstance(c, Is)][:2] if group else []
        if len(shared) <= bool(self._alike) or self._chance(0.15):
            return looks + located
        return [*(c for c in shared if is_name(c) or self._chance(0.5)), *located]

    def target(self, *, listing: bool = False) -> Phrase:
        """`listing` allows "the mug and the bowl", which after a verb is two objects."""
        if self._chance(0.02):
            looks = self._looks(countable=True, named=True)[:2] if self._chance(0.4) else []
            quantifier = self._weighted(
                {Quantifier.ALL: 3, Quantifier.ANY: 1, Quantifier.THE: 2 * (listing and not looks)}
            )
            excepted = self.phrase(3)
            if quantifier is Quantifier.ALL:
                excepted = Phrase(tuple(self._looks(countable=True, named=True)[:1]), Quantifier.ANY)
            return Phrase((*looks, Related(Relation.OTHER_THAN, (excepted,))), quantifier)
        if self._chance(0.015):
            names = AnyOf((self._name(countable=True), Is(Concept(Aspect.NAME, self._lexicon.word("nouns")))))
            return Phrase((names,), self._rng.choice(list(Quantifier)[: 2 + listing]))
        if self._chance(0.04):  # "the nearer of the two jars"
            group, size = self._group(3), Ranked((self._voice.choose(SIZES),))
            ways: dict[Constraint, float] = {size: 4, self._rank(4): 4, self.place(): 2}
            return Phrase((*filter(is_name, group.constraints), self._weighted(ways), MemberOf(group)))
        if self._chance(0.02):  # "the fourth bottle in the row"
            row = Phrase((), Quantifier.ALL, None, self._voice.choose((Arrangement.ROW, Arrangement.STACK)))
            which = self._voice.choose((Ranked((), self._rng.randint(1, 5)), self._rank(4)))
            return Phrase((self._name(countable=True), which, MemberOf(row)))
        if self._chance(0.025):
            return Phrase((Is(Concept(Aspect.PURPOSE, self._lexicon.purpose())),), Quantifier.ANY)
        return Phrase() if self._chance(0.006) else self.phrase()

    def short(self) -> Phrase:
        return self.phrase(1) if self._chance(0.8) else self.phrase()

    def _looks(self, *, countable: bool, named: bool) -> list[Constraint]:
        name: list[Constraint] = [self._name(countable=countable)] if named else []
        if self._alike:
            colour = self._voice.choose(("green", "yellow", "blue", "orange", "red", self._lexicon.colour()))
            return [Is(Concept(Aspect.ATTRIBUTE, colour)), *name] if self._chance(0.82) else name
        looks = [self._attribute() for _ in range(self._weighted({0: 50, 1: 32, 2: 10, 3: 5, 4: 2.5, 5: 0.5}))]
        if self._chance(0.13):
            looks.append(self._part())
        if self._chance(0.03):
            looks.append(Is(Concept(Aspect.PRINT, self._lexicon.printed())))
        if self._chance(0.02):
            looks.append(Is(Concept(Aspect.PURPOSE, self._lexicon.purpose())))
        if self._chance(0.04):
            printed = Is(Concept(Aspect.PRINT, self._lexicon.printed()))
            looks.append(Not(self._weighted({self._attribute(): 6, self._part(): 4, printed: 0.5, self._name(): 0.7})))
        if self._chance(0.008):
            looks += [Not(Is(Concept(Aspect.ATTRIBUTE, self._lexicon.colour()))) for _ in range(2)]
        if self._chance(0.012):
            looks.append(AnyOf(tuple(Is(Concept(Aspect.ATTRIBUTE, self._lexicon.colour())) for _ in range(2))))
        return name + looks

    def _name(self, *, countable: bool = False) -> Is:
        if self._names_furniture and self._chance(0.8):
            return _named(self._lexicon.furniture())
        if self._alike and self._chance(0.97):
            return Is(Concept(Aspect.NAME, self._alike))
        return Is(Concept(Aspect.NAME, self._lexicon.countable() if countable else self._lexicon.name()))

    def _attribute(self) -> Constraint:
        if self._chance(0.22):
            return Toward((self._voice.choose(SIZES),))
        return Is(Concept(Aspect.ATTRIBUTE, self._lexicon.adjective()))

    def _part(self) -> Is:
        return Is(Concept(Aspect.PART, self._lexicon.part()))

    def _located(self, depth: int) -> list[Constraint]:
        kinds = {"related": 38, "place": 20, "rank": 25, "person": 4, "pair": 3.5, "bearing": 2, "not": 2.5, "or": 0.5}
        kinds |= {
            "member": 2 if depth else 15 if self._alike else 6,
            "alone": 3.5 if self._alike else 1,
            "unknown": 1.5,
        }
        kinds |= {"rank and side": 4 if self._alike else 1, "amid": 2.5 if self._alike else 0}
        match self._weighted(kinds):
            case "related":
                return [self.related(depth + 1)]
            case "place":
                return [self.place()]
            case "rank":
                return [self._rank(depth)]
            case "rank and side":
                scales = (self._rng.choice(_SIDEWAYS),)
                rank = Ranked(
                    (self._rng.choice((Scale.NEAR, Scale.FAR)),), self._voice.choose((1, 1, 2)), self.person()
                )
                return [rank if self._chance(0.7) else self._rank(), Toward(scales, self.viewpoint(0.7))]
            case "amid":
                everything = self._rng.choice(((self._name(countable=True),), ()))
                arrangement = Arrangement.CLUSTER if not everything or self._chance(0.3) else None
                place = Toward((Scale.MIDDLE,)) if self._chance(0.75) else self.place()
                return [place, MemberOf(Phrase(everything, Quantifier.ALL, None, arrangement))]
            case "person":
                relation = self._weighted({Relation.IN_FRONT_OF: 5, Relation.NEXT_TO: 4, Relation.FAR_FROM: 1.5})
                degree = Degree.JUST if relation is Relation.IN_FRONT_OF and self._chance(0.4) else Degree.PLAIN
                return [Related(relation, (self.person(),), degree)]
            case "pair":
                return [*self.diagonal(depth + 1)]
            case "member":
                middle = Toward((Scale.MIDDLE,))
                which = middle if self._chance(0.4) else self.place() if self._chance(0.5) else self._rank(3)
                member = MemberOf(self._group(depth + 1))
                return [member] if self._chance(0.08) else [which, member]
            case "bearing":
                hour = self._rng.choice((1.5, 4.5, 7.5, 10.5, 3, 6, 9, 12, self._rng.randint(1, 12)))
                landmark = self.phrase(depth + 1) if self._chance(0.6) else None
                return [Bearing(hour, landmark, self.viewpoint(0.1))]
            case "not":
                return [Not(self._rng.choice((self.place(), self._rank(4), self.related(depth + 2, Relation.NEXT_TO))))]
            case "or":
                return [AnyOf((self.place(), self.related(depth + 2, self._rng.choice(_GRADED[:7]))))]
            case "alone":
                return [Alone()]
        return [Unparsed(self._voice.text("unknown"))]

    def related(self, depth: int, relation: Relation | None = None, *, measured: float = 0.02) -> Related:
        stacked = {} if self._alike else {Relation.ON: 14, Relation.INSIDE: 5, Relation.UNDER: 8}
        relation = relation or self._weighted(_RELATIONS | stacked)
        landmarks = [self.phrase(depth)]
        if relation in (Relation.BETWEEN, Relation.SURROUNDED_BY) and self._chance(0.5):
            landmarks = [self._group(depth, count=2 if relation is Relation.BETWEEN and self._chance(0.7) else None)]
        elif relation in (Relation.BETWEEN, Relation.SURROUNDED_BY) or (
            self._chance(0.1 if relation in (Relation.NEXT_TO, Relation.TOUCHING) else 0.03 * (relation in _GRADED))
        ):
            landmarks = [self.phrase(depth + 2), self.phrase(depth + 1)]
        degree = Degree.PLAIN
        if relation in _GRADED:
            degree = self._weighted({Degree.PLAIN: 75, Degree.JUST: 20})
        if relation in _GRADED[:6] and self._chance(0.07):
            degree = self._rng.choice((Degree.SLIGHTLY, Degree.FAR))
        compared = relation in (Relation.CLOSER_THAN, Relation.FURTHER_THAN)
        viewpoint = self.viewpoint(0.5 if compared else 0.12 if relation in _ACROSS else 0.02 * (relation in _ALONG))
        if relation in (*_ACROSS, *_ALONG[:2], Relation.NEXT_TO) and self._chance(measured):
            return Related(relation, tuple(landmarks[:1]), Degree.PLAIN, viewpoint, self.distance(in_widths=False))
        return Related(relation, tuple(landmarks), degree, viewpoint)

    def diagonal(self, depth: int) -> list[Related]:
        """ "Behind and to the left of the box"."""
        first = self.related(depth, self._rng.choice(_ALONG))
        degree = Degree.SLIGHTLY if self._chance(0.25) else Degree.PLAIN
        pair = [first, Related(self._rng.choice(_ACROSS), first.landmarks, degree)]
        return pair[::-1] if self._chance(0.25) else pair

    def distance(self, *, in_widths: bool) -> Distance:
        if in_widths:
            return Distance(self._voice.choose((1, 2, 3, 4, 5)), in_widths=True)
        amount = self._rng.choice((1, 2, 3, 5, 10, 15, 20, 30, 0.5, 2.5, self._rng.randint(1, 99)))
        return Distance(round(amount * self._voice.choose(list(UNITS_M.values())), 6))

    def _scales(self) -> tuple[Scale, ...]:
        side, end = self._rng.choice(_SIDEWAYS), self._rng.choice(_LENGTHWAYS)
        return self._weighted(
            {(side,): 50, (end,): 20, (Scale.MIDDLE,): 16, (end, side): 5, (end, side, Scale.CORNER): 5}
            | {(Scale.EDGE,): 2, (Scale.CORNER,): 1.5, (side, Scale.EDGE): 1, (end, Scale.EDGE): 1}
            | {
                (side, Scale.CORNER): 1,
                (end, Scale.MIDDLE): 0.7,
                (Scale.MIDDLE, side): 0.7,
                (side, end): 1.5,
                (side, end, Scale.CORNER): 1,
                (Scale.MIDDLE, end): 0.5,
            }
        )

    def place(self) -> Toward:
        if self._chance(0.04):
            far = ((Scale.FAR,), (Scale.FAR,), (Scale.NEAR,), (Scale.FAR, Scale.CORNER), (Scale.FAR, Scale.EDGE))
            return Toward(self._rng.choice(far))
        scales = self._scales()
        return Toward(scales, self.viewpoint(self._sidedness(scales)))

    def _rank(self, depth: int = 1) -> Ranked:
        place = self._weighted({1: 76, 2: 13, 3: 6, 4: 2, self._rng.randint(5, 19): 2.5})
        draw = self._rng.random()
        if draw < 0.45:
            anchor = self.person() if self._chance(0.7) or depth > 2 else self.phrase(depth + 1)
            scale = Scale.NEAR if self._chance(0.62) else Scale.FAR
            return Ranked((scale,), place, None if self._chance(0.25) else anchor)
        if draw < 0.52 and depth < 4:
            return Ranked((), self._voice.choose((2, 1, 3, 4, place)))
        if draw < (0.54 if self._alike else 0.68):
            return Ranked((self._voice.choose(SIZES),), place)
        scales = self._scales()
        return Ranked(scales, place if len(scales) == 1 else 1, viewpoint=self.viewpoint(self._sidedness(scales)))

    def _group(self, depth: int, count: int | None = None) -> Phrase:
        arrangement = self._weighted({None: 10, Arrangement.CLUSTER: 4, Arrangement.ROW: 3, Arrangement.STACK: 1.5})
        if count is None and self._chance(0.6):
            count = self._weighted(
                {2: 10, 3: 8, 4: 3, 5: 3, self._rng.randint(6, 20): 2, int(10 ** self._rng.uniform(1.3, 6)): 0.8}
            )
        looks = [] if arrangement and self._chance(0.3) else self._looks(countable=True, named=self._chance(0.9))[:3]
        located = self._located(depth + 1) if depth < 3 and self._chance(0.3) else []
        constraints = dict.fromkeys(looks + located)
        return Phrase(tuple(constraints), Quantifier.ALL, count, arrangement)

    def _sidedness(self, scales: tuple[Scale, ...]) -> float:
        """How often people say whose side they mean."""
        return (0.55 if self._alike else 0.2) if set(scales) & set(_SIDEWAYS) else 0.0

    def viewpoint(self, probability: float) -> Person | None:
        return self.person() if self._chance(probability) else None

    def person(self) -> Person:
        return Person.ROBOT if self._chance(0.6) else Person.SPEAKER


def _named(noun: str) -> Is:
    return Is(Concept(Aspect.NAME, noun))
