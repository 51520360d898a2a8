"""Makes clips from a stretch of frames with hands in it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from motorium.core.data.episodes import Pixels
from motorium.core.language.encoder import Vectors
from motorium.plugins.rplusx.clip import Facts, Role, Stills
from motorium.plugins.rplusx.cutting import cuts, speeds
from motorium.plugins.rplusx.demonstration import (
    Action,
    Demonstration,
    demonstration_of,
    read_action,
)
from motorium.plugins.rplusx.effects import effects_of
from motorium.plugins.rplusx.footage import Footage, steadied
from motorium.plugins.rplusx.hands.detector import INDEX_TIP, THUMB_TIP
from motorium.plugins.rplusx.hands.tracking import RATE, Moment
from motorium.plugins.rplusx.stills import deep_stills, flat_stills
from motorium.plugins.rplusx.things import portraits
from motorium.plugins.rplusx.vision.siglip import picture_tower

NO_DEPTH = "its recording has no depth, so its scale is unknown"
NO_CONTACT = "no whole action could be followed in it, or its depth or intrinsics are wrong"

_SHORTEST, _LONGEST = round(4 * RATE), round(9 * RATE)
"""Frames of a clip that is cut at a pause, for want of depth."""
_FEWEST_SIGHTINGS = 3
_LEAD = 1.2
"""Seconds of a clip before its contact, and after."""


@dataclass(frozen=True)
class Made:
    facts: Facts
    looks: dict[Role, Vectors]
    stills: Stills
    demonstration: Demonstration | None = None


def _looks(pictures: dict[Role, Sequence[Pixels]]) -> dict[Role, Vectors]:
    vectors = iter(picture_tower()([picture for some in pictures.values() for picture in some]))
    sums = {role: np.sum([next(vectors) for _ in some], axis=0) for role, some in pictures.items()}
    return {role: total / np.linalg.norm(total) for role, total in sums.items()}


def clips_of(moments: Sequence[Moment], video: str, level: bool, goes_on: bool) -> Iterator[Made]:
    """If the stretch `goes_on`, an action that may not have ended is left for the next."""
    if moments[0].frame.depth is None:
        yield from _flat_clips(moments, video, NO_DEPTH, goes_on)
        return
    horizon, any_contact = moments[-1].frame.time - goes_on * _LEAD, False
    for footage in steadied(moments, level):
        for cut in cuts(footage):
            if footage.times[cut.touching.stop - 1] > horizon:
                any_contact = True
            elif action := read_action(footage, cut):
                any_contact = True
                yield _deep_clip(footage, action, video)
    if not any_contact:
        yield from _flat_clips(moments, video, NO_CONTACT, goes_on)


def _deep_clip(footage: Footage, action: Action, video: str) -> Made:
    times, view, effects = action.path.times, action.before.view, effects_of(action)
    facts = Facts(
        video=video,
        start=max(times[0], times[action.first] - _LEAD),
        end=min(times[-1], times[action.last] + _LEAD),
        kind=action.kind,
        effects=tuple(effects),
        contact=(action.first, action.arrival, action.last),
    )
    pictures: dict[Role, Sequence[Pixels]] = {"thing": portraits(view, action.thing)}
    if action.place is not None:
        pictures["place"] = portraits(view, action.place)
    if (emptied := action.emptied) is not None:
        pictures["source"] = portraits(action.after.view, emptied)
    return Made(facts, _looks(pictures), deep_stills(footage, action), demonstration_of(action))


def _flat_clips(
    moments: Sequence[Moment], video: str, shortfall: str, goes_on: bool
) -> Iterator[Made]:
    while moments and (len(moments) > _LONGEST or not goes_on):
        track = _working_hand(moments[:_LONGEST])
        size = len(moments) if len(moments) <= _LONGEST else _pause(moments, track)
        piece, moments = moments[:size], moments[size:]
        seen = [moment for moment in piece if track in moment.hands]
        if len(seen) >= _FEWEST_SIGHTINGS:
            facts = Facts(
                video=video,
                start=piece[0].frame.time,
                end=piece[-1].frame.time,
                shortfall=shortfall,
            )
            pictures: dict[Role, Sequence[Pixels]] = {
                "scene": _some(piece, lambda it: it.frame.rgb),
                "hands": _some(seen, partial(_at_the_fingers, track=track)),
            }
            yield Made(facts, _looks(pictures), flat_stills(piece, track))


def _some(moments: Sequence[Moment], picture: Callable[[Moment], Pixels]) -> list[Pixels]:
    count = 1 + (len(moments) > 2 * RATE)
    return [picture(moments[int((index + 0.5) * len(moments) / count)]) for index in range(count)]


def _tips(moments: Sequence[Moment], track: int) -> tuple[np.ndarray, np.ndarray]:
    seen = np.flatnonzero([track in moment.hands for moment in moments])
    return seen, np.array(
        [moments[i].hands[track].joints[[THUMB_TIP, INDEX_TIP], :2].mean(0) for i in seen.tolist()]
    )


def _working_hand(moments: Sequence[Moment]) -> int:
    """The one that moves most."""
    tracks = sorted({track for moment in moments for track in moment.hands})
    return max(
        tracks, key=lambda it: np.abs(np.diff(_tips(moments, it)[1], axis=0)).sum(), default=-1
    )


def _pause(moments: Sequence[Moment], track: int) -> int:
    """The frame at which to cut: where the hand is slowest, leaving no stub."""
    seen, tips = _tips(moments[:_LONGEST], track)
    pace = (
        np.interp(np.arange(_LONGEST), seen, speeds(tips, seen), 0, 0)
        if len(seen) > 1
        else np.zeros(_LONGEST)
    )
    return _SHORTEST + int(pace[_SHORTEST : len(moments) - _SHORTEST].argmin())


def _at_the_fingers(moment: Moment, track: int) -> Pixels:
    picture, hand = moment.frame.rgb, moment.hands[track]
    size = np.array(picture.shape[1::-1])
    side = int(np.clip(2 * hand.square.side, 0.5 * size.min(), size.min()))
    centre = hand.joints[[THUMB_TIP, INDEX_TIP], :2].mean(axis=0).clip(side / 2, size - side / 2)
    return cv2.getRectSubPix(picture, (side, side), centre.tolist())
