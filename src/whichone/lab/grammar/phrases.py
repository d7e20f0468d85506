"""Says noun phrases, and introduces some of them in a sentence of their own."""

from collections.abc import Sequence
from dataclasses import replace

from whichone.lab.grammar.clauses import Clauses, concept_chunk, indefinite, is_region, is_spatial, marked
from whichone.lab.grammar.heads import Heads, Position
from whichone.lab.grammar.lexicon import COLOURS
from whichone.lab.grammar.parts import is_adjective, without
from whichone.lab.grammar.relations import can_turn
from whichone.lab.grammar.sentence import words
from whichone.lab.grammar.templates import Chunk, Chunks, Voice
from whichone.language.concepts import Aspect, Concept
from whichone.language.program import (
    HOSTING,
    AnyOf,
    Constraint,
    Is,
    MemberOf,
    Not,
    Person,
    Phrase,
    Quantifier,
    Ranked,
    Related,
    Relation,
    Toward,
    Unparsed,
    is_name,
    noun_of,
)
from whichone.language.tags import Link, Logic, Mention, Role, Tag, Use


class Phrases:
    """`loose` allows wordings that a listener could attach in two ways."""

    def __init__(self, voice: Voice, *, loose: bool) -> None:
        self._voice, self.loose = voice, loose
        self._heads = Heads(voice, loose=loose)
        self.clauses = Clauses(voice, self._landmark)
        self.earlier: Chunks = []
        """The sentences that must come before the one being built."""
        self.names: list[str | None] = [None]
        """The nouns of the phrases being said, innermost last: what "one" would stand for."""
        self.referents: dict[int, Chunk] = {}
        """The heads of the phrases that a later step speaks of again."""
        self._introductions = voice.chance(0.2) + voice.chance(0.04)

    def say(self, phrase: Phrase, position: Position, head: Chunk | None = None) -> tuple[Chunk, Chunks]:
        voice, name = self._voice, noun_of(phrase)
        if phrase.referent is not None and phrase.referent in self.referents:
            return self.again(
                replace(phrase, referent=None), self.referents[phrase.referent], pronoun=voice.chance(0.6)
            )
        head = head or Chunk()
        head.mention = Mention(phrase.quantifier)
        if phrase.referent is not None:
            self.referents[phrase.referent] = head
        rest = [c for c in phrase.constraints if not (name and c == Is(Concept(Aspect.NAME, name)))]
        alternatives = next((c for c in rest if isinstance(c, AnyOf) and all(map(is_name, c.constraints))), None)
        if alternatives and not name:
            return head, self._alternatives(phrase, alternatives, head)
        known = self.names[-1]
        self.names.append(name)
        before, after = self._modifiers(rest, head)
        self.names.pop()
        is_open = phrase.quantifier is Quantifier.ANY or (phrase == Phrase(tuple(rest), Quantifier.ALL))
        if position is Position.TARGET and is_open and not name and voice.chance(0.7):
            head.text, head.tag = (
                voice.text("everything" if head.mention is Mention.ALL else "something"),
                Tag(Role.THING),
            )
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
            return head, self._heads.group(phrase, position, head, before) + after
        self._heads.set_noun(head, name, known, many=many, described=bool(before) or phrase.count is not None)
        if many and (phrase.count or phrase.arrangement):
            return head, self._heads.group(phrase, position, head, before) + after
        if position is Position.TARGET and head.mention is Mention.ALL and name and voice.chance(0.1):
            head.text, head.tag = name, Tag(Role.NAME)
            return head, voice.fill("article.every") + before + [head] + after
        return head, self._heads.article(phrase, position, head, known) + before + [head] + after

    def introduce(self, phrase: Phrase) -> Chunk:
        """Say the phrase in a sentence of its own, before the one being built."""
        self.names.append(None)
        head = Chunk()
        sentence = self._introduction(phrase, head)
        self.names.pop()
        self.earlier += sentence
        return head

    def setting(self, phrase: Phrase) -> Chunks:
        """ "Facing the bed,"."""
        head, x = self.say(phrase, Position.LANDMARK)
        head.use = Use.SETTING
        return self._voice.fill("setting", x=x)

    def _introduction(self, phrase: Phrase, head: Chunk) -> Chunks:
        voice, many = self._voice, phrase.quantifier is Quantifier.ALL
        there = "exist" if many else "exists"
        located = [c for c in phrase.constraints if is_spatial(c)]
        if phrase.arrangement and noun_of(phrase) and voice.chance(0.15):
            _, x = self.say(replace(phrase, arrangement=None), Position.NEW, head)
            grouped = voice.fill(f"grouped.{phrase.arrangement}", Chunk("", Tag(Role.GROUP, phrase.arrangement), head))
            together = [chunk for chunk in grouped if chunk.text not in ("that", "which", "are")]
            return voice.fill(there) + x + voice.fill("stop") + words("they are") + together + voice.fill("stop")
        if (turnable := [c for c in located if isinstance(c, Related) and can_turn(c)]) and voice.chance(0.3):
            _, x = self.say(without(phrase, turnable[0]), Position.NEW, head)
            subject, relation = self.clauses.relations.turned(turnable[0], lambda _: x, head, bare=False)
            return voice.fill("sighting", x=subject, relation=relation) + voice.fill("stop")
        if located and voice.chance(0.5):
            _, x = self.say(without(phrase, located[0]), Position.NEW, head)
            place, be = self.modifier(located[0], phrase, head), words("are" if many else "is")
            orders = (
                place + words(voice.choose(("", ","))) + voice.fill(there) + x,
                place + be + x,
                x + be + place,
                voice.fill(there) + x + words(". they" if many else ". it") + be + place,
            )
            return voice.choose(orders) + voice.fill("stop")
        if voice.chance(0.45):
            _, x = self.say(phrase, Position.NEW, head)
            return voice.fill(there) + x + voice.fill("stop")
        _, x = self.say(phrase, Position.NEW if voice.chance(0.25) else Position.LANDMARK, head)
        return voice.fill("introduce", x=x)

    def again(self, phrase: Phrase, antecedent: Chunk, *, pronoun: bool) -> tuple[Chunk, Chunks]:
        """A short way back to a phrase that was said before: "it", "that red mug", "those two"."""
        voice = self._voice
        head = Chunk(tag=Tag(Role.THING), mention=Mention(phrase.quantifier), link=Link.SAME, antecedent=antecedent)
        if pronoun:
            return head, voice.fill("them" if phrase.quantifier is Quantifier.ALL else "it", head)
        kept = [c for c in phrase.constraints if is_name(c) or (is_adjective(c) and voice.chance(0.7))]
        count = phrase.count if voice.chance(0.5) else None
        arrangement = phrase.arrangement if voice.chance(0.5) else None
        short = Phrase(tuple(kept), phrase.quantifier, count, arrangement)
        if arrangement and voice.chance(0.6):
            short = replace(short, constraints=())
        self.names.append(noun_of(phrase))
        _, chunks = self.say(short, Position.AGAIN, head)
        self.names.pop()
        return head, chunks + (voice.fill("mentioned") if voice.chance(0.04) else [])

    def modifier(self, constraint: Constraint, phrase: Phrase, head: Chunk) -> Chunks:
        """One constraint of the phrase, said apart from it, in words that could follow "is"."""
        self.names.append(noun_of(phrase))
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
        if (
            self._introductions
            and anchor.tag.role is not Role.OTHER
            and landmark.referent is None
            and self._voice.chance(0.8)
        ):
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
            stays_after = (after and isinstance(constraint, Ranked)) or (
                not voice.chance(0.3) and any(is_region(constraint, c) for c in constraints)
            )
            if around := None if stays_after else self.clauses.around(constraint, head):
                if before and is_adjective(constraint) and before[-1].tag.role is Role.ATTRIBUTE:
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
        is_source = isinstance(first, Related) and first.relation in HOSTING
        if is_source and self.loose and voice.chance(0.8):
            joint = []
        elif has_landmark and not (self.loose and voice.chance(0.3)):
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
        if isinstance(first, Not) and isinstance(second, Not) and voice.chance(0.5):
            later.pop(0)
            one, two = (clauses.negated(denied.constraint, head) for denied in (first, second))
            return joint + that_is + voice.fill("neither", first=one, second=two)
        if is_region(first, second):
            later.pop(0)
            return joint + (that_is if voice.chance(0.2) else []) + clauses.region(first, second, head)
        if isinstance(first, Toward) and isinstance(second, MemberOf):
            later.pop(0)
            of = Chunk("of", Tag(Role.MEMBER), head)
            place = [*clauses.places.place_after(first, head, of_group=True), of, *self._landmark(second.group, of)]
            return joint + (that_is if voice.chance(0.4) else []) + place
        if isinstance(first, Unparsed) or not (clauses.needs_verb(first) or voice.chance(0.2 if said else 0.35)):
            is_posed = is_spatial(first) and voice.chance(0.18)
            posture = voice.fill("put_there" if not joint and voice.chance(0.5) else "posture") if is_posed else []
            return joint + posture + clauses.modifier(first, head)
        verb, rest = clauses.verb_phrase(first, head)
        if joint and voice.chance(0.7):
            return joint + verb + rest
        return joint + (that_is if verb else voice.fill("that")) + rest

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


def _usual_order(constraint: Constraint) -> int:
    """Ranks and sizes lead, and whatever has a landmark comes last, where nothing can attach to it by mistake."""
    if isinstance(constraint, Ranked):
        return 6 if isinstance(constraint.anchor, Phrase) else 0
    if isinstance(constraint, Toward):
        return 4 if is_spatial(constraint) else 1
    if isinstance(constraint, Is):
        return 2 if is_adjective(constraint) else 3
    if isinstance(constraint, Related) and constraint.relation is Relation.AT:
        return 4
    return 5 if isinstance(constraint, MemberOf) else 7
