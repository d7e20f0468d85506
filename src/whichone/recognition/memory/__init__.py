"""What was taught, kept in one SQLite file."""

from whichone.recognition.memory.location import default_memory_path
from whichone.recognition.memory.store import Lesson, Memory
from whichone.recognition.memory.words import Example, Kind, Word

__all__ = ["Example", "Kind", "Lesson", "Memory", "Word", "default_memory_path"]
