"""Lays chunks out as text, and turns their pointers into span indices."""

from dataclasses import dataclass

from whichone.lab.grammar.templates import PLAIN_WORD, Chunk, Chunks
from whichone.language.program import Program, Relation, Reply
from whichone.language.tags import WORD, Act, Mention, Role, Span, Tag, Tagging, Use


@dataclass(frozen=True)
class Sentence:
    program: Program
    tagging: Tagging

    @property
    def text(self) -> str:
        return self.tagging.text

    @property
    def tags(self) -> list[tuple[str, str]]:
        """Each word with its label, such as ("behind", "relation:behind")."""
        return [
            (word, ":".join(filter(None, span.tag)))
            for span in self.tagging.spans
            for word in WORD.findall(self.text[span.start : span.end])
        ]


@dataclass
class Draft:
    chunks: Chunks
    target: Chunk | None = None
    act: Act = None
    reply: Reply | None = None

    def tagging(self) -> Tagging:
        self._name_the_table()
        heads = self._heads_without_noun()
        spoken = [chunk for chunk in self.chunks if chunk.text]
        indices: dict[Chunk | None, int] = {chunk: index for index, chunk in enumerate(spoken)}
        indices |= {head: indices[chunk] for chunk, head in heads.items()}
        text, spans = "", []
        for index, chunk in enumerate(spoken):
            if text and chunk.text not in {",", ".", "?", "!", ";"}:
                text += " "
            head = heads.get(chunk, chunk)
            span = Span(len(text), len(text) + len(chunk.text), chunk.tag, head.mention, head.link)
            if chunk.tag != PLAIN_WORD:
                span.logic, span.use = chunk.logic, chunk.use
                span.owner = None if indices.get(chunk.owner) == index else indices.get(chunk.owner)
                span.argument, span.antecedent = indices.get(chunk.argument), indices.get(head.antecedent)
            text += chunk.text
            spans.append(span)
        return Tagging(text, tuple(spans), indices.get(self.target), self.act, self.reply)

    def _name_the_table(self) -> None:
        """After a place, "of the table" is what "of the desk" would be: the scene decides whether it matters."""
        place = None
        for chunk, article, noun in zip(self.chunks, self.chunks[1:], self.chunks[2:], strict=False):
            is_unlabelled = chunk.tag == noun.tag == PLAIN_WORD
            if place and is_unlabelled and (chunk.text, article.text, noun.text) == ("of", "the", "table"):
                chunk.tag, chunk.owner, chunk.argument = Tag(Role.RELATION, Relation.AT), place.owner, noun
                chunk.use = Use.DESTINATION if place.use is Use.DESTINATION else Use.DESCRIPTION
                noun.tag, noun.mention = Tag(Role.NAME), Mention.THE
            if chunk.tag.role not in (Role.OTHER, Role.SCALE, Role.VIEWPOINT):
                place = chunk if chunk.tag.role in (Role.PLACE, Role.RANK) else None

    def _heads_without_noun(self) -> dict[Chunk, Chunk]:
        """Where a phrase has no noun ("the blue", "those two"), the last word that describes it is its head."""
        heads = {}
        for index, head in enumerate(self.chunks):
            if not head.text and head.mention is not Mention.NONE:
                nearest_first = [*reversed(self.chunks[:index]), *self.chunks[index:]]
                heads[next(chunk for chunk in nearest_first if chunk.owner is head and chunk.text)] = head
        return heads


def words(text: str) -> Chunks:
    """Words that carry no meaning of their own."""
    return [Chunk(word) for word in text.split()]
