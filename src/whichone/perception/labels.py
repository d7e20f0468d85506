"""What a pixel can show: the classes of the segmenter, and of the simulator's truth."""

from enum import IntEnum


class Label(IntEnum):
    BACKGROUND = 0
    """Walls, and whatever else is none of the rest."""
    OBJECT = 1
    FLOOR = 2
    TABLE = 3
    """With desks and counters."""
    SHELF = 4
    CONTAINER = 5
    """A bin, tote or crate. One that a hand could lift is an object."""
    FURNITURE = 6
    ROBOT = 7
    PERSON = 8


FIXTURES = (Label.FLOOR, Label.TABLE, Label.SHELF, Label.CONTAINER, Label.FURNITURE)
COUNTABLE = (Label.OBJECT, Label.CONTAINER, Label.FURNITURE)
"""The segmenter learns to tell these apart one by one."""
