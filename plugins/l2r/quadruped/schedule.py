"""Keeps time through a plan's stages. A stage's time counts only while the robot is doing it."""

from collections.abc import Sequence
from dataclasses import replace

from motorium.plugins.l2r.quadruped.guide import Guide
from motorium.plugins.l2r.quadruped.rewards import Stage

PATIENCE = 12.0
"""Seconds for which the robot tries to reach a posture."""


class Schedule:
    """The last stage stays in force after its time is up."""

    def __init__(self, stages: Sequence[Stage]) -> None:
        self._stages = stages
        self._enter(0)

    def _enter(self, index: int) -> None:
        self.index, self._held_for, self._astray_for = index, 0.0, 0.0
        self._guided: Guide | None = None
        self._arrived = self.done = False

    @property
    def current(self) -> Stage:
        """What a correction builds on."""
        stage = self._stages[self.index]
        return replace(stage, unfinished=stage.gets_about and self.index + 1 < len(self._stages))

    @property
    def is_hopeless(self) -> bool:
        return self._astray_for > PATIENCE

    def advance(self, guide: Guide, seconds: float) -> None:
        """Let time pass, and give the guide each stage as it begins."""
        if self._guided is guide:
            self._arrived |= guide.arrived
            doing_it = self._arrived and guide.in_posture and not guide.course.is_held_back
            self._held_for += seconds * doing_it
            self._astray_for += seconds if not guide.in_posture else -min(seconds, self._astray_for)
            over = self._arrived and self._held_for >= self._stages[self.index].duration - 1e-6
            self.done = over and guide.in_posture
            if over and self.index + 1 < len(self._stages):
                self._enter(self.index + 1)
        if self._guided is not guide:
            guide.begin(self._stages[self.index])
            self._guided = guide
