"""A clip of one action, and its file in a library."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from motorium.core import InvalidInput
from motorium.core.data.files import replacing
from motorium.core.fields import Floats, Record
from motorium.core.language.encoder import Vectors
from motorium.plugins.rplusx.demonstration import Demonstration
from motorium.plugins.rplusx.effects import Effect
from motorium.plugins.rplusx.hands.gripper import Kind
from motorium.plugins.rplusx.paths import GripperPath
from motorium.plugins.rplusx.things import Thing

Role = Literal["thing", "source", "place", "scene", "hands"]
"""What is touched, what that is in or on at first and at last, the whole view, and the hands."""

_T = TypeVar("_T", Thing, GripperPath, "Stills")


class Facts(Record):
    video: str
    """The recording's own name, without its folder."""
    start: float
    end: float
    """Seconds into the recording."""
    kind: Kind | None = None
    effects: tuple[Effect, ...] = ()
    contact: tuple[int, int, int] | None = None
    """A demonstration's first, arrival and last rows."""
    shortfall: str | None = None
    """Why a robot cannot copy it."""


@dataclass(frozen=True)
class Stills:
    """A few frames, for people and chat models to look at."""

    jpegs: np.ndarray
    """The files' bytes, end to end."""
    ends: np.ndarray
    hands: Floats
    """The joints in each frame's pixels, or NaN."""
    grippers: Floats
    """Likewise the gripper's fingertips, their bases and its wrist."""
    shaky: Floats
    steady: Floats
    """Points from several frames, with colours, before stabilisation and after."""

    @property
    def files(self) -> list[bytes]:
        return [part.tobytes() for part in np.split(self.jpegs, self.ends[:-1])]


@dataclass(frozen=True, eq=False)
class Clip:
    """What a search needs. The rest is read when it is asked for."""

    path: Path
    facts: Facts
    looks: Mapping[str, Vectors]
    """SigLIP's unit vector for each role."""

    @classmethod
    def read(cls, path: Path) -> "Clip":
        with _opened(path) as file:
            names = [name for name in file.keys() if name.startswith("looks/")]  # noqa: SIM118
            looks = {name.removeprefix("looks/"): _tensor(file, name, np.float32) for name in names}
            return cls(path, Facts.model_validate_json(file.metadata()["facts"]), looks)

    def stills(self) -> Stills:
        with _opened(self.path) as file:
            return _group(file, "stills", Stills)

    def demonstration(self) -> Demonstration:
        assert self.facts.kind and self.facts.contact
        with _opened(self.path) as file:
            place = _group(file, "place", Thing) if "place/points" in file.keys() else None  # noqa: SIM118
            path, thing = _group(file, "path", GripperPath), _group(file, "thing", Thing)
            return Demonstration(self.facts.kind, path, *self.facts.contact, thing, place)


def write_clip(
    path: Path,
    facts: Facts,
    looks: Mapping[Role, Vectors],
    stills: Stills,
    shown: Demonstration | None,
) -> None:
    groups: dict[str, Any] = {"stills": stills}
    if shown:
        groups |= {"path": shown.path, "thing": shown.thing, "place": shown.place}
    tensors = {f"looks/{role}": vector for role, vector in looks.items()}
    for group, value in groups.items():
        for field in fields(value) if value is not None else ():
            array = getattr(value, field.name)
            coarse = group == "stills" or field.name in ("descriptors", "colours")
            kind = (
                array.dtype
                if array.dtype.kind != "f" or group == "path"
                else "f2"
                if coarse
                else "f4"
            )
            tensors[f"{group}/{field.name}"] = np.ascontiguousarray(array, kind)
    with replacing(path) as scratch:
        scratch.write_bytes(save(tensors, {"facts": facts.model_dump_json(exclude_none=True)}))


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    try:
        with safe_open(path, "np") as file:
            yield file
    except (SafetensorError, OSError, ValueError, KeyError, TypeError):
        raise InvalidInput(
            f"The clip {path} is damaged. Delete the folder {path.parent.name} that holds it, and "
            "ingest its recording again."
        ) from None


def _tensor(file: Any, name: str, kind: type) -> np.ndarray:
    array = file.get_tensor(name)
    return array.astype(kind) if array.dtype.kind == "f" else array


def _group(file: Any, group: str, kind: type[_T]) -> _T:
    names = (field.name for field in fields(kind))
    return kind(
        *(_tensor(file, f"{group}/{n}", np.float32 if n == "descriptors" else float) for n in names)
    )
