"""The many words for colours, reduced to a few plain ones and their shades."""

from whichone.language.adjectives import COLOURS

_PLAIN = {*COLOURS, "turquoise", "beige", "gold", "silver"}
_OTHER_WORDS = {
    "red": "crimson scarlet ruby",
    "dark red": "maroon burgundy",
    "orange": "amber peach copper",
    "green": "lime emerald",
    "light green": "mint",
    "dark green": "olive",
    "dark blue": "navy indigo",
    "blue": "azure cobalt",
    "purple": "violet",
    "light purple": "lilac lavender mauve",
    "pink": "magenta fuchsia rose salmon",
    "brown": "bronze",
    "grey": "gray",
    "dark grey": "charcoal",
    "turquoise": "teal cyan aqua",
    "beige": "tan cream ivory khaki",
    "gold": "golden",
    "silver": "silvery",
}
_MEANING = {other: words for words, others in _OTHER_WORDS.items() for other in others.split()}
LIGHT, DARK = {"light", "pale", "pastel", "baby", "sky"}, {"dark", "deep"}
_IDLE = {"coloured", "colored", "colour", "color", "bright", "very", "mostly", "plain", "off", "ish", "hot", "neon"}


def colour_words(words: str) -> list[str]:
    """The words in their plain forms: "Navy-ish" gives ["dark", "blue"]."""
    plain = []
    for word in words.replace("-", " ").split():
        stems = [word[: -len(end)] + add for end in ("ish", "y") if word.endswith(end) for add in ("", "e")]
        stems += [stem[:-1] for stem in stems if stem[-2:] == "dd"]
        known = next((form for form in (word, *stems) if form in _PLAIN or form in _MEANING), word)
        plain += _MEANING.get(known, known).split()
    return [word for word in plain if word not in _IDLE]
