"""Decodes the wanted frames of a video, and as few others as it can."""

import math
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO, Any

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from motorium.core.errors import InvalidInput
from motorium.plugins.rplusx.recordings.containers import (
    CUT_SHORT,
    WholePart,
    container_format,
    first_fault,
)
from motorium.plugins.rplusx.recordings.faults import Damaged
from motorium.plugins.rplusx.recordings.lenses import Size
from motorium.plugins.rplusx.recordings.packets import Place, Wanted, from_first_wanted, plan
from motorium.plugins.rplusx.recordings.pictures import MAX_SIDE, Pixels, check_size


@contextmanager
def open_video(file: IO[bytes], subject: object, *, uncut: bool = False) -> Iterator["Decoder"]:
    """With `uncut`, frames that an MP4 file holds but tells players to hide are given too."""
    # FFmpeg gets an open file and a named format, so a playlist in disguise can open nothing.
    if not (kind := container_format(file)):
        if not file.read(1):
            raise Damaged("the video is empty")
        raise InvalidInput(
            f"{subject} is not an MP4, MOV, MKV, WebM, AVI or GIF video. Convert it to one."
        )
    fault = first_fault(file)
    source: Any = WholePart(file, fault) if fault else file
    options = {"protocol_whitelist": "none", "max_pixels": str(MAX_SIDE**2)}
    options["ignore_editlist"] = str(int(uncut))
    try:
        with av.open(source, "r", format=kind, options=options, metadata_errors="ignore") as video:
            yield Decoder(video, kind, fault.cause if fault else None, subject)
    except av.FFmpegError as error:
        cause = f"the video does not decode ({error.strerror})"
        raise Damaged(fault.cause if fault else cause) from None


class Decoder:
    def __init__(
        self, video: InputContainer, kind: str, cause: str | None, subject: object
    ) -> None:
        """`cause` is that of a fault known to lie at the end."""
        covers = av.stream.Disposition.attached_pic
        streams = [each for each in video.streams.video if not each.disposition & covers]
        if not streams and cause:
            raise Damaged(cause)
        if not streams or not streams[0].codec_context:
            raise InvalidInput(
                f"{subject} holds no pictures in a known codec. Convert it to H.264."
            )
        self._video, self._kind, self._cause, self._subject = video, kind, cause, subject
        self._stream = stream = streams[0]
        self._unit = float(stream.time_base or 0)
        self._colours = VideoReformatter()  # A frame's own would be set up anew each time.
        check_size((stream.width, stream.height), subject)
        stream.codec_context.thread_count = 1
        if stream.codec_context.name == "hevc":  # Otherwise it passes over damage in silence.
            stream.codec_context.options = {"err_detect": "explode"}
        self.count = 0
        """The frames met so far, wanted or not."""
        self.pixel_shape = float(stream.sample_aspect_ratio or 1)
        """A pixel's width over its height."""
        self.seconds = (stream.duration or 0) * self._unit or (video.duration or 0) / av.time_base

    def pixels(self, frame: av.VideoFrame, size: Size) -> Pixels:
        rgb = self._colours.reformat(frame, *size, "rgb24", interpolation="AREA", threads=1)
        return np.ascontiguousarray(rgb.to_ndarray(), np.uint8)

    def frames(self, wanted: Wanted) -> Iterator[tuple[Place, av.VideoFrame]]:
        """The wanted frames, in order of time."""
        codec = self._stream.codec_context
        planned = plan(self._packets(), self._unit, wanted)
        # AVI stamps frames in the order in which they are stored, which B-frames upset.
        by_count = self._kind == "avi" and codec.has_b_frames
        if codec.codec.intra_only:
            planned = (each for each in planned if each[1])
        elif not by_count:
            planned = from_first_wanted(planned)
        may_skip = not by_count and _marks_unused_frames(codec)
        places: dict[int | None, Place] = {}
        stamps: deque[int | None] = deque(maxlen=64)
        reached, is_needed = -math.inf, False
        for packet, place in chain(planned, [(None, None)]):
            if packet is not None:
                stamps.append(packet.pts)
                if place:
                    places[packet.pts], is_needed = place, True
            if may_skip:
                codec.skip_frame = "DEFAULT" if place else "NONREF"
            for frame in codec.decode(packet):
                if frame.is_corrupt and is_needed:
                    raise Damaged("a frame of the video is corrupt")
                found = places.pop(stamps.popleft() if by_count and stamps else frame.pts, None)
                if found and found.time > reached:
                    check_size((frame.width, frame.height), self._subject)
                    reached = found.time
                    yield found, frame
        if self._cause:
            raise Damaged(self._cause)
        if not self.count or (is_needed and reached < 0):
            raise Damaged("no frame of the video decodes")

    def _packets(self) -> Iterator["av.Packet[Any]"]:
        """Those before any damage, which is noted so that the frames in hand come out first."""
        try:
            for packet in self._video.demux(self._stream):
                if packet.is_corrupt:
                    self._cause = self._cause or CUT_SHORT
                    return
                if packet.size:
                    packet.pts = packet.dts if self._kind == "avi" else packet.pts
                    self.count += 1
                    yield packet
        except av.FFmpegError as error:
            self._cause = self._cause or f"part of the video is unreadable ({error.strerror})"


def _marks_unused_frames(codec: av.VideoCodecContext) -> bool:
    """Whether a frame marked as no reference is truly one on which no other is built."""
    if codec.name == "hevc":  # The mark holds only within a temporal layer, so count the layers.
        header = codec.extradata or b""
        return len(header) > 21 and header[0] == 1 and header[21] >> 3 & 7 == 1
    return codec.name == "h264"
