"""The Designer protocol: motions in, robots out."""

import math
import re
from collections.abc import Callable, Iterator
from typing import Annotated, Any, Protocol, Self

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, model_validator
from pydantic.json_schema import SkipJsonSchema

from motorium.core.action import Action
from motorium.core.embodiment import Embodiment
from motorium.core.fields import Fraction, Name, Number, Record
from motorium.core.motion import Motion

MAX_MOTIONS = 256
MAX_MOTION_SECONDS, MAX_TOTAL_SECONDS = 600, 1800
MAX_SEARCH_SECONDS = 86_400


def _file_name(name: str) -> str:
    if (
        re.search(r"[/\\\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]|^\.", name)
        or len(name.encode()) > 200
    ):
        raise ValueError("must do as a file's name: no slash, no leading dot, at most 200 bytes")
    return name


def _inner_path(path: str) -> str:
    if any(part in ("", ".", "..") for part in re.split(r"[/\\:]", path)[:-1]) or path[-2:] == "..":
        raise ValueError("must be a path inside the design's folder")
    return path


def reward_terms(terms: Any) -> Any:
    """Text such as `torque, mass=0.02` stands for the mapping that it spells."""
    if not isinstance(terms, str):
        return terms
    parts = filter(None, re.split(r"\s*(?:,|;|(?<![eE=])\+|(?<=[a-z]e)\+)\s*", terms.strip()))
    pairs = [re.split(r"\s*[=:]\s*", part, maxsplit=1) for part in parts]
    if len({name for name, *_ in pairs}) < len(pairs):
        raise ValueError("names a term twice")
    if any(name[:1].isdigit() for name, *_ in pairs):
        raise ValueError("must be terms and weights, as in torque,mass=0.02, with a decimal point")
    return {name.lower(): weight[0] if weight else None for name, *weight in pairs}


FileName = Annotated[Name, AfterValidator(_file_name)]
InnerPath = Annotated[str, Field(min_length=1, max_length=400), AfterValidator(_inner_path)]
Terms = Annotated[dict[Name, Number | None], BeforeValidator(reward_terms)]


class Brief(Record):
    """What a robot is to be designed for."""

    motions: Annotated[dict[FileName, Motion], Field(min_length=1, max_length=MAX_MOTIONS)]
    space: Name | None = None
    """The family of robots to design in."""
    robot: Embodiment | None = None
    """In place of a space: an arm to score, and to find a mounting for."""
    limits: dict[Name, JsonValue] = Field(default_factory=dict)
    """What narrows the space."""
    reward: Terms = Field(default_factory=dict)
    """The weight of each term of the score. Null takes the term's usual weight."""
    function: SkipJsonSchema[Callable[[Any], Any] | None] = Field(default=None, exclude=True)
    """A differentiable term of the caller's own. It cannot travel over a network."""
    seconds: Annotated[float, Field(gt=0, le=MAX_SEARCH_SECONDS)] | None = None
    """The time budget, if not the designer's usual one."""
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0
    notes: Annotated[tuple[str, ...], Field(max_length=2 * MAX_MOTIONS)] = ()
    """What was assumed in reading the motions, for the report."""

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if (self.space is None) == (self.robot is None):
            raise ValueError("give either a space or a robot")
        if len({name.casefold() for name in self.motions}) < len(self.motions):
            raise ValueError("two motions have names that differ only in case")
        lengths = {name: m.times[-1] - m.times[0] for name, m in self.motions.items()}
        if (longest := max(lengths.values())) > MAX_MOTION_SECONDS:
            raise ValueError(
                f"{max(lengths, key=lengths.__getitem__)} lasts {longest:g} s, and the limit is "
                f"{MAX_MOTION_SECONDS} s; check the unit of its time, or split it"
            )
        if (total := math.fsum(lengths.values())) > MAX_TOTAL_SECONDS:
            raise ValueError(
                f"the motions last {total:g} s, and the limit is {MAX_TOTAL_SECONDS} s"
            )
        return self


class Design(Record):
    """A robot, and how it did in simulation."""

    embodiment: Embodiment
    scores: dict[Name, float]
    """At least `reward`, and `position_error`, the mean in metres."""
    summary: str = ""
    """A few lines for people."""
    controls: dict[Name, tuple[Action, ...]] = Field(default_factory=dict, repr=False)
    """The actions that perform each of the brief's motions."""
    files: dict[InnerPath, bytes] = Field(default_factory=dict, repr=False)


class Progress(Record):
    """How far a search has come."""

    fraction: Fraction
    scores: dict[Name, float] = Field(default_factory=dict)
    """Of the best design so far."""
    designs: tuple[Design, ...] = ()
    """Best first. The last report must have at least one."""


class Designer(Protocol):
    """A method that designs robots. Register its class under `motorium.designers`."""

    def check(self, brief: Brief) -> None:
        """Refuse, at once, a brief that `design` would refuse."""

    def design(self, brief: Brief) -> Iterator[Progress]:
        """Search, yielding often. The last item is the result; the caller cancels by leaving."""
        ...
