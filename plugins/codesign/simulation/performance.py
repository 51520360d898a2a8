"""How a robot did at one motion: all that a reward may depend on."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from motorium.plugins.codesign.simulation.episode import Episode
from motorium.plugins.codesign.simulation.rig import Rig

BRUSHING, OVERSPEED = 0.01, 1.2
"""How much of the time a robot may touch things, and of its top speed a motor may reach."""
_USUAL_MISS, _WORST_MISS = (0.02, np.radians(5)), (0.1, np.radians(20))


@dataclass(frozen=True)
class Performance:
    """Simulated or predicted. Any leading axes are a batch, so reduce along the last ones."""

    position_error: Any
    """Metres, by time and tool."""
    angle_error: Any
    """Radians, by time and tool."""
    touching: Any
    """From 0 to 1, by time: the robot touches itself or its surroundings, or would tip over."""
    torque: Any
    """The root mean square in N·m, by motor. A slide's is that at its pulley."""
    peak_torque: Any
    speed: Any
    """The root mean square in rad/s or m/s, by motor."""
    peak_speed: Any
    mass: Any
    """Kilograms."""
    size: Any
    """The length of all the moving links end to end, in metres."""

    def follows(self, rig: Rig) -> bool:
        """Whether a simulation went well enough to call the motion done."""
        errors = self.position_error, self.angle_error
        limits = zip(errors, _USUAL_MISS, _WORST_MISS, strict=True)
        return bool(
            all(error.mean() <= usual and error.max() <= worst for error, usual, worst in limits)
            and self.touching.mean() <= BRUSHING
            and (self.peak_speed <= OVERSPEED * rig.mechanism.top_speed).all()
        )

    @classmethod
    def of(cls, rig: Rig, episode: Episode) -> "Performance":
        record = episode.record
        torques, speeds = np.abs(record.efforts) * episode.levers, np.abs(record.speeds)
        return cls(
            record.position_error,
            record.angle_error,
            record.touching,
            torque=np.sqrt(np.einsum("tj,tj->j", torques, torques) / len(torques)),
            peak_torque=torques.max(axis=0),
            speed=np.sqrt(np.einsum("tj,tj->j", speeds, speeds) / len(speeds)),
            peak_speed=speeds.max(axis=0),
            mass=np.float64(rig.mass),
            size=np.float64(rig.size),
        )
