"""What the robot says after each turn."""

from whichone.dialogue.conversation import Conversation, Hold
from whichone.dialogue.names import in_robots_words
from whichone.language.program import Person
from whichone.reasoning import Belief, Status, say, say_mismatch

_OF_HOLD = {
    Hold.FORBIDDEN: "I will not do that.",
    Hold.WITHDRAWN: "All right, never mind.",
    Hold.EXHAUSTED: "I cannot tell which one you mean.",
    Hold.PUZZLED: "Is my choice still right?",
}


def message_of(conversation: Conversation, belief: Belief, text: str) -> str:
    """`belief` is about the target on the latest frame, and `text` is the first sentence."""
    if conversation.hold:
        sentences = _OF_HOLD[conversation.hold]
    elif belief is not conversation.target.belief and belief.status is Status.NOT_FOUND:
        sentences = _not_found(belief)
    elif conversation.open is None:
        return in_robots_words(conversation.remark or _found(conversation))
    else:
        sentences = _still_open(conversation, conversation.open, text)
    return in_robots_words(f"{conversation.remark} {sentences}").strip()


def _found(conversation: Conversation) -> str:
    target = conversation.target
    if target.answers or not target.said.constraints:
        return "Found it." if len(target.belief.members) == 1 else "Found them."
    return f"Found {say(target.said, voice=Person.ROBOT)}."


def _still_open(conversation: Conversation, about: int, text: str) -> str:
    inquiry = conversation.inquiries[about]
    lead = f"As for {say(inquiry.said, voice=Person.ROBOT)}: " if about else ""
    if inquiry.question:
        return lead + inquiry.question.text
    if inquiry.status is Status.NOT_FOUND:
        missing = "Then I do not see the one you mean." if inquiry.answers else _not_found(inquiry.belief)
        return f"I cannot tell where to put it. {missing}" if about else missing
    return f'I did not understand "{", ".join(inquiry.belief.unparsed) or text.strip()}".'


def _not_found(belief: Belief) -> str:
    return say_mismatch(belief.mismatch) if belief.mismatch else "I see nothing like that."
