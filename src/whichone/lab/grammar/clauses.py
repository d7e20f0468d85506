"""Says one constraint: before the noun ("red"), after it ("with a lid"), or as a verb phrase ("has a lid")."""

from whichone.lab.grammar.amounts import say_distance
from whichone.lab.grammar.lexicon import COLOURS, MATERIALS, STATES, THINGS
from whichone.lab.grammar.parts import is_adjective
from whichone.lab.grammar.places import SIZES, Landmark, Places, Viewpoint
from whichone.lab.grammar.relations import Relations
from whichone.lab.grammar.sentence import words
from whichone.lab.grammar.templates import Chunk, Chunks, Voice, wordings
from whichone.language.concepts import Aspect, Concept
from whichone.language.program import (
    Alone,
    AnyOf,
    Bearing,
    Constraint,
    Degree,
    Is,
    MemberOf,
    Move,
    Not,
    Phrase,
    Ranked,
    Related,
    Relation,
    Scale,
    Toward,
    Unparsed,
)
from whichone.language.tags import CONSTRAINT_ROLES, Logic, Role, Tag


def indefinite(noun: str) -> Chunks:
    return [] if noun.endswith("s") and not noun.endswith("ss") else words("a")


def marked(chunks: Chunks, head: Chunk, **labels: object) -> Chunks:
    """Set labels on the words that carry constraints on `head`."""
    for chunk in chunks:
        if chunk.owner is head and chunk.tag.role in CONSTRAINT_ROLES:
            for name, value in labels.items():
                setattr(chunk, name, value)
    return chunks


def concept_chunk(concept: Concept, head: Chunk) -> Chunk:
    return Chunk(concept.words, Tag(Role(concept.aspect)), head)


class Clauses:
    def __init__(self, voice: Voice, landmark: Landmark) -> None:
        self._voice, self._landmark = voice, landmark
        self.places, self.relations = Places(voice, landmark), Relations(voice, landmark)

    def around(self, constraint: Constraint, head: Chunk) -> tuple[Chunks, Chunks] | None:
        """The words before the noun and any that must follow it; None to say the constraint after the noun."""
        voice = self._voice
        match constraint:
            case Is(Concept(Aspect.ATTRIBUTE, text)) if text not in STATES or len(text.split()) == 1:
                if voice.chance(0.3 if text in MATERIALS else 0.05):
                    return None
                colour = voice.fill("coloured") if text in COLOURS and voice.chance(0.03) else []
                return [*self._stress(), concept_chunk(constraint.concept, head), *colour], []
            case Toward(scales, None) if scales[0] in SIZES:
                return None if voice.chance(0.05) else (self._stress() + self.places.place_before(constraint, head), [])
            case Toward(_, None) if voice.chance(0.4):
                return self.places.place_before(constraint, head), []
            case Ranked(scales, _, anchor, viewpoint):
                usual = anchor is None and viewpoint is None
                if not scales or (usual and not voice.chance(0.4)) or voice.chance(0.25):
                    return self.places.rank_around(constraint, head)
            case Alone() if voice.chance(0.25):
                return voice.fill("alone.before", Chunk("", Tag(Role.ALONE), head)), []
            case AnyOf(options) if all(is_adjective(option) for option in options):
                return self.modifier(constraint, head), []
            case Not(Is(Concept(Aspect.ATTRIBUTE)) as inner) if voice.chance(0.08):
                chunk = concept_chunk(inner.concept, head)
                return [Chunk("non", Tag(Role.NEGATION)), *marked([chunk], head, logic=Logic.NOT)], []
        return None

    def needs_verb(self, constraint: Constraint) -> bool:
        """Whether "the mug X" sounds wrong without "that is"."""
        inner = constraint.constraint if isinstance(constraint, Not) else constraint
        if isinstance(inner, Is):
            text = inner.concept.words
            return inner.concept.aspect is Aspect.NAME or (is_adjective(inner) and text not in STATES | MATERIALS)
        return isinstance(inner, Toward) and inner.scales[0] in SIZES

    def modifier(self, constraint: Constraint, head: Chunk, *, copular: bool = False) -> Chunks:
        """`copular` asks for words that can follow "is"."""
        voice = self._voice
        match constraint:
            case Is(concept):
                return self._concept(concept, head)
            case Related():
                if not copular and voice.chance(0.6 if constraint.relation in _CARRYING else 0.1):
                    if voice.chance(0.45) and (clause := self.relations.stranded(constraint, head)):
                        return words("that" if voice.chance(0.6) else "") + clause
                    if having := self.relations.having(constraint, head):
                        return words("with") + having
                return self.relations.modifier(constraint, head)
            case Toward():
                return self.places.place_after(constraint, head)
            case Ranked():
                return self.places.rank_after(constraint, head)
            case Bearing():
                return self.places.bearing(constraint, head)
            case Alone():
                if not copular and voice.chance(0.1):
                    return words("with") + self.alone("alone.having", head)
                return self.alone("alone.after", head)
            case Move():
                return self._move(constraint, head)
            case MemberOf(group):
                anchor = Chunk("", Tag(Role.MEMBER), head)
                return voice.fill("member.clause" if copular else "member", anchor) + self._landmark(group, anchor)
            case Not(Is(concept)) if concept.aspect in (Aspect.PART, Aspect.PRINT):
                return marked(self._worded(f"{concept.aspect}.not.after", concept, head), head, logic=Logic.NOT)
            case Not(inner):
                return voice.fill("not") + self.negated(inner, head)
            case AnyOf((first, *others)):
                chunks = self.modifier(first, head, copular=True)
                for option in others:
                    chunks += words("or") + marked(self.modifier(option, head, copular=True), head, logic=Logic.OR)
                return chunks
            case Unparsed(text):
                return [Chunk(text, Tag(Role.UNKNOWN), head)]
        raise ValueError(f"cannot say {constraint}")

    def region(self, place: Constraint, furniture: Constraint | None, head: Chunk) -> Chunks:
        """ "on the left side of the desk"."""
        if not (isinstance(place, Toward) and isinstance(furniture, Related)):
            raise ValueError(f"{place} and {furniture} are no region")
        if place.scales in ((Scale.MIDDLE,), (Scale.EDGE,), (Scale.CORNER,)) and len(furniture.landmarks) == 1:
            noun, anchor = furniture.landmarks[0], Chunk("", Tag(Role.RELATION, Relation.AT), head)
            if isinstance(noun, Phrase) and len(noun.constraints) == 1 and self._voice.chance(0.3):  # "the sink edge"
                where = Chunk(self._voice.text(f"scale.{place.scales[0]}"), Tag(Role.PLACE, place.scales[0]), head)
                x = self._landmark(noun, anchor)
                x = x[x[0].text == "the" and self._voice.chance(0.3) :]
                return self._voice.fill("region.compound", anchor, x=x, where=[where])
        return self.places.region(place, head) + self.relations.of_furniture(furniture, head)

    def verb_phrase(self, constraint: Constraint, head: Chunk) -> tuple[Chunks, Chunks]:
        """A form of "be" (empty where another verb serves), and the rest."""
        voice = self._voice
        match constraint:
            case Is(Concept(Aspect.PART | Aspect.PRINT | Aspect.PURPOSE as aspect) as concept):
                return [], self._worded(f"{aspect}.verb", concept, head)
            case Not(Is(Concept(Aspect.PART | Aspect.PRINT as aspect) as concept)):
                return [], marked(self._worded(f"{aspect}.not.verb", concept, head), head, logic=Logic.NOT)
            case Not(inner):
                return [], voice.fill("is_not") + self.negated(inner, head)
            case Related(relation, _, degree):
                if voice.chance(0.4 if relation in _CARRYING else 0.1) and (
                    having := self.relations.having(constraint, head)
                ):
                    return [], voice.fill("has") + having
                if f"verb.{relation}" in wordings() and degree is Degree.PLAIN and voice.chance(0.3):
                    return [], self.relations.modifier(constraint, head, family="verb")
            case Alone() if voice.chance(0.1):
                return [], voice.fill("has") + self.alone("alone.having", head)
        rest = self.modifier(constraint, head, copular=True)
        if isinstance(constraint, Related | Toward | Ranked | Bearing) and voice.chance(0.15):
            return [], voice.fill("posture_verb") + rest
        return voice.fill("is"), rest

    def alone(self, key: str, head: Chunk) -> Chunks:
        kind = self._voice.rng.choice(("blocks", "blocks", "objects", "things", "cubes", "items", "cups", "ones"))
        return self._voice.fill(key, Chunk("", Tag(Role.ALONE), head), kind=words(kind))

    def negated(self, inner: Constraint, head: Chunk) -> Chunks:
        return marked(self.modifier(inner, head, copular=True), head, logic=Logic.NOT)

    def _move(self, move: Move, head: Chunk) -> Chunks:
        voice, anchor = self._voice, Chunk("", Tag(Role.MOVE, move.way), head)
        view, amount = Viewpoint(voice, move.viewpoint, anchor), []
        if move.distance:
            amount = say_distance(move.distance, anchor, voice)
        elif move.degree is not Degree.PLAIN:
            amount = voice.fill(f"degree.{move.degree}", Chunk("", Tag(Role.DEGREE, move.degree), anchor))
        x = self._landmark(move.anchor, anchor) if move.anchor else []
        key = f"move.{move.way}{'.anchored' * bool(x)}"
        way = voice.fill(
            f"{key}.measured" if amount and f"{key}.measured" in wordings() else key, anchor, x=x, the=view.the
        )
        if amount and voice.chance(0.25):
            return way + words("by" * (bool(move.distance) and voice.chance(0.7))) + amount + view.rest()
        return amount + way + view.rest()

    def _concept(self, concept: Concept, head: Chunk) -> Chunks:
        voice, text = self._voice, concept.words
        match concept.aspect:
            case Aspect.NAME:
                return [*indefinite(text), concept_chunk(concept, head)]
            case Aspect.PART if text in THINGS:
                return voice.fill("part.thing", concept_chunk(concept, head))
            case Aspect.ATTRIBUTE if text in MATERIALS and not voice.chance(0.2):
                return self._worded("material", concept, head)
            case Aspect.ATTRIBUTE if text in COLOURS and voice.chance(0.15):
                return self._worded("in_colour", concept, head)
            case Aspect.ATTRIBUTE:
                return [*self._stress(), concept_chunk(concept, head)]
            case Aspect.PURPOSE if text.startswith("to ") and voice.chance(0.35):
                # The assembler puts the "to" back.
                return self._worded("purpose.modal", Concept(Aspect.PURPOSE, text.removeprefix("to ")), head)
            case Aspect.PURPOSE:
                return self._worded("purpose.to" if text.startswith("to ") else "purpose.for", concept, head)
        return self._worded(f"{concept.aspect}.after", concept, head)

    def _worded(self, key: str, concept: Concept, head: Chunk) -> Chunks:
        article = words(self._voice.rng.choice(("the", "the", "its", "some", ""))) if self._voice.chance(0.4) else None
        return self._voice.fill(
            key, concept_chunk(concept, head), a=indefinite(concept.words) if article is None else article
        )

    def _stress(self) -> Chunks:
        return self._voice.fill("intensifier") if self._voice.chance(0.03) else []


_CARRYING = (Relation.UNDER, Relation.CONTAINS)


def is_region(first: Constraint, second: Constraint | None) -> bool:
    is_place = isinstance(first, Toward) and is_spatial(first) and first.viewpoint is None
    return is_place and isinstance(second, Related) and second.relation is Relation.AT


def is_spatial(constraint: Constraint) -> bool:
    if isinstance(constraint, Toward):
        return constraint.scales[0] not in (*SIZES, Scale.FAR, Scale.NEAR)
    return isinstance(constraint, Related | Bearing)
