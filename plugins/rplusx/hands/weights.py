"""Google's MediaPipe hand models (Apache-2.0), fetched once into the user's cache."""

import hashlib
import io
import zipfile
from pathlib import Path
from typing import Literal

import platformdirs

from motorium.core import Unavailable
from motorium.core.data.files import replacing

Model = Literal["palm_detection", "hand_landmark"]

SOURCE = (
    "https://files.pythonhosted.org/packages/ad/83/"
    "56f760fecdc60de84c529d6c05c9dfc7d972617c6632bd254d5e021e5b16/"
    "mediapipe-0.10.21-cp311-cp311-manylinux_2_28_x86_64.whl"
)
"""The last release in which Google packed the models. None of its code is run."""
CHECKSUMS: dict[Model, str] = {
    "palm_detection": "1b14e9422c6ad006cde6581a46c8b90dd573c07ab7f3934b5589e7cea3f89a54",
    "hand_landmark": "11c272b891e1a99ab034208e23937a8008388cf11ed2a9d776ed3d01d0ba00e3",
}


def weights(model: Model) -> bytes:
    path = _path(model)
    if not (path.is_file() and _is_sound(model, path.read_bytes())):
        _download()
    return path.read_bytes()


def _path(model: Model) -> Path:
    return platformdirs.user_cache_path("motorium") / "hands" / f"{model}_full.tflite"


def _is_sound(model: Model, content: bytes) -> bool:
    return hashlib.sha256(content).hexdigest() == CHECKSUMS[model]


def _download() -> None:
    import httpx

    try:
        packed = httpx.get(SOURCE, follow_redirects=True, timeout=60).raise_for_status().content
        with zipfile.ZipFile(io.BytesIO(packed)) as wheel:
            files = {m: wheel.read(f"mediapipe/modules/{m}/{_path(m).name}") for m in CHECKSUMS}
    except (httpx.HTTPError, zipfile.BadZipFile, KeyError) as error:
        raise Unavailable(
            f"Cannot download the hand models ({type(error).__name__}). Connect once, or copy "
            f"{_path('hand_landmark').parent} from a machine that has."
        ) from None
    for model, content in files.items():
        if not _is_sound(model, content):
            raise Unavailable(f"The download of the model {model} fails its checksum. Try again.")
        with replacing(_path(model)) as scratch:
            scratch.write_bytes(content)
