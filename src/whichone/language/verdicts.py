"""How a step came out, in words."""

NO_DEPTH = "there is too little depth to tell where it is"
NOT_MOVED = "it is still where it was"
HIDDEN = "the place where it was is hidden"
GONE = "it is gone from where it was, and is not in view"
HELD = "it has been lifted"
DROPPED = "it has moved, but has not been lifted"
STILL_HELD = "it has not been let go"


def at(place: str) -> str:
    return f"it is {place}"


def not_at(place: str) -> str:
    return f"it has moved, but is not {place}"
