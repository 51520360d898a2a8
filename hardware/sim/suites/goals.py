"""An episode that ends when its goal has held for a while."""

from collections.abc import Callable

from motorium.hardware.sim.robot import SimRobot

HOLD = 1.0
"""Seconds for which a goal must hold."""


class GoalEpisode:
    """Over as soon as a goal has held for a second."""

    def __init__(
        self, robot: SimRobot, instruction: str, seconds: float, holds: Callable[[], bool]
    ) -> None:
        self.instructions, self.seconds = [(0.0, instruction)], seconds
        self._robot, self._holds = robot, holds
        self._since: float | None = None
        self.over = False

    def watch(self) -> None:
        now = self._robot.time
        self._since = (self._since or now) if self._holds() else None
        self.over = self._since is not None and now - self._since >= HOLD - 1e-9

    def succeeded(self) -> bool:
        return self.over
