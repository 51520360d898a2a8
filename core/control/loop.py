"""The one control loop: observe, ask the policy, convert, limit, apply."""

import time
from concurrent.futures import Future, wait
from dataclasses import dataclass
from typing import Self

from motorium.core.action import Action, ActionSpace
from motorium.core.background import in_background
from motorium.core.control.conversion import Converter
from motorium.core.control.safety import Safety
from motorium.core.errors import SafetyStop
from motorium.core.observation import Observation
from motorium.core.policy import Needs, Session, check_instruction
from motorium.core.robot import Robot

PATIENCE = 1.0
"""Seconds that a robot on the clock holds still without a fresh action before the run stops."""
FIRST_PATIENCE = 30.0
"""The same for the first action, which may have a model to warm up."""
_WAIT_FRACTION = 0.6
"""How much of a period a step waits for its answer before it falls back on the last chunk."""


@dataclass(frozen=True)
class Step:
    """One control period."""

    observation: Observation
    action: Action
    """The row that the robot was given, after conversion and safety."""
    latency: float | None
    """The seconds that the policy took, if its answer arrived in this step."""


@dataclass(frozen=True)
class _Answer:
    observation: Observation
    action: Action
    latency: float


class ControlLoop:
    """Drives a connected robot with a session. Leaving the `with` block stops the robot.

    In lock-step the robot waits for the policy. On the clock the policy thinks in a thread while
    the robot follows the latest chunk, skipping the rows whose time has passed.
    """

    def __init__(
        self, robot: Robot, session: Session, needs: Needs, always_look: bool = False
    ) -> None:
        self._robot, self._session, self._needs = robot, session, needs.of(robot.embodiment)
        self._always_look = always_look
        self._period = robot.embodiment.control_period
        self._converter = Converter(robot.embodiment)
        self._safety = Safety(robot.embodiment, robot.scene)
        self._pending: Future[_Answer] | None = None
        self._chunk: Action | None = None
        self._ask_at = 0.0
        self._started = self._next_tick = time.perf_counter()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._robot.stop()
        self._finish_thinking()

    def step(self) -> Step:
        """Run one control period."""
        if not self._robot.lockstep:
            self._wait_for_tick()
        observation = self._sense()
        answer = self._consult(observation)
        if answer:
            self._accept(answer)
        command = self._safety.limit(self._command(observation), observation)
        self._robot.apply(command)
        return Step(observation, command, answer.latency if answer else None)

    def instruct(self, instruction: str) -> None:
        """Give the session a new instruction, between two steps."""
        check_instruction(instruction)
        self._finish_thinking()
        self._session.instruct(instruction)
        self._pending = None
        self.ask_now()

    def ask_now(self) -> None:
        """Consult the session at the next step, whatever its last action said."""
        self._ask_at = 0.0

    def _sense(self) -> Observation:
        """Pictures are taken only for steps in which someone will look at them."""
        robot = self._robot
        if self._always_look or not hasattr(robot, "glance"):
            return robot.observe()
        observation = robot.glance()
        due = "cameras" in self._needs.parts and observation.time >= self._ask_at
        return robot.observe() if due and not observation.cameras else observation

    def _finish_thinking(self) -> None:
        if self._pending:
            wait([self._pending], PATIENCE)

    def _wait_for_tick(self) -> None:
        now = time.perf_counter()
        time.sleep(max(0.0, self._next_tick - now))
        # After a stall, carry on from now; catching up would send commands in a burst.
        late = now > self._next_tick + self._period / 2
        self._next_tick = (now if late else self._next_tick) + self._period

    def _consult(self, observation: Observation) -> _Answer | None:
        due = observation.time >= self._ask_at
        if self._robot.lockstep:
            return self._ask(observation) if due else None
        arrived = None
        if self._pending and self._pending.done():
            arrived = self._collect()
        if self._pending is None and due:
            self._pending = in_background(self._ask, observation)
        if self._pending and wait([self._pending], _WAIT_FRACTION * self._period).done:
            arrived = self._collect()
        return arrived

    def _collect(self) -> _Answer | None:
        """An error is raised once, so that a caller who handles it can go on."""
        pending, self._pending = self._pending, None
        return pending.result() if pending else None

    def _ask(self, observation: Observation) -> _Answer:
        start = time.perf_counter()
        action = self._session.act(self._needs.select(observation))
        return _Answer(observation, action, time.perf_counter() - start)

    def _accept(self, answer: _Answer) -> None:
        observation, action = answer.observation, answer.action
        if action.observed_at > observation.time + self._period:
            raise SafetyStop(
                f"The policy answered the observation at {observation.time:g} s with an action "
                f"for {action.observed_at:g} s, so the robot stopped. Set observed_at to its time."
            )
        self._chunk = self._converter.convert(action, observation, self._safety.held(observation))
        wait_for = min(action.ask_after or action.dt, action.duration)
        self._ask_at = observation.time + wait_for - self._period / 2

    def _command(self, observation: Observation) -> Action:
        chunk = self._chunk
        if chunk and (row := max(0, chunk.step_at(observation.time))) < len(chunk.values):
            return chunk.take([row])
        if chunk:
            overdue = observation.time - chunk.observed_at - chunk.duration > PATIENCE
        else:
            overdue = time.perf_counter() - self._started > FIRST_PATIENCE
        if overdue:
            raise SafetyStop(
                "The policy's actions are too late, so the robot stopped. Free the processor, or "
                "have the policy plan longer chunks."
            )
        return self._hold(observation)

    def _hold(self, observation: Observation) -> Action:
        robot = self._robot.embodiment
        held = self._safety.held(observation)
        space: ActionSpace
        if "joint_position" in robot.action_spaces:
            space, values = "joint_position", held
        elif "joint_velocity" in robot.action_spaces:
            space, values = "joint_velocity", 0 * held
        else:
            raise SafetyStop("The policy's torques are too late, so the robot stopped.")
        return Action(
            space=space,
            names=robot.joint_names,
            observed_at=observation.time,
            dt=self._period,
            values=values[None],
        )
