"""Decodes colour and depth pictures, and brings them to one size."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from motorium.core.errors import InvalidInput, TooLarge
from motorium.plugins.rplusx.recordings.faults import Damaged
from motorium.plugins.rplusx.recordings.lenses import Size
from motorium.plugins.rplusx.recordings.members import Member, read_member, short_name

Pixels = NDArray[np.uint8]
Metres = NDArray[np.float32]

MAX_SIDE = 8192


def check_size(size: Size, subject: object) -> None:
    if max(size) > MAX_SIDE:
        raise TooLarge(
            f"{subject} is {size[0]} x {size[1]} pixels, and the limit is {MAX_SIDE} a side. "
            "Shrink it."
        )


def fitted(size: tuple[float, float], longest: int) -> Size:
    """The size with the same shape and no side over `longest`."""
    scale = min(longest / max(size), 1)
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)


def size_of(pixels: NDArray[Any]) -> Size:
    return pixels.shape[1], pixels.shape[0]


def shrunk(picture: Image.Image, longest: int) -> Pixels:
    size = fitted(picture.size, longest)
    draft = picture.draft("RGB", size)  # A JPEG decodes straight to a half, a quarter or an eighth.
    colour = picture if picture.mode == "RGB" else picture.convert("RGB")
    return np.array(colour.resize(size, Image.Resampling.HAMMING, draft[1] if draft else None))


def read_colour(file: Member, longest: int) -> tuple[Pixels, Size]:
    """The shrunk picture and its full size."""
    with opened(read_member(file), file) as picture:
        full = picture.size
        return shrunk(picture, longest), full


def read_depth(file: Member) -> NDArray[np.uint16]:
    with opened(read_member(file), file) as picture:
        if picture.mode != "I;16":
            raise InvalidInput(
                f"{file} is not a 16-bit grey PNG, so its depths have no known unit. "
                "Save the sensor's own values, not a picture made for viewing."
            )
        return np.asarray(picture)


def read_grey(file: Member) -> Pixels:
    with opened(read_member(file), file) as picture:
        return np.asarray(picture.convert("L"))


def metres(depth: NDArray[Any], unit: float, size: Size) -> Metres:
    """Depth at this size. Each pixel takes the nearest reading, so that edges stay sharp."""
    if size_of(depth) != size:
        columns, rows = (
            ((np.arange(new) + 0.5) * old / new).astype(np.intp)
            for old, new in zip(size_of(depth), size, strict=True)
        )
        depth = depth.take(columns, axis=1).take(rows, axis=0)
    return np.multiply(depth, unit, dtype=np.float32)


def confident(depth: NDArray[Any], confidence: Pixels, file: Member) -> NDArray[Any]:
    """Drops what ARKit grades 0 of 2: mostly guesses, blurred across edges."""
    if confidence.size != depth.size:
        raise Damaged(f"{short_name(file)} is not the size of its depth picture")
    return np.where(confidence.reshape(depth.shape) > 0, depth, 0)


def check_same_view(depth: Size, colour: Size, subject: object) -> None:
    if abs(depth[0] * colour[1] / (depth[1] * colour[0]) - 1) > 0.02:
        raise InvalidInput(
            f"{subject} is {depth[0]} x {depth[1]} and its colour picture is {colour[0]} x "
            f"{colour[1]}, so they do not show one view. Save depth registered to colour."
        )


@contextmanager
def opened(data: bytes, file: Member) -> Iterator[Image.Image]:
    """A picture, of which only the header is read so far."""
    try:
        with Image.open(io.BytesIO(data), formats=["PNG", "JPEG"]) as picture:
            check_size(picture.size, file)
            yield picture
    except InvalidInput:
        raise
    except Image.DecompressionBombError:
        raise TooLarge(f"{file} is past the limit of {MAX_SIDE} pixels a side.") from None
    except (OSError, SyntaxError, ValueError):
        raise Damaged(f"{short_name(file)} is not a whole PNG or JPEG picture") from None
