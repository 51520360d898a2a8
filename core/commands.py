"""How a plugin describes the parameters of its own commands.

A command is a typed function registered under `motorium.commands` as `plugin.command`. Parameters
before the `*` are arguments, and the rest are options. It returns a Record, which is printed with
`str`, or as JSON under `--json`.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Help:
    """`Annotated` metadata that explains a parameter."""

    text: str


@dataclass(frozen=True)
class TextOrFile:
    """`Annotated` metadata for a `str`: on the command line, `@FILE` stands for the file's text."""


@dataclass(frozen=True)
class DefaultRobot:
    """`Annotated` metadata for an `Embodiment`, which users give as a robot's name or file."""

    name: str
