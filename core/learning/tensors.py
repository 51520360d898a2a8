"""Named tensors in a safetensors file."""

from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from motorium.core.data.files import replacing
from motorium.core.errors import InvalidInput


def write_tensors(tensors: dict[str, torch.Tensor], path: Path) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(save({name: t.cpu().contiguous() for name, t in tensors.items()}))


def read_tensors(path: Path) -> dict[str, torch.Tensor]:
    try:
        return load_file(path)
    except (SafetensorError, OSError) as error:
        raise InvalidInput(f"{path} is missing or damaged ({error}).") from None
