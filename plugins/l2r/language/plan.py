"""Takes an instruction, a motion description or reward code through the stages that remain."""

import re
import textwrap
from dataclasses import dataclass

from motorium.core import Refused
from motorium.plugins.l2r.language.description import is_description, write_description
from motorium.plugins.l2r.language.interpreter import interpret
from motorium.plugins.l2r.language.reward_api import QuadrupedRewards
from motorium.plugins.l2r.language.translator import Translator
from motorium.plugins.l2r.quadruped.body import Body
from motorium.plugins.l2r.rewards import Stage

_CODE_LINE = re.compile(
    r"^[ \t]*(import \w|from \S+ import |[\w.]*[_.][\w.]*\(|\w+ ?= ?\S+$|```)", re.MULTILINE
)
_FENCE = re.compile(r"^[ \t]*```.*$", re.MULTILINE)


@dataclass(frozen=True)
class Plan:
    """Both visible stages, and what the code came to."""

    description: str
    reward_code: str
    stages: tuple[Stage, ...]


def make_plan(text: str, translator: Translator, body: Body, current: Stage) -> Plan:
    """The plan for text in any of the three forms, given while `current` is in force."""
    text = textwrap.dedent("\n".join(text.splitlines())).rstrip() + "\n"
    first_call = _CODE_LINE.search(text)
    if first_call and is_description(text[: first_call.start()]):
        return _from_both(text, first_call.start(), translator, body, current)
    if first_call and "(" in text:
        stages = run_code(text, body, current)
        return Plan(write_description(stages), text, stages)
    description = text if is_description(text) else translator.describe(text, body, current)
    code = translator.code(description, body)
    try:
        return Plan(description, code, run_code(code, body, current))
    except Refused as error:  # The line is of code that the user has not seen.
        reason = str(error).partition(": ")[2]
        raise Refused(f"This robot cannot do that: {reason}") from None


def run_code(code: str, body: Body, current: Stage) -> tuple[Stage, ...]:
    """The stages that reward code asks for."""
    rewards = QuadrupedRewards(body, current)
    interpret(_FENCE.sub("", code), rewards.calls)
    if rewards.has_unused_targets:
        raise Refused("Reward code: it must end with execute_plan(seconds), or nothing happens.")
    return tuple(rewards.stages)


def _from_both(text: str, split: int, translator: Translator, body: Body, current: Stage) -> Plan:
    """All that `translate` prints runs as it is. Once edited, which part is meant is unclear."""
    described = make_plan(text[:split], translator, body, current)
    code = "\n" * text.count("\n", 0, split) + text[split:]
    if run_code(code, body, current) != described.stages:
        raise Refused(
            "This holds a motion description and reward code that disagree. "
            "Delete the one that you did not edit."
        )
    return described
