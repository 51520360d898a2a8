"""A trained policy on disk: `config.json` and `model.safetensors` in one folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import torch
from pydantic import Field

from motorium.core import InvalidInput
from motorium.core.data.channels import ChannelMap
from motorium.core.data.files import read_json, replacing
from motorium.core.fields import Name, Record
from motorium.core.learning.tensors import read_tensors, write_tensors
from motorium.core.wire import validate
from motorium.plugins.rt1.model.architecture import Architecture
from motorium.plugins.rt1.model.network import Network

VERSION = 1
CONFIG, WEIGHTS = "config.json", "model.safetensors"
SHIPPED = Path(__file__).parent / "weights"


class Card(Record):
    """All about a checkpoint but its weights."""

    version: int = VERSION
    architecture: Architecture
    cameras: tuple[Name, ...]
    dimensions: Annotated[int, Field(ge=2, le=512)]
    """Of an action, with the mode."""
    channels: ChannelMap | None
    """Absent if the data did not say what its actions mean."""
    judges_affordance: bool
    instructions: tuple[str, ...]
    """A spread of those that it was trained on."""


@dataclass(frozen=True)
class Checkpoint:
    card: Card
    network: Network
    meanings: torch.Tensor
    """The sentence vectors of the card's instructions."""

    def save(self, folder: Path) -> None:
        tensors = self.network.state_dict() | {"meanings": self.meanings.half()}
        with replacing(folder / CONFIG) as scratch:
            scratch.write_text(self.card.model_dump_json(indent=1) + "\n", encoding="utf-8")
        write_tensors(tensors, folder / WEIGHTS)

    @classmethod
    def load(cls, source: Path) -> "Checkpoint":
        """`source` is a folder, or the name of shipped weights."""
        folder = locate(source)
        stored = read_json(folder / CONFIG)
        if stored.get("version") != VERSION:
            raise InvalidInput(
                f"{folder / CONFIG} has format version {stored.get('version')}. "
                f"This release reads RT-1 checkpoints of version {VERSION}."
            )
        card = validate(Card, stored, str(folder / CONFIG))
        tensors = read_tensors(folder / WEIGHTS)
        network = Network(card.architecture, card.dimensions)
        try:
            meanings = tensors.pop("meanings").float()
            network.load_state_dict(tensors)
        except (KeyError, RuntimeError):
            raise InvalidInput(f"{folder / WEIGHTS} does not fit the {CONFIG} beside it.") from None
        return cls(card, network.eval(), meanings)


def locate(source: Path) -> Path:
    """The folder of a checkpoint that is given by its folder, one of its files or its name."""
    source = source.expanduser()
    for folder in (source.parent if source.is_file() else source, SHIPPED / source):
        if (folder / CONFIG).is_file():
            return folder
    shipped = ", ".join(sorted(path.parent.name for path in SHIPPED.glob(f"*/{CONFIG}")))
    raise InvalidInput(
        f"{source} is not a checkpoint: it has no {CONFIG}. Give the --out folder of `rt1 train`, "
        f"or the shipped weights: {shipped}."
    )
