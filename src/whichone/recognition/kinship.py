"""The cues by which two objects are of one kind, whatever that is called."""

from collections.abc import Sequence

import numpy as np

from whichone.base.arrays import Floats
from whichone.perception import SceneObject
from whichone.recognition.features import Embedding
from whichone.recognition.lexicon import Lexicon

SAME_KIND = "same kind"
_UNKNOWN_SIZES, _UTTERLY_UNLIKE = 1.0, 2.5

Seen = Sequence[tuple[Embedding, SceneObject]]


def kinship_cues(some: Seen, others: Seen, lexicon: Lexicon) -> dict[str, Floats]:
    """Each is (some, others)."""
    looks, names, sides = zip(_measures(some, lexicon), _measures(others, lexicon), strict=True)
    unlike = np.abs(sides[0][:, None] - sides[1]).sum(axis=2)
    return {
        "looks": 10 * looks[0] @ looks[1].T,
        "names": np.log(names[0] @ names[1].T + 0.01),
        "sides": np.minimum(np.nan_to_num(unlike, nan=_UNKNOWN_SIZES), _UTTERLY_UNLIKE),
    }


def _measures(seen: Seen, lexicon: Lexicon) -> tuple[Floats, Floats, Floats]:
    sizes_m = np.array([thing.size_m or (np.nan,) * 3 for _, thing in seen])
    return (
        lexicon.distinctive(np.array([one.embedding for one, _ in seen])),
        np.sqrt([one.things for one, _ in seen]),
        np.log(np.sort(sizes_m, axis=1) + 0.01),
    )
