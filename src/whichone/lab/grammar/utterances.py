"""Says a whole program: a command, a question, a prohibition, a lesson or an answer."""

import random
from itertools import pairwise

from whichone.lab.grammar.clauses import concept_chunk, indefinite, is_spatial, marked
from whichone.lab.grammar.discourse import Discourse
from whichone.lab.grammar.foreign import foreign_text
from whichone.lab.grammar.heads import Position
from whichone.lab.grammar.orders import Orders
from whichone.lab.grammar.parts import without
from whichone.lab.grammar.phrases import Phrases
from whichone.lab.grammar.sentence import Draft, Sentence, words
from whichone.lab.grammar.templates import PLAIN_WORD, Chunk, Chunks, Voice
from whichone.language.concepts import Aspect, Concept
from whichone.language.program import Asked, Is, Phrase, Program, Quantifier, Related, Verb
from whichone.language.tags import FORBIDDEN, FOREIGN, Mention, Role, Tag, Use


def say(program: Program, rng: random.Random, *, plain: bool = False) -> Sentence:
    """Put a program into words: one fixed wording if `plain`, otherwise one of many."""
    return Sentence(program, Speaker(Voice(rng, plain), loose=False).draft(program).tagging())


class Speaker:
    def __init__(self, voice: Voice, *, loose: bool) -> None:
        self._voice = voice
        self.phrases = Phrases(voice, loose=loose)
        self._discourse = Discourse(voice, self.phrases)

    def draft(self, program: Program) -> Draft:
        head, chunks = self._without_target(program) if program.target is None else self._about(program.target, program)
        chunks = self.phrases.earlier + chunks
        if program.target and program.reply:
            chunks = self._voice.fill(f"prefix.{program.reply}") + chunks
        _agree_articles(chunks)
        act = FORBIDDEN if program.prohibited else FOREIGN if program.foreign else program.asked
        act = act or program.verb or program.steps[0].verb
        return Draft(chunks, head, act, program.reply)

    def _without_target(self, program: Program) -> tuple[None, Chunks]:
        if program.taught:
            return None, self._voice.fill("teach.this", name=self._taught(program.taught))
        if program.foreign:
            return None, words(foreign_text(self._voice))
        key = "halt" if program.prohibited else f"reply.{program.reply}" if program.reply else "nothing"
        return None, self._voice.fill(key)

    def _about(self, target: Phrase, program: Program) -> tuple[Chunk, Chunks]:
        voice = self._voice
        if program.asked:
            return self._question(target, program.asked, program)
        if program.prohibited:
            head, x = self._target_or_it(target)
            verb = voice.choose(
                (Verb.PICK, Verb.PICK, Verb.PICK, Verb.GO_TO, Verb.POINT_AT, "put_down", "hand", "away")
            )
            return head, voice.fill("forbid", x=x, do=_not_ordered(voice.fill(f"do.{verb}", x=x)))
        if program.taught:
            head, x = self.phrases.say(target, Position.TARGET)
            key = "teach.is" if program.taught.startswith("my ") and voice.chance(0.7) else "teach.described"
            return head, voice.fill(key, x=x, name=self._taught(program.taught))
        if program.verb is None and not program.before:
            if (
                target.quantifier is Quantifier.THE
                and target.constraints
                and not target.owner
                and voice.chance(0.6 if len(target.constraints) == 1 else 0.25)
            ):
                return self.phrases.say(target, Position.BARE)
            return self._discourse.target(target, lambda x: voice.fill("describe", x=x), commands=False)
        return Orders(voice, self.phrases, self._discourse).say(program)

    def _question(self, target: Phrase, asked: Asked, program: Program) -> tuple[Chunk, Chunks]:
        voice, phrases, many = self._voice, self.phrases, target.quantifier is Quantifier.ALL
        located = [c for c in target.constraints if is_spatial(c)][-1:]
        if asked is Asked.COUNT:
            later = located if not voice.chance(0.3) else []
            head, x = phrases.say(without(target, *later), Position.BARE)
            if not later:
                return head, voice.fill("ask.count.whole", x=x)
            clause = words(voice.choose(("are", "are there", "do you see"))) + phrases.modifier(later[0], target, head)
            return head, voice.fill("ask.count", x=x, clause=clause)
        if asked is Asked.WHETHER and program.claim:
            return self._claim(target, program)
        if asked is Asked.WHETHER and target.quantifier is Quantifier.THE:
            head, x = self._target_or_it(target)
            return head, voice.fill("ask.there" if voice.plain or voice.chance(0.2) else "ask.about_action", x=x)
        if asked is Asked.WHETHER:
            head, x = phrases.say(target, Position.BARE if many else Position.TARGET)
            return head, voice.fill("ask.there.plural" if many else "ask.there", x=x)
        if asked is Asked.WHAT and located and isinstance(located[0], Related) and voice.chance(0.3):
            head = Chunk("what", Tag(Role.THING), mention=Mention.THE)
            rest = without(target, *located)
            x = (
                words(voice.choose(("which", "what"))) + phrases.say(rest, Position.BARE, head)[1]
                if rest.constraints
                else [head]
            )
            if stranded := phrases.clauses.relations.stranded(located[0], head, family="asked"):
                return head, [*x, *words("is"), *stranded, *words(voice.choose(("?", "")))]
        if asked is Asked.WHAT and target == Phrase(tuple(located)) and located and not voice.chance(0.2):
            head = Chunk("", Tag(Role.THING), mention=Mention.THE)
            return head, voice.fill(
                "wonder",
                head,
                modifier=lambda: phrases.modifier(located[0], target, head),
                clause=lambda: phrases.predicate(located, head),
            )
        if asked is Asked.WHAT and located and voice.chance(0.6):
            head, x = phrases.say(without(target, *located), Position.BARE)
            return head, voice.fill("which", x=x, clause=phrases.predicate(located, head))
        head, x = self._target_or_it(target)
        return head, voice.fill(f"ask.{asked}", x=x)

    def _claim(self, target: Phrase, program: Program) -> tuple[Chunk, Chunks]:
        head, x = self._target_or_it(target)
        key = "ask.claim.plural" if target.quantifier is Quantifier.ALL else "ask.claim"
        claim: Chunks = []
        match program.claim:
            case (Is(Concept(Aspect.PART) as part),):
                key, claim = "ask.claim.part", [*indefinite(part.words), concept_chunk(part, head)]
            case _:
                for constraint in program.claim:
                    claim += words("and" if claim else "") + self.phrases.modifier(constraint, target, head)
        return head, self._voice.fill(key, x=x, claim=marked(claim, head, use=Use.CLAIM))

    def _target_or_it(self, target: Phrase) -> tuple[Chunk, Chunks]:
        if target != Phrase():
            return self.phrases.say(target, Position.TARGET)
        head = Chunk("", Tag(Role.THING), mention=Mention.THE)
        return head, self._voice.fill("it", head)

    def _taught(self, name: str) -> Chunks:
        article = "" if name.startswith("my ") else self._voice.choose(("a", "a", "the", ""))
        return [*words(article), Chunk(name, Tag(Role.TAUGHT))]


def _not_ordered(chunks: Chunks) -> Chunks:
    for chunk in chunks:
        if chunk.tag.role in (Role.VERB, Role.RECIPIENT):
            chunk.tag = PLAIN_WORD
    return chunks


def _agree_articles(chunks: Chunks) -> None:
    spoken = [chunk for chunk in chunks if chunk.text]
    for article, following in pairwise(spoken):
        if article.text == "a" and article.tag == PLAIN_WORD and following.text[0] in "aeiou":
            article.text = "an"
