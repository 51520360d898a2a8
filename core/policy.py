"""The Policy protocol: a method loads once and opens a session per robot and goal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from motorium.core.action import Action, ActionSpace
from motorium.core.embodiment import BaseKind, Embodiment
from motorium.core.errors import Incompatible, InvalidInput, MotoriumError, Refused, caught
from motorium.core.fields import Name, Record
from motorium.core.motion import Motion
from motorium.core.observation import Observation, Part
from motorium.core.scene import Scene
from motorium.core.wire import validate

MAX_INSTRUCTION_LENGTH = 20_000

_CONVERTIBLE_TO_POSITIONS = ("joint_velocity", "end_effector_pose", "end_effector_delta")


class Needs(Record):
    """What a policy requires of a robot. It is shown nothing else."""

    observation: tuple[Part, ...] = ()
    optional: tuple[Part, ...] = ()
    """Parts that it is shown if the robot has them."""
    action_space: ActionSpace = "joint_position"
    """The space of the actions that it gives."""
    base: BaseKind | None = None
    end_effectors: tuple[Name, ...] = ()
    otherwise: "Needs | None" = None
    """What it requires of a robot that does not meet these needs."""

    def of(self, robot: Embodiment) -> "Needs":
        """The needs that apply to this robot."""
        if self.otherwise is None:
            return self
        own = self.model_copy(update={"otherwise": None})
        return self.otherwise.of(robot) if own.lacking(robot) else own

    @property
    def parts(self) -> tuple[Part, ...]:
        return (*self.observation, *self.optional)

    def lacking(self, robot: Embodiment) -> str | None:
        """The first need that the robot does not meet, in words."""
        if self.otherwise:
            first = self.model_copy(update={"otherwise": None}).lacking(robot)
            second = self.otherwise.lacking(robot)
            return f"{first}; or else {second}" if first and second else None
        if self.base not in (None, robot.base):
            return f"a {self.base} base, and {robot.name} has a {robot.base} one"
        if missing := [name for name in self.end_effectors if name not in robot.end_effectors]:
            return f"the end effectors {', '.join(missing)}, which {robot.name} lacks"
        for part in ("cameras", "grippers", "end_effectors"):
            if part in self.observation and not getattr(robot, part):
                return f"{part.replace('_', ' ')}, and {robot.name} has none"
        space = command_space(self.action_space, robot)
        return None if space else f"{self.action_space} control, which {robot.name} lacks"

    def select(self, observation: Observation) -> Observation:
        """Only the declared parts, all of which must be there."""
        parts: dict[str, Any] = {part: getattr(observation, part) for part in self.parts}
        if missing := [part for part in self.observation if parts[part] is None]:
            raise InvalidInput(
                f"The observation lacks {', '.join(missing)}. "
                f"This policy needs {', '.join(self.observation)}."
            )
        return Observation.model_construct(time=observation.time, **parts)


def command_space(space: ActionSpace, robot: Embodiment) -> ActionSpace | None:
    """The joint space in which the robot obeys actions of `space`, if there is one."""
    if "joint_position" in robot.action_spaces and space in _CONVERTIBLE_TO_POSITIONS:
        return "joint_position"
    return space if space in robot.action_spaces and space.startswith("joint") else None


class Options(Record):
    """A policy's settings for one session. They may come over the network, so hold no paths."""


@dataclass(frozen=True)
class Assignment:
    """One robot, in one scene, with one goal."""

    embodiment: Embodiment
    goal: str | Motion
    scene: Scene = field(default_factory=Scene)
    seed: int = 0
    options: Any = field(default_factory=dict)
    """A mapping for `open_session`, which hands the policy an instance of its own `options`."""


class Session(Protocol):
    """A policy at work on one assignment. Subclass it to inherit the optional methods."""

    concurrent: bool = False
    """`instruct` may run in another thread while it acts, so the robot never waits for words."""
    unhurried: bool = False
    """`act` may think for long. If its policy is `concurrent`, a gateway gives it a thread."""

    def act(self, observation: Observation) -> Action:
        """Answer one observation."""
        ...

    def instruct(self, instruction: str) -> None:
        """Correct or replace the goal. After a refusal the old goal stands."""
        raise Refused("This policy takes no new instruction mid-run. Open a new session.")

    def explain(self) -> Mapping[str, str]:
        """The present plan, as named pieces of text."""
        return {}

    def report(self) -> str:
        """A web page that shows how the plan was made."""
        raise Refused("This policy writes no report.")

    def close(self) -> None:
        """Release what the session holds."""
        return


class Policy(Protocol):
    """A way of getting a robot to do something. Register its class under `motorium.policies`.

    Listing imports the class, so import heavy libraries in `__init__`, not with the module.
    """

    needs: Needs
    options: type[Options] = Options
    concurrent: bool = False
    """Its sessions are `concurrent`, and `open` too may run in another thread while they act."""

    def open(self, assignment: Assignment) -> Session:
        """Start on an assignment, or raise `Refused`."""
        ...

    def act_together(
        self, turns: Sequence[tuple[Session, Observation]]
    ) -> list[Action | MotoriumError]:
        """Answer several of its sessions, each once. Override it if a batch is quicker."""
        return [caught(session.act, observation) for session, observation in turns]


def check_instruction(instruction: str) -> None:
    """Refuse an instruction that is blank or too long for any policy."""
    if not instruction.strip():
        raise InvalidInput("The instruction is empty. Say what the robot should do.")
    if len(instruction) > MAX_INSTRUCTION_LENGTH:
        raise InvalidInput(f"An instruction may have {MAX_INSTRUCTION_LENGTH} characters.")


def check_fit(name: str, needs: Needs, robot: Embodiment) -> None:
    """Refuse a robot that lacks something that the named policy needs."""
    if lacking := needs.lacking(robot):
        raise Incompatible(f"{name} needs {lacking}.")


def open_session(name: str, policy: Policy, assignment: Assignment) -> Session:
    """Open a session if the policy fits the robot, showing it only what it declared."""
    check_fit(name, policy.needs, assignment.embodiment)
    if isinstance(assignment.goal, str):
        check_instruction(assignment.goal)
    kind = getattr(policy, "options", Options)
    options = validate(kind, assignment.options, f"An option of {name}")
    scene = assignment.scene
    if "objects" not in policy.needs.of(assignment.embodiment).parts:
        scene = scene.model_copy(update={"objects": {}})
    return policy.open(
        Assignment(assignment.embodiment, assignment.goal, scene, assignment.seed, options)
    )
