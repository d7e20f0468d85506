"""What a real RGB-D camera does to a perfect picture."""

from dataclasses import dataclass

import cv2
import numpy as np
from typing_extensions import Self

from whichone.base.arrays import Bools, Floats, Pixels
from whichone.lab.sim.chance import Rng, pick
from whichone.lab.sim.paints import clouds

_EDGE_STEP_M = 0.02


@dataclass(frozen=True, kw_only=True)
class Sensor:
    """A triangulating depth camera registered to a colour camera. The defaults are those of a good one."""

    noise_at_1m_m: float = 0.0012
    """Standard deviation of depth, which grows with the square of the range."""
    noise_grain_px: float = 3.0
    step_at_1m_m: float = 0.0015
    """The depth that one step of disparity makes."""
    warp: float = 0.001
    """Slow bending of flat surfaces, as a share of the range."""
    baseline_m: float = 0.05
    """From camera to projector, along x. What the projector cannot reach is a shadow with no depth."""
    edge_jitter_px: float = 0.6
    smoothing_px: float = 0.0
    """Stereo matching rounds creases and leaves points hanging between surfaces."""
    grazing_deg: float = 83.0
    """Surfaces that are turned further from the camera give no reading."""
    hole_share: float = 0.002
    colour_offset_px: tuple[float, float] = (0.5, 0.0)
    blind_border_px: int = 0
    max_range_m: float = 6.0
    cut_to_table: bool = False
    """As in data sets whose depth was filtered to the workspace."""
    exposure: float = 1.0
    white_balance: tuple[float, float, float] = (1.0, 1.0, 1.0)
    uneven_light: float = 0.03
    veil: float = 0.0
    """Glare that lifts the blacks, as a share of white."""
    blur_px: float = 0.55
    colour_noise: float = 1.5

    @classmethod
    def random(cls, rng: Rng, *, harsh: bool = True) -> Self:
        """Structured light or active stereo. `harsh` adds dim and tinted light, in which colours get hard to name."""
        stereo = rng.random() < 0.4
        warmth = rng.normal(0, 0.06 if harsh else 0.02)
        return cls(
            noise_at_1m_m=rng.uniform(0.001, 0.004) if stereo else rng.uniform(0.0005, 0.0018),
            noise_grain_px=rng.uniform(4, 12) if stereo else rng.uniform(1.5, 4),
            step_at_1m_m=rng.uniform(0.0005, 0.0015) if stereo else rng.uniform(0.002, 0.0032),
            warp=rng.uniform(0, 0.003),
            baseline_m=pick(rng, (-1, 1)) * rng.uniform(0.015, 0.075),
            edge_jitter_px=rng.uniform(0.4, 1.5),
            smoothing_px=rng.uniform(0.6, 2.0) if stereo else rng.uniform(0, 0.9),
            grazing_deg=rng.uniform(76, 87),
            hole_share=pick(rng, (0.0005, 0.003, 0.015)),
            colour_offset_px=(rng.normal(0, 1.6), rng.normal(0, 1.1)),
            blind_border_px=pick(rng, (0, 0, 10, 35)),
            max_range_m=rng.uniform(3, 8),
            cut_to_table=rng.random() < 0.2,
            exposure=rng.uniform(0.5, 1.3) if harsh else rng.uniform(0.9, 1.15),
            white_balance=(1 + warmth, 1 + rng.normal(0, 0.015), 1 - warmth),
            uneven_light=rng.uniform(0.02, 0.15 if harsh else 0.06),
            veil=rng.uniform(0, 0.14 if harsh else 0.04),
            blur_px=rng.uniform(0.5, 1.1 if harsh else 0.7),
            colour_noise=rng.uniform(0.5, 4 if harsh else 2),
        )

    def colour(self, rgb: Pixels, rng: Rng) -> Pixels:
        """A clean RGB render, as this sensor would give it."""
        shape = (rgb.shape[0], rgb.shape[1])
        light = self.exposure * (1 + self.uneven_light * clouds(rng, shape, (3, 4)))
        gains = cv2.merge([light * ((1 - self.veil) * gain) for gain in self.white_balance])
        picture = np.asarray(cv2.GaussianBlur(rgb, (5, 5), self.blur_px) * gains, np.float32)
        picture += (self.colour_noise * clouds(rng, shape, (shape[0] // 2, shape[1] // 2)) + 255 * self.veil)[..., None]
        return np.clip(picture, 0, 255, out=picture).astype(np.uint8)

    def depth(self, true_depth_m: Floats, rgb: Pixels, focal_px: float, lost: Bools, rng: Rng) -> Floats:
        """A reading in whole millimetres, 0 where there is none; `lost` marks pixels that return nothing."""
        shape = (true_depth_m.shape[0], true_depth_m.shape[1])
        depth = np.where(true_depth_m > 0, true_depth_m, np.float32(2 * self.max_range_m))
        lost = lost | self._shadows(depth, focal_px) | self._grazing(depth, focal_px, rng) | self._holes(rgb, rng)
        disparity = 1 / self._smoothed(depth)
        disparity *= 1 + self.warp * clouds(rng, shape, (4, 5))
        disparity += self.noise_at_1m_m * _grain(rng, shape, self.noise_grain_px)
        if self.step_at_1m_m:
            disparity = np.rint(disparity / self.step_at_1m_m) * self.step_at_1m_m
        depth = np.rint(1000 / np.maximum(disparity, 1e-3)) / 1000
        depth[lost | (depth > self.max_range_m)] = 0
        depth = self._misregistered(depth, rng)
        if border := self.blind_border_px:
            depth[:border] = depth[:, -border:] = depth[:, : border // 3] = 0
        return depth

    def _shadows(self, depth_m: Floats, focal_px: float) -> Bools:
        """A pixel is in shadow when one on the projector's side of it takes its column in the projector's view."""
        order = slice(None, None, -1 if self.baseline_m > 0 else 1)
        column = np.arange(depth_m.shape[1], dtype=np.float32) + focal_px * abs(self.baseline_m) / depth_m[:, order]
        return (column < np.maximum.accumulate(column, axis=1) - 0.5)[:, order]

    def _grazing(self, depth_m: Floats, focal_px: float, rng: Rng) -> Bools:
        slope = cv2.magnitude(cv2.Sobel(depth_m, -1, 1, 0), cv2.Sobel(depth_m, -1, 0, 1)) * (focal_px / 8) / depth_m
        is_steep = slope > np.tan(np.radians(self.grazing_deg))
        return is_steep & (_grain(rng, (slope.shape[0], slope.shape[1]), 6) > -0.2)

    def _holes(self, rgb: Pixels, rng: Rng) -> Bools:
        """Blotches, more of them on black surfaces and highlights."""
        shape = (rgb.shape[0], rgb.shape[1])
        if not self.hole_share:
            return np.zeros(shape, bool)
        grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
        risk = _grain(rng, shape, rng.uniform(5, 16)) + np.float32(0.9) * ((grey < 22) | (grey > 250))
        return risk > np.quantile(risk[::4, ::4], 1 - self.hole_share)

    def _smoothed(self, depth_m: Floats) -> Floats:
        if self.smoothing_px < 0.3:
            return depth_m
        blurred = cv2.GaussianBlur(depth_m, (0, 0), self.smoothing_px)
        return np.where(np.abs(blurred - depth_m) < _EDGE_STEP_M * self.smoothing_px / 2, blurred, depth_m)

    def _misregistered(self, depth_m: Floats, rng: Rng) -> Floats:
        height, width = shape = (depth_m.shape[0], depth_m.shape[1])
        right, down = self.colour_offset_px
        columns = np.arange(width, dtype=np.float32) - right + self.edge_jitter_px * _grain(rng, shape, 4)
        rows = np.arange(height, dtype=np.float32)[:, None] - down + self.edge_jitter_px * _grain(rng, shape, 4)
        return np.asarray(cv2.remap(depth_m, columns, rows, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE))


def _grain(rng: Rng, shape: tuple[int, int], size_px: float) -> Floats:
    return clouds(rng, shape, (max(2, int(shape[0] / size_px)), max(2, int(shape[1] / size_px))))
