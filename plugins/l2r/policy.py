"""Language to Rewards as a Motorium policy."""

from typing import Literal

from motorium.core import FEET, Assignment, Needs, Options, Policy, Session
from motorium.core.language.chat import Chat, OptionalChat
from motorium.plugins.l2r.language.translator import Translator
from motorium.plugins.l2r.settings import ControllerSettings, PlannerChoice


class L2ROptions(Options):
    planner: PlannerChoice | None = None
    """Replaces the configured choice of a quadruped's planner for this session."""


class LanguageToRewards(Policy):
    """Language to Rewards: words become reward code, which MuJoCo MPC optimises."""

    needs = Needs(
        observation=("joint_positions", "joint_velocities", "base_pose", "base_velocity"),
        base="legged",
        end_effectors=FEET,
        otherwise=Needs(
            observation=("joint_positions", "joint_velocities", "objects"),
            optional=("grippers", "object_joints", "base_pose"),
            end_effectors=("tool",),
        ),
    )
    options = L2ROptions
    concurrent = True

    def __init__(
        self,
        translator: Translator,
        controller: ControllerSettings,
        chat: OptionalChat = None,
        coder: Literal["chat", "template"] = "chat",
    ) -> None:
        from motorium.plugins.l2r.language.chat import ChatTranslator
        from motorium.plugins.l2r.session import L2RSession

        self._session, self._settings = L2RSession, controller
        self._translator = ChatTranslator(Chat(chat), coder == "chat") if chat else translator

    def open(self, assignment: Assignment) -> Session:
        planner = assignment.options.planner or self._settings.planner
        settings = self._settings.model_copy(update={"planner": planner})
        return self._session(assignment, self._translator, settings)
