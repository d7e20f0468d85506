"""Why there is no grasp or placement, in words. Objects are called by their ids."""

PERSON = "it may be part of a person, or be close to one"
ROBOT = "it may be part of the robot; bring all of it into view, or give a robot_mask"
HELD = "the robot holds it already"
FIXTURE = "it is a fixture, which stays where it is"
NO_DEPTH = "there is no depth on it"
UNRELIABLE_DEPTH = "the depth on it is unreliable, as on glass"
TOO_FLAT = "it is too flat or thin for the depth image to show a hold"
BLOCKED = "something next to it leaves no room for the gripper"
NO_FREE_PLACE = "no free place fits the description"
NOTHING_LEFT = "no part of it is left to hold"
NOT_FROM_THE_FRONT = "that place is under a board, so it needs a grasp from the side"


def covered_by(top: int) -> str:
    return f"object {top} lies on it; move that first"


def blocked_by(neighbour: int) -> str:
    return f"its neighbours leave no room for the gripper; move object {neighbour} first"


def cannot_clear(blocker: int, why: str) -> str:
    return f"object {blocker} is in the way and cannot be moved: {why}"


def too_wide(max_opening_m: float) -> str:
    return f"it is too wide: no two facing sides are under {max_opening_m * 1000:.0f} mm apart"


def no_seal(radius_m: float) -> str:
    return f"no face in view is wide and smooth enough for a cup of {radius_m * 2000:.0f} mm"


def no_part(words: str) -> str:
    return f'its shape does not show where "{words}" is'


def no_depth_on(thing: int) -> str:
    return f"there is no depth on object {thing}"


def unreliable_depth_on(thing: int) -> str:
    return f"the depth on object {thing} is unreliable"


def no_room_at(host: int, *, inside: bool) -> str:
    wanted = "room in" if inside else "free level top on"
    return f"there is no {wanted} object {host} for it"
