"""Instructions with their meanings, for calibrating and for measuring the translator.

A case's `means` is `refuse`, or frames joined by ` ; ` (then) or ` + ` (while). A frame is an act,
perhaps after `not`, and `key=value` for its slots, amounts, `thing` and `place`.
"""

import math
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from motorium.core import Refused
from motorium.core.data.files import parse_yaml, read_text
from motorium.plugins.l2r.language.builtin.arm.bench import after
from motorium.plugins.l2r.language.builtin.frames import AMOUNTS, SLOTS, Amount, Frame, Unclear
from motorium.plugins.l2r.language.builtin.training.scenes import SCENES
from motorium.plugins.l2r.language.builtin.translator import BuiltInTranslator
from motorium.plugins.l2r.language.plan import from_stages
from motorium.plugins.l2r.language.sentences import figure
from motorium.plugins.l2r.language.translator import Context
from motorium.plugins.l2r.manipulation.dialect import ArmDialect
from motorium.plugins.l2r.quadruped.body import Body
from motorium.plugins.l2r.quadruped.dialect import QuadrupedDialect

Verdict = Literal["right", "wrongly refused", "wrong motion"]

_FIGURE = re.compile(r"-?\d+(?:\.\d+)?")


@dataclass(frozen=True)
class Case:
    said: str
    context: Context
    expected: str | None
    """The motion description, or None if it is to be refused."""

    def verdict(self, description: str | None) -> Verdict:
        """Numbers may differ by what rounding a unit's conversion does."""
        if description is None or self.expected is None:
            if description == self.expected:
                return "right"
            return "wrong motion" if description else "wrongly refused"
        pairs = zip(_FIGURE.findall(description), _FIGURE.findall(self.expected), strict=False)
        same = _FIGURE.sub("", description) == _FIGURE.sub("", self.expected) and all(
            math.isclose(float(a), float(b), rel_tol=0.005, abs_tol=0.0011) for a, b in pairs
        )
        return "right" if same else "wrong motion"


def read_cases(path: Path, body: Body, translator: BuiltInTranslator) -> tuple[list[Case], int]:
    """The cases, and how many entries are left out because their notation gives no stages."""
    entries, cases = parse_yaml(read_text(path), path), []
    for entry in entries:
        try:
            cases.append(case_of(entry, body, translator))
        except (ValueError, KeyError, Unclear, Refused):
            continue
    return cases, len(entries) - len(cases)


def case_of(entry: dict[str, Any], body: Body, translator: BuiltInTranslator) -> Case:
    is_arm = entry["robot"] == "arm"
    dialect = ArmDialect(SCENES[entry["scene"]]) if is_arm else QuadrupedDialect(body)
    context = Context(dialect, dialect.idle)
    for turn in entry.get("before", ()):
        frames = frames_of(turn)
        plan = from_stages(translator.stages(frames, context), context)
        for stage in plan.stages:
            if isinstance(dialect, ArmDialect):
                dialect = ArmDialect(after(dialect.workspace, stage))
        plan = replace(plan, instruction=", then ".join(map(_gloss, frames)))
        context = Context(dialect, plan.stages[-1], (*context.history, plan))
    if entry["means"].strip() == "refuse":
        return Case(entry["say"], context, None)
    stages = translator.stages(frames_of(entry["means"]), context)
    return Case(entry["say"], context, from_stages(stages, context).description)


def frames_of(notation: str) -> list[Frame]:
    """Raises ValueError."""
    parts = re.split(r"\s*([;+])\s+", f"; {notation.strip()}")[1:]
    return [_frame(text, joint) for joint, text in zip(parts[::2], parts[1::2], strict=True)]


def _frame(text: str, joint: str) -> Frame:
    act, *pairs = text.removeprefix("not ").split()
    slots = {"not": "yes"} if text.startswith("not ") else {}
    amounts, names = [], {"thing": tuple[str, ...](), "place": tuple[str, ...]()}
    for key, value in (pair.split("=") for pair in pairs):
        if key in names:
            names[key] = tuple(value.replace("_", " ").split(","))
        elif key in AMOUNTS:
            amounts.append(Amount(key, float(value), figure(float(value))))
        elif value in SLOTS.get(key, ()):
            slots[key] = value
        else:
            raise ValueError(f"{key}={value} is not in the notation")
    if act not in SLOTS["act"]:
        raise ValueError(f"{act} is not an act")
    joint = "while" if joint == "+" else "then"
    return Frame(act, joint, slots, tuple(amounts), names["thing"], names["place"], said=text)


def _gloss(frame: Frame) -> str:
    """Enough words for "a bit more" to refer to."""
    things = " and ".join(f"the {name}" for name in frame.things)
    part = {"hand": "your hand", "torso": "body"}.get(frame["part"], "")
    paw = "your paw" if frame.act == "lift" and not things else ""
    return " ".join(filter(None, [frame["gait"] or frame.act, things, part, paw, frame["dir"]]))
