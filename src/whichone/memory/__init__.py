"""What was taught, kept in one SQLite file."""

from whichone.memory.location import default_memory_path
from whichone.memory.spelling import key_of, words_of
from whichone.memory.store import Lesson, Memory
from whichone.memory.words import Example, Kind, Word

__all__ = ["Example", "Kind", "Lesson", "Memory", "Word", "default_memory_path", "key_of", "words_of"]
