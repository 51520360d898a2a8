"""Episodes, as every dataset format gives them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from motorium.core.data.channels import ChannelMap
from motorium.core.errors import InvalidInput

Pixels = NDArray[np.uint8]


@dataclass(frozen=True)
class Episode:
    name: str
    """Where it is, for messages."""
    instruction: str
    """That of its first step. Empty if it has none."""
    columns: Mapping[str, NDArray[Any]]
    """Numbers, one row a step. The actions are `action`."""
    frames: Callable[[str], Iterator[Pixels]]
    """A camera's pictures, one a step, decoded as they are asked for."""


class Dataset(Protocol):
    """Episodes on disk. Only one is in memory at a time."""

    root: Path
    cameras: tuple[str, ...]
    channels: ChannelMap | None
    """Absent if the dataset does not say what its actions mean."""
    rate: float | None
    """Steps a second, if the format states it."""
    count: int
    """The episodes that are there."""
    gaps: list[str]
    """What its index lists and its folder lacks, in words."""

    def __iter__(self) -> Iterator[Episode]: ...


def open_dataset(path: Path) -> Dataset:
    """The LeRobot (v2.0, v2.1 or v3) or RLDS dataset in a folder."""
    if not path.is_dir():
        raise InvalidInput(f"{path} is not a folder. Give a LeRobot or RLDS dataset's folder.")
    if (path / "meta/info.json").exists():
        from motorium.core.data.lerobot import LeRobotDataset

        return LeRobotDataset(path)
    versions = sorted(path.glob("*/dataset_info.json"), key=lambda p: _version(p.parent.name))
    if (path / "dataset_info.json").exists() or versions:
        from motorium.core.data.rlds import RldsDataset

        return RldsDataset(
            path, path if (path / "dataset_info.json").exists() else versions[-1].parent
        )
    raise InvalidInput(
        f"{path} is not a dataset: it has neither LeRobot's meta/info.json nor RLDS's "
        "dataset_info.json."
    )


def _version(name: str) -> list[str]:
    return [part.zfill(9) for part in name.split(".")]
