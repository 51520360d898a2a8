"""Follows up to two hands through a recording, and gathers the stretches that have any."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from motorium.core import CameraFrame
from motorium.plugins.rplusx.hands.detector import Detector, Sighting, Square

RATE = 10.0
"""Frames looked at in a second."""
LONGEST = 100
"""Frames in a stretch, which bounds the memory."""

_MARGIN = 6
"""Frames kept on each side of a stretch, which show the scene before and after."""
_LOST_AFTER, _LOOK_BACK = 10, 30
_SEARCH_EVERY = 2
_FOUND, _KEPT, _PALM = 0.6, 0.25, 0.25
"""The least confidence of a new hand, of one that is being followed, and of a palm worth a try."""
_UP = np.array([0.0, -1.0])


@dataclass
class Moment:
    frame: CameraFrame
    hands: dict[int, Sighting] = field(default_factory=dict)
    """By the number of the track."""


@dataclass(frozen=True)
class Stretch:
    moments: list[Moment]
    until: float
    """Seconds. No later stretch needs what came before this, unless this one goes on."""
    goes_on: bool = False
    """It was cut for its length."""


class Tracker:
    def __init__(self, detector: Detector) -> None:
        self._detector, self._numbers = detector, itertools.count()
        self._searches = itertools.count()

    def stretches(self, frames: Iterable[CameraFrame]) -> Iterator[Stretch]:
        """While there are no hands, an empty one now and then says how far it has got."""
        held: list[Moment] = []
        given, time = 0, 0.0
        for count, frame in enumerate(frames):
            held.append(Moment(frame))
            self._look(held, given, round((time := frame.time) * RATE))
            seen = [index for index in range(given, len(held)) if held[index].hands]
            if not (seen or given):
                del held[:-_LOOK_BACK]
                if count % _LOOK_BACK == 0:
                    yield Stretch([], held[0].frame.time)
            elif len(held) - 1 - max(seen, default=given - 1) >= _LOST_AFTER:
                yield Stretch(held[given or max(seen[0] - _MARGIN, 0) :], time)
                held, given = held[-_MARGIN:], 0
            elif len(held) >= LONGEST:
                yield Stretch(held[given:], time, goes_on=True)
                held, given = held[-_LOST_AFTER:], _LOST_AFTER
        any_left = given or any(moment.hands for moment in held)
        yield Stretch(held[given:] if any_left else [], time)

    def _look(self, held: list[Moment], given: int, count: int) -> None:
        """At the last frame. The first `given` have been handed on, and must not change."""
        now, recent = held[-1], held[-_LOST_AFTER:-1]
        last = {track: it for moment in recent for track, it in moment.hands.items()}
        for track in sorted({track for moment in recent[-2:] for track in moment.hands}):
            self._follow(now, track, [it.hands[track] for it in recent if track in it.hands][-2:])
        lost = len(now.hands) < len(last)
        every = 1 if lost and not now.hands else _SEARCH_EVERY * (1 + 4 * len(now.hands))
        if len(now.hands) == 2 or count % every:
            return
        for found in self._search(now, [it for t, it in last.items() if t not in now.hands]):
            absent = {t: _apart(found, it) for t, it in last.items() if t not in now.hands}
            track = min(absent, key=absent.__getitem__) if absent else -1
            track = track if absent.get(track, np.inf) < 1.5 else next(self._numbers)
            now.hands[track], trail = found, [found]
            for earlier in held[given:-1][::-1]:
                if track in earlier.hands or not self._follow(earlier, track, trail[-2:]):
                    break
                trail.append(earlier.hands[track])

    def _follow(self, moment: Moment, track: int, trail: list[Sighting]) -> bool:
        square = trail[-1].square
        onward = square.centre + 0.7 * (square.centre - trail[0].square.centre)
        found = self._settle(moment.frame, replace(square, centre=onward))
        tries = (replace(square, side=0.8 * square.side), *(square.turned(a) for a in (-0.5, 0.5)))
        # With no depth there is no path to make, and a missed frame costs nothing.
        for other in tries if moment.frame.depth is not None else ():
            if found.confidence > _FOUND:
                break
            found = max(found, self._settle(moment.frame, other), key=lambda it: it.confidence)
        if found.confidence > _KEPT and _is_new(found, moment):
            moment.hands[track] = found
        return track in moment.hands

    def _settle(self, frame: CameraFrame, square: Square) -> Sighting:
        """Looks again if the hand was not where the crop expected it."""
        found = self._detector.hand(frame.rgb, square)
        better = found.square
        off = np.linalg.norm(better.centre - square.centre) / square.side
        if found.confidence > 0.05 and off + abs(better.side / square.side - 1) / 2 > 0.12:
            again = self._detector.hand(frame.rgb, better)
            return again if again.confidence > found.confidence - 0.1 else found
        return found

    def _search(self, moment: Moment, lost: list[Sighting]) -> Iterator[Sighting]:
        """The whole picture, and then one part of it in turn, where small hands show better."""
        size = np.array(moment.frame.rgb.shape[1::-1], float)
        side, turn = 0.75 * size.min(), next(self._searches)
        corner = np.array([(0.5, 1), (1, 0.7), (0, 0.7), (0.5, 0), (0.8, 1), (0.2, 1)][turn % 6])
        part = Square(side / 2 + corner * (size - side), side, _UP)
        if lost and turn % 2:
            part = Square(
                lost[0].square.centre, min(2 * lost[0].square.side, side), lost[0].square.up
            )
        for within in (Square(size / 2, size.max(), _UP), part)[: 2 - len(moment.hands)]:
            for palm in self._detector.palms(moment.frame.rgb, within, _PALM):
                known = (it.square for it in moment.hands.values())
                if all(np.linalg.norm(palm.centre - it.centre) > 0.25 * it.side for it in known):
                    found = self._settle(moment.frame, palm)
                    if found.confidence > _FOUND and _is_new(found, moment):
                        yield found
            if moment.hands:
                return


def _apart(one: Sighting, other: Sighting) -> float:
    """In sides of the larger one's square."""
    distance = np.linalg.norm(one.joints[:, :2] - other.joints[:, :2], axis=1).mean()
    return float(distance) / max(one.square.side, other.square.side, 1)


def _is_new(found: Sighting, moment: Moment) -> bool:
    others = moment.hands.values()
    return len(others) < 2 and all(_apart(found, other) > 0.2 for other in others)
