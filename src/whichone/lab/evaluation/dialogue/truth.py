"""What a person who stands at the camera knows of a scene. Nothing here comes from the product."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from typing_extensions import Self

from whichone.base.arrays import Bools, Floats
from whichone.base.boxes import boxes_of
from whichone.lab.evaluation.benchmark import TrueObject
from whichone.language.nouns import singular
from whichone.language.program import Relation, Scale

if TYPE_CHECKING:  # real benchmarks need no simulator
    from whichone.lab.sim import Shot

_LOOSELY_THE_SAME = ({"mug", "cup"}, {"can", "tin"}, {"box", "carton"}, {"block", "cube", "brick"}, {"pen", "marker"})
_LOOKS = ("shape", "colour", "material")
_SAYING_NOTHING = ("multicoloured", "irregular", "other")
_OPPOSITE = {Scale.RIGHT: Scale.LEFT, Scale.BACK: Scale.FRONT, Scale.SMALL: Scale.BIG, Scale.BOTTOM: Scale.TOP}

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_SUPERLATIVES = {
    "leftmost": Scale.LEFT,
    "rightmost": Scale.RIGHT,
    "frontmost": Scale.FRONT,
    "rearmost": Scale.BACK,
    "top": Scale.TOP,
    "bottom": Scale.BOTTOM,
    "middle": Scale.MIDDLE,
    "biggest": Scale.BIG,
    "smallest": Scale.SMALL,
    "tallest": Scale.TALL,
}
_RELATIONS = {
    "to the left of": Relation.LEFT_OF,
    "to the right of": Relation.RIGHT_OF,
    "in front of": Relation.IN_FRONT_OF,
    "behind": Relation.BEHIND,
    "next to": Relation.NEXT_TO,
    "on top of": Relation.ON,
    "inside": Relation.INSIDE,
    "under": Relation.UNDER,
}
_RELATED = re.compile(rf" ({'|'.join(_RELATIONS)}) (.+)")
_FROM_A_SIDE = re.compile(r" (?:from|furthest to) (?:the|your) (left|right|front|back|top|bottom)\b")
_EMPTY = ("the", "one", "object", "objects", "thing", "things")


@dataclass(frozen=True, eq=False)
class Truth:
    """Objects are known by their place in `objects`."""

    objects: Sequence[TrueObject]
    orders: Mapping[Scale, Floats]
    """For each object, a value that is greater towards the named end."""
    relations: Mapping[Relation, Bools]
    """[subject, landmark]."""

    @classmethod
    def of_boxes(cls, objects: Sequence[TrueObject]) -> Self:
        """For a real frame, of which only boxes and labels are known."""
        x0, y0, x1, y1 = boxes_of(objects).T
        across, sides = (x0 + x1) / 2, np.sqrt((x1 - x0) * (y1 - y0))
        apart_x, apart_y = (np.maximum(a[:, None] - b, a - b[:, None]) for a, b in ((x0, x1), (y0, y1)))
        near = (np.maximum(apart_x, apart_y) < 0.6 * np.minimum.outer(sides, sides)) & ~np.eye(len(sides), dtype=bool)
        sideways = np.abs(across[:, None] - across) > np.abs(y1[:, None] - y1)
        left, front = sideways & (across[:, None] < across), ~sideways & (y1[:, None] > y1)
        on = (x0 < across[:, None]) & (across[:, None] < x1) & (y0 < y1[:, None]) & (y1[:, None] < (y0 + 3 * y1) / 4)
        relations = {Relation.NEXT_TO: near, Relation.LEFT_OF: left, Relation.RIGHT_OF: left.T}
        relations |= {Relation.IN_FRONT_OF: front, Relation.BEHIND: front.T}
        relations |= {Relation.ON: on, Relation.INSIDE: on, Relation.UNDER: on.T}
        orders = {Scale.LEFT: -across, Scale.FRONT: y1, Scale.TOP: -y1, Scale.BIG: sides, Scale.TALL: y1 - y0}
        return cls(objects, orders, relations)

    @classmethod
    def of_shot(cls, shot: Shot) -> Self:
        """For a simulated frame, in the order of `shot.objects`."""
        from whichone.lab.sim.graph import SceneGraph

        objects = [
            TrueObject(
                id=seen.id,
                box=seen.box,
                name=";".join((seen.item.category, *seen.item.other_names)),
                colour=";".join(seen.item.colours),
                shape=seen.item.shape,
                material=";".join(seen.item.materials),
            )
            for seen in shot.objects
        ]
        x, y, z = shot.viewpoint.to_speaker(np.array([seen.placement.centre_m for seen in shot.objects])).T
        sizes_m = np.array([seen.size_m for seen in shot.objects])
        orders = {Scale.LEFT: -x, Scale.FRONT: -y, Scale.TOP: z, Scale.BIG: sizes_m.prod(1), Scale.TALL: sizes_m[:, 2]}
        return cls(objects, orders, {relation: truth.sure for relation, truth in SceneGraph(shot).relations.items()})

    def index_of(self, id_: int) -> int:
        return [thing.id for thing in self.objects].index(id_)

    def words(self, index: int, label: str) -> list[str]:
        """The object's labels for "name", "colour", "shape" or "material", the main one first."""
        return [word.strip().lower() for word in (getattr(self.objects[index], label) or "").split(";") if word.strip()]

    def looks(self, index: int) -> list[str]:
        """The main shape, colour and material, where a person has a word for them."""
        words = [word for label in _LOOKS for word in self.words(index, label)[:1]]
        return [word for word in words if word not in _SAYING_NOTHING]

    def fitting(self, words: str, among: Sequence[int] | None = None, *, own_words: Collection[str] = ()) -> list[int]:
        """The objects that a noun phrase is true of. `own_words` are taken to be true of all that it is `among`."""
        left = list(range(len(self.objects)) if among is None else among)
        words = re.sub(r" from your point of view", "", words)
        if related := _RELATED.search(words):
            relation, words = _RELATIONS[related[1]], words[: related.start()]
            landmarks = self.fitting(related[2])
            left = [
                one for one in left if relation in self.relations and self.relations[relation][one, landmarks].any()
            ]
        side = _FROM_A_SIDE.search(words)
        place, scale = 0, Scale(side[1]) if side else None
        for word in words[: side.start() if side else None].split():
            if word in ORDINALS:
                place = ORDINALS.index(word)
            elif word in _SUPERLATIVES:
                scale = _SUPERLATIVES[word]
            elif word not in (*_EMPTY, *own_words):
                left = [index for index in left if self._is_called(index, word)]
        return self.in_order(scale, left)[place : place + 1] if scale else left

    def in_order(self, scale: Scale, among: Sequence[int]) -> list[int]:
        """From the named end; empty for a scale that is not known."""
        if scale is Scale.MIDDLE:
            row = self.in_order(Scale.LEFT, among)
            return row[len(row) // 2 :][:1] if len(row) % 2 else []
        if (values := self.orders.get(_OPPOSITE.get(scale, scale))) is None:
            return []
        return sorted(among, key=values.__getitem__, reverse=scale not in _OPPOSITE)

    def _is_called(self, index: int, word: str) -> bool:
        labels = (label for kind in ("name", *_LOOKS) for label in self.words(index, kind))
        own = {singular(word) for label in labels for word in label.split()}
        return singular(word) in own.union(*(group for group in _LOOSELY_THE_SAME if group & own))
