"""The colour stream of a RealSense recording, with its depth stream registered to it."""

import re
import struct
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from av.video.reformatter import VideoReformatter

from motorium.core import CameraFrame
from motorium.core.errors import InvalidInput
from motorium.plugins.rplusx.recordings.faults import Damaged
from motorium.plugins.rplusx.recordings.grid import Grid
from motorium.plugins.rplusx.recordings.lenses import Lens, Size, required
from motorium.plugins.rplusx.recordings.pictures import Metres, size_of
from motorium.plugins.rplusx.recordings.realsense import bag, database, pixels
from motorium.plugins.rplusx.recordings.realsense.log import Log, Message, Picture
from motorium.plugins.rplusx.recordings.realsense.pairing import taken_with, with_nearby_depth
from motorium.plugins.rplusx.recordings.recording import Recording
from motorium.plugins.rplusx.recordings.registration import Rig, registered

_STREAM = r"(/device_\d+/sensor_\d+/(Color|Depth)_\d+/)"
_PICTURE = re.compile(_STREAM + r"image/data(/compressed(Depth)?)?")
_NOTE = re.compile(_STREAM + r"image/metadata")
_FACT = re.compile(
    _STREAM + r"((info/)?camera_info|tf/\w+)|/device_\d+/sensor_\d+/option/Depth.Units/value"
)
_START_UP = 5.0
"""Seconds from the first picture within which the other stream must begin."""


class RealSense(Recording):
    def __init__(self, path: Path, lens: Lens | None) -> None:
        self.path = path
        self._streams: dict[str, str] = {}
        """The start of the topics of "Color" and of "Depth"."""
        with _open(path) as log:
            firsts, facts = self._survey(log)
            if "Color" not in firsts:
                raise InvalidInput(
                    f"{path} has no RealSense colour stream. Record it with the RealSense Viewer "
                    "or SDK, with the RGB camera on."
                )
            self._origin, self.has_depth = firsts["Color"].time, "Depth" in firsts
            self.seconds = max(log.end() - self._origin, 0.0)
            found = self._fact(facts, "Color", "camera_info")
            self._optics = log.optics(facts[found]) if found else None
            if self._optics and self._optics.intrinsics.any():
                lens = Lens.of(self._optics.intrinsics, path)
            self._lens = lens
            if self.has_depth:
                required(lens, path)
                self._calibrate_depth(log, facts)

    def _survey(self, log: Log) -> tuple[dict[str, Message], dict[str, bytes]]:
        """Each stream's first picture, and the calibration written before and just after it."""
        firsts: dict[str, Message] = {}
        facts: dict[str, bytes] = {}
        for message in log.messages(lambda t: _PICTURE.fullmatch(t) or _FACT.fullmatch(t)):
            if not (picture := _PICTURE.fullmatch(message.topic)):
                facts[message.topic] = message.read()
            elif picture[2] not in firsts:
                firsts[picture[2]], self._streams[picture[2]] = message, picture[1]
            is_known = len(firsts) == 2 and all(self._fact(facts, kind, "tf/") for kind in firsts)
            if is_known or any(message.time > first.time + _START_UP for first in firsts.values()):
                break
        return firsts, facts

    def _fact(self, facts: dict[str, bytes], kind: str, word: str) -> str | None:
        return next((t for t in facts if t.startswith(self._streams[kind]) and word in t), None)

    def _calibrate_depth(self, log: Log, facts: dict[str, bytes]) -> None:
        optics = self._fact(facts, "Depth", "camera_info")
        depth, colour = self._fact(facts, "Depth", "tf/"), self._fact(facts, "Color", "tf/")
        if not (optics and depth and colour and Path(depth).name == Path(colour).name):
            raise InvalidInput(
                f"{self.path} does not say how its depth camera is calibrated against its colour "
                "camera. Record it again with the RealSense Viewer or SDK."
            )
        self._depth_optics = log.optics(facts[optics])
        self._transform = log.transform(facts[colour]) @ np.linalg.inv(log.transform(facts[depth]))
        options = self._streams["Depth"].partition("Depth")[0] + "option/"
        self._unit = next((log.number(facts[t]) for t in facts if t.startswith(options)), 0.0)

    def _frames(self, grid: Grid, longest: int) -> Iterator[CameraFrame]:
        streams, previous = tuple(self._streams.values()), None

        def is_read(topic: str) -> bool:
            return topic.startswith(streams) and bool(_PICTURE.match(topic) or _NOTE.match(topic))

        def wanted(arrival: float) -> bool:
            nonlocal previous
            time = arrival - self._origin
            is_taken, previous = grid.takes(time, previous), max(time, previous or 0)
            return is_taken

        with _open(self.path) as log:
            converter, messages = VideoReformatter(), log.messages(is_read)
            for shot, nearby in with_nearby_depth(messages, self._streams["Color"], wanted):
                picture = log.picture(shot)
                rgb, full = pixels.colour(picture, longest, converter, self.path)
                size = size_of(rgb)
                yield CameraFrame.model_construct(
                    time=shot.picture.time - self._origin,
                    rgb=rgb,
                    depth=self._depth(taken_with(picture, nearby, log), full, size),
                    intrinsics=self._lens.scaled(full, size) if self._lens else None,
                )

    def _depth(self, picture: Picture | None, full: Size, size: Size) -> Metres | None:
        if not (self.has_depth and self._lens):
            return None
        if picture is None:
            return np.zeros(size[::-1], np.float32)
        if not 0 < (unit := picture.unit or self._unit) < 1:
            raise InvalidInput(
                f"{self.path} does not give the unit of its depths. Record it again with the "
                "RealSense Viewer or SDK."
            )
        readings, optics = pixels.depth(picture, self.path), self._depth_optics
        source = Lens.of(optics.intrinsics, self.path).scaled(optics.size, size_of(readings))
        distortion = self._optics.distortion if self._optics else None
        rig = Rig(source, self._lens.scaled(full, size), self._transform, distortion)
        return registered(readings, unit, rig, size)


@contextmanager
def _open(path: Path) -> Iterator[Log]:
    with path.open("rb") as file:
        head = file.read(16)
    if not head.startswith((bag.MAGIC, database.MAGIC)):
        raise Damaged("it does not begin as a .bag or .db3 file does")
    log: Log = bag.Bag(path) if head.startswith(bag.MAGIC) else database.Database(path)
    try:
        with closing(log):
            yield log
    except InvalidInput:
        raise
    except (struct.error, ValueError, KeyError, TypeError):
        raise Damaged("one of its messages is unreadable") from None
