"""The table as an instruction expects to leave it, step by step, and what "it" refers to."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from motorium.plugins.l2r.language.builtin.arm.mentions import Mentions
from motorium.plugins.l2r.language.builtin.frames import Frame, Unclear
from motorium.plugins.l2r.manipulation.rewards import PALM, REST, Goal, Place
from motorium.plugins.l2r.manipulation.workspace import Thing, Triple, Workspace

Fits = Callable[[Thing], bool]


def after(space: Workspace, goal: Goal) -> Workspace:
    """Roughly where things are once a goal is met."""
    things, palm = dict(space.things), space.palm
    for name in [*filter(things.__contains__, goal.subjects), PALM]:
        x, y, z = palm if name == PALM else things[name].position
        if name != PALM and things[name].loose:
            z = space.table_height + things[name].size[2] / 2
        if (place := dict(goal.near).get(name)) and place.name in things:
            x, y, _ = things[place.name].position
        position = (*goal.positions.get(name, (x, y)), goal.heights.get(name, z))
        if name == PALM:
            palm = position
            continue
        tilt, opening = goal.tilts.get(name, things[name].tilt), things[name].opening
        things[name] = replace(
            things[name],
            position=position,
            tilt=abs(tilt),
            opening=goal.openings.get(name, opening),
        )
    held = [
        name for name in (*goal.in_hand, *goal.heights) if name in things and things[name].loose
    ]
    hand_only = not goal.subjects and not goal.near
    held = list(space.held) if hand_only else list(dict.fromkeys(held))
    palm = things[held[0]].position if held and not hand_only else palm
    return replace(space, things=things, palm=palm, held=tuple(held))


class Bench:
    def __init__(
        self, space: Workspace, current: Goal, earlier: Sequence[Goal], mentions: Mentions
    ) -> None:
        self.space, self.current, self._mentions = space, current, mentions
        self._recent: list[tuple[str, ...]] = []
        """What has been spoken of, latest first."""
        for goal in (*earlier, current):
            self._note_goal(goal)
        if space.held:
            self.note(*space.held)

    def advance(self, goal: Goal) -> None:
        self.space, self.current = after(self.space, goal), goal
        self._note_goal(goal)

    def note(self, *names: str) -> None:
        if known := tuple(name for name in names if name == PALM or name in self.space.things):
            self._recent.insert(0, known)

    def position(self, name: str) -> Triple:
        """Where it is bound for, or else where it is."""
        x, y, z = self.space.palm if name == PALM else self.space.things[name].position
        return (*self.current.positions.get(name, (x, y)), self.current.heights.get(name, z))

    def fits(self, name: str, test: Fits) -> bool:
        return name in self.space.things and test(self.space.things[name])

    def named(self, phrase: str, test: Fits, several: bool = False) -> list[str]:
        """What a phrase means. Of things that it fits, those that suit the act come first."""
        names = self._mentions.candidates(phrase, self.space.things)
        names = [name for name in names if self.fits(name, test)] or names
        spoken = [name for group in self._recent for name in group if name in names]
        if "other" in phrase.split():
            if spoken and phrase.split()[-1] in ("one", "other"):
                kind = spoken[0].split()[-1]
                names = [name for name in names if name.split()[-1] == kind]
            names = [name for name in names if name not in spoken[:1]]
        elif spoken and not several:
            names = spoken[:1]
        if not names:
            raise Unclear(f"it cannot tell what {phrase!r} means")
        if len(names) > 1 and not several:
            raise Unclear(f"{phrase!r} could be the {' or the '.join(names)}; say which")
        return names

    def unused(self, frame: Frame) -> list[str]:
        """The things that a clause names and gives no part."""
        used = " ".join((*frame.things, *frame.places, *frame.sources)).split()
        named = {noun for word, noun in pairwise(frame.said.split()) if word in ("the", "that")}
        return [
            name
            for name, thing in self.space.things.items()
            if (thing.loose or thing.opening is not None) and name.split()[-1] in named - {*used}
        ]

    def implied(self, test: Fits, but: Sequence[str] = (), hand: bool = False) -> list[str]:
        """What was last spoken of and suits the act, or else the only thing that does."""
        for group in (*self._recent, None):
            names = [
                name
                for name in group or self.space.things
                if name not in but and (self.fits(name, test) or (hand and name == PALM))
            ]
            if names and (group or (len(names) == 1 and not hand)):
                return names
        if hand:
            return [PALM]
        listed = ", ".join(name for name in self.space.things if self.fits(name, test))
        raise Unclear(f"it needs to know which thing, and the scene has {listed or 'none to suit'}")

    def _note_goal(self, goal: Goal) -> None:
        self.note(*(place.name for _, place in goal.near))
        self.note(*goal.openings)
        moved = [name for name in goal.subjects if name not in goal.openings]
        self.note(*(moved or goal.in_hand))
        if PALM in (*goal.positions, *goal.heights) and (PALM, Place(REST)) not in goal.near:
            self.note(PALM)
