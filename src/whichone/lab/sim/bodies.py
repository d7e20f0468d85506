"""People and robots of any build, reaching into a scene."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from whichone.base.arrays import Floats, Pixels, unit
from whichone.lab.sim import paints
from whichone.lab.sim.chance import Rng, pick
from whichone.lab.sim.meshes import Mesh, bar, crumpled, cuboid, pillow, tube
from whichone.lab.sim.props import Prop, block
from whichone.perception.labels import Label

_UP = np.array([0.0, 0.0, 1.0])
_PALE_SKIN, _DARK_SKIN = np.array([245, 205, 185]), np.array([95, 58, 40])
_BLACK = (28, 28, 30)
_ROBOT_PAINTS = ((238, 238, 236), (238, 238, 236), (150, 153, 156), (105, 110, 116), paints.STEEL, _BLACK)
_FINGERS = ((0.03, 0.078), (0.01, 0.086), (-0.01, 0.08), (-0.029, 0.064))
"""Across the knuckles, and the length."""


def person(rng: Rng, grip_m: Floats, side: Floats, *, held_radius_m: float = 0.0) -> Prop:
    """Stands in the level direction `side` from `grip_m`, and has a hand there: round what it holds, or else idle."""
    skin_rgb = _PALE_SKIN + rng.random() ** 1.5 * (_DARK_SKIN - _PALE_SKIN) + rng.normal(0, 6, 3)
    skin = paints.speckled(rng, 16, skin_rgb)
    glove = skin if rng.random() < 0.88 else paints.plain(paints.shade(rng))
    rgb = pick(rng, (paints.shade, paints.muted))(rng) * pick(rng, (1, 0.7, 0.25))
    shirt = paints.speckled(rng, 48, rgb) if rng.random() < 0.75 else paints.patterned(rng, 96, rgb, paints.muted(rng))
    across, sleeve = np.cross(_UP, side) * pick(rng, (-1, 1)), pick(rng, (0, 0.5, 0.95, 0.95))
    chest = grip_m + side * rng.uniform(0.35, 0.6) - 0.15 * across + _UP * rng.uniform(0.15, 0.45)
    grips = [(grip_m, held_radius_m, 1), (grip_m - across * rng.uniform(0.2, 0.4) + side * rng.uniform(0, 0.3), 0, -1)]
    parts = []
    for grip, radius, way in grips[: rng.integers(1, 3)]:
        shoulder = chest + 0.19 * way * across
        elbow = _elbow(shoulder, grip, 0.36, 0.6 * way * across - _UP)
        elbow[2] = max(elbow[2], grip[2] + 0.02)
        onward = unit(unit(grip - elbow) + rng.normal(0, 0.15, 3))
        roll = rng.uniform(-110, 110) if radius else rng.normal(0, 35)
        axes = _axes(onward) @ Rotation.from_euler("x", roll, degrees=True).as_matrix()
        wrist = grip + axes @ (-0.085 - 0.45 * radius, 0, 0.012 + 0.7 * radius)
        curl = np.clip(0.024 / radius, 0.3, 1) if radius else rng.random() ** 2
        parts += [part.posed(axes, wrist) for part in _hand(rng, glove, curl)]
        parts.append(bar(wrist, elbow, (0.026, 0.043), skin))
        cuff = elbow + sleeve * (wrist - elbow)
        for start, end, radii in ((cuff, elbow, (0.04, 0.055)), (elbow, shoulder, (0.052, 0.062))):
            parts.append(crumpled(bar(start, end, radii, shirt), rng, 0.005, 0.05))
    facing = _axes(across)
    parts.append(
        crumpled(pillow((0.44, 0.25, 0.62), shirt, roundness=0.6), rng, 0.01, 0.1).posed(facing, chest - 0.55 * _UP)
    )
    parts.append(pillow((0.16, 0.19, 0.24), skin, roundness=0.9).posed(facing, chest + 0.07 * _UP))
    hair = paints.plain(paints.shade(rng, pick(rng, ("black", "brown", "grey"))))
    parts.append(pillow((0.17, 0.19, 0.16), hair, roundness=1).posed(facing, chest + 0.17 * _UP + 0.02 * side))
    trousers = paints.speckled(rng, 32, paints.muted(rng) * 0.5)
    for hip in (chest - 0.5 * _UP + way * 0.1 * across for way in (-1, 1)):
        parts.append(bar(hip, hip - 0.9 * _UP, (0.095, 0.06), trousers))
    return Prop.of(Label.PERSON, parts, "person")


def _hand(rng: Rng, skin: Pixels, curl: float) -> list[Mesh]:
    """From the wrist along x, with its back towards z. `curl` goes from 0, flat, to 1, a fist."""
    parts = [pillow((0.105, 0.086, 0.032), skin, roundness=0.7).moved((0.048, 0, -0.016))]
    thumb_side, spread = pick(rng, (-1, 1)), rng.uniform(0, 9)
    digits = [((0.09, y * thumb_side, 0), length, spread * y * thumb_side, 0.0095) for y, length in _FINGERS]
    for root, length, fan, radius in [*digits, ((0.025, 0.03 * thumb_side, -0.008), 0.095, 0.7 * thumb_side, 0.012)]:
        joint, bend = np.array(root, float), np.clip(curl + rng.normal(0, 0.15), 0, 1.1) * 0.0095 / radius
        for number, share in enumerate((0.45, 0.3, 0.25), 1):
            angle = number * bend
            tip = joint + share * length * np.array(
                [np.cos(angle) * np.cos(fan), np.cos(angle) * np.sin(fan), -np.sin(angle)]
            )
            parts.append(bar(joint, tip, (radius, 0.9 * radius), skin))
            joint = tip
    return parts


def robot_arm(rng: Rng, base_m: Floats, grip_m: Floats, *, held_radius_m: float = 0.0) -> Prop:
    """Stands on `base_m`, with the tips of its fingers or its suction cup at `grip_m`."""
    paint, trim = _livery(rng)
    girth, roundness = rng.uniform(0.035, 0.08), pick(rng, (0.2, 0.5, 1))
    onward = unit((grip_m - base_m) * (1, 1, 0))
    approach = unit(pick(rng, (0, 0, 1, 3)) * onward - _UP + rng.normal(0, 0.15, 3))
    hand_axes = _axes(approach) @ Rotation.from_euler("x", rng.uniform(0, 180), degrees=True).as_matrix()
    parts = [part.posed(hand_axes, grip_m) for part in _gripper(rng, held_radius_m)]
    flange, shoulder = grip_m - 0.17 * approach, base_m + _UP * rng.uniform(0.1, 0.33)
    wrist = flange - approach * rng.uniform(0.05, 0.14)
    elbow = _elbow(shoulder, wrist, rng.uniform(0.3, 0.5), _UP - 0.3 * onward)
    axle, joints = np.cross(_UP, onward), [base_m, shoulder, elbow, wrist, flange]
    offset, is_square = pick(rng, (0, 1.5)) * girth * axle, rng.random() < 0.2
    for number, radius in enumerate(girth * np.array([1.1, 0.9, 0.72, 0.6])):
        start, end = (joints[number + step] + offset * (number == 1) for step in (0, 1))
        waist = radius * rng.uniform(0.75, 1)
        parts.append(bar(start, end, (radius, waist), paint, roundness=roundness, sides=4 if is_square else 16))
        collar = start + rng.uniform(0.2, 0.8) * (end - start)
        parts.append(bar(collar, collar + 0.1 * (end - start), (1.04 * radius,) * 2, trim, roundness=0.1))
        if number:
            ends = joints[number] - radius * axle, joints[number] + radius * axle + offset * (number < 3)
            parts += _joint(*ends, 1.12 * radius, paint, trim, 0.5 * roundness)
    parts += block((2.8 * girth, 2.8 * girth, 0.02), base_m, pick(rng, (paint, trim)))
    if rng.random() < 0.5:
        along = np.linspace(0, 1, 12)[:, None]
        cable = flange + along * (elbow - flange) + np.sin(np.pi * along) * rng.normal(0, 0.1, 3) + girth * axle
        parts.append(tube(cable, rng.uniform(0.003, 0.012), paints.plain(_BLACK)))
    return Prop.of(Label.ROBOT, parts, "robot")


def own_arm(rng: Rng) -> Prop:
    """A joint or two at the edge of the picture, as a camera on the robot's head or shoulder sees them."""
    paint, trim = _livery(rng)
    roll = Rotation.from_euler("z", pick(rng, (0, 0, rng.uniform(0, 360))), degrees=True).as_matrix()
    parts, girth, range_m = [], rng.uniform(0.035, 0.075), rng.uniform(0.25, 0.5)
    for x in pick(rng, ((rng.uniform(-0.5, 0.5),), (-0.3, 0.3))):
        joint = range_m * np.array([x, rng.uniform(0.3, 0.48), 1])
        axle = unit(rng.normal(0, (1, 0.4, 1))) * girth * rng.uniform(0.6, 1.5)
        parts.append(bar(joint, joint + rng.normal((0, 0.3, 0), 0.1), (0.8 * girth,) * 2, paint))
        parts += _joint(joint - axle, joint + axle, girth, paint, trim, rng.uniform(0.1, 0.9))
    return replace(Prop.of(Label.ROBOT, [part.posed(roll, np.zeros(3)) for part in parts], "robot"), on_camera=True)


def _livery(rng: Rng) -> tuple[Pixels, Pixels]:
    """The paint of the links, and of the caps and collars."""
    paint = paints.speckled(rng, 16, rng.choice(np.array([*_ROBOT_PAINTS, paints.shade(rng)])))
    return paint, paints.plain(rng.choice(np.array([_BLACK, (115, 175, 215), paints.shade(rng), paint[0, 0]])))


def _joint(
    start_m: Floats, end_m: Floats, radius_m: float, paint: Pixels, trim: Pixels, roundness: float
) -> list[Mesh]:
    cap_m = 0.45 * radius_m * unit(end_m - start_m)
    return [
        bar(start_m, end_m, (radius_m,) * 2, paint, roundness=roundness, sides=20),
        bar(start_m - cap_m, end_m + cap_m, (0.88 * radius_m,) * 2, trim, roundness=0.2, sides=20),
    ]


def own_gripper(rng: Rng) -> Prop:
    """The end of the hand, as a camera on the wrist sees it."""
    tips = np.array([rng.normal(0, 0.015), rng.uniform(0.03, 0.09), rng.uniform(0.12, 0.26)])
    approach = unit(np.array([0, -rng.uniform(0, 0.7), 1]))
    axes = np.column_stack([approach, (1, 0, 0), np.cross(approach, (1, 0, 0))])
    roll = Rotation.from_euler("z", pick(rng, (0, 0, 0, 180, 90, -90)), degrees=True).as_matrix()
    # Many cameras see the fingers alone.
    parts = _gripper(rng, 0.0)[rng.integers(2) :]
    parts = [part.posed(roll @ axes, roll @ tips) for part in parts]
    return replace(Prop.of(Label.ROBOT, parts, "robot"), on_camera=True)


def _gripper(rng: Rng, held_radius_m: float) -> list[Mesh]:
    """It points along x, closes along y, and has its tips at the origin."""
    paint, tips = (
        paints.plain(rng.choice(np.array([_BLACK, _BLACK, *_ROBOT_PAINTS, paints.shade(rng)]))) for _ in range(2)
    )
    if rng.random() < 0.15:
        radius = rng.uniform(0.006, 0.014)
        cup = bar(np.array([-0.02 - held_radius_m, 0, 0]), np.array([-held_radius_m, 0, 0]), (radius, 2 * radius), tips)
        return [cup, bar(np.array([-0.18, 0, 0]), np.array([-held_radius_m, 0, 0]), (1.5 * radius, radius), paint)]
    gap, length = min(held_radius_m, 0.06) or rng.uniform(0.005, 0.05), rng.uniform(0.05, 0.11)
    thick, wide = rng.uniform((0.006, 0.012), (0.022, 0.028))
    size = (0.17 - length, rng.uniform(0.08, 0.2), rng.uniform(0.04, 0.07))
    parts = [pillow(size, paint, roundness=0.4).moved((-(0.17 + length) / 2, 0, -size[2] / 2))]
    has_linkage, taper = rng.random() < 0.4, pick(rng, (1, 1, 0.4))
    for y in (gap + thick / 2) * np.array([-1, 1]):
        knuckle, root = np.array([-0.4 * length, y, 0]), np.array([-length - 0.01, 0.4 * y, 0])
        for face in cuboid((wide, thick, 0.5 * length if has_linkage else length), tips):
            narrowing = 1 + (taper - 1) * face.vertices_m[:, 2:] / length * (1, 1, 0)
            finger = replace(face, vertices_m=face.vertices_m * narrowing)
            parts.append(finger.moved((-0.5 * length if has_linkage else -length, y, 0), turn_deg=(0, 90, 0)))
        if has_linkage:
            bend = np.array([-0.8 * length, y + 0.025 * np.sign(y), 0])
            parts += [
                bar(*ends, (wide / 2.5,) * 2, paint, sides=4)
                for ends in ((root, knuckle), (root, bend), (bend, knuckle))
            ]
    return parts


def _elbow(shoulder_m: Floats, wrist_m: Floats, link_m: float, outward: Floats) -> Floats:
    """Between two links of one length; they stretch where they do not reach."""
    half = (wrist_m - shoulder_m) / 2
    sideways = unit(outward - (outward @ half) * half / (half @ half))
    return shoulder_m + half + sideways * np.sqrt(max(link_m**2 - half @ half, 0.01))


def _axes(x: Floats) -> Floats:
    """Columns: `x`, a level direction, and one that points up."""
    y = unit(np.cross(_UP, x))
    return np.column_stack([x, y, np.cross(x, y)])
