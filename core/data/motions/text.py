"""Motions in CSV, UMI's CSV and TUM text."""

from collections.abc import Mapping, Sequence

import numpy as np

from motorium.core.data.motions.columns import METRES, RADIANS, SECONDS
from motorium.core.data.motions.table import EXAMPLE, TUM, Table, read_table
from motorium.core.data.motions.track import GRIPPER_WIDTH, Track
from motorium.core.errors import InvalidInput
from motorium.core.fields import Floats

_FURTHEST_UNSTATED = 10.0
"""Metres. A larger number with no unit is more likely in centimetres or millimetres."""
_EPOCH_UNITS = ((1e17, 1e-9), (1e14, 1e-6), (1e11, 1e-3))
"""A reading of Unix time shows its unit by its size."""


def read_text_track(text: str, source: str, rate: float | None) -> Track:
    table = read_table(text, source)
    sheet = _Sheet(table)
    sides = sorted(side for meaning, side in sheet.places if meaning == "x")
    if len(sides) > 1 and sides != ["_left", "_right"]:
        raise InvalidInput(f"{source} must begin each hand's columns with left_ or right_.")
    poses, grippers = {}, {}
    for side in sides:
        name = side if len(sides) > 1 else ""
        pose = np.hstack([sheet.positions(side), sheet.quaternions(side)])
        if (empty := np.isnan(pose).all(axis=0)).any():
            part = EXAMPLE.split(",")[1 + empty.argmax()]
            raise InvalidInput(f"In {source}, {part} is empty or NaN in every row.")
        for index in {sheet.places.get(("lost", each)) for each in (side, "")} - {None}:
            pose[table.numbers(index or 0) > 0] = np.nan
        poses[f"tool{name}"] = pose
        if (opening := sheet.opening(side, alone=not name)) is not None:
            grippers[f"gripper{name}"] = opening
    notes = [f"{source} has no header, so is read as TUM: {' '.join(TUM)}."] * (
        not table.has_header
    )
    notes += [f"{source} has times of its own, so --rate is not used."] * bool(
        rate and sheet.clocks
    )
    of_camera = "is_lost" in table.headings
    return Track(source, sheet.times(rate), poses, grippers, table.lines, tuple(notes), of_camera)


class _Sheet:
    def __init__(self, table: Table) -> None:
        self._table, self._source = table, table.source
        self.places: dict[tuple[str, str], int] = {}
        self.clocks = [i for i, c in enumerate(table.columns) if c and c.meaning == "time"]
        self.clocks.sort(key=lambda i: table.headings[i].startswith("T "))  # Perhaps a temperature.
        for index, each in enumerate(table.columns):
            once = each and each.meaning not in ("time", "numbered")
            if each and once and (first := self.places.setdefault(each[:2], index)) != index:
                raise InvalidInput(
                    f"In {table.source}, columns {first + 1} and {index + 1} "
                    f"({table.headings[first]!r} and {table.headings[index]!r}) both mean "
                    f"{each.meaning}. Rename one, as in qx or left_x, or delete it."
                )

    def times(self, rate: float | None) -> Floats:
        table = self._table
        if not self.clocks:
            if rate:
                return np.arange(len(table.rows)) / rate
            raise InvalidInput(f"{self._source} has no time. Add a column t, or give --rate in Hz.")
        index, *others = self.clocks
        times = table.numbers(index)
        if table.is_clock(index):
            return times
        if unit := self._unit(index, SECONDS):
            fraction = [
                i for i in others if (c := table.columns[i]) and SECONDS.get(c.unit or "", 1) < unit
            ]
            if fraction and (np.diff(times) == 0).any():  # As ROS splits sec from nanosec.
                return (times - times[0]) * unit + self._scaled(fraction[0], SECONDS)
            return times * unit
        known = times[np.isfinite(times)]
        times = times * next((u for least, u in _EPOCH_UNITS if known.max(initial=0) > least), 1)
        if len(known) > 1 and (step := np.median(np.diff(times[np.isfinite(times)]))) >= 1:
            heading = table.headings[index]
            raise InvalidInput(
                f"In {self._source}, {heading!r} goes up by {step:g} a row, so may not be in "
                f"seconds. Add its unit to the header, as in '{heading} [ms]' or '{heading} [s]'."
            )
        return times

    def positions(self, side: str) -> Floats:
        indices = self._all(("x", "y", "z"), side)
        if indices is None:
            raise InvalidInput(f"{self._source} needs x, y and z for each hand.")
        units = [self._unit(index, METRES) for index in indices]
        stated = set(filter(None, units))
        values = np.column_stack([self._table.numbers(index) for index in indices])
        largest = np.abs(values[np.isfinite(values)]).max(initial=0)
        if None in units and (len(stated) > 1 or (not stated and largest > _FURTHEST_UNSTATED)):
            raise InvalidInput(
                f"In {self._source}, the positions reach {largest:g}, and their unit is not given. "
                "Add it to the header, as in 'x [mm],y [mm],z [mm]' or 'x [m],y [m],z [m]'."
            )
        return values * [unit or min(stated, default=1) for unit in units]

    def quaternions(self, side: str) -> Floats:
        table = self._table
        for names in (("qw", "qx", "qy", "qz"), ("qw", "rx", "ry", "rz")):
            if indices := self._all(names, side):
                return np.column_stack([table.numbers(index) for index in indices])
        if indices := self._all(("roll angle", "pitch angle", "yaw angle"), side):
            return from_angles(self._angles(indices), "xyz")
        if indices := self._all(("rotvecx", "rotvecy", "rotvecz"), side):
            vectors = np.column_stack([self._scaled(index, RADIANS) for index in indices])
            plausible = np.nanmax(np.abs(vectors), initial=0) <= 2 * np.pi
            return from_angles(vectors if plausible else self._angles(indices))
        if any(each and each.meaning == "numbered" for each in table.columns):
            advice = "does not say which of its quaternion's numbers is w. Name them qw, qx, qy, qz"
        elif self._all(("rx", "ry", "rz"), side):
            advice = (
                "has rx, ry and rz, which could be a rotation vector or Euler angles. Name them "
                "rotvec_x, rotvec_y, rotvec_z, or 'roll [deg]', 'pitch [deg]', 'yaw [deg]'"
            )
        else:
            advice = (
                f"has no whole orientation. Give the columns {EXAMPLE}; the quaternion 0,1,0,0 "
                "points the tool straight down"
            )
        raise InvalidInput(f"{self._source} {advice}.")

    def opening(self, side: str, alone: bool) -> Floats | None:
        keys = [(meaning, s) for s in (side, "")[: 1 + alone] for meaning in ("gripper", "width")]
        index = next((self.places[key] for key in keys if key in self.places), None)
        if index is None or not (each := self._table.columns[index]):
            return None
        as_width = each.meaning == "width" or each.unit in METRES
        values = self._scaled(index, METRES if as_width else {"%": 0.01})
        known = values[np.isfinite(values)]
        if known.size and not -0.02 <= known.min() <= known.max() <= (0.5 if as_width else 1.02):
            raise InvalidInput(
                f"In {self._source}, {self._table.headings[index]!r} runs from {known.min():g} to "
                f"{known.max():g}. Give the fraction open, or add a unit: [%], [mm] or [m]."
            )
        return values / GRIPPER_WIDTH if as_width else values

    def _angles(self, indices: Sequence[int]) -> Floats:
        if not all(self._unit(index, RADIANS) for index in indices):
            raise InvalidInput(
                f"In {self._source}, the angles could be in degrees or radians. Add the "
                "unit to each heading, as in 'roll [deg]' or 'roll [rad]'."
            )
        return np.column_stack([self._scaled(index, RADIANS) for index in indices])

    def _all(self, meanings: Sequence[str], side: str) -> list[int] | None:
        indices = [self.places[m, side] for m in meanings if (m, side) in self.places]
        return indices if len(indices) == len(meanings) else None

    def _scaled(self, index: int, units: Mapping[str, float]) -> Floats:
        return self._table.numbers(index) * (self._unit(index, units) or 1)

    def _unit(self, index: int, units: Mapping[str, float]) -> float | None:
        each = self._table.columns[index]
        if not each or each.unit is None:
            return None
        if each.unit not in units:
            raise InvalidInput(
                f"In {self._source}, {self._table.headings[index]!r} has the unit {each.unit!r}. "
                f"Use one of: {', '.join(unit for unit in units if len(unit) < 4)}."
            )
        return units[each.unit]


def from_angles(angles: Floats, fixed_axes: str | None = None) -> Floats:
    """Quaternions from Euler angles, or else from rotation vectors. NaN stays NaN."""
    from scipy.spatial.transform import Rotation

    known, result = np.isfinite(angles).all(axis=1), np.full((len(angles), 4), np.nan)
    if known.any():
        given = angles[known]
        turns = (
            Rotation.from_euler(fixed_axes, given) if fixed_axes else Rotation.from_rotvec(given)
        )
        result[known] = turns.as_quat(scalar_first=True)
    return result
