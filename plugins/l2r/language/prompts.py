"""What a language model is told, written from the robot's dialect and reward API."""

import inspect
from collections.abc import Callable

from motorium.core.language.chat import Message
from motorium.plugins.l2r.language.sentences import with_blanks
from motorium.plugins.l2r.language.translator import Context

CANNOT = "CANNOT:"

_LONGEST_TURN = 2000


def descriptor_prompt(instruction: str, context: Context) -> list[Message]:
    """The rules, worked examples, the conversation so far, and the instruction."""
    dialect = context.dialect
    forms = "\n".join(f"* {with_blanks(form)}" for form in dialect.sentences.values())
    rules = (
        f"You describe the motion that a robot is asked for. {dialect.briefing()}\n\n"
        "Answer with steps in order, each headed `Step 1:`, `Step 2:` and so on. Under each, use "
        f"only the sentences of this list that it needs, with a number for N:\n{forms}\n\n"
        "A step must say all that holds during it. For a correction, repeat the last description "
        "with the change made. Write nothing else. If the robot cannot do what is asked, or "
        f"nothing is asked, answer `{CANNOT}` and the reason."
    )
    turns = [(said, dialect.write_description(stages)) for said, stages in dialect.examples()]
    turns.insert(1, ("sing me a song", f"{CANNOT} it has no voice."))
    turns += [
        (plan.instruction[:_LONGEST_TURN], plan.description[:_LONGEST_TURN])
        for plan in context.history
    ]
    return _conversation(rules, turns, instruction)


def coder_prompt(description: str, context: Context) -> list[Message]:
    dialect = context.dialect
    calls = "\n".join(_declared(*call) for call in dialect.rewards(dialect.idle).calls.items())
    rules = (
        f"You turn the description of a robot's motion into Python calls to these functions:\n\n"
        f"{calls}\n\nBegin a step with reset_reward(), end it with execute_plan, and set exactly "
        "what it says. Use deg2rad(degrees) for angles. Import nothing, and write only the code."
    )
    turns = [
        (dialect.write_description(stages), dialect.write_code(stages))
        for _, stages in dialect.examples()
    ]
    return _conversation(rules, turns, description)


def _declared(name: str, call: Callable[..., None]) -> str:
    parameters = inspect.signature(call).parameters.values()
    listed = ", ".join(str(each.replace(annotation=each.empty)) for each in parameters)
    return f"{name}({listed})\n    {' '.join((call.__doc__ or '').split())}"


def _conversation(rules: str, turns: list[tuple[str, str]], last: str) -> list[Message]:
    messages = [Message(role="system", content=rules)]
    for asked, answered in turns:
        messages.append(Message(role="user", content=asked.strip()))
        messages.append(Message(role="assistant", content=answered.strip()))
    return [*messages, Message(role="user", content=last.strip())]
