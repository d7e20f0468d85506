"""Says noun phrases, and introduces some of them in a sentence of their own."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto

from whichone.concepts import Aspect, Concept
from whichone.lab.grammar.clauses import Clauses, concept_chunk, indefinite, is_spatial, marked
from whichone.lab.grammar.lexicon import COLOURS
from whichone.lab.grammar.relations import can_turn
from whichone.lab.grammar.sentence import words
from whichone.lab.grammar.templates import Chunk, Chunks, Voice
from whichone.language.nouns import plural
from whichone.language.program import (
    AnyOf,
    Constraint,
    Is,
    MemberOf,
    Person,
    Phrase,
    Quantifier,
    Ranked,
    Related,
    Toward,
    Unparsed,
)
from whichone.language.tags import Link, Logic, Mention, Role, Tag


class Position(Enum):
    """What decides a phrase's article."""

    TARGET = auto()
    LANDMARK = auto()
    NEW = auto()
    AGAIN = auto()
    BARE = auto()


def is_name(constraint: Constraint) -> bool:
    return isinstance(constraint, Is) and constraint.concept.aspect is Aspect.NAME


def name_of(phrase: Phrase) -> str | None:
    return next((c.concept.words for c in phrase.constraints if isinstance(c, Is) and is_name(c)), None)


def without(phrase: Phrase, *constraints: Constraint) -> Phrase:
    return replace(phrase, constraints=tuple(c for c in phrase.constraints if c not in constraints))


class Phrases:
    """`loose` allows wordings that a listener could attach in two ways."""

    def __init__(self, voice: Voice, *, loose: bool) -> None:
        self._voice, self.loose = voice, loose
        self.clauses = Clauses(voice, self._landmark)
        self.earlier: Chunks = []
        """The sentences that must come before the one being built."""
        self.names: list[str | None] = [None]
        """The nouns of the phrases being said, innermost last: what "one" would stand for."""
        self._introductions = voice.chance(0.2) + voice.chance(0.04)

    def say(self, phrase: Phrase, position: Position, head: Chunk | None = None) -> tuple[Chunk, Chunks]:
        voice, name = self._voice, name_of(phrase)
        head = head or Chunk()
        head.mention = Mention(phrase.quantifier)
        rest = [c for c in phrase.constraints if not (name and c == Is(Concept(Aspect.NAME, name)))]
        alternatives = next((c for c in rest if isinstance(c, AnyOf) and all(map(is_name, c.constraints))), None)
        if alternatives and not name:
            return head, self._alternatives(phrase, alternatives, head)
        known = self.names[-1]
        self.names.append(name)
        before, after = self._modifiers(rest, head)
        self.names.pop()
        if position is Position.TARGET and phrase.quantifier is Quantifier.ANY and not name and voice.chance(0.7):
            head.text, head.tag = voice.text("something"), Tag(Role.THING)
            return head, [head, *before, *after]
        if (
            phrase.quantifier is Quantifier.ANY
            and position is Position.TARGET
            and indefinite(name or "")
            and voice.chance(0.15)
        ):
            head.mention = Mention.ONE_OF
        many = head.mention in (Mention.ALL, Mention.ONE_OF)
        if many and name == known and before and before[-1].text in COLOURS and voice.chance(0.06):
            before[-1].text += "s"
            head.tag = Tag(Role.ONE)
            return head, self._group(phrase, position, head, before) + after
        self._set_noun(head, name, known, many=many, described=bool(before) or phrase.count is not None)
        if many and (phrase.count or phrase.arrangement):
            return head, self._group(phrase, position, head, before) + after
        if position is Position.TARGET and head.mention is Mention.ALL and name and voice.chance(0.1):
            head.text, head.tag = name, Tag(Role.NAME)
            return head, voice.fill("article.every") + before + [head] + after
        return head, self._article(phrase, position, head) + before + [head] + after

    def introduce(self, phrase: Phrase) -> Chunk:
        """Say the phrase in a sentence of its own, before the one being built."""
        voice = self._voice
        self.names.append(None)
        there = "exist" if phrase.quantifier is Quantifier.ALL else "exists"
        located = [c for c in phrase.constraints if is_spatial(c)]
        if phrase.arrangement and name_of(phrase) and voice.chance(0.15):
            head, chunks = self.say(replace(phrase, arrangement=None), Position.NEW)
            group = Chunk("", Tag(Role.GROUP, phrase.arrangement), head)
            together = [
                c for c in voice.fill(f"grouped.{phrase.arrangement}", group) if c.text not in ("that", "which", "are")
            ]
            chunks = voice.fill(there) + chunks + voice.fill("stop") + words("they are") + together + voice.fill("stop")
        elif (turnable := [c for c in located if isinstance(c, Related) and can_turn(c)]) and voice.chance(0.3):
            head = Chunk()
            _, x = self.say(without(phrase, turnable[0]), Position.NEW, head)
            subject, relation = self.clauses.relations.turned(turnable[0], lambda _: x, head, bare=False)
            chunks = voice.fill("sighting", x=subject, relation=relation) + voice.fill("stop")
        elif located and voice.chance(0.5):
            head, chunks = self.say(without(phrase, located[0]), Position.NEW)
            place = self.modifier(located[0], phrase, head)
            be = words("are" if there == "exist" else "is")
            orders = (
                place + words(voice.choose(("", ","))) + voice.fill(there) + chunks,
                place + be + chunks,
                chunks + be + place,
                voice.fill(there) + chunks + words(".") + words("they" if there == "exist" else "it") + be + place,
            )
            chunks = voice.choose(orders) + voice.fill("stop")
        elif voice.chance(0.45):
            head, chunks = self.say(phrase, Position.NEW)
            chunks = voice.fill(there) + chunks + voice.fill("stop")
        else:
            head, chunks = self.say(phrase, Position.NEW if voice.chance(0.25) else Position.LANDMARK)
            chunks = voice.fill("introduce", x=chunks)
        self.names.pop()
        self.earlier += chunks
        return head

    def again(self, phrase: Phrase, antecedent: Chunk, *, pronoun: bool) -> tuple[Chunk, Chunks]:
        """A short way back to a phrase that was said before: "it", "that red mug", "those two"."""
        voice = self._voice
        head = Chunk(tag=Tag(Role.THING), mention=Mention(phrase.quantifier), link=Link.SAME, antecedent=antecedent)
        if pronoun:
            return head, voice.fill("them" if phrase.quantifier is Quantifier.ALL else "it", head)
        kept = [c for c in phrase.constraints if is_name(c) or (_is_adjective(c) and voice.chance(0.7))]
        count, arrangement = (value if voice.chance(0.5) else None for value in (phrase.count, phrase.arrangement))
        short = replace(phrase, constraints=tuple(kept), count=count, arrangement=arrangement, owner=None)  # type: ignore[arg-type]
        if arrangement and voice.chance(0.6):
            short = replace(short, constraints=())
        self.names.append(name_of(phrase))
        _, chunks = self.say(short, Position.AGAIN, head)
        self.names.pop()
        return head, chunks + (voice.fill("mentioned") if voice.chance(0.04) else [])

    def modifier(self, constraint: Constraint, phrase: Phrase, head: Chunk) -> Chunks:
        """One constraint of the phrase, said apart from it, in words that could follow "is"."""
        self.names.append(name_of(phrase))
        chunks = self.clauses.modifier(constraint, head, copular=True)
        self.names.pop()
        return chunks

    def predicate(self, constraints: Sequence[Constraint], head: Chunk) -> Chunks:
        """ "is red and has a lid"."""
        chunks: Chunks = []
        follows_is = False
        for constraint in constraints:
            verb, rest = self.clauses.verb_phrase(constraint, head)
            if chunks:
                chunks += self._voice.fill("and")
            chunks += rest if verb and follows_is and not self._voice.chance(0.25) else verb + rest
            follows_is = bool(verb)
        return chunks

    def _landmark(self, landmark: Phrase | Person, anchor: Chunk) -> Chunks:
        if isinstance(landmark, Person):
            anchor.argument = Chunk("", Tag(Role.PERSON, landmark), mention=Mention.THE)
            return self._voice.fill(f"person.{landmark}", anchor.argument)
        # A later conjunct has no tag of its own to point with, and its one link is taken.
        if self._introductions and anchor.tag.role is not Role.OTHER and self._voice.chance(0.8):
            self._introductions -= 1
            pronoun = not self._introductions and self._voice.chance(0.5)
            anchor.argument, chunks = self.again(landmark, self.introduce(landmark), pronoun=pronoun)
        else:
            anchor.argument, chunks = self.say(landmark, Position.LANDMARK)
        return chunks

    def _modifiers(self, constraints: list[Constraint], head: Chunk) -> tuple[Chunks, Chunks]:
        voice = self._voice
        if voice.chance(0.25):
            voice.rng.shuffle(constraints)
        else:
            constraints.sort(key=_usual_order)
        before: Chunks = []
        after: Chunks = []
        later = []
        for constraint in constraints:
            if around := None if after and isinstance(constraint, Ranked) else self.clauses.around(constraint, head):
                if before and _is_adjective(constraint) and before[-1].tag.role is Role.ATTRIBUTE:
                    before += words(voice.choose(("", "and", ",")))
                before += around[0]
                after += around[1]
            else:
                later.append(constraint)
        if self.loose and len(self.names) == 2 and voice.chance(0.04):
            after += voice.fill("on_table")
        while later:
            after += self._next_modifier(later, head, after)
        if self.loose and after and len(self.names) == 2 and voice.chance(0.04):
            after += voice.fill("on_table")
        return before, after

    def _next_modifier(self, later: list[Constraint], head: Chunk, said: Chunks) -> Chunks:
        """Takes the constraints that it says out of `later`."""
        voice, clauses, first = self._voice, self.clauses, later.pop(0)
        second = later[0] if later else None
        has_landmark = any(chunk.mention is not Mention.NONE and chunk.tag.role is not Role.PERSON for chunk in said)
        if has_landmark and not (self.loose and voice.chance(0.3)):
            joint = (
                words("and")
                if voice.plain
                else voice.fill("and")
                if self.loose
                else words(voice.choose(("and", ", and")))
            )
        else:
            joint = voice.fill("and") if said and voice.chance(0.45) else []
        that_is = voice.fill("that_are" if head.mention is Mention.ALL else "that_is")
        if isinstance(first, Related) and isinstance(second, Related) and first.landmarks is second.landmarks:
            later.pop(0)
            return joint + (that_is if voice.chance(0.5) else []) + clauses.relations.pair(first, second, head)
        if isinstance(first, Toward) and isinstance(second, MemberOf):
            later.pop(0)
            of = Chunk("of", Tag(Role.MEMBER), head)
            place = [*clauses.places.place_after(first, head, of_group=True), of, *self._landmark(second.group, of)]
            return joint + (that_is if voice.chance(0.4) else []) + place
        if isinstance(first, Unparsed) or not (clauses.needs_verb(first) or voice.chance(0.2 if said else 0.35)):
            posture = voice.fill("posture") if is_spatial(first) and voice.chance(0.12) else []
            return joint + posture + clauses.modifier(first, head)
        verb, rest = clauses.verb_phrase(first, head)
        if joint and voice.chance(0.7):
            return joint + verb + rest
        return joint + (that_is if verb else voice.fill("that")) + rest

    def _set_noun(self, head: Chunk, name: str | None, known: str | None, *, many: bool, described: bool) -> None:
        voice = self._voice
        if name == known and voice.chance(0.35 if name else 0.55):
            head.tag = Tag(Role.ONE)
            head.text = "" if described and voice.chance(0.3) else "ones" if many else "one"
        elif name:
            head.text, head.tag = plural(name) if many else name, Tag(Role.NAME)
        else:
            head.text, head.tag = voice.text("things" if many else "thing"), Tag(Role.THING)

    def _article(self, phrase: Phrase, position: Position, head: Chunk) -> Chunks:
        voice, many = self._voice, head.mention is Mention.ALL
        if head.mention is Mention.ONE_OF:
            return voice.fill("article.one_of")
        if phrase.owner:
            return voice.fill(f"owner.{phrase.owner}", Chunk("", Tag(Role.OWNER, phrase.owner), head))
        if position is Position.BARE:
            return []
        if position is Position.AGAIN:
            return voice.fill("article.again.plural" if many else "article.again")
        if many:
            if position is Position.NEW:
                return words(voice.choose(("some", "", "several", "a few")))
            return voice.fill("article.all" if position is Position.TARGET else "article.several")
        if position is Position.NEW:
            return voice.fill("article.new")
        if head.mention is Mention.ANY:
            article = voice.fill("article.any" if position is Position.TARGET else "article.landmark")
            return article if indefinite(head.text) else words("some")
        if (
            position is Position.LANDMARK
            and head.text
            and voice.chance(0.2 if name_of(phrase) == self.names[-1] else 0)
        ):
            return words("the other")
        return [] if self.loose and head.text and voice.chance(0.07) else voice.fill("article.the")

    def _group(self, phrase: Phrase, position: Position, head: Chunk, before: Chunks) -> Chunks:
        """ "the row of three red cups", "a pair of mugs", "the two stacked tins", "the pile"."""
        voice, kind = self._voice, phrase.arrangement
        count: Chunks = []
        if phrase.count:
            text = voice.text(f"number.{phrase.count}") if phrase.count <= 12 else str(phrase.count)
            count = [Chunk(text, Tag(Role.COUNT, str(min(phrase.count, 12))), head)]
        group = Chunk("", Tag(Role.GROUP, str(kind)), head)
        collective = words("a" if position is Position.NEW else "this" if position is Position.AGAIN else "the")
        article = [] if position in (Position.NEW, Position.BARE) else voice.fill("article.counted")
        if kind and head.tag.role is not Role.NAME and not (name_of(phrase) or voice.chance(0.15)):
            head.text, head.tag = "", Tag(Role.THING)
            return collective + before + voice.fill(f"group.{kind}", group) + [head] + words("of" * bool(count)) + count
        if kind and count and head.tag.role is Role.NAME and voice.chance(0.04):
            head.text = name_of(phrase) or head.text
            return collective + count + before + [head] + voice.fill(f"group.{kind}", group)
        if kind and not voice.chance(0.4):
            return collective + voice.fill(f"group.{kind}", group) + words("of") + count + before + [head]
        if kind and voice.chance(0.25):
            return article + count + voice.fill(f"adjective.{kind}", group) + before + [head]
        together = voice.fill(f"grouped.{kind}", group) if kind else []
        if phrase.count == 2 and head.text and voice.chance(0.15):
            return collective + voice.fill("pair", count[0]) + words("of") + before + [head] + together
        if phrase.count == 2 and head.text and position is not Position.NEW and voice.chance(0.1):
            return voice.fill("both", count[0]) + before + [head] + together
        if phrase.count == 4 and head.text and voice.chance(0.15):
            count[0].text = voice.text("count.4")
            return count + words("of") + before + [head] + together
        if count and self.loose and head.tag.role is Role.NAME and voice.chance(0.06):
            head.text = name_of(phrase) or head.text
        other = words("other") if position is Position.LANDMARK and voice.chance(0.15) else []
        return article + count + other + before + [head] + together

    def _alternatives(self, phrase: Phrase, names: AnyOf, head: Chunk) -> Chunks:
        """ "a mug or a cup", "the mug and the bowl"."""
        first, *others = (option.concept for option in names.constraints if isinstance(option, Is))
        head.text, head.tag = first.words, Tag(Role.NAME)
        article = "a" if phrase.quantifier is Quantifier.ANY else "the"
        self.names.append(None)
        before, after = self._modifiers([c for c in phrase.constraints if c != names], head)
        self.names.pop()
        chunks = [*words(article), *before, head]
        for concept in others:
            chunks += words("and" if phrase.quantifier is Quantifier.ALL else "or")
            chunks += words("" if self._voice.chance(0.3) else article)
            chunks += marked([concept_chunk(concept, head)], head, logic=Logic.OR)
        return chunks + after


def _is_adjective(constraint: Constraint) -> bool:
    return isinstance(constraint, Is) and constraint.concept.aspect is Aspect.ATTRIBUTE


def _usual_order(constraint: Constraint) -> int:
    """Ranks and sizes lead, and whatever has a landmark comes last, where nothing can attach to it by mistake."""
    if isinstance(constraint, Ranked):
        return 6 if isinstance(constraint.anchor, Phrase) else 0
    if isinstance(constraint, Toward):
        return 4 if is_spatial(constraint) else 1
    if isinstance(constraint, Is):
        return 2 if _is_adjective(constraint) else 3
    return 5 if isinstance(constraint, MemberOf) else 7
