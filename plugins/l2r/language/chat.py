"""The Motion Descriptor and Reward Coder as a language model, whose every answer is checked."""

import math
import re
from collections.abc import Callable

from motorium.core import Refused
from motorium.core.language.chat import Chat, CutShort, Message
from motorium.plugins.l2r.language.plan import from_code, from_stages
from motorium.plugins.l2r.language.prompts import CANNOT, coder_prompt, descriptor_prompt
from motorium.plugins.l2r.language.translator import Context

REPAIRS = 2
MAX_TOKENS = 2000

_FENCED = re.compile(r"```[^\n]*\n(.*?)```", re.DOTALL)
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


class ChatTranslator:
    def __init__(self, chat: Chat, writes_code: bool = True) -> None:
        self._chat, self._writes_code = chat, writes_code

    def describe(self, instruction: str, context: Context) -> str:
        def check(reply: str) -> str:
            steps = reply[max(reply.lower().find("step 1"), 0) :].replace("**", "")
            return _described(steps, context)

        return self._ask("motion description", descriptor_prompt(instruction, context), check)

    def code(self, description: str, context: Context) -> str:
        if not self._writes_code:
            return context.dialect.write_code(context.dialect.read_description(description))

        def check(code: str) -> str:
            _compare(description, from_code(code, context).description)
            return code.strip() + "\n"

        return self._ask("reward code", coder_prompt(description, context), check)

    def _ask(self, wanted: str, messages: list[Message], check: Callable[[str], str]) -> str:
        for _ in range(1 + REPAIRS):
            try:
                reply = self._chat.reply(messages, MAX_TOKENS, whole=True).strip()
            except CutShort as error:
                reply, fault = "", str(error)
            else:
                fault = "The answer is empty."
            if CANNOT in reply:
                reason = " ".join(reply.partition(CANNOT)[2].split())[:300]
                raise Refused(f"The language model says that the robot cannot do that: {reason}")
            if reply:
                try:
                    return check("\n".join(_FENCED.findall(reply)) or reply)
                except Refused as error:
                    fault = str(error)
            messages = _sent_back(messages, reply, f"{fault} Write the whole {wanted} again.")
        raise Refused(f"The language model gave no usable {wanted} in {1 + REPAIRS} tries. {fault}")


def _sent_back(messages: list[Message], reply: str, complaint: str) -> list[Message]:
    """Some endpoints refuse an empty message, and others two in a row from the user."""
    if reply:
        return [
            *messages,
            Message(role="assistant", content=reply),
            Message(role="user", content=complaint),
        ]
    return [*messages[:-1], Message(role="user", content=f"{messages[-1].content}\n\n{complaint}")]


def _described(text: str, context: Context) -> str:
    """The description in its standard wording, if the robot can do it."""
    stages = context.dialect.read_description(text)
    if not stages or not re.search(r"^\W*(?!step)\w", text, re.MULTILINE | re.IGNORECASE):
        raise Refused("It has no sentences.")
    return from_stages(stages, context).description


def _compare(described: str, coded: str) -> None:
    """Refuse code that does not do what was described, but for rounding and order."""
    wanted, given = (text.strip().split("\n\n") for text in (described, coded))
    if len(wanted) != len(given):
        raise Refused(f"The description has {len(wanted)} steps, and the code {len(given)}.")
    for step, (first, second) in enumerate(zip(wanted, given, strict=True), 1):
        for ours, theirs, fault in ((first, second, "lacks"), (second, first, "adds")):
            for line in ours.splitlines():
                if not any(_alike(line, other) for other in theirs.splitlines()):
                    raise Refused(f"In step {step} the code {fault} this: {line.lstrip('* ')}")


def _alike(first: str, second: str) -> bool:
    numbers = zip(_NUMBER.findall(first), _NUMBER.findall(second), strict=False)
    return _NUMBER.sub("N", first) == _NUMBER.sub("N", second) and all(
        math.isclose(float(a), float(b), rel_tol=0.01, abs_tol=0.002) for a, b in numbers
    )
