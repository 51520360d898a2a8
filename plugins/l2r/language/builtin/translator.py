"""The built-in translator: a learned tagger reads frames, and plain code makes stages of them."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from motorium.core import Refused
from motorium.plugins.l2r.language.builtin.arm import steps as arm
from motorium.plugins.l2r.language.builtin.arm.mentions import in_ordinals
from motorium.plugins.l2r.language.builtin.discourse import ECHOES, commands, only_stops
from motorium.plugins.l2r.language.builtin.frames import REFUSALS, Elsewhere, Frame, Unclear
from motorium.plugins.l2r.language.builtin.quadruped import steps as quadruped
from motorium.plugins.l2r.language.builtin.reading.checkpoint import SHIPPED
from motorium.plugins.l2r.language.builtin.reading.readings import Reading
from motorium.plugins.l2r.language.builtin.reading.spelling import tokens
from motorium.plugins.l2r.language.builtin.reading.tagger import Tagger
from motorium.plugins.l2r.language.plan import beyond_the_robot
from motorium.plugins.l2r.language.translator import Context
from motorium.plugins.l2r.manipulation.dialect import ArmDialect
from motorium.plugins.l2r.quadruped.dialect import QuadrupedDialect

MAX_LENGTH = 2000

_ABILITIES = {"quadruped": quadruped.ABILITIES, "arm": arm.ABILITIES}
_OTHER_ROBOT = {"quadruped": "sim/dexterous", "arm": "sim/quadruped"}
_STOPS = {"stop", "halt", "freeze", "abort", "whoa"}
_WITH_A_STOP = {"please", "now", "no", "ok", "hey", "it", "that", "moving", "robot", "emergency"}
_MOST_RIVALS = 12

_loading = threading.Lock()
_shipped = cache(partial(Tagger, SHIPPED))


@dataclass(frozen=True)
class Understanding:
    stages: list[Any]
    doubt: float = 0.0
    """The probability of the readings that would move otherwise, or be refused."""
    about: str = ""
    """The clause on which the likeliest of those differs."""


class BuiltInTranslator:
    """Follows the whole of an instruction, or refuses it. The model is loaded at first use."""

    def __init__(self, weights: str | Path | None = None) -> None:
        """`weights` is a folder that `motorium l2r train` wrote."""
        self._load = _shipped if weights is None else cache(partial(Tagger, Path(weights)))

    @property
    def tagger(self) -> Tagger:
        with _loading:
            return self._load()

    def describe(self, instruction: str, context: Context) -> str:
        kind = context.dialect.kind
        try:
            understood = self.understand(instruction, context)
            if understood.doubt and understood.doubt > self.tagger.config.most_doubt:
                raise Unclear(f"it is not sure what {understood.about!r} means; say it another way")
        except Unclear as reason:
            quoted = " ".join(instruction.split())[:100]
            other = f"; try --robot {_OTHER_ROBOT[kind]}" if isinstance(reason, Elsewhere) else ""
            raise Refused(
                f"l2r cannot do {quoted!r}: {reason}{other}. {_ABILITIES[kind]}"
            ) from None
        return context.dialect.write_description(understood.stages)

    def code(self, description: str, context: Context) -> str:
        try:
            return context.dialect.write_code(context.dialect.read_description(description))
        except Refused as error:
            raise beyond_the_robot(error) from None

    def understand(self, instruction: str, context: Context) -> Understanding:
        """The likeliest reading's stages, however doubtful. Raises Unclear if it has none."""
        if len(instruction) > MAX_LENGTH:
            raise Unclear(f"it is longer than {MAX_LENGTH} characters")
        stop = partial(self.stages, [Frame("stop")], context)
        said = {token for token in tokens(instruction) if token[-1].isalnum()}
        if said & _STOPS and said <= _STOPS | _WITH_A_STOP:  # This must work without the model.
            return Understanding(stop())
        if isinstance(context.dialect, ArmDialect):
            instruction = in_ordinals(instruction, context.dialect.workspace.things)
        reading = Reading.likeliest(self.tagger.tag(instruction, context.dialect.kind))
        if only_stops(reading.frames):
            return Understanding(stop())
        stages = self.stages(reading.checked(), context)
        if said & _STOPS and all(it["not"] or it.act == "remark" for it in reading.frames):
            return Understanding(stages)
        rivals = sorted(reading.rivals(), key=lambda pair: -pair[0])[:_MOST_RIVALS]
        rivals = [pair for pair in rivals if self._differs(pair[1], stages, context)]
        unsure = [it for _, rival in rivals for it in reading.frames if it not in rival.frames]
        about = (unsure or reading.frames)[0].said[:80]
        return Understanding(stages, sum(chance for chance, _ in rivals), about)

    def stages(self, frames: Sequence[Frame], context: Context) -> list[Any]:
        """What frames come to. Raises Unclear."""
        dialect, wanted = context.dialect, commands(frames, partial(self._recall, context))
        if isinstance(dialect, QuadrupedDialect):
            return quadruped.stages_for(wanted, dialect.body, context.current)
        assert isinstance(dialect, ArmDialect)
        if only_stops(wanted):
            return [dialect.stopped(context.current)]
        return arm.goals_for(
            wanted, dialect.workspace, context.current, context.history, self.tagger.pretrained
        )

    def _differs(self, rival: Reading, stages: list[Any], context: Context) -> bool:
        acts = {frame.act for frame in rival.frames}
        if acts & REFUSALS.keys() or acts == {"remark"}:
            return True
        try:
            return self.stages(rival.checked(), context) != stages
        except Unclear:  # A rival that makes no sense was not meant.
            return False

    def _recall(self, context: Context) -> list[Frame]:
        with suppress(Unclear):
            for plan in reversed(context.history):
                if plan.instruction.strip() in (plan.description.strip(), plan.reward_code.strip()):
                    break
                tags = self.tagger.tag(plan.instruction[:MAX_LENGTH], context.dialect.kind)
                frames = Reading.likeliest(tags).frames
                if not any(frame.act in ECHOES for frame in frames):
                    return commands(frames, list)
        return []
