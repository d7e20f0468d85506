"""Says commands: with sources and destinations, of several steps and objects, and under conditions."""

from dataclasses import replace
from functools import partial
from itertools import groupby

from whichone.lab.grammar.clauses import is_region, marked
from whichone.lab.grammar.discourse import Discourse, Said
from whichone.lab.grammar.heads import Position
from whichone.lab.grammar.parts import without
from whichone.lab.grammar.phrases import Phrases
from whichone.lab.grammar.sentence import words
from whichone.lab.grammar.templates import Chunk, Chunks, Voice
from whichone.language.program import (
    Condition,
    Goal,
    Move,
    Not,
    Person,
    Phrase,
    Program,
    Quantifier,
    Related,
    Relation,
    Verb,
    noun_of,
)
from whichone.language.tags import Link, Logic, Mention, Role, Tag, Use

_BY = ("through", "via", "by")
_ALSO_PLACES = ("top", "bottom", "middle", "side", "edge", "end", "corner")
"""What is taken "from the corner" is not held by it."""
_HEADINGS = (
    "left",
    "right",
    "straight",
    "forward",
    "ahead",
    "across",
    "around",
    "past",
    "slightly",
    "to",
    "a",
    "along",
)


class Orders:
    def __init__(self, voice: Voice, phrases: Phrases, discourse: Discourse) -> None:
        self._voice, self._phrases, self._discourse = voice, phrases, discourse
        self._heads: list[Chunk] = []
        """Of each step that has been said."""
        self._said_whole = True
        """Whether the last clause had one verb, where "take it and put it there" has two."""

    def say(self, program: Program) -> Said:
        voice, steps = self._voice, program.steps
        if program.target and len(steps) == 1 and not (program.condition or program.cue) and self._is_simple(program):
            picks = program.verb is Verb.PICK and not program.recipient
            frame = partial(self._frame, program)
            head, chunks = self._discourse.target(program.target, frame, commands=True, picks=picks)
            return head, _bound(chunks, head, program.verb)
        condition = self._condition(program.condition, first=True) if program.condition and self._leads(program) else []
        chunks = self._steps(steps)
        head = self._heads[len(program.before)]
        chunks = condition + (chunks if condition and not voice.chance(0.15) else voice.fill("request", do=chunks))
        if program.condition and not condition:
            chunks += self._condition(program.condition, first=False)
        if program.otherwise:
            chunks += self._otherwise(program.otherwise, steps[-1])
        if program.cue:
            cue = [Chunk(program.cue, Tag(Role.CUE))]
            chunks = voice.fill("cued", do=chunks, cue=lambda: voice.fill("cue", word=cue))
        return head, chunks

    def _leads(self, program: Program) -> bool:
        return len(program.steps) > 1 or program.otherwise is not None or not self._voice.chance(0.3)

    def _is_simple(self, step: Program) -> bool:
        """One that any way of spreading a description over sentences can hold."""
        is_plain = not (step.destination or step.part or step.route or step.recipient not in (None, Person.SPEAKER))
        return is_plain and not (step.target and self._source(step.target) and self._voice.chance(0.7))

    def _frame(self, step: Program, x: Chunks) -> Chunks:
        voice = self._voice
        if step.verb is Verb.PICK and voice.chance(0.14):
            return voice.fill("want.hand" if step.recipient else "want.pick", x=x)
        return voice.fill("request", do=voice.fill(_key(step), x=x))

    def _steps(self, steps: tuple[Program, ...]) -> Chunks:
        """Steps that differ only in their object may share a verb."""
        voice, last = self._voice, None
        chunks: Chunks = []
        for _, alike in groupby(steps, key=lambda step: replace(step, target=None, cue=None)):
            group = list(alike)
            is_joint = not group[0].route and all(step.target and step.target.referent is None for step in group)
            for some in [group] if is_joint and not voice.chance(0.2) else [[step] for step in group]:
                if (
                    last
                    and last.destination
                    and some[0].destination
                    and len(some) == 1
                    and self._may_gap(last, some[0])
                ):
                    chunks += words(voice.choose(("and", ", and", ",", ", then", "and then"))) + self._gapped(some[0])
                else:
                    chunks += (voice.fill("then") if chunks else []) + self._clause(some)
                last = some[-1]
        return chunks

    def _may_gap(self, last: Program, step: Program) -> bool:
        is_new = step.target is not None and step.target.referent is None
        return (
            is_new
            and self._heads[-1].link is not Link.SAME
            and self._said_whole
            and not (step.part or last.part)
            and self._voice.chance(0.5)
        )

    def _gapped(self, step: Program) -> Chunks:
        """ "... and the ball in the bowl"."""
        before = self._heads[-1]
        head, x = self._object(step)
        head.link, head.antecedent = Link.AND, before
        return x + self._destination(step, head)

    def _clause(self, steps: list[Program]) -> Chunks:
        voice, step = self._voice, steps[-1]
        source = self._source(step.target) if step.target and len(steps) == 1 and step.verb is not Verb.GO_TO else None
        if source and (step.target is None or step.target.referent is not None or not voice.chance(0.75)):
            source = None
        first, x = self._object(
            replace(steps[0], target=without(step.target, source)) if source and step.target else steps[0]
        )
        head = first
        for count, other in enumerate(steps[1:], 2):
            before, (head, more) = head, self._object(other)
            head.link, head.antecedent = Link.AND, before
            joint = voice.text("and.object") if count == len(steps) else ","
            prepositions = {Verb.GO_TO: ("to", "into", "in"), Verb.POINT_AT: ("at",)}.get(step.verb or Verb.PICK, ("",))
            again = voice.choose(prepositions) * voice.chance(0.5)
            x += words(f"{joint} {again}") + more
        if len(steps) > 1 and voice.chance(0.1):
            x = words("both" * (len(steps) == 2)) + x
        origin = self._phrases.clauses.relations.modifier(source, head, family="source") if source else []
        if step.part:
            part = Chunk(step.part, Tag(Role.PART), head, use=Use.GRIP)
            x = self._with_part(x, part, step)
        carried = step.destination or step.recipient
        self._said_whole = not (carried and first.link is not Link.SAME and voice.chance(0.35))
        if self._said_whole:
            return _bound(self._said(step, head, x, origin), first, step.verb)
        taken = _bound(voice.fill("do.take", x=x, source=origin), first, Verb.PICK)
        it, pronoun = self._pronoun(first, many=len(steps) > 1)
        return taken + voice.fill("then.same") + _bound(self._said(step, it, pronoun, []), it, step.verb)

    def _said(self, step: Program, head: Chunk, x: Chunks, source: Chunks) -> Chunks:
        voice = self._voice
        if step.destination:
            first = step.destination
            is_to = isinstance(first, Related) and first.relation is Relation.AT and not step.further
            key = "do.move" if isinstance(first, Move) else "do.carry" if is_to else "do.place"
            return voice.fill(key, x=x + source, destination=self._destination(step, head))
        if step.recipient not in (None, Person.SPEAKER):
            return voice.fill("do.give", x=x + source, who=[Chunk(str(step.recipient), Tag(Role.RECIPIENT))])
        if step.route:
            route = " ".join(step.route)
            return voice.fill(f"do.go_to.{_route_kind(route)}", x=x, route=[Chunk(route, Tag(Role.ROUTE))])
        if source and step.verb is Verb.PICK and not step.recipient:
            return voice.fill("do.pick_from", x=x, source=source)
        return voice.fill(_key(step), x=x + source)

    def _object(self, step: Program) -> Said:
        phrases, target = self._phrases, step.target or Phrase()
        if target == Phrase():
            head = Chunk("", Tag(Role.THING), mention=Mention.THE)
            x = self._voice.fill("it", head)
        else:
            head, x = phrases.say(target, Position.TARGET)
        phrases.names.append(noun_of(target))
        self._heads.append(head)
        return head, x

    def _pronoun(self, head: Chunk, *, many: bool) -> Said:
        """It may be left out: "pick up the cube and put on the box"."""
        voice = self._voice
        if not many and voice.chance(0.12):
            return head, []
        many = many or head.mention is Mention.ALL
        it = Chunk("", Tag(Role.THING), mention=Mention.ALL if many else Mention.THE, link=Link.SAME, antecedent=head)
        if not many and head.tag.role is Role.NAME and voice.chance(0.08):
            it.text, it.tag = head.text.removesuffix("'s"), head.tag
            return it, [*words(voice.choose(("the", "this", "that"))), it]
        return it, voice.fill("them.carried" if many or head.text.endswith("s") else "it.carried", it)

    def _with_part(self, x: Chunks, part: Chunk, step: Program) -> Chunks:
        voice = self._voice
        if step.verb is Verb.GO_TO:
            return voice.fill("part.side", part, x=x)
        if x and x[-1] is part.owner and x[-1].tag.role is Role.NAME and voice.chance(0.15):
            x[-1].text += "'s"
            return [*x, part]
        is_holding = step.verb is Verb.PICK and not voice.chance(0.45)
        held = "part.held.at" if part.text not in _ALSO_PLACES and voice.chance(0.2) else "part.held"
        return voice.fill(held if is_holding else "part.of", part, x=x)

    def _source(self, target: Phrase) -> Related | None:
        related = (one for one in reversed(target.constraints) if isinstance(one, Related))
        source = next((one for one in related if one.relation is Relation.AT), None)
        return None if any(is_region(one, source) for one in target.constraints) else source

    def _destination(self, step: Program, head: Chunk) -> Chunks:
        voice, goals, diagonal = self._voice, list(step.goals), []
        match goals:
            case [*rest, Related() as first, Related() as second] if first.landmarks is second.landmarks:
                goals, diagonal = rest, self._phrases.clauses.relations.pair(first, second, head)
        chunks: Chunks = []
        if len(goals) > 1 and is_region(goals[1], goals[0]):
            chunks = self._phrases.clauses.region(goals[1], goals[0], head)
            del goals[:2]
        elif goals:
            if len(goals) == 2 and not isinstance(goals[1], Not) and voice.chance(0.25):
                goals.reverse()
            chunks = self._goal(goals.pop(0), head, first=True)
        for goal in goals:
            chunks += words(voice.choose(("", "", ",", "and"))) + self._goal(goal, head, first=False)
        return marked(chunks + diagonal, head, use=Use.DESTINATION)

    def _goal(self, goal: Goal, head: Chunk, *, first: bool) -> Chunks:
        voice, clauses = self._voice, self._phrases.clauses
        if isinstance(goal, Not):
            inner = goal.constraint
            if isinstance(inner, Related) and inner.relation is Relation.INSIDE and voice.chance(0.3):
                return marked(clauses.relations.modifier(inner, head, family="outside"), head, logic=Logic.NOT)
            return voice.fill("anywhere_but" if first else "not") + clauses.negated(inner, head)
        if isinstance(goal, Related):
            return clauses.relations.modifier(goal, head, family="destination")
        return clauses.modifier(goal, head)

    def _condition(self, condition: Condition, *, first: bool) -> Chunks:
        voice, subject = self._voice, condition.subject
        word = Chunk("", Tag(Role.CONDITION), logic=Logic.NOT if condition.negated else Logic.PLAIN)
        is_bare = (
            condition.negated and not condition.claim and subject.quantifier is Quantifier.ANY and voice.chance(0.6)
        )
        word.argument, x = self._phrases.say(subject, Position.BARE if is_bare else Position.TARGET)
        self._phrases.names.append(noun_of(subject))
        claim = [chunk for one in condition.claim for chunk in self._phrases.modifier(one, subject, word.argument)]
        key = "if.none" if is_bare else f"{'unless' if condition.negated else 'if'}.{'claim' if claim else 'there'}"
        said = voice.fill(key, word, x=x, claim=marked(claim, word.argument, use=Use.CLAIM))
        comma = words(
            voice.choose((",", "", ", then", "then") if first else ("", ",", "only" * (not condition.negated)))
        )
        return said + comma if first else comma + said

    def _otherwise(self, program: Program, last: Program) -> Chunks:
        word = Chunk("", Tag(Role.OTHERWISE))
        said = self._voice.fill("otherwise", word)
        same = replace(last, target=None, cue=None) == replace(program, target=None)
        if same and not last.part and program.target and program.target.referent is None and self._voice.chance(0.6):
            word.argument, x = self._object(program)
            return said + x
        return said + self._steps(program.steps)


def _route_kind(route: str) -> str:
    """Where in the sentence its words can stand."""
    first = route.split()[0]
    return "by" if first in _BY else "heading" if first in _HEADINGS else "first"


def _key(step: Program) -> str:
    if step.verb is Verb.PICK:
        return "do.hand" if step.recipient else "do.pick"
    return {Verb.PLACE: "do.put_down", None: "do.find"}.get(step.verb, f"do.{step.verb}")


def _bound(chunks: Chunks, head: Chunk, verb: Verb | None) -> Chunks:
    """Gives the verbs their meaning and their object."""
    for chunk in chunks:
        if chunk.tag.role is Role.VERB and chunk.argument is None:
            chunk.tag, chunk.argument = Tag(Role.VERB, chunk.tag.meaning or str(verb)), head
    return chunks
