"""Films a person doing skills, as a TUM RGB-D folder with no poses and no labels."""

import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from motorium.core import CameraFrame
from motorium.core.commands import ProgressBar, no_progress
from motorium.core.data.files import require_empty
from motorium.hardware.sim.home.gestures import Stop
from motorium.hardware.sim.home.layout import CLUTTER, Layout, NoRoom
from motorium.hardware.sim.home.room import Decor
from motorium.hardware.sim.home.skills import Skill
from motorium.hardware.sim.home.take import EYES, Take

View = Literal["first", "third"]

RATE = 10.0
_TUM_DEPTH_UNITS = 5000
_TWO_AT_A_TIME = 0.4
"""The share of takes in which the hand goes straight on to a second skill."""


@dataclass(frozen=True)
class Shown:
    """When a skill is in the recording. Only those who score a method may see this."""

    skill: Skill
    start: float
    end: float


def takes(skills: Sequence[Skill], rounds: int, view: View, seed: int) -> Iterator[Take]:
    """Each round shows every skill once, in a room of its own."""
    random = np.random.default_rng(seed)
    for _ in range(rounds):
        room, left = Decor.drawn(random, {}), [skills[i] for i in random.permutation(len(skills))]
        while left:
            both = len(left) > 1 and not set(left[0].things) & set(left[1].things)
            count = 2 if both and random.random() < _TWO_AT_A_TIME else 1
            chosen, layout, scripts = _set_out(left[:count], random, view)
            left = left[len(chosen) :]
            yield Take(replace(room, things=layout.things), chosen, scripts, view, random)


def _set_out(
    skills: list[Skill], random: np.random.Generator, view: View
) -> tuple[list[Skill], Layout, list[list[Stop]]]:
    for attempt in itertools.count():
        with suppress(NoRoom):
            layout, chosen = (
                Layout(random, EYES[view], handy=True),
                skills[: 2 if attempt < 20 else 1],
            )
            scripts = [skill.set_out(layout, False) for skill in chosen]
            layout.clutter(CLUTTER, int(random.integers(1, 3)))
            return chosen, layout, scripts
    raise AssertionError


def film(
    folder: Path,
    skills: Sequence[Skill],
    rounds: int = 4,
    view: View = "first",
    seed: int = 0,
    rate: float = RATE,
    bar: ProgressBar = no_progress,
) -> list[Shown]:
    """The lists of frames are written last, so a folder that has them is whole."""
    require_empty(folder)
    for stream in ("rgb", "depth"):
        (folder / stream).mkdir(parents=True)
    count, shown = 0, list[Shown]()
    with bar("Filming a person", rounds * len(skills)) as advance:
        for take in takes(skills, rounds, view, seed):
            for skill, (start, end) in zip(take.skills, take.spans, strict=True):
                shown.append(Shown(skill, count / rate + start, count / rate + end))
                advance()
            for step in range(math.ceil(take.seconds * rate)):
                _save(frame := take.frame(step / rate), folder, count)
                count += 1
    assert frame.intrinsics is not None
    (folder / "calibration.txt").write_text(" ".join(map(str, frame.intrinsics)) + "\n")
    for stream, suffix in (("depth", "png"), ("rgb", "jpg")):
        lines = (f"{index / rate:.4f} {stream}/{index:06}.{suffix}\n" for index in range(count))
        (folder / f"{stream}.txt").write_text("".join(lines))
    return shown


def _save(frame: CameraFrame, folder: Path, index: int) -> None:
    assert frame.depth is not None
    depth = np.rint(frame.depth * _TUM_DEPTH_UNITS).astype(np.uint16)
    for name, pixels in (
        (f"rgb/{index:06}.jpg", frame.rgb[..., ::-1]),
        (f"depth/{index:06}.png", depth),
    ):
        (folder / name).write_bytes(cv2.imencode(Path(name).suffix, pixels)[1].tobytes())
