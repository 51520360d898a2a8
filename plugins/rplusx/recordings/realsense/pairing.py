"""Finds the depth picture that was taken with each colour picture."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator

from motorium.plugins.rplusx.recordings.faults import Damaged
from motorium.plugins.rplusx.recordings.realsense.log import Log, Message, Picture, Shot

_APART = 0.1
"""Seconds by which two pictures of one moment may differ, in arrival or on the camera's clock."""
_TOGETHER = 0.008
"""Half a frame at 60 Hz: no other picture can be nearer."""


def with_nearby_depth(
    messages: Iterable[Message], colour: str, wanted: Callable[[float], bool]
) -> Iterator[tuple[Shot, list[Shot]]]:
    """Each wanted shot of the stream `colour`, and the other stream's that arrived nearest it."""
    colours: deque[Shot] = deque()
    depths: deque[Shot] = deque(maxlen=64)
    latest: dict[bool, Shot] = {}

    def due() -> tuple[Shot, list[Shot]]:
        shot = colours.popleft()
        gaps = sorted((abs(d.picture.time - shot.picture.time), i) for i, d in enumerate(depths))
        return shot, [depths[index] for gap, index in gaps[:3] if gap <= _APART]

    try:
        for message in messages:
            while colours and message.time > colours[0].picture.time + _APART:
                yield due()
            is_colour = message.topic.startswith(colour)
            if message.topic.endswith("/metadata"):
                if is_colour in latest:
                    latest[is_colour].note = message
                continue
            latest[is_colour] = Shot(message)
            if not is_colour or wanted(message.time):
                (colours if is_colour else depths).append(latest[is_colour])
    except Damaged:
        while colours:
            yield due()
        raise
    while colours:
        yield due()


def taken_with(colour: Picture, nearby: list[Shot], log: Log) -> Picture | None:
    """The nearest by the camera's clock, or by arrival if the streams do not share a clock."""
    pictures = []
    for shot in nearby:
        pictures.append(log.picture(shot))
        if abs(pictures[-1].stamp - colour.stamp) <= _TOGETHER:
            break
    timely = [each for each in pictures if abs(each.stamp - colour.stamp) <= _APART]
    if timely:
        return min(timely, key=lambda each: abs(each.stamp - colour.stamp))
    return pictures[0] if pictures else None
