"""Adds recordings to a library. Decoding, following hands and making clips each have a thread."""

import math
import queue
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from motorium.core import CameraFrame, InvalidInput
from motorium.core.commands import ProgressBar, no_progress
from motorium.plugins.rplusx.clip import Clip, write_clip
from motorium.plugins.rplusx.library import Library, Progress, Shelf
from motorium.plugins.rplusx.recordings import Recording, find_recordings, open_recording
from motorium.plugins.rplusx.results import Added, Ingested

_T = TypeVar("_T")


def ingest(
    paths: Sequence[Path],
    folder: Path,
    intrinsics: Sequence[float] | None = None,
    bar: ProgressBar = no_progress,
) -> Ingested:
    """A recording that is at fault is named in the result, and the others are still ingested."""
    opened, added, faults = [], [], []
    for path in find_recordings(paths):
        try:
            opened.append(open_recording(path, intrinsics))
        except InvalidInput as error:
            faults.append(str(error))
    if not opened:
        return Ingested(library=folder, recordings=[], faults=faults)
    library = Library.create(folder)
    with bar("Loading the models", None):
        from motorium.core.vision.transformer import use_threads
        from motorium.plugins.rplusx.retrieval.household import household
        from motorium.plugins.rplusx.retrieval.wishes import Wishes

        household()  # Both are kept on disk, so that the first search is quick.
        Wishes()
        use_threads(1)  # The other cores decode and follow the hands.
    with bar("Ingesting", sum(math.ceil(it.seconds) for it in opened) or None) as advance:
        for recording in opened:
            try:
                with library.shelf(recording.fingerprint) as shelf:
                    _start_again_if_corrected(shelf, recording, intrinsics)
                    before = len(shelf.clip_paths())
                    faults += _fill(shelf, recording, advance)
                    library.drop_copies_of(shelf)
                    clips = list(map(Clip.read, shelf.clip_paths()))
            except InvalidInput as error:
                faults.append(str(error))
                continue
            if clips:
                executable = sum(not clip.facts.shortfall for clip in clips)
                added.append(
                    Added(
                        video=recording.path.name,
                        clips=len(clips),
                        executable=executable,
                        new=len(clips) - before,
                        shortfall=next(filter(None, (it.facts.shortfall for it in clips)), None),
                    )
                )
    return Ingested(library=folder, recordings=added, faults=faults)


def _start_again_if_corrected(
    shelf: Shelf, recording: Recording, intrinsics: Sequence[float] | None
) -> None:
    given, progress = tuple(intrinsics) if intrinsics else None, shelf.progress()
    if progress and not (given and progress.intrinsics and given != progress.intrinsics):
        return
    for path in shelf.clip_paths() if progress else ():
        path.unlink()
    shelf.note(Progress(video=recording.path.resolve().name, intrinsics=given))


def _fill(shelf: Shelf, recording: Recording, advance: Callable[[], None]) -> list[str]:
    """Goes on from where any earlier ingest stopped, and gives what was wrong."""
    progress, faults = shelf.progress(), list[str]()
    assert progress
    counted = 0

    def reach(seconds: float) -> None:
        nonlocal counted
        while counted < seconds:
            counted += 1
            advance()

    if not progress.finished:
        start = max([progress.until, *(Clip.read(it).facts.end for it in shelf.clip_paths()[-1:])])
        for until in _clip_from(start, shelf, recording, progress.video, faults):
            shelf.note(progress := progress.model_copy(update={"until": until}))
            reach(until)
        shelf.note(progress.model_copy(update={"finished": not faults}))
    reach(recording.seconds)
    if not (faults or shelf.clip_paths()):
        faults.append(
            f"{recording.path} shows no hands, so it gives no clips. Keep a bare hand in view."
        )
    return faults


def _clip_from(
    start: float, shelf: Shelf, recording: Recording, video: str, faults: list[str]
) -> Iterator[float]:
    """Yields each time before which all is in the library."""
    from motorium.plugins.rplusx.clipping import clips_of
    from motorium.plugins.rplusx.hands.detector import Detector
    from motorium.plugins.rplusx.hands.tracking import LONGEST, RATE, Moment, Tracker

    def frames() -> Iterator[CameraFrame]:
        try:
            yield from recording.frames(RATE, start)
        except InvalidInput as error:
            faults.append(str(error))

    left: list[Moment] = []
    with (
        closing(_ahead(frames(), 20)) as decoded,
        closing(_ahead(Tracker(Detector()).stretches(decoded), 1)) as stretches,
    ):
        for stretch in stretches:
            moments = left + [
                it for it in stretch.moments if not left or it.frame.time > left[-1].frame.time
            ]
            goes_on = stretch.goes_on and len(left) < LONGEST
            for made in clips_of(moments, video, recording.level, goes_on) if moments else ():
                write_clip(
                    shelf.clip_path(made.facts.start),
                    made.facts,
                    made.looks,
                    made.stills,
                    made.demonstration,
                )
                start = made.facts.end
            left = [it for it in moments if it.frame.time >= start] if goes_on else []
            yield left[0].frame.time if left else stretch.until


def _ahead(items: Iterable[_T], count: int) -> Generator[_T, None, None]:
    """The same items, made in another thread up to `count` before they are wanted."""
    ready: queue.Queue[tuple[_T] | BaseException | None] = queue.Queue(count)
    wanted = threading.Event()
    wanted.set()

    def offer(entry: tuple[_T] | BaseException | None) -> bool:
        while wanted.is_set():
            try:
                ready.put(entry, timeout=0.1)
            except queue.Full:
                continue
            return True
        return False

    def make() -> None:
        try:
            all(offer((item,)) for item in items)
            offer(None)
        except BaseException as error:
            offer(error)

    (thread := threading.Thread(target=make, daemon=True)).start()
    try:
        while (entry := ready.get()) is not None:
            if isinstance(entry, BaseException):
                raise entry
            yield entry[0]
    finally:
        wanted.clear()
        thread.join()
