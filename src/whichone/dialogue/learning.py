"""What a conversation teaches. A word is stored for good only when the person gave it or confirmed it."""

from whichone.appearance.examples import Showing
from whichone.concepts import Aspect, Concept
from whichone.dialogue.doubt import names_in
from whichone.dialogue.inquiry import Inquiry
from whichone.errors import InputError
from whichone.language import Parser
from whichone.language.program import Is, Ranked, Scale, Toward
from whichone.memory import Kind, Word, key_of, words_of
from whichone.memory.words import checked_text
from whichone.reasoning import Status

_SURELY_TEACHING = 0.5
_ANSWER_WORDS = frozenset(
    {"yes", "yeah", "yep", "ok", "okay", "no", "nope", "not", "wrong", "that", "this", "other", "one", "none", "of"}
    | {"them", "neither", "either", "any", "i", "dont", "know", "never", "mind", "cancel", "forget", "it"}
)
_HALTING_WORDS = frozenset({"stop", "halt", "abort", "wait", "freeze", "avoid", "leave", "refrain", "forbidden"})


def teachable(text: str, parser: Parser) -> str:
    """The words, unless teaching them would change what commands and answers mean."""
    text = checked_text(text)
    alone = parser.parse(text)[0].program
    words = set(words_of(text).split())
    # The parser alone would not do, since it makes what it can of a strange word with nothing round it.
    if (alone.prohibited and words & (_ANSWER_WORDS | _HALTING_WORDS)) or (alone.reply and words <= _ANSWER_WORDS):
        raise InputError(f"{text!r} would be taken for an answer or a prohibition; choose another name")
    if len(words) == 1 and any(part in key_of(text) for part in (*Scale, "est", "most")):
        before_noun = parser.parse(f"the {key_of(text)} mug")[0].program.target
        if before_noun and any(isinstance(one, Toward | Ranked) for one in before_noun.constraints):
            raise InputError(f"{text!r} already says where or which something is; choose another name")
    return text


def learn_from(inquiry: Inquiry, before: Inquiry | None, *, confirmed: bool) -> str:
    """Store what the latest turn taught, and return what to say of it."""
    was = before.belief.members if before and before.status is Status.FOUND else None
    now = inquiry.belief.members if inquiry.status is Status.FOUND else None
    if before and was and was != now:
        withdraw_guess(before)
    if now is None or len(now) != 1 or (now == was and not confirmed):
        return ""
    scene, parse = inquiry.scene, inquiry.belief.parse
    if parse and parse.program.taught and not was and parse.probability >= _SURELY_TEACHING:
        return _learn(inquiry, parse.program.taught)
    noun = inquiry.strange_noun or _guessed_noun(inquiry)
    if not noun or (key_of(noun) in scene.teachings.words() and not scene.teachings.is_guess(noun)):
        return ""
    if confirmed:
        return _learn(inquiry, noun)
    if inquiry.strange_noun:
        scene.teachings.guess(noun, _showing(inquiry))
    return f'I take this for the {noun}; say "yes" and I will remember it.'


def withdraw_guess(inquiry: Inquiry) -> None:
    if noun := _guessed_noun(inquiry):
        inquiry.scene.teachings.guess(noun, None)


def _guessed_noun(inquiry: Inquiry) -> str | None:
    nouns = [inquiry.strange_noun] if inquiry.strange_noun else [one.concept.words for one in names_in(inquiry.said)]
    return next((noun for noun in nouns if inquiry.scene.teachings.is_guess(noun)), None)


def _learn(inquiry: Inquiry, text: str) -> str:
    scene = inquiry.scene
    try:
        text = teachable(text, scene.parser)
    except InputError as error:
        return f"I cannot learn that: {error}."
    known = scene.teachings.words().get(key_of(text))
    new_kind = Kind.ATTRIBUTE if _is_said_as_adjective(text, inquiry) else Kind.NAME
    kind = known.kind if known else new_kind
    if kind is Kind.SYNONYM:
        return f'"{text}" already stands for another word.'
    scene.teachings.learn(Word(text, kind), [_showing(inquiry)])
    return f"I will remember that this is {text}." if kind is Kind.ATTRIBUTE else f"I will remember the {text}."


def _is_said_as_adjective(text: str, inquiry: Inquiry) -> bool:
    """ "This is stripy", unlike "this is a stripy" and "this is Rex"."""
    said = [word.text for word in inquiry.belief.parse.words] if inquiry.belief.parse else []
    if text not in said[1:] or key_of(said[said.index(text, 1) - 1]) not in ("is", "its", "s", "thats", "looks"):
        return False
    before_noun = inquiry.scene.parser.parse(f"the {text} mug")[0].program.target
    return before_noun is not None and Is(Concept(Aspect.ATTRIBUTE, text)) in before_noun.constraints


def _showing(inquiry: Inquiry) -> Showing:
    index = inquiry.belief.members[0]
    return Showing.of(inquiry.scene.objects[index], index, inquiry.scene.evidence)
