"""How a plugin describes the parameters of its own commands.

A command is a typed function registered under `motorium.commands` as `plugin.command`. Parameters
before the `*` are arguments, and the rest are options. It returns a Record, which is printed with
`str`, or as JSON under `--json`. If the result has `faults`, a list of messages that is not empty,
the command has partly failed: the result is printed as usual, and the exit status is 2.

A command marked `@served` is also a job route of the gateway. There a `Path` is an upload, unless
it is marked as an `Artifact` or an `Output`.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar, overload

from motorium.core.data.artifacts import ArtifactKind

_Command = TypeVar("_Command", bound=Callable[..., Any])

ProgressBar = Callable[[str, float | None], AbstractContextManager[Callable[[], None]]]
"""Takes a label and a total, and gives a function that counts one off. An option of this type is
not asked of the user: it is handed the caller's bar. In a cancelled job, counting raises."""


@contextmanager
def no_progress(label: str, total: float | None = None) -> Iterator[Callable[[], None]]:
    """The `ProgressBar` that shows nothing."""
    yield lambda: None


@dataclass(frozen=True)
class Help:
    """`Annotated` metadata that explains a parameter."""

    text: str


@dataclass(frozen=True)
class Flag:
    """`Annotated` metadata that names an option, where Python would not allow the name."""

    name: str


@dataclass(frozen=True)
class TextOrFile:
    """`Annotated` metadata for a `str`: on the command line, `@FILE` stands for the file's text."""


@dataclass(frozen=True)
class DefaultRobot:
    """`Annotated` metadata for an `Embodiment`, which users give as a robot's name or file."""

    name: str


@dataclass(frozen=True)
class Artifact:
    """`Annotated` metadata for a `Path`: a folder, which over HTTP is given by its name alone."""

    kind: ArtifactKind
    creates: bool = False
    """The command makes the folder if there is none, so a client may give a new name."""


@dataclass(frozen=True)
class Output:
    """`Annotated` metadata for a `Path` to write. In a job it lies among the job's files."""

    file: str | None = None
    """The name of the file in a job. Without one, the path is a folder."""


@dataclass(frozen=True)
class LocalOnly:
    """`Annotated` metadata for a parameter that keeps its default over HTTP."""


@dataclass(frozen=True)
class Served:
    """How the gateway runs a command."""

    quick: bool


@overload
def served(command: _Command, /) -> _Command: ...
@overload
def served(*, quick: bool) -> Callable[[_Command], _Command]: ...
def served(command: Any = None, /, *, quick: bool = False) -> Any:
    """Offer a command over HTTP. A `quick` one never waits behind long jobs.

    Its arguments then come from the network. Mark as `LocalOnly` any that reaches Hydra or an
    import, and any `str` that names a file.
    """

    def mark(function: Any) -> Any:
        function.served = Served(quick)
        return function

    return mark(command) if command else mark
