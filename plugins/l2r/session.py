"""One robot's conversation with Language to Rewards."""

from collections.abc import Mapping

from motorium.core import Action, Assignment, Incompatible, Observation, Refused, Session
from motorium.plugins.l2r.language.plan import make_plan
from motorium.plugins.l2r.language.translator import Context, Translator
from motorium.plugins.l2r.quadruped.body import Body
from motorium.plugins.l2r.quadruped.controller import MotionController
from motorium.plugins.l2r.quadruped.dialect import QuadrupedDialect
from motorium.plugins.l2r.quadruped.rewards import Stage
from motorium.plugins.l2r.settings import ControllerSettings

SLOWEST_RATE = 20


class L2RSession(Session):
    def __init__(
        self, assignment: Assignment, translator: Translator, settings: ControllerSettings
    ) -> None:
        robot, scene = assignment.embodiment, assignment.scene
        if not isinstance(assignment.goal, str):
            raise Refused("l2r takes an instruction, not a Motion.")
        if scene.floor is None:
            raise Incompatible("l2r needs a scene with a floor.")
        if robot.control_rate < SLOWEST_RATE:
            raise Incompatible(
                f"l2r needs a control rate of {SLOWEST_RATE} Hz or more to keep the robot on its "
                f"feet, not {robot.control_rate:g}."
            )
        self._translator, self._body = translator, Body.measure(robot)
        standing = Stage(self._body.standing_torso)
        self._plan = make_plan(
            assignment.goal, translator, Context(QuadrupedDialect(self._body), standing)
        )
        self._instruction = assignment.goal
        self._controller = MotionController(robot, scene, self._body, settings, assignment.seed)
        self._controller.follow(self._plan.stages)

    def act(self, observation: Observation) -> Action:
        return self._controller.act(observation)

    def instruct(self, instruction: str) -> None:
        self._plan = make_plan(
            instruction,
            self._translator,
            Context(QuadrupedDialect(self._body), self._controller.schedule.current),
        )
        self._instruction = instruction
        self._controller.follow(self._plan.stages)

    def explain(self) -> Mapping[str, str]:
        return {
            "instruction": self._instruction,
            "description": self._plan.description,
            "reward_code": self._plan.reward_code,
            "progress": f"step {self._controller.schedule.index + 1} of {len(self._plan.stages)}",
        }
