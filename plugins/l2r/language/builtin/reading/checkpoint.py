"""The tagger's files: its heads, and what training changed in MiniLM at four bits a weight."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from motorium.core import InvalidInput
from motorium.core.data.files import read_json, replacing
from motorium.plugins.l2r.language.builtin.frames import ROLES, SLOTS
from motorium.plugins.l2r.language.builtin.reading.encoder import Array, Weights

SHIPPED = Path(__file__).parents[1] / "weights"
VERSION = 1
_LEVELS = 7
_LABELS = {"roles": list(ROLES)} | {slot: list(choices) for slot, choices in SLOTS.items()}


@dataclass(frozen=True)
class Config:
    base: str
    """The pretrained model."""
    most_doubt: float
    """The most probability that readings with another motion may have, short of a refusal."""
    vocabulary: dict[str, int]
    """How often each word came in a sample of the training text."""

    @classmethod
    def load(cls, folder: Path) -> Self:
        content = read_json(folder / "config.json")
        if content.pop("version", None) != VERSION or content.pop("labels", None) != _LABELS:
            raise InvalidInput(
                f"{folder} holds no translator of this release's format. "
                "Make one with `motorium l2r train`."
            )
        try:
            return cls(**content)
        except TypeError as error:
            raise InvalidInput(f"{folder / 'config.json'} is damaged: {error}.") from None

    def save(self, folder: Path) -> None:
        with replacing(folder / "config.json") as file:
            file.write_text(json.dumps({"version": VERSION, "labels": _LABELS} | asdict(self)))


def save_weights(folder: Path, tuned: Weights, base: Weights) -> None:
    stored: dict[str, np.ndarray] = {}
    for name, weight in tuned.items():
        if name not in base or weight.ndim == 1:
            stored[name] = weight
            continue
        change = weight - base[name]
        step = np.abs(change).max(axis=1, keepdims=True) / _LEVELS + 1e-12
        levels = (np.rint(change / step) + _LEVELS).astype(np.uint8)
        stored[f"{name}.step"] = step
        stored[f"{name}.change"] = levels[:, ::2] << 4 | levels[:, 1::2]
    with replacing(folder / "model.safetensors") as file:
        save_file(stored, file)
        file.chmod(0o644)


def load_weights(folder: Path, base: Weights) -> dict[str, Array]:
    try:
        stored = load_file(folder / "model.safetensors")
    except (OSError, SafetensorError) as error:
        raise InvalidInput(f"Cannot read the translator's weights in {folder}: {error}.") from None
    weights = dict(base)
    for name in base:
        if (packed := stored.pop(f"{name}.change", None)) is not None:
            levels = np.stack([packed >> 4, packed & 15], axis=-1).reshape(base[name].shape)
            change = (levels.astype(np.float32) - _LEVELS) * stored.pop(f"{name}.step")
            weights[name] = base[name] + change
    return weights | stored
