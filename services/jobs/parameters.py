"""A command's parameters, read from its signature for the command line and the gateway alike."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from motorium.core import Embodiment
from motorium.core.commands import Artifact, DefaultRobot, Help, LocalOnly, Output, ProgressBar

Role = Literal["bar", "local", "artifact", "output", "upload", "robot", "value"]
"""Where a served command's argument comes from."""

_Mark = TypeVar("_Mark")
_MARKED: dict[type, Role] = {LocalOnly: "local", Artifact: "artifact", Output: "output"}


@dataclass(frozen=True)
class Parameter:
    declared: inspect.Parameter
    kind: Any
    """Its type, less the marks."""
    marks: tuple[object, ...]

    @property
    def name(self) -> str:
        return self.declared.name

    @property
    def default(self) -> Any:
        robot = self.mark(DefaultRobot)
        return robot.name if robot else self.declared.default

    @property
    def required(self) -> bool:
        return self.default is self.declared.empty

    @property
    def help(self) -> str:
        return " ".join(mark.text for mark in self.marks if isinstance(mark, Help))

    @property
    def repeats(self) -> bool:
        return get_origin(_without_none(self.kind)) in (list, tuple, Sequence)

    @property
    def item(self) -> Any:
        """The type of one value."""
        kind = _without_none(self.kind)
        return next(iter(get_args(kind)), Any) if self.repeats else kind

    @property
    def role(self) -> Role:
        if self.kind == ProgressBar:
            return "bar"
        usual: Role = (
            "upload" if self.item is Path else "robot" if self.kind is Embodiment else "value"
        )
        return next((role for mark, role in _MARKED.items() if self.mark(mark)), usual)

    def mark(self, kind: type[_Mark]) -> _Mark | None:
        return next((mark for mark in self.marks if isinstance(mark, kind)), None)

    @property
    def output_name(self) -> str:
        """The name, among a job's files, of the file or folder that an `Output` stands for."""
        output = self.mark(Output)
        return (output and output.file) or self.name


def parameters_of(function: Callable[..., Any]) -> list[Parameter]:
    hints = get_type_hints(function, include_extras=True)
    declared = inspect.signature(function).parameters.values()
    return [Parameter(each, *_unmarked(hints[each.name])) for each in declared]


def _unmarked(hint: Any) -> tuple[Any, tuple[object, ...]]:
    inner = _without_none(hint)  # `Library | None` has the marks of `Library`.
    if get_origin(inner) is not Annotated:
        return hint, ()
    kind, *marks = get_args(inner)
    return kind if inner is hint else kind | None, tuple(marks)


def _without_none(kind: Any) -> Any:
    others = [each for each in get_args(kind) if each is not NoneType]
    return others[0] if get_origin(kind) in (Union, UnionType) and len(others) == 1 else kind
