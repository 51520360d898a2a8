"""`motorium l2r translate`."""

from typing import Annotated, Literal

from motorium.core import Embodiment
from motorium.core.commands import DefaultRobot, Help, TextOrFile, served
from motorium.core.fields import Record
from motorium.core.policy import check_fit, check_instruction
from motorium.plugins.l2r.policy import LanguageToRewards


class Translation(Record):
    description: str | None
    reward_code: str | None

    def __str__(self) -> str:
        parts = {"Motion description": self.description, "Reward code": self.reward_code}
        return "\n".join(f"# {title}\n{text}" for title, text in parts.items() if text).rstrip()


@served(quick=True)
def translate(
    instruction: Annotated[
        str, TextOrFile(), Help("Words, a motion description or reward code; @FILE reads a file.")
    ],
    *,
    robot: Annotated[Embodiment, DefaultRobot("sim/quadruped"), Help("Targets scale with it.")],
    only: Annotated[Literal["description", "code"] | None, Help("Print one stage.")] = None,
) -> Translation:
    """Show the motion description and reward code for an instruction."""
    from motorium.core.configuration import arguments
    from motorium.plugins.l2r.language.plan import make_plan
    from motorium.plugins.l2r.language.translator import Context
    from motorium.plugins.l2r.quadruped.body import Body
    from motorium.plugins.l2r.quadruped.dialect import QuadrupedDialect

    check_instruction(instruction)
    check_fit("l2r", LanguageToRewards.needs, robot)
    body, translator = Body.measure(robot), arguments(LanguageToRewards)["translator"]
    plan = make_plan(
        instruction, translator, Context(dialect := QuadrupedDialect(body), dialect.idle)
    )
    return Translation(
        description=None if only == "code" else plan.description,
        reward_code=None if only == "description" else plan.reward_code,
    )
