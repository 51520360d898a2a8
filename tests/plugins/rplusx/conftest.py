import os
from pathlib import Path

import pytest

from motorium.core import Assignment, open_session
from motorium.core.configuration import load_policy
from motorium.core.control.loop import ControlLoop
from motorium.core.data.artifacts import artifact_path
from motorium.hardware.sim.home.filming import film
from motorium.hardware.sim.home.skills import SKILLS
from motorium.hardware.sim.suites.home import PLAIN
from motorium.plugins.rplusx.ingest import ingest
from motorium.services.catalogue import open_robot

FILMED = ("cloth_in_basket", "apple_out_of_bowl", "open_drawer", "close_drawer", "lamp_on")


@pytest.fixture(scope="session")
def filmed(tmp_path_factory):
    """A recording with each of a few skills once, and when each is shown."""
    folder = tmp_path_factory.mktemp("film") / "monday"
    shown = film(
        folder, [SKILLS[name] for name in FILMED], rounds=1, seed=int(os.environ.get("S", 1))
    )
    return folder, {name: it for name in FILMED for it in shown if it.skill is SKILLS[name]}


@pytest.fixture(scope="session")
def library(filmed, private_home) -> Path:
    folder = artifact_path("library", "chores")
    assert ingest([filmed[0]], folder).faults == []
    return folder


@pytest.fixture(scope="session")
def rplusx(library):
    return load_policy("rplusx", [f"library={library}"])


@pytest.fixture(scope="session")
def begin(rplusx):
    """Sets a table, and opens a session at it."""

    def start(task, command=None, seed=1, robot="sim/arm", policy=rplusx, suite=PLAIN, **scene):
        arm = open_robot(robot)
        episode = suite.begin(task, arm, seed)
        told = Assignment(
            arm.embodiment, command or SKILLS[task].command, arm.scene.model_copy(update=scene)
        )
        return arm, episode, open_session("rplusx", policy, told)

    return start


@pytest.fixture(scope="session")
def finish(rplusx):
    """Runs until the policy is done, and says whether the task was."""

    def run(arm, episode, session, each_step=lambda step: None):
        with ControlLoop(arm, session, rplusx.needs) as loop:
            while arm.time < 40 and not (step := loop.step()).action.done:
                episode.watch()
                each_step(step)
        return episode.succeeded()

    return run
