"""Numbers and distances, in words or digits."""

import re

from whichone.language.program import Distance

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve"
_TEENS = "thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBERS: dict[str, float] = {word: number for number, word in enumerate(f"{_SMALL} {_TEENS}".split())}
NUMBERS |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)}
NUMBERS |= {"single": 1, "couple": 2, "few": 3, "dozen": 12, "half": 0.5}
_FACTORS = {"hundred": 100, "thousand": 1000}
_SMALL_WORDS = frozenset({"a", "an", "and", "of"})
_METRES = {
    r"mm|millimet(re|er)s?": 0.001,
    r"cms?|centimet(re|er)s?": 0.01,
    r"m|met(re|er)s?": 1.0,
    r'in|inch(es)?|"': 0.0254,
    r"ft|foot|feet": 0.3048,
}
_WIDTHS = r"(square|space|place|cell|tile|spot|position|step|field|row|column|unit|block|width)s?"


def number_in(words: str) -> float | None:
    """The value of "12", "2.5", "twenty two", "one and a half" or "thirteenth"; None for anything else."""
    if digits := re.fullmatch(r"(\d{0,12}(?:\.\d+|,\d\d?)?)(st|nd|rd|th)?", words):
        return float(digits[1].replace(",", ".")) if digits[1] else None
    total = 0.0
    for word in re.split(r"[\s-]+", words):
        if word in _FACTORS:
            total = (total or 1) * _FACTORS[word]
        elif word not in _SMALL_WORDS:
            if (value := NUMBERS.get(word, NUMBERS.get(re.sub(r"(?<=t)ieth$", "y", word).removesuffix("th")))) is None:
                return None
            total += value
    return total or (1.0 if words in ("a", "an") else None)


def distance_in(words: str) -> Distance | None:
    for unit, metres in (*_METRES.items(), (_WIDTHS, None)):
        if (said := re.fullmatch(rf"(.*?(?:\d|\s))\s*(?:{unit})", words)) and (amount := number_in(said[1].strip())):
            return Distance(round(amount * (metres or 1), 6), in_widths=metres is None)
    return None
