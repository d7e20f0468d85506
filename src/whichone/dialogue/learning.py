"""What a conversation teaches. A word is stored for good only when the person gave it or confirmed it."""

from whichone.base.errors import InputError
from whichone.dialogue.inquiry import Inquiry
from whichone.language import messages
from whichone.language.lessons import is_said_as_adjective
from whichone.language.program import names_in
from whichone.language.spelling import key_of
from whichone.reasoning import Status
from whichone.recognition.examples import TaughtView
from whichone.recognition.memory import Kind, Word
from whichone.recognition.teaching import teachable

_SURELY_TEACHING = 0.5


def learn_from(inquiry: Inquiry, before: Inquiry | None, *, confirmed: bool) -> str:
    """Store what the latest turn taught, and return what to say of it."""
    was = before.belief.members if before and before.status is Status.FOUND else None
    now = inquiry.belief.members if inquiry.status is Status.FOUND else None
    if before and was and was != now:
        withdraw_guess(before)
    if now is None or len(now) != 1 or (now == was and not confirmed):
        return ""
    context, parse = inquiry.context, inquiry.belief.parse
    if parse and parse.program.taught and not was and parse.probability >= _SURELY_TEACHING:
        return _learn(inquiry, parse.program.taught)
    noun = inquiry.novel_noun or _guessed_noun(inquiry)
    if not noun or (key_of(noun) in context.taught_words.words() and not context.taught_words.is_guess(noun)):
        return ""
    if confirmed:
        return _learn(inquiry, noun)
    if inquiry.novel_noun:
        context.taught_words.guess(noun, _taught_view(inquiry))
    return messages.guessed(noun)


def withdraw_guess(inquiry: Inquiry) -> None:
    if noun := _guessed_noun(inquiry):
        inquiry.context.taught_words.guess(noun, None)


def _guessed_noun(inquiry: Inquiry) -> str | None:
    nouns = [inquiry.novel_noun] if inquiry.novel_noun else [one.concept.words for one in names_in(inquiry.said)]
    return next((noun for noun in nouns if inquiry.context.taught_words.is_guess(noun)), None)


def _learn(inquiry: Inquiry, text: str) -> str:
    context = inquiry.context
    try:
        text = teachable(text, context.parser)
    except InputError as error:
        return messages.not_learned(error)
    known = context.taught_words.words().get(key_of(text))
    new_kind = Kind.ATTRIBUTE if is_said_as_adjective(text, inquiry.belief.parse, context.parser) else Kind.NAME
    kind = known.kind if known else new_kind
    if kind is Kind.SYNONYM:
        return messages.is_synonym(text)
    context.taught_words.learn(Word(text, kind), [_taught_view(inquiry)])
    return messages.learned(text, is_adjective=kind is Kind.ATTRIBUTE)


def _taught_view(inquiry: Inquiry) -> TaughtView:
    index = inquiry.belief.members[0]
    return TaughtView.of(inquiry.context.objects[index], index, inquiry.context.appearance)
