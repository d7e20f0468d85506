"""Says places, ranks and directions: "on your left", "second closest to the box", "north of the mug"."""

from collections.abc import Callable

from whichone.lab.grammar.amounts import say_number
from whichone.lab.grammar.sentence import words
from whichone.lab.grammar.templates import Chunk, Chunks, Slot, Voice, wordings
from whichone.language.program import Bearing, Person, Phrase, Ranked, Scale, Toward
from whichone.language.tags import Role, Tag

SIZES = (Scale.BIG, Scale.SMALL, Scale.TALL, Scale.SHORT, Scale.LONG, Scale.WIDE, Scale.THIN)
OPPOSITE = {Scale.LEFT: Scale.RIGHT, Scale.FRONT: Scale.BACK, Scale.TOP: Scale.BOTTOM}
OPPOSITE |= {second: first for first, second in OPPOSITE.items()}

Landmark = Callable[[Phrase | Person, Chunk], Chunks]
"""Says a landmark, and makes it the argument of the given chunk."""


class Viewpoint:
    """Puts "your" in the place of "the" where the wording has room for it, and otherwise adds "from your side"."""

    def __init__(self, voice: Voice, person: Person | None, anchor: Chunk | None) -> None:
        self._voice, self._unsaid, self._anchor = voice, person, anchor

    def the(self) -> Chunks:
        return self.whose() if self._unsaid and not self._voice.chance(0.06) else words("the")

    def whose(self) -> Chunks:
        return self.as_word("whose")

    def as_word(self, kind: str) -> Chunks:
        person, self._unsaid = self._unsaid, None
        return self._voice.fill(f"{kind}.{person}", Chunk("", Tag(Role.VIEWPOINT, str(person)), self._anchor))

    def rest(self) -> Chunks:
        return self._voice.fill("viewpoint", whose=self.whose) if self._unsaid else []


class Places:
    def __init__(self, voice: Voice, landmark: Landmark) -> None:
        self._voice, self._landmark = voice, landmark

    def place_before(self, place: Toward, head: Chunk) -> Chunks:
        anchor, first = _anchor(Role.PLACE, place.scales, head), place.scales[0]
        if first in SIZES:
            return self._voice.fill(f"size.{first}", anchor)
        if len(place.scales) == 1 and first not in OPPOSITE:
            return self._voice.fill(f"place.{first}.before", anchor)
        return self._voice.fill("place.before", where=self._where(anchor, place.scales))

    def place_after(self, place: Toward, head: Chunk, *, of_group: bool = False) -> Chunks:
        voice, first = self._voice, place.scales[0]
        if first in SIZES:
            return self.place_before(place, head)
        anchor = _anchor(Role.PLACE, place.scales, head)
        view = Viewpoint(voice, place.viewpoint, anchor)
        slots: dict[str, Slot] = {"where": lambda: self._where(anchor, place.scales), "the": view.the}
        if len(place.scales) == 1 and first not in OPPOSITE:
            key = "place.middle.of_group" if of_group and first is Scale.MIDDLE else f"place.{first}.after"
        elif place.scales[-1] in (Scale.CORNER, Scale.EDGE):
            key = "place.corner"
        elif of_group:
            key = "place.of_group"
        elif place.viewpoint and place.scales[-1] in (Scale.LEFT, Scale.RIGHT) and voice.chance(0.1):
            key, slots["person"] = "place.of_person", lambda: view.as_word("person")
        elif len(place.scales) == 1 and f"place.{first}.alone" in wordings() and voice.chance(0.2):
            key = f"place.{first}.alone"
        else:
            key = "place.after"
        return voice.fill(key, anchor, **slots) + view.rest()

    def region(self, place: Toward, head: Chunk) -> Chunks:
        """What comes before "of the desk"."""
        anchor = _anchor(Role.PLACE, place.scales, head)
        key = "region.side" if place.scales in ((Scale.LEFT,), (Scale.RIGHT,)) else "region"
        return self._voice.fill(key, anchor, where=lambda: self._where(anchor, place.scales))

    def rank_around(self, rank: Ranked, head: Chunk) -> tuple[Chunks, Chunks]:
        """The words before the noun and those after it: "second closest" ... "to you"."""
        voice = self._voice
        if not rank.scales:
            return self._ordinal(rank.place, head), voice.fill("in_order")
        anchor = _anchor(Role.RANK, rank.scales, head)
        if self._is_counted(rank):
            return self._ordinal(rank.place, anchor), self._counted_from(rank, anchor)
        before = self._ordinal(rank.place, anchor) if rank.place > 1 else []
        if len(rank.scales) > 1:
            before += voice.fill("rank.before", where=self._where(anchor, rank.scales))
        elif rank == Ranked((Scale.FAR,), rank.place) and voice.chance(0.15):
            before += words("to" if before else "") + voice.fill("last", anchor)
        else:
            before += voice.fill(f"most.{rank.scales[0]}", anchor)
        return before, self._measured_from(rank, anchor) + Viewpoint(voice, rank.viewpoint, anchor).rest()

    def rank_after(self, rank: Ranked, head: Chunk) -> Chunks:
        voice = self._voice
        first = rank.scales[0] if rank.scales else None
        if first is Scale.NEAR and rank.anchor and 1 < rank.place <= 12 and voice.chance(0.12):
            anchor = _anchor(Role.RANK, rank.scales, head)
            steps = [Chunk(voice.text(f"number.{rank.place}"), Tag(Role.ORDINAL, str(rank.place)), anchor)]
            return voice.fill("steps_from", anchor, steps=steps, x=self._landmark(rank.anchor, anchor))
        if first in (None, Scale.NEAR, Scale.FAR, *SIZES) or voice.chance(0.2) or self._is_counted(rank):
            before, after = self.rank_around(rank, head)
            article = "the" if voice.plain or first in SIZES or voice.chance(0.3) else ""
            return words(article) + before + words("one" if article and voice.chance(0.15) else "") + after
        anchor = _anchor(Role.RANK, rank.scales, head)
        view = Viewpoint(voice, rank.viewpoint, anchor)
        slots: dict[str, Slot] = {"where": lambda: self._where(anchor, rank.scales), "the": view.the}
        single = len(rank.scales) == 1
        if single and first not in OPPOSITE:
            key = f"rank.{first}.after"
        elif single and f"rank.{first}.alone" in wordings() and voice.chance(0.2):
            key = f"rank.{first}.alone"
        elif single and first and voice.chance(0.05):
            key, slots["where"] = "rank.from_opposite", lambda: self._where(anchor, (OPPOSITE[first],))
        elif rank.viewpoint and first in (Scale.LEFT, Scale.RIGHT) and voice.chance(0.08):
            key, slots["person"] = "rank.of_person", lambda: view.as_word("person")
        else:
            key = "rank.after"
        chunks = voice.fill(key, anchor, **slots) + view.rest()
        if rank.place == 1:
            return chunks
        return self._ordinal(rank.place, anchor) + (chunks[1:] if chunks[0].text == "the" else chunks)

    def bearing(self, bearing: Bearing, head: Chunk) -> Chunks:
        voice, hour, landmark = self._voice, f"{bearing.hour:g}", bearing.landmark
        anchor = Chunk("", Tag(Role.BEARING, hour), head)
        view = Viewpoint(voice, bearing.viewpoint, anchor)
        x = self._landmark(landmark, anchor) if landmark else []
        if f"compass.{hour}" in wordings() and not (hour.isdecimal() and voice.chance(0.3)):
            anchor.text = voice.text(f"compass.{hour}")
            return voice.fill("bearing" if x else "bearing.alone", anchor, x=x) + view.rest()
        anchor.text = voice.text(f"number.{hour}")
        clock = voice.fill("clock", anchor, the=view.whose if bearing.viewpoint else [])
        return clock + (voice.fill("clock_from", x=x) if x else []) + view.rest()

    def _is_counted(self, rank: Ranked) -> bool:
        """Whether to say "third from the left" rather than "third furthest left"."""
        has_start = (rank.scales[0] in OPPOSITE) or (rank.scales == (Scale.NEAR,) and rank.anchor is not None)
        if rank.place == 1:
            return has_start and self._voice.chance(0.06)
        return has_start and not self._voice.chance(0.6 if rank.anchor else 0.25)

    def _counted_from(self, rank: Ranked, anchor: Chunk) -> Chunks:
        voice, view = self._voice, Viewpoint(self._voice, rank.viewpoint, anchor)
        if rank.anchor:
            return voice.fill("counted_from_anchor", anchor, x=self._landmark(rank.anchor, anchor)) + view.rest()
        key = f"counted.{rank.scales[0]}"
        if not (len(rank.scales) == 1 and key in wordings() and voice.chance(0.25)):
            key = "counted_from"
        return voice.fill(key, anchor, the=view.the, where=lambda: self._where(anchor, rank.scales)) + view.rest()

    def _measured_from(self, rank: Ranked, anchor: Chunk) -> Chunks:
        of_all = self._voice.fill("of_all") if self._voice.chance(0.04) else []
        if rank.anchor is None:
            return of_all
        return self._voice.fill(f"anchor.{rank.scales[0]}", x=self._landmark(rank.anchor, anchor)) + of_all

    def _ordinal(self, place: int, owner: Chunk) -> Chunks:
        text = self._voice.text(f"ordinal.{place}") if place <= 12 else f"{say_number(place, self._voice)}th"
        return [Chunk(text, Tag(Role.ORDINAL, str(min(place, 12))), owner)]

    def _where(self, anchor: Chunk, scales: tuple[Scale, ...]) -> Chunks:
        anchor.text = self._voice.text(f"scale.{scales[0]}")
        further = [Chunk(self._voice.text(f"scale.{scale}"), Tag(Role.SCALE, scale), anchor) for scale in scales[1:]]
        if len(scales) == 3 and self._voice.chance(0.15):
            further.insert(1, Chunk("hand"))
        return [anchor, *further]


def _anchor(role: Role, scales: tuple[Scale, ...], head: Chunk) -> Chunk:
    return Chunk("", Tag(role, scales[0]), head)
