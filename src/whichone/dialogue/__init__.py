"""From a belief to a question, and from an answer to a belief."""

from whichone.dialogue.conversation import Conversation
from whichone.dialogue.question import Question, Topic
from whichone.dialogue.surroundings import Surroundings

__all__ = ["Conversation", "Question", "Surroundings", "Topic"]
