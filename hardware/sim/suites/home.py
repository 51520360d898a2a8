"""Suites of everyday skills that a policy has seen only a person do, in one recording."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np
import platformdirs
from filelock import FileLock

from motorium.core import Robot
from motorium.core.commands import ProgressBar
from motorium.core.data.files import parse_yaml, read_text
from motorium.hardware.sim.home.arrival import Conditions, home_robot, set_table
from motorium.hardware.sim.home.layout import CLUTTER
from motorium.hardware.sim.home.skills import SKILLS
from motorium.hardware.sim.suites.goals import GoalEpisode

SECONDS = 30.0

_SEED, _EDITION = 2027, 1
"""Of the recording. The edition goes up when the film would come out differently."""


@dataclass(frozen=True)
class HomeSuite:
    summary: str
    conditions: Conditions = field(default_factory=Conditions)
    requests: Path | None = None
    """Other ways to ask for each task."""
    view: Literal["first", "third"] = "first"
    robot: str = "sim/arm"
    tasks: Sequence[str] = tuple(SKILLS)

    def recording(self, bar: ProgressBar) -> Path:
        """Filmed on first use, into the user's cache."""
        from motorium.hardware.sim.home.filming import film

        cache = platformdirs.user_cache_path("motorium", ensure_exists=True)
        folder = cache / "recordings" / f"home-{self.view}-person-{_EDITION}"
        with FileLock(cache / f"{folder.name}.lock"):
            if not folder.is_dir():
                shutil.rmtree(scratch := folder.with_name(f".{folder.name}"), ignore_errors=True)
                film(scratch, list(SKILLS.values()), view=self.view, seed=_SEED, bar=bar)
                scratch.rename(folder)
        return folder

    def begin(self, task: str, robot: Robot, seed: int) -> GoalEpisode:
        arm, skill = home_robot(robot), SKILLS[task]
        state, command = set_table(arm, skill, self.conditions, seed), skill.command
        if self.requests:
            requests: Mapping[str, list[str]] = parse_yaml(read_text(self.requests), self.requests)
            command = str(np.random.default_rng(seed).choice(requests[task]))
        return GoalEpisode(arm, command, SECONDS, lambda: skill.done(state))


_USEFUL = ("apple", "banana", "can", "sponge", "plate", "bowl", "bin")

PLAIN = HomeSuite("Twelve everyday skills from a first-person video, in new layouts and rooms.")
CLUTTERED = HomeSuite(
    "The everyday skills among four to six other things.", Conditions((4, 6), (*CLUTTER, *_USEFUL))
)
UNSEEN = HomeSuite(
    "The everyday skills with things of other colours and sizes.", Conditions(unseen=True)
)
STACKED = HomeSuite("The everyday skills with the target on a box.", Conditions(stacked=True))
NUANCED = HomeSuite(
    "The everyday skills, asked for indirectly or in other words.",
    requests=Path(__file__).with_name("nuanced.yaml"),
)
THIRD_PERSON = HomeSuite("The everyday skills from a video taken on a tripod.", view="third")
