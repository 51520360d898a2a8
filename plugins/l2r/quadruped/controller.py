"""The Motion Controller: works through a plan's stages by optimising their rewards."""

from collections.abc import Sequence

import numpy as np

from motorium.core import FEET, Action, Embodiment, Observation, Scene
from motorium.plugins.l2r.planning.dynamics import Dynamics
from motorium.plugins.l2r.planning.ilqg import Ilqg
from motorium.plugins.l2r.planning.model import planning_model
from motorium.plugins.l2r.planning.objective import Planner
from motorium.plugins.l2r.planning.sampling import SplineSampling
from motorium.plugins.l2r.quadruped.body import Body
from motorium.plugins.l2r.quadruped.cost import QuadrupedCost
from motorium.plugins.l2r.quadruped.guide import Guide
from motorium.plugins.l2r.rewards import Stage, Torso
from motorium.plugins.l2r.settings import ControllerSettings

_LONGEST_GAP = 1.0
"""After this many seconds without an observation, the old plan says nothing about the robot."""


class MotionController:
    """Controls one robot. The last stage stays in force until `follow` is called again."""

    def __init__(
        self,
        embodiment: Embodiment,
        scene: Scene,
        body: Body,
        settings: ControllerSettings,
        seed: int,
    ) -> None:
        self._embodiment, self._body, self._settings = embodiment, body, settings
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

    def follow(self, stages: Sequence[Stage]) -> None:
        """Start on these stages at the next observation."""
        self._stages, self.stage_index, self._held_for = stages, 0, 0.0
        self._begun = self._arrived = False

    @property
    def current(self) -> Stage:
        """What a correction builds on. Motion that was going to end by itself is left out."""
        stage = self._stages[self.stage_index]
        if stage is self._stages[-1] and not stage.torso.has_destination:
            return stage
        return Stage(Torso(stage.torso.height, stage.torso.pitch, stage.torso.roll), stage.feet)

    def act(self, observation: Observation) -> Action:
        dynamics, step = self._dynamics, self._dynamics.timestep
        state = dynamics.state(observation)
        points = dynamics.points(state)
        seconds = observation.time - self._time
        if self._guide is None or not 0 <= seconds <= _LONGEST_GAP:
            self._guide = Guide(self._body, dynamics, self._resting, state)
            self._controls = state[dynamics.servos.positions][None]
            self._planner.restart(self._controls)
            self._plan_time, self._begun, seconds = observation.time, False, 0.0
        self._time, guide = observation.time, self._guide

        done = self._keep_time(guide, seconds)
        guide.advance(seconds, state, points)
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
            done=done,
        )

    def _keep_time(self, guide: Guide, seconds: float) -> bool:
        """Start the next stage when this one is over, and say whether all are."""
        stage = self._stages[self.stage_index]
        if self._begun:
            self._arrived |= guide.arrived
            self._held_for += seconds * (self._arrived and not guide.footing.fallen)
        over = self._arrived and self._held_for >= stage.duration - 1e-6
        if over and self.stage_index + 1 < len(self._stages):
            self.stage_index += 1
            self._held_for, self._begun, self._arrived, over = 0.0, False, False, False
        if not self._begun:
            guide.begin(self._stages[self.stage_index])
            self._begun = True
        return over

    def _choose_planner(self, rolling: bool) -> Planner:
        choice = self._settings.planner
        sample = choice == "sampling" or (choice == "auto" and rolling)
        planner: Planner = self._sampling if sample else self._ilqg
        if planner is not self._planner:
            planner.restart(self._controls)
            self._planner = planner
        return planner
