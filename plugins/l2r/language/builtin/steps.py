"""Cuts an instruction into clauses, and groups those that happen at the same time into steps."""

from collections.abc import Iterator
from dataclasses import replace

from motorium.plugins.l2r.language.builtin import postures, travel
from motorium.plugins.l2r.language.builtin.clause import Clause
from motorium.plugins.l2r.language.builtin.lexicon import Token, Unclear, tokens

_JOINTS = ("comma", "and", "while", "then")
"""Of two in a row, the later in this list counts."""
_ACCOMPANYING = (*postures.PAW_VERBS, "tilt", "roll")
"""With 'and', these happen at the same time as the other verb, and not after it."""
_AMOUNTS = ("length", "steps", "time")


def steps_of(instruction: str) -> list[list[Clause]]:
    steps: list[list[Clause]] = []
    for joint, clause in _clauses(instruction):
        last = steps[-1][-1] if steps else None
        if last and joint != "then" and _continues(last, clause):
            last.extend(clause)
            continue
        clause.verb = clause.verb or _implied_verb(clause, last)
        if last and (joint == "while" or (joint == "and" and _go_together(last, clause))):
            steps[-1].append(clause)
        else:
            steps.append([clause])
    if not steps:
        raise Unclear("it asks for no motion")
    for index, (clause, *_) in enumerate(steps):
        _check_back(clause, follows=index > 0)
    return steps


def _check_back(clause: Clause, follows: bool) -> None:
    could_return = clause.text == "go back" or (follows and clause.verb in travel.GOING)
    bounded = clause.verb == "step" or clause.has(*_AMOUNTS)
    if could_return and not bounded and "back" in clause.words("direction"):
        raise Unclear("'back' could mean backwards or to the start; say which, or how far")


def _with_sun_placed(words: list[Token]) -> Iterator[Token]:
    suns = [token.value for token in words if token.kind == "time of day"]
    for token in words:
        if token.kind == "sun" and len(suns) != 1:
            raise Unclear("where the sun is depends on the time; say sunrise or sunset")
        if token.kind == "sun":
            yield replace(token, kind="compass", value=suns[0])
        elif token.kind != "time of day":
            yield token


def _clauses(instruction: str) -> list[tuple[str, Clause]]:
    """Each clause, after the word that joins it to the one before."""
    joints: list[str] = ["then"]
    runs: list[list[Token]] = [[]]
    for token in _with_sun_placed(list(tokens(instruction))):
        if token.kind in _JOINTS and not runs[-1]:
            joints[-1] = max(joints[-1], token.kind, key=_JOINTS.index)
        elif token.kind in _JOINTS:
            joints.append(token.kind)
            runs.append([])
        elif token.text == "facing" and runs[-1]:
            joints.append("while")
            runs.append([token])
        else:
            runs[-1].append(token)
    return [(joint, Clause(run)) for joint, run in zip(joints, runs, strict=True) if run]


def _continues(last: Clause, clause: Clause) -> bool:
    """Whether verbless words finish the clause before, as in "x=1, y=2" and "forward and left"."""
    if clause.verb or clause.has("change", "paw", "other paw", "vertical", "place", "compass"):
        return False
    if clause.has("direction"):
        return last.verb in travel.GOING and not last.has(*_AMOUNTS, "place", "axis")
    return not any(clause.has(kind) and last.has(kind) for kind in _AMOUNTS)


def _implied_verb(clause: Clause, last: Clause | None) -> str:
    before = last.verb if last else None
    if clause.has("change"):
        return "change"
    if clause.has("paw", "other paw"):
        if clause.peek("vertical") == [-1]:
            return "lower"
        return before if before in ("offer", "wave") else "lift"
    if before in ("tilt", "roll", *travel.VERBS) and before not in ("back up", "hop"):
        return before
    if clause.has("place", "axis", "compass") or {"forward", "back"} & {*clause.peek("direction")}:
        return "go"
    if clause.take("vertical") == -1:
        return "down"
    raise Unclear(f"{clause.text!r} needs a verb")


def _go_together(first: Clause, second: Clause) -> bool:
    verbs = {first.verb, second.verb}
    if first.has("time") or first.verb in ("turn", "face") or verbs & {"lower", "change"}:
        return False
    if first.verb in travel.VERBS and first.has(
        "place", "axis", "angle", "turns", "times", *_AMOUNTS
    ):
        return False
    if first.verb == second.verb and first.verb not in postures.PAW_VERBS:
        return False
    return bool(verbs & {*_ACCOMPANYING}) or (
        first.verb == "crouch" and second.verb in travel.VERBS
    )
