"""For each kind of concept, the cues that an object gives for it and the factor that weighs them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import filterfalse

import numpy as np

from whichone.base.arrays import Floats
from whichone.language.adjectives import COLOURS, FAMILIES, POSTURES, SHAPES, SIZES, plain_adjective
from whichone.language.colour_words import colour_words
from whichone.language.concepts import Aspect, Concept
from whichone.language.dictionary import is_rare
from whichone.language.prompts import ANY_OBJECT, adjective_prompt, noun_prompt, part_prompt, purpose_prompt
from whichone.models.calibration import Cues
from whichone.recognition import colour
from whichone.recognition.features import Embedding, ObjectFeatures
from whichone.recognition.lexicon import Lexicon

SMALLEST_PART_SHARE = 0.03
_RARE_ADJECTIVE = 0.4
_TRUE_MATCH = 12.0
"""The logit of a name that is true."""
_CHROMATIC = np.array([word not in ("black", "white", "grey") for word in COLOURS])


def _no_cues(_: object) -> Cues:
    return {}


@dataclass(frozen=True)
class Scorer:
    factor: str
    from_encoder: Callable[[Embedding], Cues] | None = None
    from_pixels: Callable[[ObjectFeatures], Cues] = field(default=_no_cues)
    uses_shape: bool = False
    quick_factor: str | None = None
    """Weighs the pixel cues alone; the encoder is asked only where that leaves doubt."""
    at_least: Callable[[ObjectFeatures], float] = field(default=lambda _: 0.0)
    family: str | None = None
    """The factor of the calibration that adjusts this one, where that has another name."""


def scorer_of(concept: Concept, lexicon: Lexicon) -> Scorer:
    words = " ".join(concept.words.lower().split())
    match concept.aspect:
        case Aspect.NAME if plain_adjective(words) in SHAPES:  # "the cylinder"
            return _attribute_scorer(plain_adjective(words), lexicon)
        case Aspect.NAME | Aspect.PRINT:
            return name_scorer(words, lexicon)
        case Aspect.PURPOSE:
            return _kind_scorer(purpose_prompt(words), lexicon.fit_of_purpose(words), lexicon)
        case Aspect.PART:
            return _part_scorer(words, lexicon)
        case Aspect.ATTRIBUTE:
            return _attribute_scorer(plain_adjective(words), lexicon)


def name_scorer(words: str, lexicon: Lexicon) -> Scorer:
    if known := lexicon.known_noun(words):
        return _kind_scorer(noun_prompt(known), lexicon.vocabulary.fit_of_noun[known], lexicon)
    return _new_name_scorer(words, lexicon)


def adjective_scorer(prompt: str, lexicon: Lexicon) -> Scorer:
    """For any claim at all: how much better the prompt fits than "an object" does."""
    claim = lexicon.embedding(prompt) - lexicon.embedding(ANY_OBJECT)
    usual = lexicon.usual_logit(claim)
    return Scorer("adjective", lambda seen: {"gain": seen.logit(claim), "usual gain": usual})


def _new_name_scorer(words: str, lexicon: Lexicon) -> Scorer:
    """For a brand, a rare noun or a compound, of which some words may be in the vocabulary."""
    text = lexicon.embedding(noun_prompt(words))
    container, _, contents = words.partition(" of ")
    parts = [*contents.split(), *container.split()]
    if len(parts) > 2 and lexicon.known_noun(" ".join(parts[-2:])):
        parts[-2:] = [" ".join(parts[-2:])]
    *modifiers, head = [lexicon.known_noun(part) for part in parts or [""]]
    fits = lexicon.vocabulary.fit_of_noun

    def cues(seen: Embedding) -> Cues:
        found = _direct_cues(seen, text, lexicon)
        if head:
            # What tells one screwdriver from another is what the whole name gains over "screwdriver".
            gain = seen.logit(text - lexicon.embedding(noun_prompt(head)))
            found |= {"has head": 1.0, "head": _log_share(seen, fits[head]), "gain over head": gain}
        if shares := [_log_share(seen, fits[modifier]) for modifier in modifiers if modifier]:
            found |= {"has modifier": 1.0, "modifier": min(shares)}
        return found

    return Scorer("new name", cues)


def _kind_scorer(prompt: str, fit: Floats, lexicon: Lexicon) -> Scorer:
    text, breadth = lexicon.embedding(prompt), math.log(1 + fit.sum())

    def cues(seen: Embedding) -> Cues:
        shares = {"kind": _log_share(seen, fit), "other kind": _log_share(seen, 1 - fit), "breadth": breadth}
        return _direct_cues(seen, text, lexicon) | shares

    return Scorer("name", cues)


def _part_scorer(words: str, lexicon: Lexicon) -> Scorer:
    """A part with a colour also needs a patch of it. White, grey and black blur into print, so they count for less."""
    looks = replace(adjective_scorer(part_prompt(words), lexicon), factor="part")
    if (shade := colour.colour_within(words)) is None:
        return looks
    least = -4.0 if shade[0].hue else -0.5

    def patch(features: ObjectFeatures) -> Cues:
        share = features.share_of(shade)
        return {"patch": float(np.clip(1.5 * (_log(share) - _log(SMALLEST_PART_SHARE)), least, 1.5))}

    return replace(looks, from_pixels=patch)


def _attribute_scorer(words: str, lexicon: Lexicon) -> Scorer:
    if shade := colour.colour_named(words):
        return _colour_scorer(words, shade, lexicon)
    if words in SIZES + POSTURES:
        return Scorer(words, uses_shape=True, family="size")
    if family := next((family for family in FAMILIES if words in family), None):
        rivals, usual = _against(words, family, lexicon), lexicon.vocabulary.fit_of_adjective[words]

        def cues(seen: Embedding) -> Cues:
            return {"looks": rivals(seen), "usual": _log_share(seen, usual)}

        # Materials go without shape: it would only learn which shapes the simulator makes of what.
        return Scorer(words, cues, uses_shape=family is SHAPES, family="shape" if family is SHAPES else "material")
    looks, common = adjective_scorer(adjective_prompt(words), lexicon), " ".join(filterfalse(is_rare, words.split()))
    if not common:  # The encoder may not know the word, so its silence calls for a question and rules nothing out.
        return replace(looks, at_least=lambda _: _RARE_ADJECTIVE)
    return looks if common == words else _attribute_scorer(common, lexicon)


def _colour_scorer(words: str, shade: colour.Colour, lexicon: Lexicon) -> Scorer:
    plain = colour_words(words)[-1]
    rivals = _against(plain, COLOURS, lexicon)

    near = colour.widened(shade)
    slips = np.array([colour.MISTAKEN_FOR.get(plain, {}).get(word, 0.0) for word in COLOURS])

    def at_least(features: ObjectFeatures) -> float:
        return float((slips * features.colour_shares).max())

    def pixel_cues(features: ObjectFeatures) -> Cues:
        share, shares = features.share_of(shade), features.colour_shares
        cues = {"share": share, "log share": _log(share), "of main": min(1.0, share / float(shares.max() + 1e-3))}
        cues["near share"] = math.sqrt(features.share_of(near))
        if shade[0].hue is None:
            # People name a thing by its hue even where white or black covers more of it.
            return cues | {"no hue": 1.0, "hues": float(shares[_CHROMATIC].sum())}
        return cues | {"of main hue": min(1.0, float(share / (shares[_CHROMATIC].max() + 0.05)))}

    return Scorer(
        "colour",
        lambda seen: {"looks": rivals(seen)},
        pixel_cues,
        quick_factor="colour by pixels",
        at_least=at_least,
    )


def _against(word: str, family: tuple[str, ...], lexicon: Lexicon) -> Callable[[Embedding], float]:
    """The log-probability of an adjective among the others of its family."""

    def log_probability(seen: Embedding) -> float:
        logits = [seen.logit(lexicon.embedding(adjective_prompt(one))) for one in dict.fromkeys((word, *family))]
        return max(-8.0, logits[0] - float(np.logaddexp.reduce(logits)))

    return log_probability


def _direct_cues(seen: Embedding, text: Floats, lexicon: Lexicon) -> Cues:
    logit, usual = seen.logit(text), lexicon.usual_logit(text - lexicon.usual_noun)
    return {"lead": logit - seen.familiarity, "match": logit - _TRUE_MATCH, "usual match": usual}


def _log_share(seen: Embedding, fit: Floats) -> float:
    return math.log(float(seen.things @ fit) + 1e-5)


def _log(share: float) -> float:
    return math.log(share + 0.005)
