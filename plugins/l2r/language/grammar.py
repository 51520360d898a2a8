"""The built-in translator: cuts an instruction into steps and clauses, and obeys each."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from motorium.core import Refused
from motorium.plugins.l2r.language import postures, travel
from motorium.plugins.l2r.language.clause import Clause
from motorium.plugins.l2r.language.coder import write_code
from motorium.plugins.l2r.language.description import read_description, write_description
from motorium.plugins.l2r.language.draft import Draft
from motorium.plugins.l2r.language.lexicon import Token, Unclear, tokens
from motorium.plugins.l2r.quadruped.body import Body
from motorium.plugins.l2r.rewards import Stage

MAX_LENGTH = 2000

ABILITIES = (
    "It can sit, stand, crouch, lie down, bow, lean, roll over and stand on two feet; lift, offer "
    "or wave a paw; walk, trot, run, pace, hop, back up or sidestep, at a speed or for a distance "
    "or time; turn, spin, face a compass point and go to (x, y); and join these with 'while' and "
    "'then'."
)

_VERBS = postures.VERBS | travel.VERBS
_ACCOMPANYING = (*postures.PAW_VERBS, "tilt", "roll")
"""With 'and', these happen at the same time as the other verb, and not after it."""


@dataclass
class _Part:
    """A clause and the word that joins it to the one before."""

    joint: str
    tokens: list[Token] = field(default_factory=list)

    @property
    def verb(self) -> str | None:
        verbs = [token.value for token in self.tokens if token.kind == "verb"]
        return verbs[-1] if verbs else None

    def has(self, *kinds: str) -> bool:
        return any(token.kind in kinds for token in self.tokens)


class GrammarTranslator:
    """Understands every word of an instruction, or refuses it."""

    def describe(self, instruction: str, body: Body, current: Stage) -> str:
        try:
            if len(instruction) > MAX_LENGTH:
                raise Unclear(f"it is longer than {MAX_LENGTH} characters")
            return write_description(_stages(_parts(instruction), body, current))
        except Unclear as reason:
            quoted = " ".join(instruction.split())[:100]
            raise Refused(f"l2r cannot do {quoted!r}: {reason}. {ABILITIES}") from None

    def code(self, description: str, body: Body) -> str:
        return write_code(read_description(description, body))


def _with_sun_placed(words: list[Token]) -> Iterator[Token]:
    suns = [token.value for token in words if token.kind == "time of day"]
    for token in words:
        if token.kind == "sun" and len(suns) != 1:
            raise Unclear("where the sun is depends on the time; say sunrise or sunset")
        if token.kind == "sun":
            yield replace(token, kind="compass", value=suns[0])
        elif token.kind != "time of day":
            yield token


def _parts(instruction: str) -> list[_Part]:
    cut = [_Part("then")]
    for token in _with_sun_placed(list(tokens(instruction))):
        if token.kind in ("then", "while", "and"):
            if cut[-1].tokens:
                cut.append(_Part(token.kind))
            elif cut[-1].joint == "and" or token.kind == "then":
                cut[-1].joint = token.kind
        elif token.text == "facing" and cut[-1].verb:
            cut.append(_Part("while", [token]))
        else:
            cut[-1].tokens.append(token)
    parts: list[_Part] = []
    for part in (part for part in cut if part.tokens):
        stands_alone = part.verb or part.has("change", "paw", "other paw", "vertical")
        repeats = parts and any(
            part.has(k) and parts[-1].has(k) for k in ("length", "steps", "time")
        )
        if parts and part.joint != "then" and not stands_alone and not repeats:
            parts[-1].tokens += part.tokens  # As in "x=1, y=2" and "forward and left".
        else:
            parts.append(part)
    if not parts:
        raise Unclear("it asks for no motion")
    return parts


def _stages(parts: list[_Part], body: Body, current: Stage) -> list[Stage]:
    steps = _steps(parts)
    stages: list[Stage] = []
    for step in steps:
        draft = Draft(body, stages[-1] if stages else current)
        # Paws depend on the posture, speeds on the paws, and turning on the speed.
        for verb, part in sorted(step, key=lambda item: _rank(item[0])):
            _obey(verb, Clause(part.tokens), draft)
        stages += draft.stages(is_last=step is steps[-1])
    return stages


def _rank(verb: str | None) -> int:
    groups = (postures.PAW_VERBS, travel.VERBS.keys() - travel.TURNING, travel.TURNING, [None])
    return next((rank for rank, group in enumerate(groups, 1) if verb in group), 0)


def _steps(parts: list[_Part]) -> list[list[tuple[str | None, _Part]]]:
    """The clauses with their verbs, grouped into those that happen at the same time."""
    steps: list[list[tuple[str | None, _Part]]] = []
    for part in parts:
        last_verb, last = steps[-1][-1] if steps else (None, part)
        verb = part.verb or _implied_verb(part, last_verb)
        together = {verb, last_verb} & set(_ACCOMPANYING) and not _ends(last_verb, last)
        together = together or (
            last_verb == "crouch" and verb in travel.VERBS and not last.has("time")
        )
        together = together and "lower" not in (verb, last_verb) and None not in (verb, last_verb)
        if not steps or part.joint == "then" or (part.joint == "and" and not together):
            steps.append([])
        steps[-1].append((verb, part))
    return steps


def _ends(verb: str | None, part: _Part) -> bool:
    """Whether a clause comes to an end by itself."""
    bounded = part.has("place", "axis", "length", "steps", "angle", "turns")
    return part.has("time") or verb in ("turn", "face") or (verb in travel.VERBS and bounded)


def _implied_verb(part: _Part, last_verb: str | None) -> str | None:
    if part.has("change"):
        return None
    if part.has("paw", "other paw"):
        lowered = Token("vertical", -1, "down") in part.tokens
        return "lower" if lowered else last_verb if last_verb in ("offer", "wave") else "lift"
    if part.has("direction", "place", "axis", "compass"):
        return last_verb if last_verb in travel.VERBS else "go"
    raise Unclear(f"{part.tokens[0].text!r} needs a verb")


def _obey(verb: str | None, clause: Clause, draft: Draft) -> None:
    verbs = clause.take_all("verb")
    # "Go at a trot" and "hold your paw raised" each have two words for one thing.
    if len(verbs) > 1 and (len(verbs) > 2 or verbs[0] not in ("go", verb)):
        raise Unclear(f"{clause.text!r} has two verbs; put 'while' or 'then' between them")
    if clause.flag("also"):
        draft.amend()
    changes = clause.peek("change")
    if verb is None or (verb in ("stand", "go") and changes in (["higher"], ["lower"])):
        change = clause.take("change")
        if change in ("higher", "lower"):
            postures.change_height(1 if change == "higher" else -1, clause, draft)
        else:
            travel.change_speed(change, clause, draft)
    elif verb in travel.VERBS and changes and not clause.has("direction"):
        travel.change_speed(clause.take("change"), clause, draft)
    else:
        _VERBS[verb](clause, draft)
    draft.last(clause.amount("time"))
    clause.finish()
