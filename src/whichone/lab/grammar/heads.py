"""Says the noun of a phrase, with its article, count and collective: "the row of three cups"."""

from enum import Enum, auto

from whichone.lab.grammar.amounts import say_number
from whichone.lab.grammar.clauses import indefinite
from whichone.lab.grammar.sentence import words
from whichone.lab.grammar.templates import Chunk, Chunks, Voice
from whichone.language.nouns import plural
from whichone.language.program import Phrase, noun_of
from whichone.language.tags import Mention, Role, Tag


class Position(Enum):
    """What decides a phrase's article."""

    TARGET = auto()
    LANDMARK = auto()
    NEW = auto()
    AGAIN = auto()
    BARE = auto()


class Heads:
    """`known` is always the noun that "one" would stand for."""

    def __init__(self, voice: Voice, *, loose: bool) -> None:
        self._voice, self._loose = voice, loose
        self._terseness = 0.85 if voice.chance(0.07) else 0.04

    def set_noun(self, head: Chunk, name: str | None, known: str | None, *, many: bool, described: bool) -> None:
        voice = self._voice
        if name == known and voice.chance(0.35 if name else 0.55):
            head.tag = Tag(Role.ONE)
            head.text = "" if described and voice.chance(0.3) else "ones" if many else "one"
        elif name:
            head.text, head.tag = plural(name) if many else name, Tag(Role.NAME)
        else:
            head.text, head.tag = voice.text("things" if many else "thing"), Tag(Role.THING)

    def article(self, phrase: Phrase, position: Position, head: Chunk, known: str | None) -> Chunks:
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
        if position is Position.LANDMARK and head.text and voice.chance(0.2 if noun_of(phrase) == known else 0):
            return words("the other")
        return [] if self._loose and head.text and voice.chance(self._terseness) else voice.fill("article.the")

    def group(self, phrase: Phrase, position: Position, head: Chunk, before: Chunks) -> Chunks:
        """ "the row of three red cups", "a pair of mugs", "the two stacked tins", "the pile"."""
        voice, kind = self._voice, phrase.arrangement
        count: Chunks = []
        if phrase.count:
            text = voice.text(f"number.{phrase.count}") if phrase.count <= 12 else say_number(phrase.count, voice)
            count = [Chunk(text, Tag(Role.COUNT, str(min(phrase.count, 12))), head)]
        group = Chunk("", Tag(Role.GROUP, str(kind)), head)
        collective = words("a" if position is Position.NEW else "this" if position is Position.AGAIN else "the")
        article = [] if position in (Position.NEW, Position.BARE) else voice.fill("article.counted")
        if kind and head.tag.role is not Role.NAME and not (noun_of(phrase) or voice.chance(0.15)):
            head.text, head.tag = "", Tag(Role.THING)
            return collective + before + voice.fill(f"group.{kind}", group) + [head] + words("of" * bool(count)) + count
        if kind and count and head.tag.role is Role.NAME and voice.chance(0.04):
            head.text = noun_of(phrase) or head.text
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
        if count and self._loose and head.tag.role is Role.NAME and voice.chance(0.06):
            head.text = noun_of(phrase) or head.text
        other = words("other") if position is Position.LANDMARK and voice.chance(0.15) else []
        return article + count + other + before + [head] + together
