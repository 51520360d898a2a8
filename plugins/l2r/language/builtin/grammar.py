"""The built-in translator: obeys an instruction step by step and clause by clause."""

from motorium.core import Refused
from motorium.plugins.l2r.language.builtin import corrections, postures, travel
from motorium.plugins.l2r.language.builtin.clause import Clause
from motorium.plugins.l2r.language.builtin.draft import Draft
from motorium.plugins.l2r.language.builtin.lexicon import Unclear
from motorium.plugins.l2r.language.builtin.steps import steps_of
from motorium.plugins.l2r.language.translator import Context
from motorium.plugins.l2r.quadruped.body import Body
from motorium.plugins.l2r.quadruped.dialect import QuadrupedDialect
from motorium.plugins.l2r.quadruped.rewards import Stage

MAX_LENGTH = 2000

ABILITIES = (
    "It can sit, stand, crouch, lie down, bow, lean, roll over and stand on two feet; lift, offer "
    "or wave a paw; walk, trot, run, pace, hop, back up or sidestep, at a speed or for a distance "
    "or time; turn, spin, face a compass point and go to (x, y); and join these with 'while' and "
    "'then'."
)

_VERBS = postures.VERBS | travel.VERBS


class GrammarTranslator:
    """Understands every word of an instruction, or refuses it."""

    def describe(self, instruction: str, context: Context) -> str:
        dialect = context.dialect
        if not isinstance(dialect, QuadrupedDialect):
            raise Refused("Give an arm a motion description or reward code.")
        try:
            if len(instruction) > MAX_LENGTH:
                raise Unclear(f"it is longer than {MAX_LENGTH} characters")
            return dialect.write_description(
                _stages(steps_of(instruction), dialect.body, context.current)
            )
        except Unclear as reason:
            quoted = " ".join(instruction.split())[:100]
            raise Refused(f"l2r cannot do {quoted!r}: {reason}. {ABILITIES}") from None

    def code(self, description: str, context: Context) -> str:
        return context.dialect.write_code(context.dialect.read_description(description))


def _stages(steps: list[list[Clause]], body: Body, current: Stage) -> list[Stage]:
    stages: list[Stage] = []
    for step in steps:
        draft = Draft(body, stages[-1] if stages else current)
        for clause in sorted(step, key=_rank):
            _obey(clause, draft)
        stages += draft.stages(is_last=step is steps[-1])
    return stages


def _rank(clause: Clause) -> int:
    """Each depends on those before it: posture, tilt, paws, travel, turning, corrections."""
    groups = (("tilt", "roll"), postures.PAW_VERBS, travel.GOING, travel.TURNING, ["change"])
    return next((rank for rank, group in enumerate(groups, 1) if clause.verb in group), 0)


def _obey(clause: Clause, draft: Draft) -> None:
    if clause.flag("also"):
        draft.amend()
    if not corrections.correct(clause.verb, clause, draft):
        _VERBS[clause.verb](clause, draft)
    draft.last(clause.amount("time"))
    clause.finish()
