"""The words by which a line says that it goes on from the last request."""

import re
from dataclasses import replace

from whichone.language import idioms
from whichone.language.program import Parse, Program, Reply
from whichone.language.tags import DIRECTED_ROLES, Mention, Role, Tagging

ANYTHING = "the thing"
"""The request that pointing answers, where nothing was said before it."""
_PRONOUNS = frozenset({"it", "it's", "its", "that", "that's", "thats", "this", "them", "they", "those", "these"})
_OTHER = re.compile(r"\b(other|another|different)$")
_INSTEAD = re.compile(r"\binstead\b(?! of (?!(it|that|this)\b))")


def with_follow_up(program: Program, tagging: Tagging) -> Program:
    """The program, marked where its sentence is about what was last spoken of."""
    said, spans = idioms.bare_words(tagging.text), tagging.spans
    if tagging.target is None:
        return replace(program, refers_back=bool(program.taught))
    first_head = next(index for index, span in enumerate(spans) if span.mention is not Mention.NONE)
    start = min(span.start for index, span in enumerate(spans) if tagging.target in (index, span.owner))
    before = " ".join(idioms.bare_words(tagging.text[:start]))
    head = f"{before} {tagging.words(first_head)}"
    if first_head == tagging.target and not program.asked and (_OTHER.search(before) or _OTHER.search(head)):
        return replace(program, reply=Reply.OTHER)
    pronoun = spans[first_head].tag.role is Role.THING and tagging.words(first_head) in _PRONOUNS
    pointed = tagging.words(first_head) in ("one", "thing") and before.endswith(("this", "that"))
    is_bare = program.target is not None and not program.target.constraints
    corrects = idioms.opening_length(said, "corrections") or _INSTEAD.search(" ".join(said))
    return replace(program, refers_back=bool(pronoun or (pointed and is_bare) or corrects))


def is_thanks(text: str) -> bool:
    """Whether the line thanks, perhaps with an "ok", and says nothing else."""
    said = idioms.bare_words(text)
    return idioms.consists_of(said, "thanks", "assent") and not idioms.consists_of(said, "assent")


def is_assent(text: str) -> bool:
    """Whether the line is a bare "ok" or its like."""
    return bool(said := idioms.bare_words(text)) and idioms.consists_of(said, "assent")


def is_cue(text: str, cue: str | None) -> bool:
    """Whether the line is that word, with nothing but politeness round it."""
    said, word = (" ".join(idioms.bare_words(words)) for words in (text, cue or ""))
    before, found, after = f" {said} ".partition(f" {word} ")
    return bool(word and found) and idioms.consists_of(f"{before} {after}".split(), "courtesy")


def is_wish(parse: Parse) -> bool:
    """ "I want the red one" chooses an object, and leaves open what is to be done with it."""
    said = idioms.bare_words(" ".join(word.text for word in parse.words))
    return any(idioms.opening_length(said[start:], "wishes") for start in range(len(said)))


def names_only_a_place(parse: Parse) -> bool:
    """True of "no, behind the box", and not of "no, the one behind the box" or "the left one"."""
    roles = [Role.RELATION if word.text == "in" else word.role for word in parse.words]
    place = next((index for index, role in enumerate(roles) if role in DIRECTED_ROLES), None)
    nouns = [index for index, role in enumerate(roles) if role in (Role.NAME, Role.ONE, Role.THING, Role.ATTRIBUTE)]
    if place is None or Role.VERB in roles:
        return False
    return not nouns or (nouns[0] > place and roles[place] == Role.RELATION)


def place_in(parse: Parse) -> str:
    """The words of the place, in a line for which `names_only_a_place` holds."""
    start = next(word.start for word in parse.words if word.role not in (Role.OTHER, Role.RETRACTED))
    return " ".join(word.text for word in parse.words if word.start >= start or word.text in ("in", "on", "at"))


def as_command(place: str) -> str:
    """A whole sentence in which these words are the destination."""
    return f"put it {place}"
