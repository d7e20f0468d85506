"""Says numbers and distances."""

from whichone.lab.grammar.sentence import words
from whichone.lab.grammar.templates import Chunk, Chunks, Voice
from whichone.language.program import Distance
from whichone.language.quantities import NUMBERS
from whichone.language.tags import Role, Tag

UNITS_M = {"cm": 0.01, "inch": 0.0254, "mm": 0.001, "foot": 0.3048, "metre": 1.0}
_WORDS = {number: word for word, number in reversed(NUMBERS.items())}


def say_number(number: float, voice: Voice) -> str:
    return _WORDS[number] if number in _WORDS and number >= 1 and voice.chance(0.45) else f"{number:g}"


def say_distance(distance: Distance, owner: Chunk, voice: Voice) -> Chunks:
    """In the largest unit of which it is a whole or half number."""
    unit, amount = "width", distance.amount
    if not distance.in_widths:
        amounts = {unit: round(distance.amount / metres, 4) for unit, metres in UNITS_M.items()}
        unit = min(amounts, key=lambda unit: (amounts[unit] % 0.5 > 0, amounts[unit]))
        amount = amounts[unit]
    name = voice.text(f"unit.{unit}" if amount <= 1 else f"units.{unit}")
    number = say_number(amount, voice)
    if amount <= 1 and len(name) > 2 and voice.chance(0.4):
        number = {1: "", 0.5: "half "}.get(amount, f"{number} of ") + ("an" if name[0] == "i" else "a")
    space = "" if number[-1].isdigit() and len(name) == 2 and voice.chance(0.4) else " "
    return [*words(voice.text("roughly")), Chunk(f"{number}{space}{name}", Tag(Role.DISTANCE), owner)]
