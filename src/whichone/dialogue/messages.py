"""What the robot says after each turn."""

from whichone.dialogue.conversation import Conversation, Hold
from whichone.dialogue.names import in_robots_words
from whichone.language.program import Person
from whichone.reasoning import Belief, Status, say, say_mismatch
from whichone.reasoning.wording import quoted

_OF_HOLD = {
    Hold.FORBIDDEN: "I will not do that.",
    Hold.WITHDRAWN: "All right, never mind.",
    Hold.EXHAUSTED: "I cannot tell which one you mean.",
    Hold.PUZZLED: "Is my choice still right?",
}


def message_of(conversation: Conversation, belief: Belief, text: str, *, acts: bool) -> str:
    """`belief` is about the target on the latest frame, `text` is the first sentence, and `acts` whether to act."""
    if conversation.hold:
        sentences = "All right, stopping." if conversation.halted else _OF_HOLD[conversation.hold]
    elif belief is not conversation.target.belief and belief.status is Status.NOT_FOUND:
        sentences = _not_found(belief)
    elif conversation.open is None:
        sentences = "" if conversation.remark else _found(conversation)
        sentences += "" if acts else _why_no_action(conversation, belief)
    else:
        sentences = _still_open(conversation, conversation.open, text)
        if (lead := _why_no_action(conversation)) and conversation.target.status is not Status.NOT_UNDERSTOOD:
            sentences = f"{lead.strip()} {sentences}"
    return in_robots_words(f"{conversation.remark} {sentences.strip()}").strip()


def _why_no_action(conversation: Conversation, found: Belief | None = None) -> str:
    program = conversation.program
    if program.unexplained:
        return f" I did not understand {quoted(program.unexplained)}{', so I will not act' * bool(program.withheld)}."
    if found is None or program.verb is None:
        return ""
    if len(found.members) > 1:
        return " I can act on only one thing at a time, so tell me one of them."
    if conversation.unseen_parts:
        return f" I do not see {quoted(conversation.unseen_parts)} on it, so I will not act."
    return " I cannot tell where to put it."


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
    unknown = conversation.program.unexplained or inquiry.belief.unparsed or [text.strip()]
    return f"I did not understand {quoted(unknown)}."


def _not_found(belief: Belief) -> str:
    return say_mismatch(belief.mismatch) if belief.mismatch else "I see nothing like that."
