"""Pinhole intrinsics: [fx, fy, cx, cy] in pixels, with (0, 0) the first pixel's centre."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from motorium.core.errors import InvalidInput
from motorium.core.fields import MAX_MAGNITUDE, Floats
from motorium.plugins.rplusx.recordings.members import Member
from motorium.plugins.rplusx.recordings.tables import read_rows

Size = tuple[int, int]
"""Width and height."""

_OFF_CENTRE = 0.2
"""A principal point further from the middle, as a share of the side, is another resolution's."""


@dataclass(frozen=True)
class Lens:
    """Intrinsics at the recording's own resolution, and where they came from."""

    values: Floats
    source: str

    @classmethod
    def of(cls, values: Sequence[float] | Floats, source: object) -> "Lens":
        array = np.array(values, float)
        if array.shape != (4,) or not ((array > 1) & (array < MAX_MAGNITUDE)).all():
            raise InvalidInput(
                f"The intrinsics in {source} are {array.ravel()[:9].tolist()}. Give four positive "
                "numbers in pixels: fx, fy, cx, cy."
            )
        return cls(array, str(source))

    @classmethod
    def from_matrix(cls, matrix: Floats, source: object) -> "Lens":
        if matrix.shape != (3, 3) or not np.allclose(matrix[2], [0, 0, 1]):
            raise InvalidInput(f"{source} must hold the rows `fx 0 cx`, `0 fy cy` and `0 0 1`.")
        return cls.of(matrix[[0, 1, 0, 1], [0, 1, 2, 2]], source)

    @classmethod
    def from_matrix_file(cls, file: Member) -> "Lens":
        return cls.from_matrix(read_rows(file, "number number number"), file)

    def scaled(self, full: Size, size: Size) -> Floats:
        """The intrinsics of a picture of size `full` once it is resized."""
        focal, centre = self.values[:2], self.values[2:]
        if np.abs(centre / full - 0.5).max() > _OFF_CENTRE:
            raise InvalidInput(
                f"The intrinsics in {self.source} put the centre at {centre[0]:g}, {centre[1]:g}, "
                f"and the pictures are {full[0]} x {full[1]}. Give fx, fy, cx, cy for that size."
            )
        scale = np.divide(size, full)
        return np.concatenate([focal * scale, (centre + 0.5) * scale - 0.5])


def required(lens: Lens | None, path: Path, file: str | None = None) -> Lens:
    """Depth is of no use without intrinsics. `file` is where the format keeps them."""
    if lens is None:
        other = f", or add {file}" if file else ""
        raise InvalidInput(
            f"{path} has depth but no intrinsics. Give --intrinsics fx,fy,cx,cy{other}."
        )
    return lens
