"""How a step came out, in words."""

NO_DEPTH = "there is too little depth to tell where it is"
NOT_MOVED = "it is still where it was"
STILL_HELD = "it has not been let go"


def unseen(*, is_hidden: bool) -> str:
    return "the place where it was is hidden" if is_hidden else "it is gone from where it was, and is not in view"


def moved(*, is_held: bool) -> str:
    return "it has been lifted" if is_held else "it has moved, but has not been lifted"


def at(place: str) -> str:
    return f"it is {place}"


def not_at(place: str) -> str:
    return f"it has moved, but is not {place}"
