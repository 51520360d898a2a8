"""The arm's Motion Controller: plans, follows, and plans again when the world disagrees."""

import math
from collections.abc import Generator, Sequence
from dataclasses import replace

import numpy as np

from motorium.core import Action, Embodiment, Observation, Refused, SafetyStop, Scene
from motorium.core.fields import Floats
from motorium.plugins.l2r.manipulation.belief import Belief, surprise
from motorium.plugins.l2r.manipulation.cost import TOLERANCE, Cost
from motorium.plugins.l2r.manipulation.dialect import ArmDialect
from motorium.plugins.l2r.manipulation.errands import Errand, next_errands
from motorium.plugins.l2r.manipulation.grasps import Grasp
from motorium.plugins.l2r.manipulation.hand import Hand
from motorium.plugins.l2r.manipulation.hurdles import Failed, Hurdle
from motorium.plugins.l2r.manipulation.kinematics import Kinematics
from motorium.plugins.l2r.manipulation.model import ArmModel, State
from motorium.plugins.l2r.manipulation.path import Arm
from motorium.plugins.l2r.manipulation.rewards import Goal
from motorium.plugins.l2r.manipulation.rollout import Rollout, Simulator
from motorium.plugins.l2r.manipulation.search import Search
from motorium.plugins.l2r.manipulation.survey import workspace
from motorium.plugins.l2r.manipulation.trial import Manoeuvre, Trials, replayed
from motorium.plugins.l2r.settings import ArmSettings

LOOK_EVERY, CHUNK = 0.2, 1.0
"""Seconds between observations, and of setpoints in an answer."""

_BRAKING, _CHECKING, _THINKING = 0.12, 0.1, 0.3
"""Seconds to stop, and those allowed for an answer that replays a plan or searches for one."""
_BLOCKED = 0.03
"""Reaches from its path."""
_SURPRISE = 0.008
"""Reaches between prediction and fact, past which the rest of a plan is simulated again."""
_SLACK = 2 * TOLERANCE
"""By how much its error may then have grown."""
_MOST_TRIES, _MOST_FAILURES = 6, 3
"""Manoeuvres for each object of a stage, and searches in it that may find nothing."""
_LONGEST_GAP = 1.0


class ArmController:
    """Controls one robot. Its thinking is counted in physics steps, so a seed fixes its result."""

    def __init__(
        self, embodiment: Embodiment, scene: Scene, settings: ArmSettings, seed: int
    ) -> None:
        model = ArmModel(embodiment, scene, settings.timestep)
        self._arm = arm = Arm(model, Kinematics(model), Hand(model))
        self._settings, self._random = settings, np.random.default_rng(seed)
        self.simulator, self._belief = Simulator(arm), Belief(arm)
        self._seen = model.snapshot(model.home)
        self._expected = self._seen.tool.position
        self._course: Rollout | None = None
        self._began = self._time = 0.0
        self._manoeuvre: Manoeuvre | None = None
        self._grasp: Grasp | None = None
        self.follow([Goal()])

    @property
    def dialect(self) -> ArmDialect:
        """In mid-move, "higher" is from where the arm would come to rest, not where it was seen."""
        model, seen = self._arm.model, self._seen
        if self._manoeuvre and self._course:
            row = round((self._time + LOOK_EVERY + _BRAKING - self._began) / model.row_time)
            seen = replace(model.snapshot(self._course.state(row)), held=seen.held)
        return ArmDialect(workspace(model, seen))

    @property
    def current(self) -> Goal:
        return self._stages[self.index]

    def follow(self, stages: Sequence[Goal]) -> None:
        """Start on these stages at the next observation."""
        self._stages, self._interrupted = stages, True
        self._enter(0)

    def _enter(self, index: int) -> None:
        self.index, self._tries, self.done = index, 0, False
        self._failures, self._hurdle = 0, Hurdle.GRIP
        self._was_detour = False
        self._met_at: float | None = None
        self._thinking: Generator[int, None, Manoeuvre] | None = None

    def act(self, observation: Observation) -> Action:
        model, time = self._arm.model, observation.time
        if self._course is None or not 0 <= time - self._time <= CHUNK + _LONGEST_GAP:
            self._thinking = self._manoeuvre = None
            self._set_course(self._stopping(self._belief.first(observation)), time)
        assert self._course
        self._time, row = time, round((time - self._began) / model.row_time)
        predicted = self._course.state(row)
        expected, state = model.snapshot(predicted), self._belief.update(predicted, observation)
        self._seen, rest = model.snapshot(state), self._course.rows[row:]
        self._check_following(expected.tool.position)
        interrupted, self._interrupted = self._interrupted, False
        if not len(rest):
            self._manoeuvre = None
            self._set_course(self._stopping(state), time)
        elif self._manoeuvre:
            astray = surprise(self._arm, expected, self._seen) > _SURPRISE
            if interrupted or (astray and not self._still_works(state, rest)):
                # The robot has gone on while the plan was checked, and must not be called back.
                lead = 1 if interrupted else math.ceil(_CHECKING / model.row_time)
                self._manoeuvre = None
                self._set_course(self._stopping(state, rest[:lead]), time)
                return self._action(time)  # Thinking would delay the brakes.
        if not self._manoeuvre:
            self._think(time)
        return self._action(time)

    def _check_following(self, expected: Floats) -> None:
        """An arm may lag by one look. Further from its path, something unknown is in its way."""
        before, self._expected = self._expected, expected
        if not self._manoeuvre:
            return
        path = np.linspace(before, expected, 8)
        if (
            np.linalg.norm(path - self._seen.tool.position, axis=1).min()
            > _BLOCKED * self._arm.reach
        ):
            self._course = None
            raise SafetyStop(
                f"The arm is blocked at step {self.index + 1}, so it stopped. Clear its way, or "
                "add what it met to the scene."
            )

    def _set_course(self, course: Rollout, time: float) -> None:
        self._course, self._began = course, time

    def _stopping(self, state: State, lead: Floats | None = None) -> Rollout:
        """Slows the arm to rest after any rows of `lead`. The fingers stay as those leave them."""
        arm = self._arm
        going = np.vstack([state.ctrl, state.ctrl if lead is None else lead])
        stride = (going[-1] - going[-2]) * np.isin(
            np.arange(len(state.ctrl)), arm.kinematics.servos
        )
        count = math.ceil(_BRAKING / arm.model.row_time) * (1 + bool(stride.any()))
        slowing = np.clip(1 - np.arange(1, count + 1) * arm.model.row_time / _BRAKING, 0, 1)
        rows = np.vstack([going[1:], going[-1] + np.cumsum(slowing)[:, None] * stride])
        try:
            return self.simulator.roll(state, rows, (), strict=False, fine=True)
        except Failed:  # What was observed is beyond physics.
            return Rollout.frozen(state, rows)

    def _still_works(self, state: State, rest: Floats) -> bool:
        """The warm start: what remains of the plan, tried from how things really are."""
        assert self._manoeuvre
        course = replayed(self._arm, self.simulator, self._manoeuvre, state, rest, _SLACK)
        if course:
            self._set_course(course, self._time)
        return course is not None

    def _think(self, time: float) -> None:
        assert self._course
        while self._thinking is None:
            if self._met_at is None:
                start = self._course.state()
                cost = Cost(self.current, self._arm.model)
                if errands := next_errands(
                    cost, self._arm.model, self._arm.model.snapshot(start), self._random
                ):
                    self._thinking = self._solve(errands, start)
                    break
                self._met_at = time
            if time - self._met_at < self.current.duration - 1e-6:
                return
            if self.index + 1 == len(self._stages):
                self.done = True
                return
            self._enter(self.index + 1)
        spent = 0
        try:
            while spent < self._settings.effort * LOOK_EVERY:
                spent += next(self._thinking)
        except StopIteration as end:
            self._thinking = None
            self._begin(end.value, time)

    def _solve(self, errands: list[Errand], start: State) -> Generator[int, None, Manoeuvre]:
        self._tries += 1
        self._arm.kinematics.stand_at(start.qpos)
        if self._tries <= _MOST_TRIES * max(len(self.current.subjects), 1):
            for index, errand in enumerate(errands):
                if errand.after and (self._was_detour or self._hurdle not in errand.after):
                    continue
                search = Search(
                    Trials(self._arm, self.simulator, errand, start, self._random), self._random
                )
                found = yield from search.run(self._settings, self._grasp)
                if isinstance(found, Manoeuvre):
                    self._was_detour = bool(errand.after)
                    return found
                if not index:  # The others are only ways round it.
                    self._failures, self._hurdle = self._failures + 1, found
                if self._failures > _MOST_FAILURES:
                    break
        names = " and the ".join(errands[0].names or ["hand"])
        raise Refused(
            f"l2r found no way to do step {self.index + 1} with the {names}: "
            f"{self._hurdle.value}. The arm holds still."
        )

    def _begin(self, manoeuvre: Manoeuvre, time: float) -> None:
        assert self._course
        self._manoeuvre, self._grasp, course = manoeuvre, manoeuvre.grasp, self._course
        row = min(round((time - self._began) / self._arm.model.row_time), len(course.rows))
        braking = Rollout(course.rows[row:], course.qpos[row:], course.qvel[row:])
        # On the clock this answer comes late, and the rows that it misses must not be motion.
        waits = max(math.ceil(_THINKING / self._arm.model.row_time) - len(braking.rows), 0)
        waiting = Rollout.frozen(course.state(), np.tile(course.rows[-1], (waits, 1)))
        self._set_course(braking + waiting + manoeuvre.rollout, time)

    def _action(self, time: float) -> Action:
        assert self._course
        model, world = self._arm.model, self._arm.model.world
        steps = round((time - self._began) / model.row_time) + np.arange(
            math.ceil(CHUNK / model.row_time)
        )
        rows = self._course.rows[np.minimum(steps, len(self._course.rows) - 1)]
        ranges = model.model.actuator_ctrlrange
        grippers = {
            name: ((rows[:, servo] - ranges[servo, 0]) / np.ptp(ranges[servo])).clip(0, 1)
            for name, servo in world.grippers.items()
        }
        return Action(
            space="joint_position",
            names=world.embodiment.joint_names,
            observed_at=time,
            dt=model.row_time,
            values=rows[:, world.servos],
            grippers=grippers or None,
            ask_after=LOOK_EVERY,
            done=self.done,
        )
