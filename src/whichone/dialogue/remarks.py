"""Chooses what the robot says after each turn."""

from whichone.dialogue.absence import unseen_place
from whichone.dialogue.conversation import Conversation, Interruption
from whichone.dialogue.inquiry import Inquiry
from whichone.language import messages, questions
from whichone.language.fixtures import names_a_place
from whichone.reasoning import Belief, Status

_OF_INTERRUPTION = {
    Interruption.FORBIDDEN: messages.FORBIDDEN,
    Interruption.WITHDRAWN: messages.CANCELLED,
    Interruption.EXHAUSTED: messages.OUT_OF_QUESTIONS,
    Interruption.UNMET: messages.NOTHING_TO_DO,
    Interruption.PUZZLED: messages.STILL_RIGHT,
}


def message_of(conversation: Conversation, belief: Belief, text: str, *, acts: bool) -> str:
    """`belief` is about the target on the latest frame, `text` is the first sentence, and `acts` whether to act."""
    target, remark = conversation.target, conversation.remark
    if conversation.interruption:
        said = messages.STOPPED if conversation.halted else _OF_INTERRUPTION[conversation.interruption]
        return messages.joined(remark, said)
    if belief is not target.belief and belief.status is Status.NOT_FOUND:
        return messages.joined(remark, _not_found(belief))
    if conversation.open is None:
        described = target.said if target.said.constraints and not target.answers else None
        found = remark or messages.found(described, len(target.belief.members))
        return messages.joined(found, "" if acts else _why_no_action(conversation, belief))
    lead = "" if target.status is Status.NOT_UNDERSTOOD else _why_no_action(conversation)
    return messages.joined(remark, lead, _still_open(conversation, conversation.open, text))


def _why_no_action(conversation: Conversation, found: Belief | None = None) -> str:
    program = conversation.program
    if program.unexplained:
        return messages.not_understood(program.unexplained, withholds=bool(program.withheld))
    if found is None or program.verb is None:
        return ""
    if conversation.unplaceable:
        return messages.cannot_put(conversation.unplaceable[0])
    if conversation.would_move_a_fixture:
        return messages.FIXED
    return messages.part_not_seen(conversation.unseen_parts) if conversation.unseen_parts else messages.NO_DESTINATION


def _still_open(conversation: Conversation, about: int, text: str) -> str:
    inquiry = conversation.inquiries[about]
    if inquiry.question:
        return questions.about_landmark(inquiry.said, inquiry.question.text) if about else inquiry.question.text
    if inquiry.status is Status.NOT_FOUND:
        return messages.joined(messages.NO_DESTINATION if about else "", _missing(inquiry))
    if conversation.program.foreign:
        return messages.ONLY_ENGLISH
    return messages.not_understood(conversation.program.unexplained or inquiry.belief.unparsed or [text.strip()])


def _missing(inquiry: Inquiry) -> str:
    if inquiry.answers:
        return messages.NOT_THE_ONE
    if names_a_place(inquiry.said) and not (inquiry.belief.mismatch and inquiry.belief.mismatch.objects):
        return messages.not_in_view(inquiry.said)
    return unseen_place(inquiry.context, inquiry.said) or _not_found(inquiry.belief)


def _not_found(belief: Belief) -> str:
    return str(belief.mismatch or messages.NOTHING_LIKE_THAT)
