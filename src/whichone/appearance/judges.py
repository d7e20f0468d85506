"""For each kind of concept, the cues that an object gives for it and the factor that weighs them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from whichone.appearance import colour
from whichone.appearance.adjectives import COLOURS, FAMILIES, POSTURES, SHAPES, SIZES, plain_adjective
from whichone.appearance.factors import Cues
from whichone.appearance.lexicon import ANY_OBJECT, Lexicon, adjective_prompt, noun_prompt, part_prompt, purpose_prompt
from whichone.appearance.sight import Impression, Sight
from whichone.arrays import Floats
from whichone.concepts import Aspect, Concept

_CHROMATIC = np.array([word not in ("black", "white", "grey") for word in COLOURS])


def _no_cues(_: object) -> Cues:
    return {}


@dataclass(frozen=True)
class Judge:
    factor: str
    from_encoder: Callable[[Impression], Cues] | None = None
    from_pixels: Callable[[Sight], Cues] = field(default=_no_cues)
    uses_shape: bool = False
    quick_factor: str | None = None
    """Weighs the pixel cues alone; the encoder is asked only where that leaves doubt."""


def judge_of(concept: Concept, lexicon: Lexicon) -> Judge:
    words = " ".join(concept.words.lower().split())
    match concept.aspect:
        case Aspect.NAME | Aspect.PRINT:
            return name_judge(words, lexicon)
        case Aspect.PURPOSE:
            return _kind_judge(purpose_prompt(words), lexicon.fit_of_purpose(words), lexicon)
        case Aspect.PART:
            return _part_judge(words, lexicon)
        case Aspect.ATTRIBUTE:
            return _attribute_judge(plain_adjective(words), lexicon)


def name_judge(words: str, lexicon: Lexicon) -> Judge:
    if known := lexicon.known_noun(words):
        return _kind_judge(noun_prompt(known), lexicon.vocabulary.fit_of_noun[known], lexicon)
    *modifiers, head = [lexicon.known_noun(word) for word in words.split()] or [None]
    fits = lexicon.vocabulary.fit_of_noun
    return new_name_judge(words, fits.get(head or ""), [fits[word] for word in modifiers if word], lexicon)


def new_name_judge(words: str, head: Floats | None, modifiers: list[Floats], lexicon: Lexicon) -> Judge:
    """For a brand, a rare noun or a compound, of which some words may be in the vocabulary."""
    text = lexicon.embedding(noun_prompt(words))
    likeness = lexicon.things @ text
    lookalikes = np.exp((likeness - likeness.max()) / 0.04)

    def cues(seen: Impression) -> Cues:
        found = _direct_cues(seen, text) | {"lookalike": _log_share(seen, lookalikes)}
        if head is not None:
            found |= {"has head": 1.0, "head": _log_share(seen, head)}
        if modifiers:
            found |= {"has modifier": 1.0, "modifier": min(_log_share(seen, fit) for fit in modifiers)}
        return found

    return Judge("new name", cues)


def adjective_judge(prompt: str, lexicon: Lexicon) -> Judge:
    """For any claim at all: how much better the prompt fits than "an object" does."""
    text, plain = lexicon.embedding(prompt), lexicon.embedding(ANY_OBJECT)
    return Judge("adjective", lambda seen: {"gain": seen.logit(text - plain), **_direct_cues(seen, text)})


def _kind_judge(prompt: str, fit: Floats, lexicon: Lexicon) -> Judge:
    text = lexicon.embedding(prompt)

    def cues(seen: Impression) -> Cues:
        return _direct_cues(seen, text) | {"kind": _log_share(seen, fit), "other kind": _log_share(seen, 1 - fit)}

    return Judge("name", cues)


def _part_judge(words: str, lexicon: Lexicon) -> Judge:
    looks = adjective_judge(part_prompt(words), lexicon)
    if (shade := colour.colour_within(words)) is None:
        return looks
    return Judge("coloured part", looks.from_encoder, lambda sight: {"patch": _log(colour.share_of(shade, sight.hsv))})


def _attribute_judge(words: str, lexicon: Lexicon) -> Judge:
    if shade := colour.colour_named(words):
        return _colour_judge(words, shade, lexicon)
    if words in SIZES + POSTURES:
        return Judge(words, uses_shape=True)
    if family := next((family for family in FAMILIES if words in family), None):
        rivals, usual = _against(words, family, lexicon), lexicon.vocabulary.fit_of_adjective[words]

        def cues(seen: Impression) -> Cues:
            return {"looks": rivals(seen), "usual": _log_share(seen, usual)}

        # Materials go without shape: it would only learn which shapes the simulator makes of what.
        return Judge(words, cues, uses_shape=family is SHAPES)
    return adjective_judge(adjective_prompt(words), lexicon)


def _colour_judge(words: str, shade: colour.Colour, lexicon: Lexicon) -> Judge:
    plain = colour.colour_words(words)[-1]
    rivals = _against(plain, COLOURS, lexicon)

    def pixel_cues(sight: Sight) -> Cues:
        share, shares = colour.share_of(shade, sight.hsv), sight.colour_shares
        cues = {"share": share, "log share": _log(share), "of main": min(1.0, share / (shares.max() + 1e-3))}
        if shade[0].hue is None:
            # People name a thing by its hue even where white or black covers more of it.
            return cues | {"no hue": 1.0, "hues": float(shares[_CHROMATIC].sum())}
        return cues | {"of main hue": min(1.0, share / (shares[_CHROMATIC].max() + 0.05))}

    return Judge("colour", lambda seen: {"looks": rivals(seen)}, pixel_cues, quick_factor="colour by pixels")


def _against(word: str, family: tuple[str, ...], lexicon: Lexicon) -> Callable[[Impression], float]:
    """The log-probability of an adjective among the others of its family."""

    def log_probability(seen: Impression) -> float:
        logits = [seen.logit(lexicon.embedding(adjective_prompt(one))) for one in dict.fromkeys((word, *family))]
        return max(-8.0, logits[0] - float(np.logaddexp.reduce(logits)))

    return log_probability


def _direct_cues(seen: Impression, text: Floats) -> Cues:
    logit = seen.logit(text)
    return {"lead": logit - seen.familiarity, "match": logit - 10}


def _log_share(seen: Impression, fit: Floats) -> float:
    return math.log(float(seen.things @ fit) + 1e-5)


def _log(share: float) -> float:
    return math.log(share + 0.005)
