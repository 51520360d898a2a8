"""The shape of a network, and the spaces that it knows."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import Field

from motorium.core import InvalidInput
from motorium.core.data.files import read_json
from motorium.core.fields import Name, Record
from motorium.core.wire import validate
from motorium.plugins.codesign.spaces.space import Space

VERSION = 1
CONFIG, WEIGHTS = "config.json", "model.safetensors"
SHIPPED = Path(__file__).parent.parent / "weights"


class Layout(Record):
    """What the weights assume of a space."""

    joints: tuple[Name, ...]
    choices: dict[Name, str]

    @classmethod
    def of(cls, space: Space) -> Self:
        return cls(joints=space.joints, choices={k: str(v) for k, v in space.choices.items()})


class Architecture(Record):
    version: int = VERSION
    width: Annotated[int, Field(ge=16, le=2048, multiple_of=16)] = 128
    layers: Annotated[int, Field(ge=1, le=48)] = 6
    heads: Annotated[int, Field(ge=1, le=16)] = 4
    spaces: dict[Name, Layout]

    @classmethod
    def read(cls, folder: Path) -> Self:
        if not (folder / CONFIG).is_file():
            raise InvalidInput(
                f"{folder} is not a checkpoint: it has no {CONFIG}. "
                "Give the --out folder of `codesign train`."
            )
        stored = read_json(folder / CONFIG)
        if stored.get("version") != VERSION:
            raise InvalidInput(
                f"{folder / CONFIG} has format version {stored.get('version')}. "
                f"This release reads co-design checkpoints of version {VERSION}."
            )
        return validate(cls, stored, str(folder / CONFIG))

    def knows(self, name: str, space: Space) -> bool:
        return self.spaces.get(name) == Layout.of(space)
