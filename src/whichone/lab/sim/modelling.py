"""How each kind of built-in object is modelled. Lengths are in metres."""

from dataclasses import dataclass

import numpy as np

from whichone.base.arrays import Floats, Pixels
from whichone.lab.sim import paints, prints
from whichone.lab.sim.chance import Rng, pick
from whichone.lab.sim.meshes import Mesh, cuboid, disc, lathe, sheet, tube
from whichone.lab.sim.paints import PAPER, STEEL, plain

_WALL_M = 0.004
_ALONG_X = (0, 90, 0)


@dataclass(frozen=True)
class Design:
    form: Rng
    """Decides the shape, and is seeded alike for all items of one mesh."""
    paint: Rng
    rgb: Floats
    second_rgb: Floats
    """Of a lid, a cap or a lining."""
    brand: str
    variety: str

    def between(self, low: float, high: float) -> float:
        return self.form.uniform(low, high)

    def accent(self) -> Pixels:
        return plain(self.second_rgb)

    def glaze(self) -> Pixels:
        if self.paint.random() < 0.65:
            return plain(self.rgb)
        return paints.patterned(self.paint, 96, self.rgb, (self.rgb + 2 * paints.shade(self.paint)) / 3)

    def wrapper(self) -> Pixels:
        return prints.wrapper(self.paint, self.rgb, self.brand, self.variety)

    def front(self) -> Pixels:
        return prints.front_label(self.paint, self.rgb, self.brand, self.variety)

    def packet(self, size_m: tuple[float, float, float]) -> list[Mesh]:
        side = prints.side_label(self.paint, self.rgb, self.brand)
        return cuboid(size_m, self.front(), side, np.ascontiguousarray(np.rot90(side)))


def _vessel(outside_m: Floats, outer: Pixels, inner: Pixels) -> list[Mesh]:
    inside = np.maximum(outside_m[::-1] - (_WALL_M, 0), (0, _WALL_M))
    inside = inside[np.r_[True, np.abs(np.diff(inside, axis=0)).sum(1) > 1e-5]]
    return [lathe([(0, 0), *outside_m], outer), lathe([outside_m[-1], *inside, (0, _WALL_M)], inner)]


def _rod(radius: float, low: float, high: float, texture: Pixels, *, sides: int = 20) -> Mesh:
    return lathe([(0, low), (radius, low), (radius, high), (0, high)], texture, sides=sides)


def _laid_down(parts: list[Mesh]) -> list[Mesh]:
    return [part.moved(turn_deg=_ALONG_X) for part in parts]


def _arc(start_deg: float, end_deg: float, count: int) -> Floats:
    angle = np.radians(np.linspace(start_deg, end_deg, count))
    return np.stack([np.cos(angle), np.sin(angle)], axis=1)


def _flat(path_m: Floats) -> Floats:
    return np.pad(path_m, ((0, 0), (0, 1)))


def bowl(design: Design) -> list[Mesh]:
    radius, height, foot = design.between(0.06, 0.1), design.between(0.045, 0.08), design.between(0.35, 0.55)
    outside = _arc(-90, -10, 8) * (radius * (1 - foot), height) + (radius * foot, height)
    return _vessel(outside, design.accent(), design.glaze())


def plate(design: Design) -> list[Mesh]:
    radius, height = design.between(0.085, 0.125), design.between(0.016, 0.025)
    outside = np.array([(0.62 * radius, 0), (0.75 * radius, 0.6 * height), (radius, height - 0.003), (radius, height)])
    return _vessel(outside, plain(design.rgb), plain(design.rgb))


def cup(design: Design) -> list[Mesh]:
    radius, height, foot = design.between(0.032, 0.046), design.between(0.07, 0.125), design.between(0.62, 0.85)
    return _vessel(np.array([(radius * foot, 0), (radius, height)]), design.glaze(), plain(design.rgb))


def glass(design: Design) -> list[Mesh]:
    radius, height, foot = design.between(0.03, 0.04), design.between(0.09, 0.14), design.between(0.75, 1)
    return _vessel(np.array([(radius * foot, 0), (radius, height)]), plain(design.rgb), plain(design.rgb))


def mug(design: Design) -> list[Mesh]:
    radius, height, foot = design.between(0.036, 0.046), design.between(0.08, 0.11), design.between(0.88, 1)
    loop = _flat(_arc(-100, 100, 12) * (design.between(0.026, 0.034), 0.3 * height))
    handle = tube(loop, 0.0055, plain(design.rgb)).moved((radius, 0, 0.52 * height), turn_deg=(90, 0, 0))
    outside = np.array([(radius * foot - 0.004, 0), (radius * foot, 0.006), (radius, height)])
    return [*_vessel(outside, design.glaze(), design.accent()), handle]


def soda_can(design: Design) -> list[Mesh]:
    r, h, steel = design.between(0.028, 0.034), design.between(0.1, 0.15), plain(STEEL)
    return [
        lathe([(0, 0), (0.8 * r, 0), (r, 0.007)], steel),
        lathe([(r, 0.007), (r, h - 0.013)], design.wrapper()),
        lathe([(r, h - 0.013), (0.83 * r, h - 0.003), (0.85 * r, h), (0.76 * r, h - 0.004), (0, h - 0.004)], steel),
        disc(0.008, h - 0.003, plain((50, 50, 52)), sides=10).stretched((1.5, 1, 1)).moved((0.008, 0, 0)),
    ]


def food_can(design: Design) -> list[Mesh]:
    r, h, steel = design.between(0.033, 0.05), design.between(0.05, 0.125), plain(STEEL)
    lid = [(r, h - 0.004), (r + 0.001, h), (r - 0.003, h - 0.004), (0.7 * r, h - 0.002), (0.6 * r, h - 0.004)]
    return [
        lathe([(0, 0), (r + 0.001, 0), (r, 0.004)], steel),
        lathe([(r, 0.004), (r, h - 0.004)], design.wrapper()),
        lathe([*lid, (0, h - 0.003)], steel),
    ]


def _lidded(design: Design, radius: float, height: float, *, printed_lid: bool) -> list[Mesh]:
    lid, lip = design.accent(), height - design.between(0.008, 0.018)
    return [
        lathe([(0, 0), (radius, 0)], plain(STEEL)),
        lathe([(radius, 0), (radius, lip)], design.wrapper()),
        lathe([(radius, lip), (radius + 0.002, lip), (radius + 0.002, height)], lid),
        disc(radius + 0.002, height, design.front() if printed_lid else lid),
    ]


def tin(design: Design) -> list[Mesh]:
    return _lidded(design, design.between(0.05, 0.1), design.between(0.04, 0.09), printed_lid=True)


def canister(design: Design) -> list[Mesh]:
    return _lidded(design, design.between(0.03, 0.055), design.between(0.11, 0.24), printed_lid=False)


def bottle(design: Design) -> list[Mesh]:
    r, h, neck = design.between(0.028, 0.045), design.between(0.15, 0.26), design.between(0.011, 0.017)
    shoulder, body = design.between(0.55, 0.72) * h, plain(design.rgb)
    slope = [(neck + (r - neck) * (1 + np.cos(t * np.pi)) / 2, shoulder + t * 0.17 * h) for t in np.linspace(0, 1, 6)]
    parts = [
        lathe([(0, 0), (0.9 * r, 0), (r, 0.006), (r, 0.12 * h)], body),
        lathe([(r, 0.12 * h), (r, shoulder)], design.wrapper()),
        lathe([*slope, (neck, 0.92 * h)], body),
        _rod(neck + 0.002, 0.9 * h, h, design.accent()),
    ]
    squeeze = pick(design.form, (1, 1, 0.65))
    return [part.stretched((1, squeeze, 1)) for part in parts]


def cereal_box(design: Design) -> list[Mesh]:
    return design.packet((design.between(0.14, 0.2), design.between(0.045, 0.075), design.between(0.2, 0.28)))


def box(design: Design) -> list[Mesh]:
    return design.packet((design.between(0.05, 0.17), design.between(0.025, 0.08), design.between(0.07, 0.2)))


def carton(design: Design) -> list[Mesh]:
    side, height = design.between(0.06, 0.085), design.between(0.12, 0.19)
    half, ridge, paint = side / 2, height + 0.4 * side, plain(design.rgb)
    roof = sheet(np.array([[(x, y, z) for x in (-half, half)] for y, z in ((-half, height), (0, ridge))]), paint)
    gable = sheet(np.array([[(half, -w, z), (half, w, z)] for w, z in ((half, height), (1e-4, ridge))]), plain(PAPER))
    return [
        *cuboid((side, side, height), design.front()),
        *(part.moved(turn_deg=(0, 0, yaw)) for part in (roof, gable) for yaw in (0, 180)),
        *(face.moved((0, 0, ridge - 0.002)) for face in cuboid((side, 0.003, 0.013), paint)),
        _rod(0.012, 0, 0.011, design.accent()).moved((0, -half / 2, height + 0.2 * side), turn_deg=(39, 0, 0)),
    ]


def book(design: Design) -> list[Mesh]:
    width, thickness = design.between(0.11, 0.18), design.between(0.012, 0.045)
    length = width * design.between(1.3, 1.5)
    pages = paints.blend(PAPER, (170, 165, 150), design.paint.random((48, 1)).repeat(8, axis=1) * 0.6)
    cover = cuboid((width, length, 0.002), plain(design.rgb), top=design.front())
    return [
        *cover,
        *(face.moved((0, 0, thickness - 0.002)) for face in cover),
        *(face.moved((0, 0, 0.001)) for face in cuboid((width - 0.005, length - 0.005, thickness - 0.002), pages)),
        *(face.moved((-width / 2, 0, 0)) for face in cuboid((0.003, length, thickness), plain(design.rgb))),
    ]


def cap(design: Design) -> list[Mesh]:
    radius, height, reach = design.between(0.075, 0.088), design.between(0.075, 0.1), design.between(0.06, 0.08)
    cloth = np.full((96, 288, 3), design.rgb, np.uint8)
    cloth[:, 24::48] = design.rgb * 0.6
    prints.write(cloth[:, 112:176], design.brand[:2].upper(), top=0.55, height=0.28, rgb=prints.legible_on(design.rgb))
    edge = _arc(110, 250, 13) * radius
    tip = edge - np.outer(np.sin(np.linspace(0, np.pi, 13)) ** 0.6, (reach, 0))
    arch = 0.016 * np.sin(np.linspace(0, np.pi, 13))[:, None]
    peak = np.stack([np.hstack([tip, arch + 0.003]), np.hstack([0.95 * edge, arch + 0.012])])
    return [
        lathe(_arc(0, 90, 9) * (radius, height), cloth),
        lathe([(0, 0), (radius, 0)], plain(design.rgb * 0.4)),
        sheet(peak, plain(design.rgb * 0.92)),
        sheet(peak[::-1] - (0, 0, 0.003), plain(design.rgb * 0.6)),
        _rod(0.007, height - 0.002, height + 0.004, plain(design.rgb * 0.8), sides=8),
    ]


def flashlight(design: Design) -> list[Mesh]:
    r, length = design.between(0.013, 0.02), design.between(0.13, 0.2)
    head = r * design.between(1.45, 1.9)
    grip = np.full((64, 8, 3), design.rgb, np.uint8)
    grip[24:56:3] = design.rgb * 0.45
    flare = [(0, 0), (r, 0), (r, 0.68 * length), (head, 0.82 * length), (head, 0.94 * length)]
    bezel = [(head, 0.94 * length), (head + 0.001, length), (head - 0.003, length)]
    switch = _rod(0.005, 0, r + 0.003, plain((25, 25, 25)), sides=8).moved((0.58 * length, 0, 0))
    lens = lathe([bezel[-1], (0.004, 0.9 * length), (0, 0.92 * length)], plain((245, 245, 225)))
    return [*_laid_down([lathe(flare, grip), lathe(bezel, plain(STEEL)), lens]), switch]


def ball(design: Design) -> list[Mesh]:
    return [lathe(_arc(-90, 90, 15) * design.between(0.022, 0.06), design.glaze())]


def fruit(design: Design) -> list[Mesh]:
    radius, profile = design.between(0.033, 0.043), _arc(-90, 90, 17)
    profile[:, 1] *= design.between(0.88, 1) * (1 - 0.25 * np.exp(-((profile[:, 0] / 0.3) ** 2)))
    profile[:, 0] *= 1 + 0.1 * profile[:, 1]
    skin = paints.blend(design.rgb, (200, 170, 60), 0.1 + 0.12 * paints.clouds(design.paint, (48, 96), (4, 24)))
    return [lathe(profile * radius, skin), _rod(0.0015, 0.6 * radius, 1.15 * radius, plain((70, 45, 25)), sides=6)]


def banana(design: Design) -> list[Mesh]:
    bend = design.between(32, 52)
    path = _flat(_arc(90 - bend, 90 + bend, 14)) * design.between(0.15, 0.2) / np.radians(2 * bend)
    girth = np.array([0.05, 0.5, 0.85, *[1] * 6, 0.9, 0.65, 0.3, 0.27, 0.05]) * design.between(0.016, 0.019)
    skin = paints.speckled(design.paint, 32, design.rgb)
    skin[:2] = skin[-2:] = (75, 60, 25)
    return [tube(path, girth, skin, sides=7)]


def pen(design: Design) -> list[Mesh]:
    r, length = design.between(0.0045, 0.009), design.between(0.12, 0.15)
    nib = lathe([(0, 0), (r, 0.016)], plain(STEEL), sides=10)
    barrel = _rod(r, 0.016, length, plain(design.rgb), sides=10)
    top = _rod(r + 0.001, 0.75 * length, length + 0.002, design.accent(), sides=10)
    clip = [face.moved((0, r + 0.002, 0.68 * length)) for face in cuboid((0.003, 0.002, 0.04), plain(STEEL))]
    return _laid_down([nib, barrel, top, *clip])


def screwdriver(design: Design) -> list[Mesh]:
    r, grip, length = design.between(0.011, 0.016), design.between(0.08, 0.11), design.between(0.17, 0.24)
    profile = [(0, 0), (0.7 * r, 0.002), (r, 0.012), (r, 0.7 * grip), (0.65 * r, 0.82 * grip), (0.9 * r, grip)]
    handle = lathe([*profile, (0, grip)], plain(design.rgb), sides=8)
    shaft = lathe([(0.003, grip), (0.003, length - 0.012), (0.0005, length)], plain(STEEL), sides=8)
    return _laid_down([handle, shaft])


def hammer(design: Design) -> list[Mesh]:
    length, steel = design.between(0.22, 0.3), plain((120, 123, 128))
    shaft = [_rod(0.014, 0, 0.55 * length, plain(design.rgb)), _rod(0.01, 0.55 * length, length, plain(design.rgb))]
    across = np.array([-0.051, -0.05, -0.03, -0.025, -0.012, 0.012, 0.035, 0.05, 0.065])
    path = np.stack([length - 7 * np.maximum(across, 0) ** 2, across, 0 * across], axis=1)
    return [*_laid_down(shaft), tube(path, [1e-4, 0.014, 0.014, 0.009, 0.014, 0.014, 0.009, 0.006, 0.001], steel)]


def cable(design: Design) -> list[Mesh]:
    along = np.linspace(0, 1, 48)
    heading = design.between(2, 7) * along + design.between(0.5, 1.5) * np.sin(along * design.between(6, 14))
    path = _flat(np.stack([np.cos(heading), np.sin(heading)], axis=1).cumsum(0) * design.between(0.006, 0.009))
    radius = np.full(48, design.between(0.003, 0.005))
    radius[:5] = radius[-5:] = 0.0065
    radius[[0, -1]] = 1e-4
    sleeve = np.full((48, 8, 3), design.rgb, np.uint8)
    sleeve[:2] = sleeve[-2:] = STEEL
    return [tube(path, radius, sleeve, sides=6)]


def block(design: Design) -> list[Mesh]:
    size = (design.between(0.03, 0.13), design.between(0.028, 0.06), design.between(0.02, 0.06))
    return cuboid(size, paints.wood(design.paint, 48, rgb=design.rgb))


def sponge(design: Design) -> list[Mesh]:
    length, width, height = design.between(0.085, 0.12), design.between(0.055, 0.075), design.between(0.02, 0.035)
    pad = cuboid((length, width, 0.007), paints.speckled(design.paint, 48, (30, 85, 50)))
    foam = paints.blend(design.rgb, design.rgb * 0.6, paints.clouds(design.paint, (64, 64), (32, 32)) - 0.5)
    return [*pad, *(face.moved((0, 0, 0.007)) for face in cuboid((length, width, height), foam))]


def tape(design: Design) -> list[Mesh]:
    outer, height = design.between(0.04, 0.058), design.between(0.018, 0.05)
    inner = outer * design.between(0.62, 0.8)
    return [
        lathe([(inner, 0), (outer, 0), (outer, height), (inner, height)], plain(design.rgb)),
        lathe([(inner, height), (inner, 0)], plain((190, 160, 120))),
    ]
