"""Training sentences: random programs, said the way people type and talk."""

import random
import string

from whichone.lab.grammar.heads import Position
from whichone.lab.grammar.lexicon import Lexicon
from whichone.lab.grammar.places import Viewpoint
from whichone.lab.grammar.sampling import Sampler
from whichone.lab.grammar.sentence import Draft, words
from whichone.lab.grammar.templates import PLAIN_WORD, Chunk, Chunks, Voice
from whichone.lab.grammar.utterances import Speaker
from whichone.language.program import Person, Verb
from whichone.language.tags import FOREIGN, Logic, Role, Tag, Tagging

USUAL_CHUNKS, MAX_CHUNKS = 20, 60
_RETRACTED = Tag(Role.RETRACTED)
_SLIPS = {"left": "right", "right": "left", "leftmost": "rightmost", "rightmost": "leftmost", "your": "my"}
_SLIPS |= {"closest": "furthest", "furthest": "closest", "behind": "in front of", "second": "third", "big": "small"}


def noisy_sentence(voice: Voice, *, typos: bool = True) -> Tagging:
    while True:
        voice.used_held_out.clear()
        voice.conformity = voice.rng.uniform(1, 2.6)
        sampler, speaker = Sampler(voice), Speaker(voice, loose=True)
        draft = speaker.draft(sampler.program())
        if draft.target:
            _add_asides(draft, voice, sampler)
            _add_correction(draft, voice, sampler)
        if isinstance(draft.act, Verb):
            _add_caveat(draft, voice)
        if draft.act != FOREIGN and (draft.target or draft.act or voice.chance(0.3)):
            _add_small_talk(draft, voice)
        draft.chunks = _mistyped(draft.chunks, voice, 0.08 * voice.chance(0.2 * typos))
        if 0 < len(draft.chunks) <= (MAX_CHUNKS if voice.chance(0.4) else USUAL_CHUNKS):
            return draft.tagging()


def _add_asides(draft: Draft, voice: Voice, sampler: Sampler) -> None:
    """A viewpoint for the whole sentence, or a remark about some other object."""
    if voice.chance(0.02):
        viewpoint = Viewpoint(voice, voice.rng.choice(list(Person)), None).rest()
        comma = words(voice.choose((",", "")))
        draft.chunks = viewpoint + comma + draft.chunks
    if draft.act and voice.chance(0.025):
        phrases = Speaker(voice, loose=True).phrases
        phrases.introduce(sampler.phrase(1))
        draft.chunks = phrases.earlier + draft.chunks
    if sampler.is_in_a_room and voice.chance(0.04 if draft.act else 0.3):
        setting = Speaker(voice, loose=True).phrases.setting(sampler.setting())
        draft.chunks = (
            setting + words(voice.choose((",", "", ",", "."))) + draft.chunks
            if voice.chance(0.75)
            else draft.chunks + words(voice.choose(("", ","))) + setting
        )


def _add_caveat(draft: Draft, voice: Voice) -> None:
    """A time, a manner, a further deed or the like."""
    if not voice.chance(0.11):
        return
    lexicon, where = Lexicon(voice), voice.choose(("after", "after", "after", "before"))
    slots = {"noun": lexicon.name, "adjective": lexicon.adjective, "furniture": lexicon.furniture}
    text = voice.text(f"caveat.{where}", **{name: words(draw()) for name, draw in slots.items()})
    lead, _, text = text.rpartition("^")
    text, _, trail = text.partition("%")
    said = [*words(lead), Chunk(text.strip().replace(" ,", ","), Tag(Role.CAVEAT)), *words(trail)]
    body = draft.chunks[:-1] if draft.chunks[-1].text == "?" else draft.chunks
    draft.chunks = body + said if where == "after" else said + draft.chunks


def _add_correction(draft: Draft, voice: Voice, sampler: Sampler) -> None:
    if not voice.chance(0.05):
        return
    index = voice.rng.randrange(len(draft.chunks))
    lexicon = Lexicon(voice)
    for at, chunk in [*enumerate(draft.chunks)][index:]:
        article = words("the") if at and draft.chunks[at - 1].text == "the" else []
        if chunk.text in _SLIPS and chunk.tag != PLAIN_WORD:
            slip = _SLIPS[chunk.text]
        elif chunk.tag.role is Role.ATTRIBUTE and chunk.logic is Logic.PLAIN:
            slip = f"{lexicon.colour()} {voice.choose(('', 'one', lexicon.word('shapes'))) if article else ''}"
        elif chunk.tag.role is Role.NAME and article:
            _, other = Speaker(voice, loose=False).phrases.say(sampler.phrase(2), Position.BARE)
            slip = " ".join(chunk.text for chunk in other)
        else:
            continue
        draft.chunks[at:at] = [Chunk(" ".join(slip.split()), _RETRACTED), *voice.fill("correction"), *article]
        return


def _add_small_talk(draft: Draft, voice: Voice) -> None:
    if voice.chance(0.1):
        draft.chunks = voice.fill("opening") + draft.chunks
    if voice.chance(0.12):
        draft.chunks += voice.fill("closing")
    if draft.chunks[-1].text not in (".", "?", "!") and voice.chance(0.5):
        draft.chunks += words(voice.choose((".", ".", ".", ".", ".", "!", "...")))


def _mistyped(chunks: Chunks, voice: Voice, typos: float) -> Chunks:
    """Typos, dropped and doubled words, fillers, stray words, and transcripts without punctuation."""
    rng = voice.rng
    unpunctuated = voice.chance(0.2)
    slips, fillers = 0.08 * voice.chance(0.2), 0.1 * voice.chance(0.08)
    result: Chunks = []
    for chunk in chunks:
        plain = chunk.tag == PLAIN_WORD
        if plain and len(chunks) > 2 and (rng.random() < slips or (unpunctuated and not chunk.text[:1].isalnum())):
            continue
        if plain and chunk.text in ("with", "has") and result and result[-1].text == "and" and voice.chance(0.6):
            continue
        if rng.random() < fillers:
            result += voice.fill("filler")
        if rng.random() < slips / 4:
            result += words(chunk.text if plain and voice.chance(0.4) else voice.text("stray"))
        if rng.random() < typos and len(chunk.text) > 2:
            chunk.text = " ".join(_typo(word, rng) if voice.chance(0.8) else word for word in chunk.text.split())
        if unpunctuated and voice.chance(0.5):
            chunk.text = chunk.text.replace("'", "")
        result.append(chunk)
    return result if any(chunk.text for chunk in result) else chunks


def _typo(word: str, rng: random.Random) -> str:
    if len(word) < 3 or not word.isalpha():
        return word
    at = rng.randrange(1, len(word))
    front, letter, back = word[:at], word[at], word[at + 1 :]
    other = rng.choice(string.ascii_lowercase)
    swapped = front[:-1] + letter + front[-1] + back
    return rng.choice((front + back, front + back, swapped, swapped, front + letter * 2 + back, front + other + back))
