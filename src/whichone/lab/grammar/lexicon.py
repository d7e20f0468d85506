"""Draws names, adjectives, parts, prints and purposes from `wordings/lexicon.toml`, and makes words up."""

import zlib

from whichone.lab.grammar.templates import Voice, read_tables
from whichone.language.everyday_things import Vocabulary
from whichone.language.program import Scale

LISTS = {key: [" ".join(entry.split()) for entry in text.split(",")] for key, text in read_tables("lexicon").items()}
COLOURS, MATERIALS, STATES = (frozenset(LISTS[key]) for key in ("colours", "materials", "states"))
_DESCRIBING = {word for key in ("colours", "shades", "materials", "adjectives") for word in LISTS[key]} | {*Scale}
LISTS["everyday"] = [
    name
    for name in sorted(Vocabulary().things, key=lambda name: zlib.crc32(name[::-1].encode()))
    if _DESCRIBING.isdisjoint(name.split()[:-1]) and " of " not in name and not name.endswith("s")
]
"""What recognition knows, but for the names that hold an adjective or have no plural."""

THINGS = frozenset(LISTS["nouns"]) - {*LISTS["parts"], *LISTS["pictured"]}


class Lexicon:
    def __init__(self, voice: Voice) -> None:
        self._voice, self._rng = voice, voice.rng

    def word(self, key: str) -> str:
        """One entry in ten can be held out of training."""
        entry = self._voice.choose(LISTS[key])
        if key != "shapes" and zlib.crc32(entry.encode()) % 10 == 0:
            if self._voice.hold_out:
                return self.word(key)
            self._voice.used_held_out.add("word")
        return entry

    def made_up(self) -> str:
        syllables = self._rng.choice((1, 2, 2, 3))
        ending = self._rng.choice(("", "", "", "o", "a", "ix", "et", "le", "y", "is", "os"))
        return (
            "".join(self._rng.choice(LISTS["onsets"]) + self._rng.choice(LISTS["rhymes"]) for _ in range(syllables))
            + ending
        )

    def countable(self) -> str:
        """A name that has a plural."""
        word, draw = self.word, self._rng.random()
        if draw < 0.62:
            return word("nouns" if draw < 0.42 else "everyday")
        if draw < 0.69:
            return word("classes")
        if draw < 0.76:
            return word("vessels")
        if draw < 0.81:
            return self._rng.choice(
                (
                    f"{word('portions')} of {self._voice.choose(('', '', '', '', 'the '))}{word('portioned')}",
                    f"{word('portioned')} {word('portions')}",
                )
            )
        if draw < 0.86:
            return f"{word('nouns').split()[-1]} {word('nouns')}"
        if draw < 0.94:
            return f"{self._product()} {word('vessels')}"
        return f"{word('vessels')} of {self._product()}"

    def name(self) -> str:
        draw = self._rng.random()
        if draw < 0.72:
            return self.countable()
        if draw < 0.95:
            return self._product()
        if draw < 0.96:
            return f"{self.word('people').removeprefix('the ')} {self.word('nouns')}"
        return f"{self._brand()} {self.word('nouns')}"

    def furniture(self) -> str:
        """Or any other fixed part of a room."""
        if self._voice.chance(0.07):
            return f"{self.word('numbered')} {self._label()}"
        noun = self.word("furniture" if self._voice.chance(0.7) else "fittings")
        if self._voice.chance(0.06):
            return f"{noun.split()[-1]} {self.word('furniture_parts')}"
        return f"{self.word('furniture_kinds')} {noun.split()[-1]}" if self._voice.chance(0.1) else noun

    def colour(self) -> str:
        shade, colour = self.word("shades"), self.word("colours")
        return f"{shade} {colour}" if self._voice.chance(0.13) and shade != colour else colour

    def adjective(self) -> str:
        draw = self._rng.random()
        if draw < 0.5:
            return self.colour()
        if draw < 0.85:
            return self.word("adjectives")
        if draw < 0.87:
            return self.made_up() + self._rng.choice(("ish", "ed", "ful", "ous", "a", "", "est"))
        return self.word("materials" if draw < 0.96 else "states")

    def part(self) -> str:
        if self._voice.chance(0.15):
            return self.word(self._voice.choose(("nouns", "everyday", "contents")))  # "the bowl with the pen"
        noun = self.word(self._rng.choices(("parts", "plural_parts", "pictured"), (6, 3, 1))[0])
        if self._voice.chance(0.5):
            return noun
        sized = self._rng.choice(("little", "big", "small", "long", "wide", "thin"))
        two_colours = f"{self.colour()} and {self.colour()}"
        kinds = (self.colour(), self.word("adjectives"), self.word("materials"), sized, two_colours)
        return f"{self._rng.choices(kinds, (12, 3, 2, 2, 1))[0]} {noun}"

    def printed(self) -> str:
        return self.word("prints") if self._voice.chance(0.4) else self._product()

    def purpose(self) -> str:
        bare, gerund = self.word("purposes").split("|")
        if self._voice.chance(0.25):
            verb = self._rng.choice(("cut", "open", "hold", "clean", "store", "pour", "fix", "carry", "mix", "wrap"))
            article = self._rng.choice(("", "some", "my", "the"))
            ending = self._rng.choice(("", "with", "in", "into", "out of"))
            bare = " ".join(f"{verb} {article} {self.word('contents')} {ending}".split())
        return f"to {bare}" if self._voice.chance(0.7) else f"for {gerund}"

    def _label(self) -> str:
        """The "two" of "tote two", which counts nothing."""
        letter, number = self._rng.choice("bcdefgh"), self._rng.randint(1, 12)
        spelt = self._voice.text(f"number.{number}")
        return self._voice.choose((spelt, spelt, f"{letter}{number}", letter, f"number {spelt}"))

    def _brand(self) -> str:
        if self._voice.chance(0.06):
            letter, number = self._rng.choice("abcdgkmrstxz"), self._rng.choice((2, 3, 7, 10, 40, 200, 500))
            return self._rng.choice(
                (f"{letter}{number}", f"{self.made_up()} {number}", f"{letter}{number} {number}{letter}")
            )
        if self._voice.chance(0.15):
            return f"{self.word('brand_words')} {self.word('brand_words')}"
        return self.word("brands") if self._voice.chance(0.6) else self.made_up()

    def _product(self) -> str:
        draw = self._rng.random()
        goods = self.word("contents" if self._voice.chance(0.65) else "plurals")
        if draw < 0.5:
            return goods if draw < 0.44 else f"{self.word('contents').split()[-1]} {goods}"
        if draw < 0.75:
            return self._brand()
        if draw < 0.88:
            return f"{self._brand()} {goods}"
        if draw < 0.92:
            return f"{self._brand()} {self.word('varieties')}"
        if draw < 0.96:
            return f"{self.word('varieties')} {goods}"
        return f"{self._brand()} {self._rng.choice((self.made_up(), self.word('varieties')))} {goods}"
