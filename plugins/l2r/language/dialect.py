"""What the language stages know of one kind of robot."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeVar

StageT = TypeVar("StageT")

MAX_STAGES = 100
MAX_DURATION = 3600.0


class RewardApi(Generic[StageT]):
    """Collects the stages that reward code asks for. A bad argument raises ValueError.

    A language model is shown each call's signature and docstring.
    """

    names: ClassVar[tuple[str, ...]]
    """The methods that code may call."""

    def __init__(self, current: StageT) -> None:
        self._targets = current
        self.stages: list[StageT] = []

    @property
    def calls(self) -> dict[str, Callable[..., None]]:
        return {name: getattr(self, name) for name in self.names}

    @property
    def has_unused_targets(self) -> bool:
        return not self.stages or self._targets is not self.stages[-1]

    def _end_stage(self) -> None:
        within("a plan's number of steps", len(self.stages) + 1, 1, MAX_STAGES, "")
        self.stages.append(self._targets)


class Dialect(ABC, Generic[StageT]):
    """One robot's motion descriptions and reward code. A stage is one `execute_plan`."""

    kind: ClassVar[str]
    sentences: ClassVar[Mapping[str, str]]
    """The description's template."""
    builds_up: ClassVar[bool] = False
    """Each instruction leaves the world changed for the next, so a skill is all of them."""

    @property
    @abstractmethod
    def idle(self) -> StageT:
        """What `reset_reward` leaves."""

    @abstractmethod
    def write_description(self, stages: Sequence[StageT]) -> str: ...

    @abstractmethod
    def read_description(self, text: str) -> list[StageT]: ...

    @abstractmethod
    def write_code(self, stages: Sequence[StageT]) -> str: ...

    @abstractmethod
    def rewards(self, current: StageT) -> RewardApi[StageT]:
        """The calls that amend `current`."""

    @abstractmethod
    def stopped(self, current: StageT) -> StageT:
        """What "stop" makes of a stage."""

    @abstractmethod
    def briefing(self) -> str:
        """What a language model needs to know of this robot and its surroundings."""

    @abstractmethod
    def examples(self) -> list[tuple[str, list[StageT]]]:
        """Instructions and their stages, for a language model to follow."""


def within(what: str, value: float | None, low: float, high: float, unit: str) -> None:
    """Raise ValueError unless the value is absent or between limits, as they are printed."""
    low, high = float(f"{low:.3g}"), float(f"{high:.3g}")
    if value is not None and not low - 1e-6 <= value <= high + 1e-6:
        raise ValueError(f"{what} must be from {low:g} to {high:g}{unit}, not {value:.4g}")


def required(name: str, value: Any) -> float:
    """An argument that must be a number."""
    if not isinstance(value, float) or not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number")
    return value


def optional(name: str, value: Any) -> float | None:
    """An argument that is a number or None."""
    return None if value is None else required(name, value)
