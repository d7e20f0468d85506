"""A window of a frame at the size that a network takes, and the way back to the frame's own pixels."""

from dataclasses import dataclass

import cv2
import numpy as np

from whichone.base.arrays import Floats, Pixels
from whichone.frames import Frame
from whichone.perception.objects import Box


@dataclass(frozen=True)
class Patch:
    """Its cost depends on its own size alone, however large the frame."""

    window: tuple[float, float, float, float]
    """(x0, y0, x1, y1) in the frame; it may reach past the edges, where all is zero."""
    width: int
    height: int

    @property
    def steps(self) -> Floats:
        """The frame's pixels to one of the patch's, across and down."""
        return np.subtract(self.window[2:], self.window[:2]) / (self.width, self.height)

    def planes(self, frame: Frame) -> Floats:
        """(5, height, width): red, green, blue, depth, and the angle that a pixel spans; without depth, two are 0."""
        planes = np.zeros((5, self.height, self.width), np.float32)
        planes[:3] = self.colour(frame.rgb).transpose(2, 0, 1)
        if frame.depth_m is not None and frame.camera:
            planes[3] = self.depth(frame.depth_m)
            planes[4] = np.sqrt(self.steps.prod() / (frame.camera.fx * frame.camera.fy))
        return planes

    def colour(self, rgb: Pixels) -> Pixels:
        if self.steps.min() < 1.5:
            return self.sample(rgb, cv2.INTER_LINEAR)
        finer = Patch(self.window, 2 * self.width, 2 * self.height).sample(rgb, cv2.INTER_LINEAR)
        return np.asarray(cv2.resize(finer, (self.width, self.height), interpolation=cv2.INTER_AREA), np.uint8)

    def depth(self, depth_m: Floats) -> Floats:
        """Interpolated along surfaces, but not across their edges."""
        smooth, nearest = self.sample(depth_m, cv2.INTER_LINEAR), self.sample(depth_m, cv2.INTER_NEAREST)
        return np.where(np.abs(smooth - nearest) < 0.005 * nearest, smooth, nearest)

    def sample(self, image: np.ndarray, interpolation: int) -> np.ndarray:
        matrix = np.column_stack([np.diag(self.steps), self.window[:2] + self.steps / 2 - 0.5])
        return cv2.warpAffine(image, matrix, (self.width, self.height), flags=interpolation | cv2.WARP_INVERSE_MAP)

    def in_frame(self, values: Floats, box: Box) -> Floats:
        """Values over the patch, interpolated at the frame's pixels in `box`."""
        start = (np.subtract(box[:2], self.window[:2]) + 0.5) / self.steps - 0.5
        resampled = cv2.warpAffine(
            values,
            np.column_stack([np.diag(1 / self.steps), start]),
            (box[2] - box[0], box[3] - box[1]),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        return np.asarray(resampled, np.float32)

    def frame_box(self, box: Box, frame_shape: tuple[int, int]) -> Box:
        """The frame's pixels that a box of the patch's pixels covers."""
        corners = np.reshape(box, (2, 2)) * self.steps + self.window[:2]
        x0, y0, x1, y1 = np.clip([np.floor(corners[0]), np.ceil(corners[1])], 0, frame_shape[::-1]).astype(int).flat
        return int(x0), int(y0), int(x1), int(y1)
