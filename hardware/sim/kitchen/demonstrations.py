"""Episodes for training. The arm is disturbed as it goes, and the labels are not."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from motorium.core import Action, CameraFrame, MotoriumError, Needs, Observation, Robot, Session
from motorium.core.control.loop import ControlLoop
from motorium.core.data.channels import ARM, TERMINATE, ChannelMap
from motorium.core.data.episodes import Pixels
from motorium.core.fields import Floats, origin
from motorium.core.geometry import rotation_matrix
from motorium.core.physics.inverse_kinematics import InverseKinematics
from motorium.hardware.sim.kitchen import goals
from motorium.hardware.sim.kitchen.expert import RATE, Expert
from motorium.hardware.sim.kitchen.furniture import DRAWERS
from motorium.hardware.sim.kitchen.layout import Layout, lay_out
from motorium.hardware.sim.kitchen.room import Room, kitchen_robot
from motorium.hardware.sim.kitchen.state import State
from motorium.hardware.sim.kitchen.tasks import Skill, Task, by_skill
from motorium.hardware.sim.kitchen.things import GROCERIES
from motorium.hardware.sim.kitchen.wording import foreign_phrase, phrase

CHANNELS = ChannelMap.deltas(RATE)
SHARES: dict[Skill, float] = {
    "pick": 3,
    "move_near": 4,
    "place_upright": 1.2,
    "knock_over": 1.5,
    "open_drawer": 0.9,
    "close_drawer": 0.9,
    "put_in": 1.5,
    "take_out": 1.3,
    "pull_napkin": 0.8,
    "open_jar": 0.8,
    "put_down": 1.2,
}
"""How often each skill is shown."""

_NEEDS = Needs(observation=("cameras",), action_space="end_effector_delta")
_TRAINING = 0x7EAC4
"""Keeps these seeds apart from every suite's."""
_MOST_STEPS, _IMPOSSIBLE_STEPS = 44, 2
_PUPIL_STEPS = 28
"""After these the expert finishes, so that a pupil who is stuck does not fill the dataset."""
_FOREIGN_SHARE = 0.3
"""Of the episodes that cannot be done: those that no expert knows."""
_UNSEEN = -1.0

Row = tuple[dict[str, ArrayLike], dict[str, Pixels]]
Pupil = Callable[[str], Session]
"""Opens a policy's session for an instruction."""


@dataclass
class Demonstration:
    instruction: str
    rows: list[Row] = field(default_factory=list)
    succeeded: bool = False


class Teacher:
    """Makes episodes of the tasks that training may show, on one robot."""

    def __init__(
        self, robot: Robot, skills: Sequence[Skill], impossible: float, pupil: Pupil | None = None
    ) -> None:
        self._robot, self._pupil = kitchen_robot(robot), pupil
        self._kinematics = InverseKinematics(robot.embodiment)
        self._skills, self._tasks, self._impossible = skills, by_skill(seen=True), impossible

    def demonstrate(self, seed: int, index: int) -> Demonstration:
        """A success, an instruction that cannot be carried out, or a pupil's corrected try."""
        random = np.random.default_rng([_TRAINING, seed, index])
        chance = random.random()
        impossible, foreign = chance < self._impossible, chance < self._impossible * _FOREIGN_SHARE
        task = self._draw_task(random)
        while True:
            hindered = impossible and not foreign
            layout = self._hinder(task, random) if hindered else _vary(task, random)
            room = Room(self._robot.embodiment, {"counter": (origin(), layout)}, random)
            room.admit(self._robot, self._kinematics, "counter", anywhere=random.random() < 0.6)

            def read(room: Room = room) -> State:
                return State(self._robot, room.frames["counter"])

            if goals.feasible(task, read()) == hindered:
                continue
            record = Demonstration((foreign_phrase if foreign else phrase)(task, random))
            pupil = self._pupil(record.instruction) if self._pupil and not impossible else None
            lesson = _Lesson(task, read, record, random, pupil, impossible)
            with ControlLoop(self._robot, lesson, _NEEDS) as loop:
                while not lesson.over:
                    loop.step()
            record.succeeded = goals.achieved(task, read())
            if record.succeeded or impossible or pupil:
                return record

    def _draw_task(self, random: np.random.Generator) -> Task:
        shares = np.array([SHARES[skill] for skill in self._skills])
        tasks = self._tasks[self._skills[random.choice(len(shares), p=shares / shares.sum())]]
        return tasks[random.integers(len(tasks))]

    def _hinder(self, task: Task, random: np.random.Generator) -> Layout:
        """A counter that probably lacks something that the task needs."""
        layout = lay_out(task if random.random() < 0.7 else self._draw_task(random), random, 0)
        chance = random.random()
        if task.thing in DRAWERS and chance < 0.7:
            layout.with_drawers = False
        elif task.place in DRAWERS and chance < 0.5:
            layout.openings[task.place] = 0.0
        elif chance < 0.88:
            gone = task.place if task.place in GROCERIES and chance < 0.4 else task.thing
            for name in (gone, *{"lid": ["jar"], "napkin": ["dispenser"]}.get(task.thing, [])):
                layout.objects.pop(name, None)
        elif (other := str(random.choice(list(GROCERIES)))) not in layout.objects:
            layout.hold(other)
        if layout.held not in layout.objects:
            layout.held = None
        layout.clutter(int(random.integers(9)), (task.thing, task.place))
        return layout


def _vary(task: Task, random: np.random.Generator) -> Layout:
    """The task's layout, now and then as an earlier skill might have left it."""
    on_an_errand = task.skill in ("pick", "put_down") and random.random() < 0.6
    layout = lay_out(task, random, int(random.integers(4 if on_an_errand else 10)))
    if on_an_errand and not any(layout.openings.values()):
        layout.with_drawers = random.random() < 0.5
        layout.openings[str(random.choice(list(DRAWERS)))] = float(task.skill == "pick")
    if random.random() < 0.1:
        if task.thing in DRAWERS:
            layout.openings[task.thing] = float(task.skill == "open_drawer")
        elif task.skill in ("put_in", "move_near"):
            layout.hold(task.thing)
    return layout


class _Lesson(Session):
    """Notes what the expert would do, and does something near it, or what the pupil says."""

    def __init__(
        self,
        task: Task,
        read: Callable[[], State],
        record: Demonstration,
        random: np.random.Generator,
        pupil: Session | None,
        impossible: bool,
    ) -> None:
        self._task, self._read, self._record, self._random = task, read, record, random
        self._pupil, self._impossible = pupil, impossible
        self._unsteadiness = random.uniform(0.2, 1.0) * np.array([0.012] * 3 + [0.025, 0.025, 0.1])
        self._astray = int(random.integers(2, 6)) if random.random() < 0.15 else 0
        self._ends = 0
        self.over = False

    def act(self, observation: Observation) -> Action:
        task, state, rows = self._task, self._read(), self._record.rows
        expert = Expert(task, state) if not self._impossible and task.thing in state else None
        label = np.zeros(len(CHANNELS.channels))
        label[6] = state.held is None
        points: list[Floats | None] = [None, None, state.tool]
        if expert:
            move = expert.move()
            label[:6], label[6], label[-1] = move.delta, move.gripper, move.done * TERMINATE
            points[:2] = expert.grip_point(), expert.destination()
            self._ends += move.done
        cameras = observation.cameras or {}
        numbers: dict[str, ArrayLike] = {
            "action": label,
            "action_valid": expert is not None,
            "feasible": not self._impossible and goals.feasible(task, state),
        }
        for name, frame in cameras.items():
            numbers[f"focus.{name}"] = [_project(state, point, frame) for point in points]
        rows.append((numbers, {name: frame.rgb for name, frame in cameras.items()}))
        limit = _IMPOSSIBLE_STEPS if self._impossible else _MOST_STEPS
        self.over = len(rows) >= limit or self._ends >= 2 or not (expert or self._impossible)
        if self._pupil and len(rows) < _PUPIL_STEPS:
            with suppress(MotoriumError):  # Where the pupil gives up, the expert carries on.
                if not (action := self._pupil.act(observation)).done:
                    return action
        return CHANNELS.action(self._disturbed(label, state), observation)

    def _disturbed(self, label: Floats, state: State) -> Floats:
        random, done = self._random, label.copy()
        done[-1] = ARM
        if self._impossible or label[-1] == TERMINATE:
            done[:2] = (np.array([0.55, 0.12]) - state.tool[:2]) * 0.2 + random.normal(0, 0.04, 2)
            done[:2] *= state.tool_pitch < 0.5
        elif len(self._record.rows) <= self._astray and not state.held:
            others = sorted(set(state.names) & set(GROCERIES) - {self._task.thing})
            if others:
                decoy = Task("pick", others[self._astray % len(others)])
                done[:6] = Expert(decoy, state).move().delta
                done[6] = 1.0
        gripping_drawer = state.held in DRAWERS
        done[:6] += random.normal(0, self._unsteadiness) * (0.2 if gripping_drawer else 1)
        if not state.held and random.random() < 0.05:
            done[:3] += random.normal(0, 0.03, 3)
        if not self._impossible and random.random() < (0.01 if state.held else 0.04):
            done[6] = 1 - done[6]
        return done


def _project(state: State, point: Floats | None, frame: CameraFrame) -> Floats:
    """Where a point is in a picture, as fractions of its width and height."""
    assert frame.pose is not None and frame.intrinsics is not None
    if point is not None:
        seen = (state.to_world(point) - frame.pose[:3]) @ rotation_matrix(frame.pose[3:])
        pixel = seen[:2] / seen[2] * frame.intrinsics[:2] + frame.intrinsics[2:]
        place = (pixel + 0.5) / frame.rgb.shape[1::-1]
        if seen[2] > 0 and 0 <= place.min() <= place.max() <= 1:
            return place
    return np.full(2, _UNSEEN)
