"""Says how an object stands to its landmarks, from either end: "under the mug", "with the mug on it"."""

from collections.abc import Callable
from dataclasses import replace

from whichone.lab.grammar.amounts import say_distance
from whichone.lab.grammar.places import Landmark, Viewpoint
from whichone.lab.grammar.sentence import words
from whichone.lab.grammar.templates import Chunk, Chunks, Voice, wordings
from whichone.language.program import CONVERSE, Degree, Person, Phrase, Quantifier, Related, Relation
from whichone.language.tags import Link, Mention, Role, Tag

SIDES = {Relation.LEFT_OF: "left", Relation.RIGHT_OF: "right"}
_TURNABLE = {*SIDES, Relation.BEHIND, Relation.IN_FRONT_OF, Relation.ABOVE, Relation.BELOW, Relation.NEXT_TO}
_TURNABLE |= {Relation.ON, Relation.UNDER, Relation.CONTAINS, Relation.TOUCHING}


def can_turn(related: Related) -> bool:
    """Whether the landmark can be made the subject."""
    return related.relation in _TURNABLE and len(related.landmarks) == 1 and isinstance(related.landmarks[0], Phrase)


class Relations:
    def __init__(self, voice: Voice, landmark: Landmark) -> None:
        self._voice, self._landmark = voice, landmark

    def modifier(self, related: Related, head: Chunk, *, family: str = "relation") -> Chunks:
        voice, relation, first = self._voice, related.relation, related.landmarks[0]
        anchor = Chunk("", Tag(Role.RELATION, relation), head)
        is_exception = relation is Relation.OTHER_THAN and head.mention is Mention.ALL
        if is_exception and isinstance(first, Phrase) and first.quantifier is Quantifier.ANY and voice.chance(0.8):
            related = replace(related, landmarks=(replace(first, quantifier=Quantifier.THE),))  # "all but the knife"
        if relation is Relation.NEXT_TO and isinstance(first, Person) and voice.chance(0.4):
            if voice.chance(0.5):
                return voice.fill("toward_person", anchor, x=self._landmark(first, anchor))
            anchor.argument = Chunk("", Tag(Role.PERSON, first), mention=Mention.THE)
            return voice.fill("on_side_of_person", anchor, whose=voice.fill(f"whose.{first}", anchor.argument))
        return self._worded(related, anchor, self._landmarks(related, anchor), family)

    def of_furniture(self, related: Related, head: Chunk) -> Chunks:
        """What follows "on the left side"."""
        anchor = Chunk("of", Tag(Role.RELATION, Relation.AT), head)
        return [anchor, *self._landmarks(related, anchor)]

    def pair(self, first: Related, second: Related, head: Chunk) -> Chunks:
        """Two relations to one landmark: "behind and to the left of the box", "to the upper left of the box"."""
        voice = self._voice
        one, two = (Chunk("", Tag(Role.RELATION, related.relation), head) for related in (first, second))
        x = self._landmarks(first, one)
        two.argument = one.argument
        plain = first.degree is second.degree is Degree.PLAIN and first.viewpoint is second.viewpoint is None
        if plain and f"diagonal.{first.relation}" in wordings() and second.relation in SIDES and voice.chance(0.4):
            one.text, two.text = voice.text(f"diagonal.{first.relation}"), SIDES[second.relation]
            return voice.fill("diagonal", the=words("the"), first=[one], second=[two], x=x)
        if voice.chance(0.4):
            later = self._worded(second, two, self.pronoun(one.argument, two) if voice.chance(0.3) else [])
            return self._worded(first, one, x) + words("and") + _without_preposition(later)
        return _without_preposition(self._worded(first, one, [])) + words("and") + self._worded(second, two, x)

    def turned(
        self, related: Related, it: Callable[[Chunk], Chunks], head: Chunk, *, bare: bool = True
    ) -> tuple[Chunks, Chunks]:
        """The landmark, and the converse relation with `it(anchor)` as its landmark, or if `bare` perhaps none."""
        converse = CONVERSE[related.relation]
        anchor = Chunk("", Tag(Role.RELATION, converse))
        subject = self._landmark(related.landmarks[0], anchor)
        anchor.owner, anchor.argument = anchor.argument, head
        if bare and f"bare.{converse}" in wordings() and related == _bare(related) and self._voice.chance(0.3):
            return subject, self._voice.fill(f"bare.{converse}", anchor)
        turned = Related(converse, (), related.degree, related.viewpoint, related.distance)
        return subject, self._worded(turned, anchor, it(anchor))

    def having(self, related: Related, head: Chunk) -> Chunks | None:
        """What follows "with" or "has": "a mug on it", "blocks on either side"."""
        if can_turn(related):
            subject, relation = self.turned(related, lambda anchor: self.pronoun(head, anchor), head)
            return subject + relation
        keys = {Relation.SURROUNDED_BY: "around", Relation.BETWEEN: "either_side"}
        if related.relation not in keys or related != _bare(related):
            return None
        anchor = Chunk("", Tag(Role.RELATION, related.relation), head)
        return self._voice.fill(keys[related.relation], anchor, x=self._landmarks(related, anchor))

    def stranded(self, related: Related, head: Chunk, *, family: str = "stranded") -> Chunks | None:
        """ "the mug stands on", said of the book."""
        converse = CONVERSE[related.relation]
        if (
            related.relation is Relation.AT
            or f"stranded.{converse}" not in wordings()
            or related != _bare(related)
            or len(related.landmarks) > 1
        ):
            return None
        if isinstance(related.landmarks[0], Person):
            return None
        anchor = Chunk("", Tag(Role.RELATION, converse))
        subject = self._landmark(related.landmarks[0], anchor)
        anchor.owner, anchor.argument = anchor.argument, head
        return subject + self._voice.fill(f"{family}.{converse}", anchor)

    def to_pronoun(self, related: Related, head: Chunk, antecedent: Chunk) -> Chunks:
        anchor = Chunk("", Tag(Role.RELATION, related.relation), head)
        return self._worded(related, anchor, self.pronoun(antecedent, anchor))

    def pronoun(self, antecedent: Chunk | None, anchor: Chunk) -> Chunks:
        anchor.argument = Chunk("it", Tag(Role.THING), mention=Mention.THE, link=Link.SAME, antecedent=antecedent)
        return [anchor.argument]

    def _landmarks(self, related: Related, anchor: Chunk) -> Chunks:
        chunks = self._landmark(related.landmarks[0], anchor)
        previous = anchor.argument
        for index, landmark in enumerate(related.landmarks[1:], 2):
            joint = Chunk("and" if index == len(related.landmarks) else ",")
            said = self._landmark(landmark, joint)
            chunks += [joint, *said[said[0].text == "the" and self._voice.chance(0.3) :]]
            if joint.argument:
                joint.argument.link, joint.argument.antecedent = Link.AND, previous
            previous = joint.argument
        return chunks

    def _worded(self, related: Related, anchor: Chunk, x: Chunks, family: str = "relation") -> Chunks:
        voice, relation = self._voice, related.relation
        view = Viewpoint(voice, related.viewpoint, anchor)
        key = f"{family}.{relation}" if f"{family}.{relation}" in wordings() else f"relation.{relation}"
        degree: Chunks = []
        if relation in SIDES:
            anchor.text, key = SIDES[relation], "side_of"
        if key == "side_of" and _can_possess(x, anchor) and voice.chance(0.6 if x[-1].text == "it" else 0.04):
            x[-1].text, key = "its" if x[-1].text == "it" else f"{x[-1].text}'s", "side_of_possessive"
        if related.distance:
            degree = say_distance(related.distance, anchor, voice)
            key = f"measured.{relation}" if f"measured.{relation}" in wordings() else key
        elif key == "side_of" and related.degree is Degree.JUST and voice.chance(0.15):
            key = "just_side_of"
        elif related.degree is not Degree.PLAIN:
            degree = voice.fill(f"degree.{related.degree}", Chunk("", Tag(Role.DEGREE, related.degree), anchor))

        def person(preposition: str) -> Callable[[], Chunks]:
            return lambda: words(preposition) + view.as_word("person") if related.viewpoint else []

        slots = {"to": person("to"), "from": person("from")}
        return degree + voice.fill(key, anchor, x=x, the=view.the, **slots) + view.rest()


def _can_possess(x: Chunks, anchor: Chunk) -> bool:
    """Whether the landmark can be said as "to its left" or "to the plate's left"."""
    if not x or x[-1] is not anchor.argument or x[-1].mention is Mention.ALL:
        return False
    return x[-1].text == "it" or (x[-1].tag.role is Role.NAME and not x[-1].text.endswith("s"))


def _bare(related: Related) -> Related:
    return Related(related.relation, related.landmarks)


def _without_preposition(chunks: Chunks) -> Chunks:
    return chunks[:-1] if chunks[-1].text in ("of", "from", "to") else chunks
