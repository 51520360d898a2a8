"""Takes an instruction, a motion description or reward code through the stages that remain."""

import re
import textwrap
from dataclasses import replace
from typing import Any

from motorium.core import Refused
from motorium.plugins.l2r.language.interpreter import interpret
from motorium.plugins.l2r.language.sentences import is_description
from motorium.plugins.l2r.language.translator import Context, Plan, Translator

_CODE_LINE = re.compile(
    r"^[ \t]*(import \w|from \S+ import |[\w.]*[_.][\w.]*\(|\w+ ?= ?\S+$|```)", re.MULTILINE
)
_FENCE = re.compile(r"^[ \t]*```.*$", re.MULTILINE)


def make_plan(instruction: str, translator: Translator, context: Context) -> Plan:
    """The plan for text in any of the three forms."""
    text = textwrap.dedent("\n".join(instruction.splitlines())).rstrip() + "\n"
    first_call = _CODE_LINE.search(text)
    if first_call and is_description(text[: first_call.start()]):
        plan = _from_both(text, first_call.start(), context)
    elif first_call and ("(" in text or "import " in first_call[0]):
        plan = from_code(text, context)
    elif is_description(text):  # Its sentences are exact, so no model need read them.
        plan = from_stages(context.dialect.read_description(text), context)
        plan = replace(plan, description=text)
    else:
        description = translator.describe(text, context)
        plan = replace(
            _checked(translator.code(description, context), context), description=description
        )
    return replace(plan, instruction=instruction)


def from_code(code: str, context: Context) -> Plan:
    stages = run_code(code, context)
    return Plan(code, context.dialect.write_description(stages), code, stages)


def from_stages(stages: list[Any], context: Context) -> Plan:
    """Stages go through the reward API too, which holds the robot's limits."""
    return _checked(context.dialect.write_code(stages), context)


def run_code(code: str, context: Context) -> tuple[Any, ...]:
    """The stages that reward code asks for."""
    rewards = context.dialect.rewards(context.current)
    interpret(_FENCE.sub("", code), rewards.calls)
    if rewards.has_unused_targets:
        raise Refused("Reward code: it must end with execute_plan(seconds), or nothing happens.")
    return tuple(rewards.stages)


def _checked(code: str, context: Context) -> Plan:
    try:
        return from_code(code, context)
    except Refused as error:
        raise beyond_the_robot(error) from None


def beyond_the_robot(error: Refused) -> Refused:
    """A refusal less its line, which is of a text that the user has not seen."""
    return Refused(f"This robot cannot do that: {str(error).partition(': ')[2]}")


def _from_both(text: str, split: int, context: Context) -> Plan:
    """All that `translate` prints runs as it is. Once edited, which part is meant is unclear."""
    described = from_stages(context.dialect.read_description(text[:split]), context)
    code = "\n" * text.count("\n", 0, split) + text[split:]
    if run_code(code, context) != described.stages:
        raise Refused(
            "This holds a motion description and reward code that disagree. "
            "Delete the one that you did not edit."
        )
    return described
