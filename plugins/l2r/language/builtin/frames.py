"""What a clause means, apart from how it was worded."""

from collections.abc import Mapping
from dataclasses import dataclass, field

COMPASS = ("east", "northeast", "north", "northwest", "west", "southwest", "south", "southeast")
REFUSALS = {
    "impossible": "{} is not something that this robot can do",
    "question": "{} is a question, and it only takes commands",
    "condition": "{} depends on something that it cannot sense",
    "elsewhere": "{} is for another kind of robot",
}
_ACTS = (
    "remark stop wait continue faster slower adjust again more less lift "
    "stand tall crouch lie sit bow rear roll_over lean look offer wave go turn spin face moonwalk "
    "higher lower up down paw_down free_paws "
    "hold put put_down move upright tip invert flip open close release instead"
)
_DIRECTIONS = "forward back left right up down forward_left forward_right back_left back_right"

SLOTS: dict[str, tuple[str, ...]] = {
    "act": (*_ACTS.split(), *REFUSALS),
    "joint": ("then", "and", "while", "first"),
    "not": ("", "yes"),
    "also": ("", "yes", "keep"),
    "gait": ("", "walk", "trot", "run", "pace", "bound", "hop", "march"),
    "dir": ("", *_DIRECTIONS.split(), "sideways", "return"),
    "compass": ("", *COMPASS, "sun", "origin"),
    "path": ("", "circle", "in_place", "around", "once"),
    "end": ("", "front", "back"),
    "side": ("", "left", "right", "other", "diagonal"),
    "part": ("", "paw", "torso", "hand", "both"),
    "pace": ("", "slow", "fast"),
    "degree": ("", "slightly", "high"),
    "spot": ("", "in", "on", "beside", "left", "right", "front", "behind"),
}
"""The choices that the tagger makes for each clause. The first of each is the default."""

ROLES = ("", "thing", "place", "source", "amount", "to", "x", "y", "count")
"""What a word can be to its clause. `to` is an amount to end at, and `count` counts seconds."""

AMOUNTS = (
    *("length", "height", "x", "y", "steps", "speed", "time", "times", "frequency"),
    *("angle", "heading", "rate", "percent", "change", "number"),
)
"""In metres, seconds, degrees and per cent. A `number` was given no unit."""


class Unclear(Exception):
    """Why an instruction is not followed, as the middle of a sentence."""


@dataclass(frozen=True)
class Amount:
    kind: str
    value: float
    said: str


@dataclass(frozen=True)
class Frame:
    act: str
    joint: str = "then"
    """How it follows the clause before. `first` puts it ahead of that one."""
    slots: Mapping[str, str] = field(default_factory=dict)
    amounts: tuple[Amount, ...] = ()
    things: tuple[str, ...] = ()
    """Objects, as they were mentioned."""
    places: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    """What a thing is said to be in, on or near."""
    said: str = ""

    def __getitem__(self, slot: str) -> str:
        return self.slots.get(slot, "")

    def has(self, *kinds: str) -> bool:
        return any(amount.kind in kinds for amount in self.amounts)


class Elsewhere(Unclear):
    """A clause is for the other kind of robot."""

    def __init__(self, frame: Frame) -> None:
        super().__init__(REFUSALS["elsewhere"].format(repr(frame.said[:80])))


class Amounts:
    """A frame's amounts as they are used up, so that none is dropped unnoticed."""

    def __init__(self, frame: Frame) -> None:
        self._unused, self._clause = list(frame.amounts), frame.said

    def signed(self, kind: str) -> float | None:
        found = [amount for amount in self._unused if amount.kind == kind]
        if len({amount.value for amount in found}) > 1:
            raise Unclear(f"it cannot use both {found[0].said!r} and {found[-1].said!r} at once")
        self._unused = [amount for amount in self._unused if amount.kind != kind]
        return found[0].value if found else None

    def take(self, kind: str) -> float | None:
        """The one amount of a kind, which must be more than zero."""
        for amount in self._unused:
            if amount.kind == kind and amount.value <= 0:
                hint = "; say the direction in words" if amount.value else ""
                raise Unclear(f"{amount.said!r} must be more than zero{hint}")
        return self.signed(kind)

    def finish(self) -> None:
        for amount in self._unused:
            if amount.kind == "number":
                raise Unclear(f"{amount.said} needs a unit, such as m, m/s, degrees or seconds")
            raise Unclear(f"it cannot fit {amount.said!r} into {self._clause[:80]!r}")


def speed_factor(frame: Frame, amounts: Amounts) -> float:
    """What `faster` or `slower` multiplies a speed by."""
    sign = 1 if frame.act == "faster" else -1
    if change := amounts.take("change"):
        return max(1 + sign * change / 100, 0.01)
    usual = {"slightly": 1.4**0.5, "": 1.4, "high": 2.0}[frame["degree"]]
    return (amounts.take("times") or usual) ** sign
