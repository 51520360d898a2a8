"""Each of an arm's acts, as the goals that do it."""

import math
from collections.abc import Callable
from dataclasses import replace

from motorium.plugins.l2r.language.builtin.arm.bench import Bench, Fits
from motorium.plugins.l2r.language.builtin.frames import Amounts, Frame, Unclear
from motorium.plugins.l2r.manipulation.rewards import PALM, REST, TABLE, Goal, Place, Spot
from motorium.plugins.l2r.manipulation.workspace import Thing

Act = Callable[[Frame, Amounts, Bench], list[Goal]]

HOME = Goal(near=((PALM, Place(REST)),))
TURNS = ("upright", "tip", "invert", "flip")
_SPOTS: dict[str, Spot] = {"": "", "in": "center", "on": "top", "beside": "side", "behind": "back"}
_SPOTS |= {"left": "left", "right": "right", "front": "front"}
_BEARINGS = {"forward": 0, "forward_left": 45, "left": 90, "back_left": 135, "back": 180}
_BEARINGS |= {"forward_right": -45, "right": -90, "back_right": -135}
_DEGREES = {"slightly": 0.5, "": 1.0, "high": 1.5}
_NUDGE = 0.06
"""How far a thing is shifted if nobody says, as a part of the arm's reach."""
_A_BIT_OPEN, _OPEN_ENOUGH = 0.2, 0.6


def is_loose(thing: Thing) -> bool:
    return thing.loose


def is_jointed(thing: Thing) -> bool:
    return thing.opening is not None


def is_shut(thing: Thing) -> bool:
    """Too little open for anything to go in."""
    return thing.opening is not None and thing.opening < _OPEN_ENOUGH


def subjects(frame: Frame, bench: Bench, test: Fits, hand: bool = False) -> list[str]:
    """What the clause acts on. With `hand`, that may be the palm."""
    for phrase in frame.sources:
        bench.named(phrase, lambda thing: True, several=True)
    several = frame["part"] == "both" and len(frame.things) == 1
    names = [name for phrase in frame.things for name in bench.named(phrase, test, several)]
    if not names and hand and frame["part"] == "hand":
        return list(bench.space.held) or [PALM]
    if not names and bench.unused(frame):
        raise Unclear(f"it cannot tell which thing {frame.said[:80]!r} is about")
    return list(dict.fromkeys(names)) or bench.implied(test, hand=hand)


def hold(frame: Frame, amounts: Amounts, bench: Bench) -> list[Goal]:
    names = subjects(frame, bench, lambda thing: thing.loose or is_jointed(thing))
    if fixed := [n for n in names if not bench.fits(n, lambda it: it.loose or is_jointed(it))]:
        raise Unclear(f"it touches only things that can move, and the {fixed[0]} is fixed")
    if all(name in bench.current.heights for name in names):
        return [replace(bench.current, duration=0.0)]
    return [Goal(near=tuple((PALM, Place(name)) for name in names))]


def lift(frame: Frame, amounts: Amounts, bench: Bench) -> list[Goal]:
    return _change_height(1, _movable(frame, bench, "lifted", hand=True), frame, amounts, bench)


def move(frame: Frame, amounts: Amounts, bench: Bench) -> list[Goal]:
    names, way = _movable(frame, bench, "moved", hand=True), frame["dir"]
    if way in ("up", "down") or (frame.has("height") and not way):
        return _change_height({"up": 1, "down": -1}.get(way, 0), names, frame, amounts, bench)
    if way not in _BEARINGS:
        raise Unclear("it needs a direction or a place to move to")
    distance = amounts.take("length") or _nudge(frame, bench)
    bearing, goals = bench.space.heading + math.radians(_BEARINGS[way]), []
    for name in names:
        x, y, z = bench.position(name)
        x, y = x + distance * math.cos(bearing), y + distance * math.sin(bearing)
        heights = {name: round(z, 3)} if _is_up(name, bench) else {}
        goals.append(Goal(positions={name: (round(x, 3), round(y, 3))}, heights=heights))
    if len(names) > 1 and all(goal.heights for goal in goals):  # One hand has both.
        first, second, *_ = goals
        positions, heights = (
            {**first.positions, **second.positions},
            {**first.heights, **second.heights},
        )
        return [Goal(positions=positions, heights=heights)]
    return goals


def put(frame: Frame, amounts: Amounts, bench: Bench) -> list[Goal]:
    spot = _SPOTS[frame["spot"]]
    suits: Fits = (lambda thing: thing.hollow) if spot == "center" else (lambda thing: True)
    if len(frame.places) > 1:
        raise Unclear("it puts a thing in one place at a time")
    if not frame.places and bench.unused(frame):
        raise Unclear(f"it cannot tell where to put it in {frame.said[:80]!r}")
    if frame.places and not frame.things:
        (target,) = bench.named(frame.places[0], suits)
        names = bench.implied(is_loose, but=[target])
    else:
        names = _movable(frame, bench, "moved")
        found = bench.named(frame.places[0], suits) if frame.places else bench.implied(suits, names)
        target = found[0]
    return placed(names, Place(target, spot), bench)


def placed(names: list[str], place: Place, bench: Bench) -> list[Goal]:
    """Each thing in its place. What it goes into is opened first if need be."""
    if place.name == TABLE:
        if place.spot not in ("", "top"):
            raise Unclear("things go on the table, and not in or beside it")
        return [Goal(near=((name, Place(TABLE, "top")),)) for name in names]
    target = bench.space.things[place.name]
    if place.name in names:
        raise Unclear(f"the {place.name} cannot be brought to itself")
    if place.spot == "center" and not target.hollow:
        raise Unclear(f"the {place.name} is not hollow, so nothing goes in it")
    place = replace(place, spot=place.spot or ("center" if target.hollow else ""))
    shut = place.spot == "center" and is_shut(target)
    opening = [Goal(openings={place.name: 1.0})] if shut else []
    return [*opening, *(Goal(near=((name, place),)) for name in names)]


def put_down(frame: Frame, amounts: Amounts, bench: Bench) -> list[Goal]:
    if frame.places:
        return put(frame, amounts, bench)
    return placed(_movable(frame, bench, "moved"), Place(TABLE), bench)


def turn_over(frame: Frame, amounts: Amounts, bench: Bench) -> list[Goal]:
    goals = []
    for name in _movable(frame, bench, "turned"):
        inverted = bench.space.things[name].tilt > 0.75 * math.pi
        tilts = {"upright": 0.0, "tip": math.pi / 2, "flip": 0.0 if inverted else math.pi}
        goals.append(Goal(tilts={name: tilts.get(frame.act, math.pi)}))
    if amounts.take("angle") not in (None, 90 if frame.act == "tip" else 180):
        raise Unclear("it can set a thing upright, on its side or upside down")
    return goals


def open_or_close(frame: Frame, amounts: Amounts, bench: Bench) -> list[Goal]:
    sign, goals = -1 if frame.act == "close" else 1, []
    stated, change = amounts.signed("percent"), amounts.take("change")
    for name in subjects(frame, bench, is_jointed):
        if name == TABLE or (now := bench.space.things[name].opening) is None:
            raise Unclear(f"the {name} does not open or close")
        if stated is not None and not 0 <= stated <= 100:
            raise Unclear("a thing opens by 0 to 100 per cent")
        step = change / 100 if change else _A_BIT_OPEN if frame["degree"] == "slightly" else 1
        now = bench.current.openings.get(name, now)
        opening = min(max(now + sign * step, 0), 1) if stated is None else stated / 100
        goals.append(Goal(openings={name: round(float(opening), 3)}))
    return goals


def adjust(frame: Frame, amounts: Amounts, bench: Bench) -> list[Goal]:
    if frame.has("percent", "change"):
        return open_or_close(frame, amounts, bench)
    if not frame.has("height"):
        raise Unclear("it can adjust a height or how far a thing is open")
    return _change_height(0, _movable(frame, bench, "lifted", hand=True), frame, amounts, bench)


def release(frame: Frame, amounts: Amounts, bench: Bench) -> list[Goal]:
    for phrase in frame.things:
        bench.named(phrase, is_loose, several=True)
    return [HOME]


def _movable(frame: Frame, bench: Bench, done: str, hand: bool = False) -> list[str]:
    names = subjects(frame, bench, is_loose, hand)
    if names == [PALM] and frame.act == "lift" and frame["part"] != "hand":
        names = bench.implied(is_loose)
    for name in names:
        if name != PALM and not bench.fits(name, is_loose):
            raise Unclear(f"the {name} is fixed, so it cannot be {done}")
    return names


def _is_up(name: str, bench: Bench) -> bool:
    if name == PALM or name in bench.current.heights:
        return True
    underside = bench.position(name)[2] - bench.space.things[name].size[2] / 2
    return name in bench.space.held and underside > bench.space.table_height + 0.02


def _nudge(frame: Frame, bench: Bench) -> float:
    return round(_NUDGE * bench.space.reach, 2) * _DEGREES[frame["degree"]]


def _change_height(
    sign: int, names: list[str], frame: Frame, amounts: Amounts, bench: Bench
) -> list[Goal]:
    space, stated = bench.space, amounts.take("height")
    change = None if stated else amounts.take("length")
    if len(names) > 2:
        raise Unclear("one hand holds two things at most")
    heights = {}
    for name in names:
        now, is_up = bench.position(name)[2], _is_up(name, bench)
        height = now + sign * (change or _nudge(frame, bench))
        if stated:
            height = space.table_height + stated
        elif is_up and frame.act == "lift" and frame.has("time") and not change:
            height = now
        elif sign < 0 and not is_up:
            raise Unclear(f"the {name} is not lifted")
        elif not change and not is_up:
            height = max(height, space.table_height + space.usual_lift * _DEGREES[frame["degree"]])
        heights[name] = round(height, 3)
    kept = {name: at for name, at in bench.current.positions.items() if name in names}
    return [Goal(heights=heights, positions=kept)]


ACTS: dict[str, Act] = {
    **{act.__name__: act for act in (hold, lift, move, put, put_down, adjust, release)},
    **dict.fromkeys(TURNS, turn_over),
    **dict.fromkeys(("open", "close"), open_or_close),
}
