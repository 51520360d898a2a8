"""The RT-1 policy."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, cast

from pydantic import Field

from motorium.core import (
    Action,
    Assignment,
    MotoriumError,
    Needs,
    Observation,
    Options,
    Policy,
    Refused,
    Session,
)
from motorium.core.fields import Fraction, Name, Positive
from motorium.core.language.chat import Chat, ChatSettings

if TYPE_CHECKING:
    from motorium.plugins.rt1.session import RT1Session


class RT1Options(Options):
    cameras: dict[Name, Name] = Field(default_factory=dict, max_length=8)
    """The robot's camera for each of the checkpoint's, where their names differ."""


class RT1(Policy):
    """RT-1: camera pictures and an instruction to arm motions, and SayCan for longer requests."""

    needs = Needs(
        observation=("cameras",), optional=("base_pose",), action_space="end_effector_delta"
    )
    options = RT1Options

    def __init__(
        self,
        checkpoint: Path | None = None,
        channels: Path | None = None,
        familiarity: Fraction = 0.6,
        affordance: Fraction = 0.2,
        give_up: Positive | None = 60.0,
        repertoire: Path | None = Path("kitchen"),
        chat: ChatSettings | None = None,
        backend: Literal["auto", "torch", "openvino"] = "auto",
        device: Literal["auto", "cpu", "cuda"] = "auto",
        precision: Literal["fp32", "bf16"] = "fp32",
        threads: Annotated[int, Field(ge=1, le=1024)] | None = None,
    ) -> None:
        import torch

        from motorium.core.data.channels import ChannelMap, find_channel_map
        from motorium.core.data.files import read_yaml
        from motorium.core.learning.processor import Processor
        from motorium.plugins.rt1.checkpoint import SHIPPED, Checkpoint, locate
        from motorium.plugins.rt1.driver import Driver
        from motorium.plugins.rt1.inference.backends import make_engine
        from motorium.plugins.rt1.saycan.reading import Reader
        from motorium.plugins.rt1.saycan.repertoire import Repertoire
        from motorium.plugins.rt1.session import Planner
        from motorium.plugins.rt1.skill import Caution

        name, checkpoint = str(checkpoint or "kitchen"), checkpoint or SHIPPED / "kitchen"
        loaded = Checkpoint.load(checkpoint)
        stated = (
            read_yaml(ChannelMap, channels) if channels else find_channel_map(locate(checkpoint))
        )
        torch.set_num_threads(threads or 1)
        engine = make_engine(
            loaded.network, backend, Processor.choose(device, precision), threads or 0
        )
        self.driver = Driver(name, loaded, engine, stated, familiarity)
        self._caution, self._planner = Caution(affordance, give_up), None
        if repertoire and loaded.card.judges_affordance:
            skills = Repertoire.load(repertoire)
            self._planner = Planner(
                skills, Reader(skills, self.driver.encoder), Chat(chat) if chat else None
            )
        known = self.driver.channels
        self.needs = Needs(
            observation=("cameras", *known.observed),
            optional=("base_pose",),
            action_space=known.space,
        )

    def open(self, assignment: Assignment) -> "RT1Session":
        from motorium.plugins.rt1.session import RT1Session

        if not isinstance(assignment.goal, str):
            raise Refused("RT-1 takes an instruction, not a motion.")
        return RT1Session(self.driver, self._planner, assignment, self._caution)

    def act_together(
        self, turns: Sequence[tuple[Session, Observation]]
    ) -> list[Action | MotoriumError]:
        from motorium.plugins.rt1.session import act_together

        return act_together(self.driver, cast("Sequence[tuple[RT1Session, Observation]]", turns))
