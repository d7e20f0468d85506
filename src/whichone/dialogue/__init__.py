"""From a belief to a question, and from an answer to a belief."""

from whichone.dialogue.agenda import Agenda
from whichone.dialogue.context import Context
from whichone.dialogue.conversation import Conversation
from whichone.dialogue.question import Question, Topic
from whichone.dialogue.scene_questions import Answer

__all__ = ["Agenda", "Answer", "Context", "Conversation", "Question", "Topic"]
