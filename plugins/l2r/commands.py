"""`motorium l2r translate` and `skills`."""

from typing import Annotated, Literal

from motorium.core import Embodiment, InvalidInput, Scene
from motorium.core.commands import DefaultRobot, Help, LocalOnly, TextOrFile, served
from motorium.core.fields import Record
from motorium.core.language.chat import Chat, ChatSettings
from motorium.core.policy import check_fit, check_instruction
from motorium.core.wire import validate
from motorium.plugins.l2r.policy import LanguageToRewards
from motorium.plugins.l2r.skills import Skill, load_skill, skill_names


class Translation(Record):
    description: str | None
    reward_code: str | None

    def __str__(self) -> str:
        parts = {"Motion description": self.description, "Reward code": self.reward_code}
        return "\n".join(f"# {title}\n{text}" for title, text in parts.items() if text).rstrip()


class Skills(Record):
    skills: dict[str, Skill]
    faults: list[str]
    """Files that cannot be read."""

    def __str__(self) -> str:
        lines = [
            f"{name} ({it.robot}): {' / '.join(it.instructions)[:200]!r}"
            for name, it in self.skills.items()
        ]
        return "\n".join(lines + self.faults) or "No skills yet. During a run, say `save as NAME`."


@served(quick=True)
def translate(
    instruction: Annotated[
        str, TextOrFile(), Help("Words, a motion description or reward code; @FILE reads a file.")
    ],
    *,
    robot: Annotated[Embodiment, DefaultRobot("sim/quadruped"), Help("Targets scale with it.")],
    scene: Annotated[Scene | None, Help("What an arm has around it.")] = None,
    only: Annotated[Literal["description", "code"] | None, Help("Print one stage.")] = None,
    chat_model: Annotated[
        str | None, LocalOnly(), Help("A language model to translate with.")
    ] = None,
    chat_url: Annotated[str | None, LocalOnly(), Help("Its endpoint, if it is not local.")] = None,
) -> Translation:
    """Show the motion description and reward code for an instruction."""
    from motorium.core.configuration import arguments
    from motorium.plugins.l2r.bodies import dialect_for
    from motorium.plugins.l2r.language.chat import ChatTranslator
    from motorium.plugins.l2r.language.plan import make_plan
    from motorium.plugins.l2r.language.translator import Context

    check_instruction(instruction)
    check_fit("l2r", LanguageToRewards.needs, robot)
    translator, dialect = (
        arguments(LanguageToRewards)["translator"],
        dialect_for(robot, scene or Scene()),
    )
    if chat_model or chat_url:
        chat = validate(ChatSettings, {"model": chat_model, "url": chat_url}, "The chat model")
        translator = ChatTranslator(Chat(chat))
    plan = make_plan(instruction, translator, Context(dialect, dialect.idle))
    return Translation(
        description=None if only == "code" else plan.description,
        reward_code=None if only == "description" else plan.reward_code,
    )


@served(quick=True)
def skills() -> Skills:
    """List the saved skills. The instruction `replay NAME` runs one."""
    found, faults = {}, []
    for name in skill_names():
        try:
            found[name] = load_skill(name)
        except InvalidInput as error:
            faults.append(str(error))
    return Skills(skills=found, faults=faults)
