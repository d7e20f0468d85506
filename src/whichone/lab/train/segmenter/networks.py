"""The two small U-Nets of perception. Both take the planes that `perception.patches` cuts from a frame."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from whichone.lab.train.loop import fast_precision
from whichone.perception.grouping import EMBEDDING

FEATURES = 15
PIXELS_PER_UNIT = 32
"""The first two numbers of an embedding are a place in the image, in these units."""


def features(planes: Tensor) -> Tensor:
    """From red, green, blue, depth, height and the angle of a pixel to values near 1 that do not depend on range."""
    colour, depth, height, pixel_angle = planes[:, :3] / 255, planes[:, 3:4], planes[:, 4:5], planes[:, 5:6]
    valid = (depth > 0).float()
    pixel_m = depth * pixel_angle + 1e-6
    depth_steps, height_steps = (_steps(plane, valid) for plane in (depth, height))
    slopes = depth_steps / pixel_m
    facing = torch.rsqrt(1 + (slopes * slopes).sum(dim=1, keepdim=True))
    geometry = [
        valid,
        torch.tanh(height / 0.012),
        torch.tanh(height / 0.15) * 2,
        torch.log(pixel_m / 0.003),
        facing,
        slopes * facing * 2,
        torch.tanh(height_steps / pixel_m * facing) * 2,
        torch.tanh(depth_steps / 0.025) * 2,
    ]
    brightness = torch.log(colour.mean(dim=1, keepdim=True) + 0.04) + 1
    return torch.cat([colour * 4 - 2, brightness, torch.cat(geometry, dim=1) * valid], dim=1)


def _steps(plane: Tensor, valid: Tensor) -> Tensor:
    """The change to the next pixel on the right and below; 0 where either has no reading."""
    across = (plane[..., 1:] - plane[..., :-1]) * valid[..., 1:]
    down = (plane[..., 1:, :] - plane[..., :-1, :]) * valid[..., 1:, :]
    return torch.cat([functional.pad(across, (0, 1)), functional.pad(down, (0, 0, 0, 1))], dim=1)


def _convolution(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False), nn.BatchNorm2d(outputs)
    )


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.update = nn.Sequential(_convolution(width, width), nn.ReLU(inplace=True), _convolution(width, width))

    def forward(self, x: Tensor) -> Tensor:
        return functional.relu(x + self.update(x))


class _UNet(nn.Module):
    """Halves the image once for each width, and answers at half the size of its input."""

    def __init__(self, widths: Sequence[int], blocks: Sequence[int], outputs: int) -> None:
        super().__init__()
        # Sixteen inputs suit the processor's vector units.
        self.down = nn.ModuleList(
            nn.Sequential(
                _convolution(inputs, width, 4 if level == 0 else 3, stride=2),
                nn.ReLU(inplace=True),
                *(_Residual(width) for _ in range(count)),
            )
            for level, ((inputs, width), count) in enumerate(
                zip(pairwise([FEATURES + 1, *widths]), blocks, strict=True)
            )
        )
        self.narrow = nn.ModuleList(_convolution(wide, width, 1) for width, wide in pairwise(widths))
        self.up = nn.ModuleList(_convolution(width, width) for width in widths[:-1])
        self.head = nn.Conv2d(widths[0], outputs, 1)

    def forward(self, x: Tensor) -> Tensor:
        levels = []
        with self._fast():
            x = x.contiguous(memory_format=torch.channels_last)
            for down in self.down:
                x = down(x)
                levels.append(x)
        for level in reversed(range(len(self.up))):
            with self._fast():
                x = self.narrow[level](x)
            # Autocast would widen this sum, the largest array of all, to float32.
            x = levels[level] + functional.interpolate(x, scale_factor=2.0, mode="bilinear")
            with self._fast():
                x = functional.relu(self.up[level](functional.relu(x)))
        return self.head(x.float())

    def _fast(self) -> AbstractContextManager[object]:
        return fast_precision() if self.training else nullcontext()


class SegmenterNet(nn.Module):
    """Says which pixels show an object, and embeds each 2x2 cell so that the cells of one object lie close."""

    def __init__(self) -> None:
        super().__init__()
        self.unet = _UNet((32, 64, 96, 128, 160), (0, 1, 1, 1, 2), 4 + 1 + 2 * EMBEDDING)

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Foreground logits at full size. For each cell: the logit of the IoU of the object that would grow from it,
        its embedding, and the weights of the squared differences by which it measures the distance to other cells."""
        x = self.unet(torch.cat([features(planes), torch.ones_like(planes[:, :1])], dim=1))
        foreground, quality, offsets, weights = x.split([4, 1, EMBEDDING, EMBEDDING], dim=1)
        ones = torch.ones_like(quality)
        places = torch.cat([ones.cumsum(dim=3), ones.cumsum(dim=2)], dim=1) * (2 / PIXELS_PER_UNIT)
        embedding = torch.cat([offsets[:, :2] + places, offsets[:, 2:]], dim=1)
        return functional.pixel_shuffle(foreground, 2), quality, embedding, torch.exp(4 * torch.tanh(weights / 4))


class OutlinerNet(nn.Module):
    """Gives the logits of the mask of the object in a box, which a seventh plane marks. Depth may be all zeros."""

    def __init__(self) -> None:
        super().__init__()
        self.unet = _UNet((32, 48, 64, 96), (0, 1, 1, 2), 4)

    def forward(self, planes: Tensor) -> Tensor:
        return functional.pixel_shuffle(self.unet(torch.cat([features(planes), planes[:, 6:] * 2 - 1], dim=1)), 2)
