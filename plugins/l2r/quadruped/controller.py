"""A quadruped's Motion Controller: works through a plan's stages by optimising their rewards."""

from collections.abc import Sequence

import numpy as np

from motorium.core import FEET, Action, Embodiment, Observation, SafetyStop, Scene
from motorium.plugins.l2r.planning.dynamics import Dynamics
from motorium.plugins.l2r.planning.ilqg import Ilqg
from motorium.plugins.l2r.planning.model import planning_model
from motorium.plugins.l2r.planning.objective import Planner
from motorium.plugins.l2r.planning.sampling import SplineSampling
from motorium.plugins.l2r.quadruped.body import Body
from motorium.plugins.l2r.quadruped.cost import QuadrupedCost
from motorium.plugins.l2r.quadruped.dialect import QuadrupedDialect
from motorium.plugins.l2r.quadruped.guide import Guide
from motorium.plugins.l2r.quadruped.rewards import Stage
from motorium.plugins.l2r.quadruped.schedule import PATIENCE, Schedule
from motorium.plugins.l2r.settings import ControllerSettings

_LONGEST_GAP = 1.0
"""After this many seconds without an observation, the old plan says nothing about the robot."""


class QuadrupedController:
    """Controls one robot."""

    def __init__(
        self,
        embodiment: Embodiment,
        scene: Scene,
        settings: ControllerSettings,
        seed: int,
    ) -> None:
        self._embodiment, self._settings = embodiment, settings
        self._body = body = Body.measure(embodiment)
        self.dialect = QuadrupedDialect(body)
        model = planning_model(embodiment, scene, settings.timestep)
        self._dynamics, self._resting = Dynamics(model.world, FEET), model.resting_height
        self._ilqg = Ilqg(self._dynamics, settings.ilqg)
        self._sampling = SplineSampling(self._dynamics, settings.sampling, seed)
        self._planner: Planner = self._ilqg
        self._guide: Guide | None = None
        self._controls = embodiment.home[None]
        self._time = self._plan_time = 0.0
        self.follow([Stage(body.standing_torso)])
        # A first plan loads the compiled kernels, which no control step has time for.
        self.act(Observation(time=0))
        self._guide = None

    @property
    def current(self) -> Stage:
        return self.schedule.current

    @property
    def index(self) -> int:
        return self.schedule.index

    @property
    def done(self) -> bool:
        return self.schedule.done

    def follow(self, stages: Sequence[Stage]) -> None:
        """Start on these stages at the next observation."""
        self.schedule = Schedule(stages)

    def act(self, observation: Observation) -> Action:
        dynamics, step = self._dynamics, self._dynamics.timestep
        state = dynamics.state(observation)
        points = dynamics.points(state)
        seconds = observation.time - self._time
        if self._guide is None or not 0 <= seconds <= _LONGEST_GAP:
            self._guide = Guide(self._body, dynamics, self._resting, state)
            self._controls = state[dynamics.servos.positions][None]
            self._planner.restart(self._controls)
            self._plan_time, seconds = observation.time, 0.0
        self._time, guide = observation.time, self._guide

        self.schedule.advance(guide, seconds)
        guide.advance(seconds, state, points)
        self._give_up_if_stuck(guide)
        planner = self._choose_planner(guide.footing.rolling)
        elapsed = round((observation.time - self._plan_time) / step)
        self._plan_time += elapsed * step
        held = self._controls[min(max(elapsed - 1, 0), len(self._controls) - 1)]
        targets = guide.targets(np.arange(planner.steps + 1.0) * step)
        self._controls = planner.plan(state, held, elapsed, QuadrupedCost(targets, dynamics))
        return Action(
            space="joint_position",
            names=self._embodiment.joint_names,
            observed_at=observation.time,
            dt=step,
            values=self._controls,
            done=self.schedule.done,
        )

    def _give_up_if_stuck(self, guide: Guide) -> None:
        if guide.course.is_blocked:
            reason = "is blocked or has no grip"
        elif self.schedule.is_hopeless:
            reason = f"could not reach its posture in {PATIENCE:g} s"
        else:
            return
        step = self.schedule.index + 1
        self._guide = None
        raise SafetyStop(f"The robot {reason} at step {step}, so it stopped. Give it another goal.")

    def _choose_planner(self, rolling: bool) -> Planner:
        choice = self._settings.planner
        sample = choice == "sampling" or (choice == "auto" and rolling)
        planner: Planner = self._sampling if sample else self._ilqg
        if planner is not self._planner:
            planner.restart(self._controls)
            self._planner = planner
        return planner
