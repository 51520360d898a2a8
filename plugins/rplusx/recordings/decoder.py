"""Decodes the wanted frames of a video, and as few others as it can."""

import bisect
import heapq
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from motorium.core.errors import InvalidInput
from motorium.plugins.rplusx.recordings.containers import container_format, first_fault
from motorium.plugins.rplusx.recordings.faults import Damaged
from motorium.plugins.rplusx.recordings.lenses import Size
from motorium.plugins.rplusx.recordings.pictures import MAX_SIDE, Pixels, check_size

Wanted = Callable[[float, float | None], bool]
"""Whether to give a frame, from its time and that of the frame before it."""

_REORDERING = 32
"""No codec stores a frame further than this from its place in time."""


@contextmanager
def open_video(file: IO[bytes], subject: object) -> Iterator["Decoder"]:
    # FFmpeg gets an open file and a named format, so a playlist in disguise can open nothing.
    if not (kind := container_format(file)):
        raise InvalidInput(
            f"{subject} is not an MP4, MOV, MKV, WebM, AVI or GIF video. Convert it to one."
        )
    fault = first_fault(file)
    try:
        options = {"protocol_whitelist": "none", "max_pixels": str(MAX_SIDE**2)}
        with av.open(file, "r", format=kind, options=options, metadata_errors="ignore") as video:
            yield Decoder(video, kind, fault, subject)
    except av.FFmpegError as error:
        cause = f"the video does not decode ({error.strerror})"
        raise Damaged(cause if fault is None else "the video is cut short") from None


class Decoder:
    def __init__(self, video: InputContainer, kind: str, fault: int | None, subject: object):
        covers = av.stream.Disposition.attached_pic
        streams = [each for each in video.streams.video if not each.disposition & covers]
        if not streams and fault is not None:
            raise Damaged("the video is cut short")
        if not streams or not streams[0].codec_context:
            raise InvalidInput(f"{subject} holds no pictures in a known codec. Convert it to H.264.")
        self._video, self._kind, self._fault, self._subject = video, kind, fault, subject
        self._stream = stream = streams[0]
        self._unit = float(stream.time_base or 0)
        self._colours = VideoReformatter()  # A frame's own would be set up anew each time.
        check_size((stream.width, stream.height), subject)
        stream.codec_context.thread_count = 1
        self.pixel_shape = float(stream.sample_aspect_ratio or 1)
        """A pixel's width over its height."""
        self.seconds = (stream.duration or 0) * self._unit or (video.duration or 0) / av.time_base

    def pixels(self, frame: av.VideoFrame, size: Size) -> Pixels:
        rgb = self._colours.reformat(frame, *size, "rgb24", interpolation="AREA", threads=1)
        return np.ascontiguousarray(rgb.to_ndarray(), np.uint8)

    def frames(self, wanted: Wanted, earliest: float) -> Iterator[tuple[float, av.VideoFrame]]:
        """The wanted frames with their times. `wanted` wants none before `earliest` seconds."""
        codec, previous, origin = self._stream.codec_context, None, None
        stamps: list[int] = []
        for packet in self._packets():
            if packet is not None and packet.pts is not None:
                heapq.heappush(stamps, packet.pts)
            for frame in codec.decode(packet):
                stamp = heapq.heappop(stamps) if self._kind == "avi" else frame.pts
                origin = stamp if origin is None else origin
                time = (stamp - origin) * self._unit
                if wanted(time, previous):
                    yield time, frame
                previous = time
        if self._fault is not None:
            raise Damaged("the video is cut short")

    def _packets(self):
        yield from self._video.demux(self._stream)
