"""The true scene graph of a shot, and programs run on it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from whichone.base.arrays import Bools
from whichone.base.errors import InputError
from whichone.lab.sim import naming
from whichone.lab.sim.relations import Geometry, Truth
from whichone.lab.sim.shot import Shot, TrueObject
from whichone.language.concepts import Aspect, Concept
from whichone.language.program import Constraint, Is, Phrase, Ranked, Related, Relation, Scale, Toward

MIN_VISIBLE_SHARE = 0.7
MIN_PIXELS = 600
_END_ON_COSINE = np.cos(np.radians(25))


@dataclass(frozen=True)
class Step:
    """One module's true output. A landmark's steps come before the relation that takes it."""

    module: str
    argument: str
    objects: tuple[int, ...]
    """The ids that are surely left after this step."""
    unclear: tuple[int, ...]
    """The ids that it neither keeps nor rules out by a clear margin."""
    landmarks: tuple[int, ...] = ()


class SceneGraph:
    """Arrays are indexed as `shot.objects` is, and relations as [subject, landmark]."""

    def __init__(self, shot: Shot) -> None:
        geometry = Geometry(shot)
        self.objects = shot.objects
        self.relations: dict[Relation, Truth] = geometry.relations()
        self.orders: dict[Scale, Truth] = geometry.orders()
        self.nameable = np.array([_is_nameable(seen, shot) for seen in shot.objects], bool)
        self._on_left = np.array([seen.position_m[0] < 0 for seen in shot.objects], bool)

    def ids(self, chosen: Bools) -> tuple[int, ...]:
        return tuple(self.objects[index].id for index in np.flatnonzero(chosen))

    def run(self, phrase: Phrase) -> tuple[Truth, list[Step]]:
        """What the phrase picks out, and how. Ranks count among what the other constraints leave."""
        everything = np.ones(len(self.objects), bool)
        left, steps = Truth(everything, everything), []
        for constraint in sorted(phrase.constraints, key=_turn):
            landmarks: tuple[int, ...] = ()
            match constraint:
                case Is(concept):
                    module, argument, truth = concept.aspect.value, concept.words, self._concept(concept)
                case Related(relation, (Phrase() as phrase_of_landmark,)) if relation in self.relations:
                    landmark, its_steps = self.run(phrase_of_landmark)
                    steps += its_steps
                    pairs, landmarks = self.relations[relation], self.ids(landmark.sure)
                    truth = Truth(pairs.sure @ landmark.sure, pairs.possible @ landmark.possible)
                    module, argument = "relation", relation.value
                case Ranked((scale,), 1, None) | Toward((scale,)) if scale in self.orders:
                    module, argument, truth = "location", scale.value, self._first(scale, left)
                    if isinstance(constraint, Toward):
                        truth = self._on_side(scale, truth)
                case _:
                    raise InputError(f"the simulator has no truth for {constraint}")
            left &= truth
            steps.append(Step(module, argument, self.ids(left.sure), self.ids(left.possible & ~left.sure), landmarks))
        return left, steps

    def to_json(self) -> dict[str, Any]:
        """Pairs are [subject id, landmark id]; a pair in neither list is clearly false."""

        def pairs(chosen: Bools) -> list[list[int]]:
            return [[self.objects[i].id, self.objects[j].id] for i, j in np.argwhere(chosen)]

        return {
            "nameable": self.ids(self.nameable),
            "relations": {relation: pairs(truth.sure) for relation, truth in self.relations.items()},
            "unclear": {relation: pairs(truth.possible & ~truth.sure) for relation, truth in self.relations.items()},
        }

    def _concept(self, concept: Concept) -> Truth:
        items, words = [seen.item for seen in self.objects], concept.words
        if concept.aspect is Aspect.NAME:
            verdicts = [(naming.is_called(item, words), naming.might_be_called(item, words)) for item in items]
        else:
            verdicts = [(item.colour == words, naming.might_have_colour(item, words)) for item in items]
        return Truth(*np.array(verdicts, bool).reshape(-1, 2).T)

    def _first(self, scale: Scale, among: Truth) -> Truth:
        before = self.orders[scale].sure
        may_trail = ~before & ~np.eye(len(before), dtype=bool)
        return Truth(~(may_trail @ among.possible), ~(among.sure @ before))

    def _on_side(self, scale: Scale, first: Truth) -> Truth:
        """The words "on the left" may mean the leftmost, or any in the picture's left half: it is sure only if both."""
        if scale not in (Scale.LEFT, Scale.RIGHT):
            raise InputError(f"the simulator has no truth for a plain place toward the {scale}")
        in_half = self._on_left == (scale is Scale.LEFT)
        return Truth(first.sure & in_half, first.possible | in_half)


def _turn(constraint: Constraint) -> int:
    if isinstance(constraint, Is):
        return 0 if constraint.concept.aspect is Aspect.NAME else 1
    return 2 if isinstance(constraint, Related) else 3


def _is_nameable(seen: TrueObject, shot: Shot) -> bool:
    """Whether a person sees enough of it. A can or a packet seen end-on shows only its lid."""
    ray = seen.placement.centre_m - shot.viewpoint.camera_to_base[:3, 3]
    along_ray = abs(seen.placement.rotation.apply([0, 0, 1]) @ ray) / np.linalg.norm(ray)
    is_tall = seen.size_m[2] > 1.15 * seen.size_m[:2].min() and not seen.item.body.cavity
    is_end_on = is_tall and along_ray > _END_ON_COSINE
    return seen.visible_share >= MIN_VISIBLE_SHARE and seen.pixels >= MIN_PIXELS and not is_end_on
