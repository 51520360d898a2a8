"""Works out from a video's packets, without decoding them, which frames are wanted."""

import bisect
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, repeat
from typing import Any, NamedTuple

import av

_REORDERING = 32
"""No codec stores a frame further than this from its place in time."""
_LONGEST_RUN_UP = 1000
"""Packets held in the hope that a keyframe makes them needless."""


class Place(NamedTuple):
    """Where a frame comes in a video."""

    number: int
    time: float
    previous: float | None
    """The time of the frame before."""


Wanted = Callable[[Place], bool]
Planned = tuple["av.Packet[Any]", Place | None]
"""A packet, and its frame's place if that is wanted."""


def plan(packets: Iterable["av.Packet[Any]"], unit: float, wanted: Wanted) -> Iterator[Planned]:
    """The packets from the first keyframe on. `unit` is the seconds in one step of a stamp."""
    waiting: deque[av.Packet[Any]] = deque()
    stamps: list[int] = []
    key = origin = None
    forgotten = 0
    for packet in chain(packets, repeat(None, _REORDERING)):
        if packet is not None:
            key = packet.pts if key is None and packet.is_keyframe else key
            if key is None:
                continue
            waiting.append(packet)
            if packet.pts is not None and packet.pts >= key and not packet.is_discard:
                bisect.insort(stamps, packet.pts)
        if len(waiting) > (0 if packet is None else _REORDERING):
            due, place = waiting.popleft(), None
            rank = len(stamps) if due.pts is None else bisect.bisect_left(stamps, due.pts)
            if rank < len(stamps) and stamps[rank] == due.pts:
                origin = stamps[0] if origin is None else origin
                previous = (stamps[rank - 1] - origin) * unit if rank else None
                place = Place(forgotten + rank, (stamps[rank] - origin) * unit, previous)
            yield due, place if place and wanted(place) else None
            if len(stamps) > 4 * _REORDERING:
                forgotten += 1
                del stamps[0]


def from_first_wanted(planned: Iterator[Planned]) -> Iterator[Planned]:
    """Drops what comes more than two keyframes before the first wanted frame.

    One would not do: a frame stored after a keyframe may be built on frames before it.
    """
    earlier: list[Planned] = []
    latest: list[Planned] = []
    for packet, place in planned:
        if packet.is_keyframe:
            earlier, latest = latest, []
        latest.append((packet, place))
        if place or len(latest) > _LONGEST_RUN_UP:
            yield from chain(earlier, latest)
            earlier, latest = [], []
        if place:
            yield from planned
