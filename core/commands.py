"""How a plugin describes the parameters of its own commands.

A command is a typed function registered under `motorium.commands` as `plugin.command`. Parameters
before the `*` are arguments, and the rest are options. It returns a Record, which is printed with
`str`, or as JSON under `--json`.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

ProgressBar = Callable[[str, float | None], AbstractContextManager[Callable[[], None]]]
"""Takes a label and a total, and gives a function that counts one off. An option of this type is
not asked of the user: it is handed the caller's bar."""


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
