"""The interface to the two language stages."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol, runtime_checkable

if TYPE_CHECKING:
    from motorium.plugins.l2r.quadruped.body import Body
    from motorium.plugins.l2r.rewards import Stage


@runtime_checkable
class Translator(Protocol):
    """The Motion Descriptor and the Reward Coder. Either may raise `Refused`."""

    def describe(self, instruction: str, body: Body, current: Stage) -> str:
        """The motion description for an instruction given while `current` is in force."""
        ...

    def code(self, description: str, body: Body) -> str:
        """The reward code for a motion description."""
        ...
