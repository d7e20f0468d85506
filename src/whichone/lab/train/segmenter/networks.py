"""The two small U-Nets of perception. Both take the planes that `perception.patches` cuts from a frame."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from whichone.lab.train.loop import fast_precision
from whichone.lab.train.segmenter.chance import smoothed
from whichone.perception.grouping import EMBEDDING
from whichone.perception.labels import Label

FEATURES = 15
PIXELS_PER_UNIT = 32
"""The first two numbers of an embedding are a place in the image, in these units."""


def features(planes: Tensor) -> Tensor:
    """From red, green, blue, depth and the angle of a pixel to values near 1 that hardly depend on range."""
    colour, depth, pixel_angle = planes[:, :3] / 255, planes[:, 3:4], planes[:, 4:5]
    read = (depth > 0).float()
    # Sparse depth has no neighbours to take a slope from, so the gaps are filled first.
    depth = torch.where(depth > 0, depth, smoothed(depth, 2) / (smoothed(read, 2) + 1e-6))
    valid = (depth > 0).float()
    pixel_m = depth * pixel_angle + 1e-6
    slopes = _steps(depth, valid) / pixel_m
    facing = torch.rsqrt(1 + (slopes * slopes).sum(dim=1, keepdim=True))
    # Inverse depth is linear over a plane, so this is how many pixels a thing stands out of its surroundings.
    nearness = valid / (depth + 1e-6)
    relief = [
        (1 - depth * smoothed(nearness, cell) / (smoothed(valid, cell) + 1e-6)) / (pixel_angle + 1e-6) / cell
        for cell in (4, 16)
    ]
    geometry = [
        read,
        valid,
        torch.log(depth + 1e-3),
        torch.log(pixel_m / 0.003),
        facing,
        slopes * facing * 2,
        torch.tanh(slopes / 8) * 2,
        torch.tanh(torch.cat(relief, dim=1) * 2) * 2,
    ]
    brightness = torch.log(colour.mean(dim=1, keepdim=True) + 0.04) + 1
    return torch.cat([colour * 4 - 2, brightness, torch.cat(geometry, dim=1) * valid], dim=1)


def _steps(plane: Tensor, valid: Tensor) -> Tensor:
    """The change to the next pixel on the right and below; 0 where that has no reading."""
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


class _Attention(nn.Module):
    """Lets each cell see the whole image: a piece of an arm is known by the rest of it."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.project, self.merge = _convolution(width, 3 * width, 1), _convolution(width, width, 1)

    def forward(self, x: Tensor) -> Tensor:
        query, key, value = self.project(x).flatten(2).unflatten(1, (3, -1, 32)).unbind(1)
        seen = value @ (key.transpose(2, 3) @ query / 32**0.5).softmax(dim=2)
        return x + self.merge(seen.reshape(x.shape))


class _UNet(nn.Module):
    """Halves the image once for each width, and gives features at a half and at a quarter of its size."""

    def __init__(self, widths: Sequence[int], blocks: Sequence[int], *, attends: bool = False) -> None:
        super().__init__()
        # Sixteen inputs suit the processor's vector units.
        self.down = nn.ModuleList(
            nn.Sequential(
                _convolution(inputs, width, 4 if level == 0 else 3, stride=2),
                nn.ReLU(inplace=True),
                *(
                    nn.Sequential(_Residual(width), *[_Attention(width)] * (attends and width == widths[-1]))
                    for _ in range(count)
                ),
            )
            for level, ((inputs, width), count) in enumerate(
                zip(pairwise([FEATURES + 1, *widths]), blocks, strict=True)
            )
        )
        self.narrow = nn.ModuleList(_convolution(wide, width, 1) for width, wide in pairwise(widths))
        self.up = nn.ModuleList(_convolution(width, width) for width in widths[:-1])

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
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
                x = levels[level] = functional.relu(self.up[level](functional.relu(x)))
        return levels[0], levels[1]

    def _fast(self) -> AbstractContextManager[object]:
        return fast_precision() if self.training else nullcontext()


class SegmenterNet(nn.Module):
    """Says what each pixel shows, and embeds each 2x2 cell so that the cells of one object lie close."""

    def __init__(self) -> None:
        super().__init__()
        self.unet = _UNet((32, 64, 96, 144, 192), (0, 1, 2, 2, 3), attends=True)
        self.head, self.label_head = nn.Conv2d(32, 4 + 1 + 2 * EMBEDDING, 1), nn.Conv2d(64, len(Label) + 3, 1)

    def forward(self, planes: Tensor) -> tuple[Tensor, ...]:
        """Foreground logits at full size. For each cell: the logit of the IoU of the object that would grow from it,
        its embedding, and the weights of the squared differences by which it measures the distance to other cells.
        For each 4x4 pixels: the logits of the labels, and of being level, clear and held."""
        fine, coarse = self.unet(torch.cat([features(planes), torch.ones_like(planes[:, :1])], dim=1))
        foreground, quality, offsets, weights = self.head(fine.float()).split([4, 1, EMBEDDING, EMBEDDING], dim=1)
        ones = torch.ones_like(quality)
        places = torch.cat([ones.cumsum(dim=3), ones.cumsum(dim=2)], dim=1) * (2 / PIXELS_PER_UNIT)
        embedding = torch.cat([offsets[:, :2] + places, offsets[:, 2:]], dim=1)
        weights = torch.exp(4 * torch.tanh(weights / 4))
        labels, flags = self.label_head(coarse.float()).split([len(Label), 3], dim=1)
        return functional.pixel_shuffle(foreground, 2), quality, embedding, weights, labels, flags


class OutlinerNet(nn.Module):
    """Gives the logits of the mask of the object in a box, which a sixth plane marks. Depth may be all zeros."""

    def __init__(self) -> None:
        super().__init__()
        self.unet = _UNet((32, 48, 64, 96), (0, 1, 1, 2))
        self.head = nn.Conv2d(32, 4, 1)

    def forward(self, planes: Tensor) -> Tensor:
        fine, _ = self.unet(torch.cat([features(planes), planes[:, 5:] * 2 - 1], dim=1))
        return functional.pixel_shuffle(self.head(fine.float()), 2)
