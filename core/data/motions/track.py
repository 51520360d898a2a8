"""Poses as a file holds them, and the checks that make a Motion of them."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from motorium.core.errors import InvalidInput
from motorium.core.fields import QUATERNION_TOLERANCE, Floats
from motorium.core.motion import Motion
from motorium.core.wire import validate

LONGEST_GAP = 0.3
"""Seconds of lost tracking that a straight line may bridge."""
_LEAP = 8.0
"""Metres a second, which no hand reaches from one row to the next."""
GRIPPER_WIDTH = 0.08
"""Metres that count as fully open."""


@dataclass(frozen=True)
class Track:
    """In seconds and metres. A pose that was lost holds NaN."""

    source: str
    times: Floats
    poses: dict[str, Floats]
    grippers: dict[str, Floats] = field(default_factory=dict)
    lines: NDArray[np.int64] | None = None
    """Of a text file, for messages."""
    notes: tuple[str, ...] = ()
    of_camera: bool = False
    """The poses are a camera's, from wherever it was switched on, so the floor is unknown."""

    def place(self, index: int) -> str:
        return f"pose {index}" if self.lines is None else f"line {self.lines[index]}"

    def motion(self, notes: list[str]) -> Motion:
        notes += self.notes
        values = np.column_stack([self.times, *self.poses.values()])
        lengths = np.array([np.linalg.norm(poses[:, 3:], axis=1) for poses in self.poses.values()])
        tracked = np.flatnonzero(np.isfinite(values).all(axis=1) & (lengths > 0).all(axis=0))
        if len(tracked) < 2:
            raise InvalidInput(
                f"{self.source} holds {len(tracked)} whole poses in {len(values)} rows, and a "
                "motion needs two or more. Rows that are empty, NaN or lost do not count."
            )
        if (skewed := np.abs(lengths[:, tracked] - 1).max(axis=0) > QUATERNION_TOLERANCE).any():
            index = tracked[skewed.argmax()]
            raise InvalidInput(
                f"In {self.source}, {self.place(index)} holds no rotation: its quaternion has "
                f"length {max(lengths[:, index], key=lambda n: abs(n - 1)):.3g}, not 1."
            )
        if lost := len(values) - len(tracked):
            self._check_gaps(tracked)
            late = self.times[tracked[0]] - self.times[0]
            notes.append(
                f"{self.source}: left out {lost} lost or NaN poses."
                + (f" Its clock starts {late:.3g} s later for that." if late > 0 else "")
            )
        repeated = (np.diff(values[tracked], axis=0) == 0).all(axis=1)
        kept = tracked[np.append(True, ~repeated)]
        times = self.times[kept]
        if (stalled := np.diff(times) <= 0).any():
            index = int(stalled.argmax())
            fault = "stands still" if times[index + 1] == times[index] else "runs backwards"
            raise InvalidInput(
                f"In {self.source}, time {fault} at {self.place(kept[index + 1])}: "
                f"{times[index]:.10g} s, then {times[index + 1]:.10g} s. Sort the rows, split the "
                "file there, or save the times with more digits."
            )
        self._check_continuity(kept)
        if any(np.nanmax(opening, initial=0) > 1.1 for opening in self.grippers.values()):
            notes.append(f"{self.source}: a gripper wider than 80 mm counts as fully open.")
        grippers = {
            name: np.interp(times, times[known], opening[kept][known]).clip(0, 1)
            for name, opening in self.grippers.items()
            if (known := np.isfinite(opening[kept])).any()
        }
        poses = {name: each[kept] for name, each in self.poses.items()}
        fields = {"times": times - times[0], "end_effectors": poses, "grippers": grippers}
        return validate(Motion, fields, f"The motion in {self.source}")

    def _check_continuity(self, kept: NDArray[np.intp]) -> None:
        """Some trackers leave out what they lost, and some report it at a wrong place."""
        steps = np.diff(self.times[kept])
        strides = [
            np.linalg.norm(np.diff(p[kept, :3], axis=0), axis=1) for p in self.poses.values()
        ]
        metres = np.max(strides, axis=0)
        skipped = (steps > max(LONGEST_GAP, 20 * np.median(steps))) & (metres > 0.01)
        leapt = metres / steps > max(_LEAP, 8 * np.quantile(metres / steps, 0.8))
        if (broken := skipped | leapt & (metres > 0.05)).any():
            index = broken.argmax()
            raise InvalidInput(
                f"In {self.source}, the pose jumps {metres[index]:.3g} m in {steps[index]:.3g} s "
                f"at {self.place(kept[index + 1])}, as if tracking was lost. Mend or split it."
            )

    def _check_gaps(self, tracked: NDArray[np.intp]) -> None:
        gaps = np.diff(self.times[tracked]) * (np.diff(tracked) > 1)
        if gaps.max() > LONGEST_GAP:
            before, after = tracked[gaps.argmax() :][:2]
            raise InvalidInput(
                f"In {self.source}, the pose is lost or NaN for {gaps.max():.3g} s, from "
                f"{self.place(before + 1)} to {self.place(after - 1)}. Only gaps up to "
                f"{LONGEST_GAP} s are bridged. Split the file there."
            )
