"""The interface to the two language stages."""

from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from motorium.plugins.l2r.language.dialect import Dialect


@dataclass(frozen=True)
class Plan:
    """What was said, both visible stages, and what the code came to."""

    instruction: str
    description: str
    reward_code: str
    stages: tuple[Any, ...]


@dataclass(frozen=True)
class Context:
    """The moment at which an instruction is given."""

    dialect: Dialect[Any]
    """A `QuadrupedDialect` or an `ArmDialect`."""
    current: Any
    """The stage in force."""
    history: tuple[Plan, ...] = ()
    """The latest turns, oldest first."""


@runtime_checkable
class Translator(Protocol):
    """The Motion Descriptor and the Reward Coder. Either may raise `Refused`.

    One translator serves every session, from several threads.
    """

    def describe(self, instruction: str, context: Context) -> str:
        """The motion description for an instruction."""
        ...

    def code(self, description: str, context: Context) -> str:
        """The reward code for a motion description."""
        ...
