"""Image fields: PNG or JPEG in JSON, and also raw pixels in msgpack."""

import base64
import io
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import PlainSerializer, PlainValidator, SerializationInfo, WithJsonSchema

MAX_PIXELS = 4096 * 4096
MILLIMETRES = 1000.0


def _decode(value: Any, raw_dtype: str) -> NDArray[Any]:
    if isinstance(value, np.ndarray):
        return value
    if isinstance(value, dict) and value.keys() == {"shape", "data"}:
        try:
            return np.frombuffer(value["data"], raw_dtype).reshape(value["shape"])
        except (TypeError, ValueError, OverflowError):
            raise ValueError("the raw pixels do not fill their shape") from None
    from PIL import Image

    try:
        file = io.BytesIO(base64.b64decode(value) if isinstance(value, str) else value)
        image = Image.open(file, formats=["PNG", "JPEG"])
        if image.width * image.height <= MAX_PIXELS:
            return np.asarray(image.convert("RGB") if raw_dtype == "u1" else image)
    except Image.DecompressionBombError:
        pass
    except (OSError, SyntaxError, TypeError, ValueError):
        raise ValueError("must be a whole PNG or JPEG file, in base64 when in JSON") from None
    raise ValueError(f"has more than {MAX_PIXELS} pixels")


def _encode(pixels: NDArray[Any], info: SerializationInfo) -> Any:
    if not info.mode_is_json():
        return {"shape": list(pixels.shape), "data": pixels.tobytes()}
    from PIL import Image

    if pixels.dtype.kind == "f":
        millimetres = np.rint(pixels * MILLIMETRES)
        pixels = np.where(millimetres <= 0xFFFF, millimetres, 0).astype(np.uint16)
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG", compress_level=1)
    return base64.b64encode(file.getvalue()).decode()


def _colour(value: Any) -> NDArray[np.uint8]:
    pixels = _decode(value, "u1")
    if pixels.dtype != np.uint8 or pixels.ndim != 3 or pixels.shape[2] != 3 or not pixels.size:
        raise ValueError("must be height x width x 3 bytes")
    return pixels


def _depth(value: Any) -> NDArray[np.float32]:
    pixels = _decode(value, "<f4")
    if pixels.dtype == np.uint16:
        pixels = pixels / MILLIMETRES
    if pixels.dtype.kind != "f" or pixels.ndim != 2 or not pixels.size:
        raise ValueError("must be a 16-bit PNG in millimetres, or height x width floats in metres")
    if not (np.isfinite(pixels).all() and pixels.min() >= 0):
        raise ValueError("must be finite and not negative; 0 marks a pixel with no reading")
    return pixels.astype("<f4", copy=False)


_FILE = WithJsonSchema({"type": "string", "contentEncoding": "base64"})
Colour = Annotated[NDArray[np.uint8], PlainValidator(_colour), PlainSerializer(_encode), _FILE]
Depth = Annotated[NDArray[np.float32], PlainValidator(_depth), PlainSerializer(_encode), _FILE]
