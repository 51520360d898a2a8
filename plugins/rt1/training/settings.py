"""What `rt1 train` can be told."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from motorium.core import InvalidInput
from motorium.core.configuration import compose
from motorium.core.fields import Name, Positive, Record
from motorium.core.wire import validate
from motorium.plugins.rt1.model.architecture import Architecture


class Settings(Record):
    model: Architecture
    steps: Annotated[int, Field(ge=1, le=10**9)] | None
    """By default, enough to show each frame about twenty times."""
    batch: Annotated[int, Field(ge=1, le=8192)]
    """Windows of `model.history` frames."""
    learning_rate: Annotated[float, Field(gt=0, le=1)]
    weight_decay: Annotated[float, Field(ge=0, le=10)]
    seed: Annotated[int, Field(ge=0, lt=2**63)]
    mix: tuple[Positive, ...]
    """Each dataset's part of every batch. By default, in proportion to its frames."""
    cameras: tuple[Name, ...]
    instruction: str | None
    """For episodes that have none."""
    validation_share: Annotated[float, Field(gt=0, le=0.5)]
    save_every: Annotated[int, Field(ge=1)] | None
    """Steps between validations and saves. By default a twentieth of the run, and at most 250."""
    keep: Literal["best", "last"]
    """Which of the validated weights become the checkpoint."""
    shuffle_instructions: bool
    """A control: each window gets another episode's instruction."""
    cache: Path | None
    """Keeps the prepared frames for later runs. By default they are deleted at the end."""
    device: Literal["auto", "cpu", "cuda"]
    precision: Literal["auto", "fp32", "bf16"]
    threads: Annotated[int, Field(ge=1, le=1024)] | None


def read_settings(overrides: Sequence[str], model: Architecture | None = None) -> Settings:
    """The defaults after overrides. When fine-tuning, `model` stands in for the preset."""
    values = compose(Path(__file__).parent / "conf", overrides)
    if model:
        changed = [item.partition("=")[0].lstrip("+").split(".") for item in overrides]
        if ["model"] in changed:
            raise InvalidInput("--from keeps its checkpoint's architecture, so choose no `model`.")
        preset, values["model"] = values["model"], model.model_dump()
        for _, *keys, last in (path for path in changed if path[0] == "model" and path[1:]):
            source, target = preset, values["model"]
            for key in keys:
                source, target = (
                    part[int(key) if key.isdigit() else key] for part in (source, target)
                )
            target[last] = source[last]
    return validate(Settings, values, "The configuration")
