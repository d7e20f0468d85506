"""What a conversation teaches. A word is stored for good only when the person gave it or confirmed it."""

from whichone.appearance.examples import Showing
from whichone.dialogue.doubt import names_in
from whichone.dialogue.inquiry import Inquiry
from whichone.errors import InputError
from whichone.language import Parser
from whichone.language.program import Is, Unparsed
from whichone.memory import Kind, Word, key_of
from whichone.memory.words import checked_text
from whichone.reasoning import Status

_SURELY_TEACHING = 0.8
_ANSWER_WORDS = frozenset(
    {"yes", "yeah", "yep", "ok", "okay", "no", "nope", "not", "wrong", "that", "this", "other", "one", "none", "of"}
    | {"them", "neither", "either", "any", "i", "dont", "know", "never", "mind", "cancel", "forget", "it"}
)


def teachable(text: str, parser: Parser) -> str:
    """The words, unless teaching them would change what commands and answers mean."""
    text = checked_text(text)
    alone = parser.parse(text)[0].program
    if alone.prohibited or (alone.reply and _ANSWER_WORDS.issuperset(key_of(text).split())):
        raise InputError(f"{text!r} would be taken for an answer or a prohibition; choose another name")
    if " " not in key_of(text):
        before_noun = parser.parse(f"the {key_of(text)} mug")[0].program.target
        if before_noun and not all(isinstance(one, Is | Unparsed) for one in before_noun.constraints):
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
    kind = known.kind if known and known.kind is not Kind.SYNONYM else Kind.NAME
    scene.teachings.learn(Word(text, kind), [_showing(inquiry)])
    return f"I will remember the {text}."


def _showing(inquiry: Inquiry) -> Showing:
    index = inquiry.belief.members[0]
    return Showing.of(inquiry.scene.objects[index], index, inquiry.scene.evidence)
