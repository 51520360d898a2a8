"""Decodes the videos and pictures in datasets."""

import io
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from PIL import Image

from motorium.core.data.episodes import Pixels
from motorium.core.errors import InvalidInput

_SMALL = 256
"""Up to this height, starting threads takes longer than decoding."""


def video_frames(path: Path, start: float, count: int, rate: float) -> Iterator[Pixels]:
    """`count` frames at this rate from `start` seconds, each the nearest to its time."""
    given = 0
    try:
        # The format is named so that a playlist in disguise cannot open other files or hosts.
        with av.open(str(path), format="mp4") as file:
            stream = file.streams.video[0]
            if start and stream.time_base:
                file.seek(int(start / stream.time_base), stream=stream)
            stream.codec_context.thread_count = 1 if stream.height <= _SMALL else 0
            colours = VideoReformatter()  # A frame's own would be set up anew each time.
            reach = 0.5 / float(stream.average_rate or rate)
            for frame in file.decode(stream):
                if frame.is_corrupt:
                    break
                while start + given / rate < frame.time + reach:
                    yield np.asarray(
                        colours.reformat(frame, format="rgb24", threads=1).to_ndarray(), np.uint8
                    )
                    given += 1
                    if given == count:
                        return
        cause = f"it holds only {given} of the episode's {count} frames"
    except (av.FFmpegError, IndexError) as error:
        cause = getattr(error, "strerror", "it holds no pictures")
    raise InvalidInput(
        f"The video {path} is damaged: {cause}. Fetch it again, or delete it to do without it."
    )


def decode_picture(data: bytes, subject: str) -> Pixels:
    """A PNG or JPEG file's pixels."""
    try:
        return np.asarray(Image.open(io.BytesIO(data), formats=["PNG", "JPEG"]).convert("RGB"))
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        raise InvalidInput(f"{subject} holds a picture that is damaged or too large.") from None
