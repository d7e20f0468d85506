"""Decoding colour and depth images. The format is told by the content, never by the file's name."""

import io
import math
import struct
import tokenize
import zipfile
import zlib
from collections.abc import Callable
from importlib import import_module
from typing import IO

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from whichone.base.arrays import Pixels
from whichone.base.errors import InputError, TooLargeError
from whichone.frames.checks import MAX_COLOUR_PIXELS, MAX_DEPTH_PIXELS, check_size, own_rgb
from whichone.frames.sources import File

# Pillow's readers by a file's first bytes. `Image.open` would print its own warning about size before ours.
_READERS = {
    b"\x89PNG": "Png",
    b"\xff\xd8": "Jpeg",
    b"RIFF": "WebP",
    b"II*": "Tiff",
    b"MM\0": "Tiff",
    b"BM": "Bmp",
    b"P5": "Ppm",
    b"P6": "Ppm",
}
_HEIF_BRANDS = (b"ftyphei", b"ftyphev", b"ftypmif1", b"ftypmsf1")
_DEPTH_MODES = ("I;16", "I;16B", "I;16L", "I", "F")
_DEPTH_KEYS = ("depth", "depth_m", "depth_image")
_BUILT_IN = (OSError, ValueError, SyntaxError, EOFError, TypeError, OverflowError, IndexError, RuntimeError)
_DAMAGE = (*_BUILT_IN, struct.error, zlib.error)
_ARRAY_DAMAGE = (*_DAMAGE, zipfile.BadZipFile, tokenize.TokenError)


def decode_colour(file: File) -> Pixels:
    image = _decode(file, "a PNG, JPEG, HEIC, WebP or TIFF image", MAX_COLOUR_PIXELS)
    if image.mode in ("I", "F"):
        raise InputError(f"{file.name} holds 32-bit values, as depth does; were colour and depth swapped?")
    # Pillow keeps only the high bytes of 16-bit colour, which are dark where a sensor fills 14 bits or fewer.
    if image.mode in ("RGB", "RGBA") and image.format in ("PNG", "TIFF") and np.asarray(image)[..., :3].max() < 64:
        import cv2

        deep = cv2.imdecode(np.frombuffer(file.data, np.uint8), cv2.IMREAD_COLOR | cv2.IMREAD_ANYDEPTH)
        if deep is not None and deep.dtype == np.uint16:
            return own_rgb(deep[..., ::-1])
    return own_rgb(image)


def decode_depth(file: File) -> NDArray:
    """The stored values, in the file's own unit and type."""
    if file.data.startswith((np.lib.format.MAGIC_PREFIX, b"PK")):
        return _decode_array(file)
    image = _decode(file, "a 16-bit PNG or TIFF image, .npy or .npz", MAX_DEPTH_PIXELS)
    if image.mode in _DEPTH_MODES:
        return np.asarray(image)
    if image.mode in ("1", "L", "LA"):
        raise InputError(f"{file.name} is 8-bit, too coarse for depth; save the raw depth as 16-bit PNG or .npy")
    raise InputError(
        f"{file.name} is a colour image, not depth: it is colourised, or colour and depth were swapped; "
        "give the raw depth as 16-bit PNG or .npy"
    )


def _decode(file: File, wanted: str, max_pixels: int) -> Image.Image:
    if file.data.startswith((b"ply\n", b"ply\r")):
        raise InputError(
            f"{file.name} is a PLY cloud or mesh, which has no rows and columns of pixels; give the colour image with "
            "--depth and --camera, or an organised, coloured .pcd"
        )
    reader = _reader_for(file.data)
    if reader is None:
        raise InputError(f"{file.name} is not {wanted}; check that it is the right file")
    try:
        image = reader(io.BytesIO(file.data))
        check_size(file.name, image.width, image.height, max_pixels)
        image.load()
        ImageOps.exif_transpose(image, in_place=True)
    except InputError:
        raise
    except Image.DecompressionBombError:  # the TIFF reader checks the size before we can
        raise TooLargeError(f"{file.name} is over the limit of {max_pixels // 10**6} megapixels; shrink it") from None
    except _DAMAGE as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{file.name} is truncated or damaged ({cause}); copy or save it again") from None
    return image


def _reader_for(data: bytes) -> Callable[[IO[bytes]], Image.Image] | None:
    if data.startswith(_HEIF_BRANDS, 4):
        from pi_heif import HeifImageFile

        return HeifImageFile
    name = next((name for magic, name in _READERS.items() if data.startswith(magic)), None)
    return None if name is None else getattr(import_module(f"PIL.{name}ImagePlugin"), f"{name}ImageFile")


def _decode_array(file: File) -> NDArray:
    try:
        if not file.data.startswith(b"PK"):
            return _read_npy(file.name, io.BytesIO(file.data))
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive, archive.open(_depth_member(file, archive)) as member:
            return _read_npy(file.name, member)
    except InputError:
        raise
    except _ARRAY_DAMAGE:
        raise InputError(f"{file.name} is a truncated or damaged NumPy file; copy or save it again") from None


def _depth_member(file: File, archive: zipfile.ZipFile) -> str:
    members = archive.namelist()
    named = [member for member in members if member.lower().removesuffix(".npy") in _DEPTH_KEYS]
    if len(chosen := named or members) != 1:
        keys = ", ".join(member.removesuffix(".npy") for member in members[:10])
        raise InputError(f"{file.name} holds the arrays [{keys}]; save exactly one under the key 'depth'")
    return chosen[0]


def _read_npy(name: str, stream: IO[bytes]) -> NDArray:
    """The header is checked first, since NumPy allocates whatever it claims."""
    npy = np.lib.format
    read_header = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
    shape, _, dtype = read_header(stream)
    sides = [side for side in shape if side != 1]
    if dtype.kind not in "uif" or len(sides) != 2 or math.prod(shape) == 0:
        raise InputError(f"{name} holds {dtype} of shape {shape}; depth is one number a pixel, as (height, width)")
    if dtype.itemsize == 1:
        raise InputError(f"{name} is 8-bit, too coarse for depth; save the raw depth as uint16 or float32")
    check_size(name, sides[1], sides[0], MAX_DEPTH_PIXELS)
    stream.seek(0)
    return npy.read_array(stream, allow_pickle=False).reshape(sides)
