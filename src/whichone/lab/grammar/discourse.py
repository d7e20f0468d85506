"""Spreads the description of a target over one sentence or several."""

from collections.abc import Callable
from dataclasses import replace

from whichone.lab.grammar.clauses import concept_chunk, is_spatial, marked
from whichone.lab.grammar.heads import Position
from whichone.lab.grammar.lexicon import Lexicon
from whichone.lab.grammar.parts import without
from whichone.lab.grammar.phrases import Phrases
from whichone.lab.grammar.relations import can_turn
from whichone.lab.grammar.sentence import words
from whichone.lab.grammar.templates import Chunk, Chunks, Voice
from whichone.language.concepts import Aspect, Concept
from whichone.language.program import (
    Alone,
    Constraint,
    Is,
    MemberOf,
    Not,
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
from whichone.language.tags import Link, Logic, Mention, Role, Tag

Frame = Callable[[Chunks], Chunks]
"""Puts a noun phrase into a sentence."""
Said = tuple[Chunk, Chunks]


class Discourse:
    def __init__(self, voice: Voice, phrases: Phrases) -> None:
        self._voice, self._phrases = voice, phrases

    def target(self, phrase: Phrase, frame: Frame, *, commands: bool, picks: bool = False) -> Said:
        """The head that the sentence is about, and the text.

        `commands` tells whether the frame has a verb, and `picks` whether saying it twice still means one step.
        """
        if phrase == Phrase():
            head = Chunk("", Tag(Role.THING), mention=Mention.THE)
            return head, frame(self._voice.fill("it", head))
        ways: list[tuple[float, Callable[[Phrase, Frame], Said | None]]] = [
            (0.5, self._partitive),
            (0.65, self._group_first),
            (0.05 * self._phrases.loose, self._contrasted),
            (0.6, self._with_rejection),
            (0.25, self._purpose_first),
            (0.07, self._fronted),
            (0.11, self._continued),
            (0.11 * commands, self._introduced),
            (0.04 * commands, self._wondered),
            (0.05 * picks, self._restated),
            (0.08 * (not commands), self._shown),
            (0.25 * (not commands), self._stated),
            (0.3, self._whatever),
            (0.04, self._afterthought),
        ]
        for probability, way in ways:
            if self._voice.chance(probability) and (said := way(phrase, frame)):
                return said
        return self._simple(phrase, frame)

    def _simple(self, phrase: Phrase, frame: Frame, head: Chunk | None = None) -> Said:
        head, chunks = self._phrases.say(phrase, Position.TARGET, head)
        return head, frame(chunks)

    def _partitive(self, phrase: Phrase, frame: Frame) -> Said | None:
        """ "Take the smaller of the two bowls." """
        match phrase:
            case Phrase((name, Ranked((_,), 1, None, None) as rank, MemberOf(group))) if name in group.constraints:
                head = Chunk("", Tag(Role.ONE), mention=Mention.THE)
                of = Chunk("of", Tag(Role.MEMBER), head)
                before, after = self._phrases.clauses.places.rank_around(rank, head)
                of.argument, x = self._phrases.say(group, Position.LANDMARK)
                return head, frame([*words("the"), *before, head, *after, of, *x])
        return None

    def _group_first(self, phrase: Phrase, frame: Frame) -> Said | None:
        """ "Of the three cups, take the left one." "There is a row of cups. Take the left one." """
        voice, phrases = self._voice, self._phrases
        member = next((c for c in phrase.constraints if isinstance(c, MemberOf)), None)
        if member is None:
            return None
        group, head, opening = member.group, Chunk(), []
        anchor = Chunk("", Tag(Role.MEMBER), head)
        if voice.chance(0.25):
            anchor.argument, x = phrases.say(group, Position.LANDMARK)
            opening = voice.fill("member.first", anchor, x=x)
        else:
            introduced = phrases.introduce(group)
            if voice.chance(0.5):
                head.link, head.antecedent = Link.MEMBER, introduced
            else:
                anchor.argument, x = phrases.again(group, introduced, pronoun=voice.chance(0.3))
                opening = voice.fill("member.first", anchor, x=x) if voice.chance(0.3) else []
        phrases.names.append(noun_of(group))
        _, chunks = phrases.say(without(phrase, member), Position.TARGET, head)
        phrases.names.pop()
        if anchor.argument and not opening:
            chunks += voice.fill("member", anchor) + x
        return head, opening + frame(chunks)

    def _with_rejection(self, phrase: Phrase, frame: Frame) -> Said | None:
        """ "a cup, not the red one", "leave the knife, take the fork"."""
        voice, phrases = self._voice, self._phrases
        for constraint in phrase.constraints:
            if isinstance(constraint, Related) and constraint.relation is Relation.OTHER_THAN:
                if phrase.quantifier is not Quantifier.THE and voice.chance(0.8):
                    return None
                head, chunks = self._simple(without(phrase, constraint), frame)
                anchor, rejected = Chunk("", Tag(Role.RELATION, Relation.OTHER_THAN), head), constraint.landmarks[0]
                if not isinstance(rejected, Phrase):
                    return None
                anchor.argument, x = phrases.say(rejected, Position.LANDMARK)
                if phrase == Phrase((constraint,)) and not frame([]):
                    head.text, head.tag = "", Tag(Role.THING)
                    return head, [head, *voice.fill("rejection.alone", anchor, x=x)]
                if voice.chance(0.3):
                    return head, voice.fill("rejection_first", anchor, x=x) + chunks
                return head, chunks + voice.fill("rejection", anchor, x=x)
            if isinstance(constraint, Not) and not is_name(constraint.constraint) and voice.chance(0.5):
                bare = len(phrase.constraints) == 1
                head, chunks = self._simple(without(phrase, constraint), frame)
                inner = constraint.constraint
                before, after = phrases.clauses.around(inner, head) or ([], phrases.modifier(inner, phrase, head))
                if not before and voice.chance(0.3):
                    after = voice.fill("that_is") + after
                rejection = voice.fill("not_the_one", before=before, after=after)
                if bare and not frame([]):
                    head.text, head.tag = "one", Tag(Role.ONE)
                    chunks, rejection = [], [Chunk("not", Tag(Role.NEGATION)), Chunk("the"), *before, head, *after]
                return head, chunks + marked(rejection, head, logic=Logic.NOT)
        return None

    def _contrasted(self, phrase: Phrase, frame: Frame) -> Said | None:
        """ "Take the cup, not the leftmost one but the one next to it." """
        related = next((c for c in phrase.constraints if isinstance(c, Related) and can_turn(c)), None)
        if related is None or not isinstance(landmark := related.landmarks[0], Phrase):
            return None
        phrases, relations = self._phrases, self._phrases.clauses.relations
        head, chunks = self._simple(without(phrase, related), frame)
        rejection = Chunk("", Tag(Role.RELATION, Relation.OTHER_THAN), head)
        phrases.names.append(noun_of(phrase))
        rejection.argument, x = phrases.say(landmark, Position.LANDMARK)
        phrases.names.pop()
        one = Chunk("one", Tag(Role.ONE), mention=Mention.THE, link=Link.SAME, antecedent=head)
        instead = [one, *relations.to_pronoun(related, one, rejection.argument)]
        return head, chunks + self._voice.fill("contrast", rejection, x=x, instead=instead)

    def _afterthought(self, phrase: Phrase, frame: Frame) -> Said | None:
        """ "Take the mug with the handle, the red one." "Get the vinegar, it's the tall bottle." """
        if phrase.quantifier is not Quantifier.THE or not (later := self._movable(phrase)[:1]):
            return None
        head, chunks = self._simple(without(phrase, *later), frame)
        one = Chunk("one", Tag(Role.ONE), mention=Mention.THE, link=Link.SAME, antecedent=head)
        if self._phrases.loose and noun_of(phrase) and self._voice.chance(0.4):
            one.text, one.tag = Lexicon(self._voice).word("vessels"), Tag(Role.NAME)
        before, after = self._phrases.clauses.around(later[0], one) or (
            [],
            self._phrases.modifier(later[0], phrase, one),
        )
        return head, [*chunks, *words(self._voice.choose((", the", ", it's the", ". it's the"))), *before, one, *after]

    def _purpose_first(self, phrase: Phrase, frame: Frame) -> Said | None:
        match phrase:
            case Phrase((Is(Concept(Aspect.PURPOSE, text) as concept),), Quantifier.ANY) if text.startswith("to "):
                head = Chunk(self._voice.text("something"), Tag(Role.THING), mention=Mention.ANY)
                need = self._voice.fill("purpose.first", concept_chunk(concept, head))
                return head, need + frame([head, *self._voice.fill("for_that")])
        return None

    def _fronted(self, phrase: Phrase, frame: Frame) -> Said | None:
        """ "On your left, take the red one." """
        place = next((c for c in phrase.constraints if is_spatial(c)), None)
        if place is None:
            return self._counting_first(phrase, frame)
        head, chunks = self._simple(without(phrase, place), frame)
        opening = words(self._voice.choose(("", "", "", "look", "go", "reach", "looking")))
        comma = words(self._voice.choose((",", ",", "", "." if opening else "", "and" if opening else "")))
        return head, opening + self._phrases.modifier(place, phrase, head) + comma + chunks

    def _counting_first(self, phrase: Phrase, frame: Frame) -> Said | None:
        """ "Counting from the left, take the third cup." """
        if not any(isinstance(c, Ranked) and c.place > 1 and c.anchor is None for c in phrase.constraints):
            return None
        head, chunks = self._phrases.say(phrase, Position.TARGET)
        after = chunks[chunks.index(head) + 1 :]
        if not after or after[0].text not in ("from", "counting", "starting") or len(after) > 6:
            return head, frame(chunks)
        return head, after + words(",") + frame(chunks[: -len(after)])

    def _continued(self, phrase: Phrase, frame: Frame) -> Said | None:
        """ "Take the mug. It is behind the box." """
        later = self._movable(phrase)[-self._voice.choose((1, 1, 2, 3)) :]
        if not later:
            return None
        head, chunks = self._simple(without(phrase, *later), frame)
        while later:
            count = self._voice.choose((1, 2))
            chunks += words(self._voice.choose((".", ".", ",", ";", "-", "and")))
            chunks += self._statement(phrase, later[:count], head)
            later = later[count:]
        return head, chunks

    def _restated(self, phrase: Phrase, frame: Frame) -> Said | None:
        """ "Take a mug. Take the one behind the box." """
        later = tuple(one for one in self._movable(phrase) if not isinstance(one, Is))[-1:]
        if not later or phrase.quantifier is not Quantifier.THE or phrase.owner or len(phrase.constraints) < 2:
            return None
        first, chunks = self._simple(without(phrase, *later), frame)
        head = Chunk("one", Tag(Role.ONE), mention=Mention.THE, link=Link.SAME, antecedent=first)
        again = [*words("the"), head, *self._phrases.modifier(later[0], phrase, head)]
        return head, chunks + words(self._voice.choose((".", ",", ".", ";"))) + frame(again)

    def _shown(self, phrase: Phrase, frame: Frame) -> Said | None:
        """ "Two books are on this table." """
        related = next((c for c in phrase.constraints if isinstance(c, Related) and can_turn(c)), None)
        if related is None or phrase.quantifier is not Quantifier.THE or phrase.owner or not noun_of(phrase):
            return None
        head, x = self._phrases.say(without(phrase, related), Position.BARE)
        subject, relation = self._phrases.clauses.relations.turned(
            related, lambda _: words("this") + x, head, bare=False
        )
        be = words("are" if subject[-1].mention is Mention.ALL else "is")
        return head, self._voice.choose((subject + be + relation, self._voice.fill("exists") + subject + relation))

    def _introduced(self, phrase: Phrase, frame: Frame) -> Said | None:
        """ "There is a mug behind the box. Take it." """
        voice, phrases = self._voice, self._phrases
        later = self._movable(phrase)[-1:] if voice.chance(0.4) else []
        if phrase.quantifier is Quantifier.ANY:
            first, x = phrases.say(phrase, Position.TARGET)
            phrases.earlier += voice.fill("any_there", x=x)
            head, chunks = phrases.again(phrase, first, pronoun=True)
            return head, frame(chunks)
        first = phrases.introduce(without(phrase, *later))
        if later and voice.chance(0.5):
            said = [c for c in phrase.constraints if c in later or isinstance(c, Is)]
            phrases.names.append(noun_of(phrase))
            head = Chunk(link=Link.SAME, antecedent=first)
            _, chunks = self._simple(replace(phrase, constraints=tuple(said)), frame, head)
            phrases.names.pop()
            return head, chunks
        if later:
            statement = self._statement(phrase, later, first)
            phrases.earlier += statement + voice.fill("stop")
        head, chunks = phrases.again(phrase, first, pronoun=voice.chance(0.7))
        if any(chunk.text == "pick" for chunk in frame([])) and voice.chance(0.4):
            head.tag = Tag(Role.THING)
            return head, voice.fill("thats_it", head)
        return head, frame(chunks)

    def _wondered(self, phrase: Phrase, frame: Frame) -> Said | None:
        """ "What is under the book? Hand me that." """
        voice, phrases = self._voice, self._phrases
        asked = self._movable(phrase)[-1:]
        if not asked or phrase.quantifier is not Quantifier.THE or phrase.owner:
            return None
        first = Chunk("", Tag(Role.THING), mention=Mention.THE)
        if len(phrase.constraints) == 1:
            question = voice.fill(
                "wonder",
                first,
                modifier=lambda: phrases.modifier(asked[0], phrase, first),
                clause=lambda: phrases.predicate(asked, first),
            )
        else:
            _, x = phrases.say(without(phrase, *asked), Position.BARE, first)
            question = voice.fill("which", x=x, clause=phrases.predicate(asked, first))
        head, chunks = phrases.again(phrase, first, pronoun=True)
        return head, question + frame(chunks)

    def _stated(self, phrase: Phrase, frame: Frame) -> Said | None:
        """ "It is round and yellow." "The mug is behind the box." "On the left." """
        voice, phrases = self._voice, self._phrases
        if phrase.quantifier is not Quantifier.THE or phrase.owner or not (movable := self._movable(phrase)):
            return None
        if not any(map(is_spatial, movable)) and voice.chance(0.3):
            movable += [c for c in phrase.constraints if is_name(c)]
        if len(movable) == len(phrase.constraints):
            head = Chunk("", Tag(Role.THING), mention=Mention.THE)
            if voice.chance(0.35):
                return head, [*self._listed(movable, phrase, head), head]
            return head, self._it_is(movable, phrase, head)
        said = [c for c in movable if not isinstance(c, Is) or voice.chance(0.5)] or movable
        head, chunks = phrases.say(without(phrase, *said), Position.TARGET)
        return head, chunks + voice.fill("wanted") + phrases.predicate(said, head)

    def _whatever(self, phrase: Phrase, frame: Frame) -> Said | None:
        """ "whatever is on the tin", "what the box stands on"."""
        if phrase != Phrase(phrase.constraints):
            return None
        if len(movable := self._movable(phrase)) != len(phrase.constraints):
            if not movable or isinstance(movable[-1], Is) or not self._voice.chance(0.1):
                return None
            head, x = self._phrases.say(without(phrase, movable[-1]), Position.BARE)
            return head, frame(words("whichever") + x + self._phrases.predicate(movable[-1:], head))
        if isinstance(first := phrase.constraints[0], Is):
            return None
        head, phrases = Chunk("what", Tag(Role.THING), mention=Mention.THE), self._phrases
        alone = len(phrase.constraints) == 1 and isinstance(first, Related) and self._voice.chance(0.7)
        if alone and isinstance(first, Related) and (clause := phrases.clauses.relations.stranded(first, head)):
            return head, frame([head, *clause])
        return head, frame(
            self._voice.fill(
                "whatever",
                head,
                clause=lambda: phrases.predicate(phrase.constraints, head),
                modifier=lambda: self._listed(list(phrase.constraints), phrase, head),
            )
        )

    def _statement(self, phrase: Phrase, constraints: list[Constraint], antecedent: Chunk) -> Chunks:
        """A further sentence about a phrase that was said before."""
        voice, phrases, first = self._voice, self._phrases, constraints[0]
        if len(constraints) == 1 and isinstance(first, Alone) and voice.chance(0.3):
            return phrases.clauses.alone("alone.sentence", antecedent)
        if len(constraints) == 1 and isinstance(first, Related) and can_turn(first) and voice.chance(0.3):

            def it(anchor: Chunk) -> Chunks:
                anchor.argument, chunks = phrases.again(phrase, antecedent, pronoun=voice.chance(0.7))
                return chunks + (voice.fill("wanted") if chunks[0].text == "the" else [])

            subject, relation = phrases.clauses.relations.turned(first, it, antecedent)
            be = words("is")
            return voice.choose(
                (voice.fill("exists") + subject + relation, subject + be + relation, relation + be + subject)
            )
        if voice.chance(0.25):
            head, chunks = phrases.again(without(phrase, *constraints), antecedent, pronoun=False)
            return chunks + voice.fill("wanted") + phrases.predicate(constraints, head)
        head = Chunk("", Tag(Role.THING), mention=Mention(phrase.quantifier), link=Link.SAME, antecedent=antecedent)
        if len(constraints) == 1 and is_spatial(first) and voice.chance(0.15):
            return voice.fill("left_it", head) + phrases.modifier(first, phrase, head)
        if voice.chance(0.25):
            head.text, head.tag = "one", Tag(Role.ONE)
            opening = words(voice.choose(("the", "it's the", "I mean the", "it is the")))
            return [*opening, head, *voice.fill("that"), *phrases.predicate(constraints, head)]
        return self._it_is(constraints, phrase, head)

    def _it_is(self, constraints: list[Constraint], phrase: Phrase, head: Chunk) -> Chunks:
        if self._voice.chance(0.35):
            return self._voice.fill("its", head) + self._listed(constraints, phrase, head)
        return self._voice.fill("subject", head) + self._phrases.predicate(constraints, head)

    def _listed(self, constraints: list[Constraint], phrase: Phrase, head: Chunk) -> Chunks:
        chunks: Chunks = []
        for constraint in constraints:
            short = isinstance(constraint, Is | Toward) and len(chunks) < 6
            if chunks:
                chunks += words(self._voice.choose(("and", "", ",")) if short else "and")
            chunks += self._phrases.modifier(constraint, phrase, head)
        return chunks

    def _movable(self, phrase: Phrase) -> list[Constraint]:
        """The constraints that can be said after "it is"."""
        return [
            c
            for c in phrase.constraints
            if not (is_name(c) or isinstance(c, Unparsed) or (isinstance(c, Ranked) and not c.scales))
        ]
