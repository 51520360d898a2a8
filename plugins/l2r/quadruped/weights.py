"""How much each residual matters. Widths are in the body's units, so one table serves any size."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from motorium.core import FEET
from motorium.core.fields import Floats
from motorium.plugins.l2r.quadruped.body import Body
from motorium.plugins.l2r.quadruped.cost import FOOT
from motorium.plugins.l2r.quadruped.footing import Footing
from motorium.plugins.l2r.quadruped.rewards import FootPosition, Stage

WIDTHS = {
    "position": 0.1,
    "height": 0.1,
    "tilt": 0.15,
    "heading": 0.2,
    "velocity": 0.15,
    "climb": 0.2,
    "rocking": 0.3,
    "turning": 0.2,
    "foot_place": 0.2,
    "foot_height": 0.05,
    "balance": 0.1,
    "posture": 1.0,
    "joint_speed": 2.0,
    "effort": 0.25,
}

ON_FEET = {
    "position": 0.15,
    "height": 1.5,
    "tilt": 2.0,
    "heading": 1.0,
    "velocity": 0.6,
    "climb": 0.3,
    "rocking": 0.3,
    "turning": 0.5,
    "foot_place": 0.3,
    "foot_height": 0.6,
    "balance": 0.3,
    "posture": 0.3,
    "joint_speed": 0.2,
    "effort": 0.15,
}
BALANCING = ON_FEET | {"position": 0.02, "balance": 1.5, "foot_place": 0.1}
"""With a foot held up, the torso must be free to shift over the others."""
LIMPING = ON_FEET | {"position": 0.3, "velocity": 1.0, "balance": 0.1}
"""Stepping on three legs, where there is no balance to be had standing still."""
REARING = BALANCING | {"position": 0.0, "heading": 0.3, "posture": 0.1, "foot_height": 0.3}
STRIDING = REARING | {"position": 0.05, "velocity": 0.6, "balance": 0.3, "heading": 1.0}
"""Stepping on the hind legs."""
RIGHTING = dict.fromkeys(WIDTHS, 0.0) | {
    "height": 0.1,
    "tilt": 2.0,
    "climb": 0.1,
    "rocking": 0.03,
    "turning": 0.1,
    "posture": 0.1,
    "joint_speed": 0.05,
    "effort": 0.05,
}
"""Getting off its back, by whatever contortion. The feet carry nothing."""
TUMBLING = RIGHTING | {"height": 2.0, "climb": 2.0, "rocking": 0.3, "heading": 0.3}
"""Rolling onto its back. Unless it is kept low, it would rather flip in the air."""
UNTANGLING = RIGHTING | {"tilt": 1.0, "posture": 2.0, "foot_place": 0.3}
"""The right way up again, with the legs yet to be brought under it."""

SWINGING = 5.0
"""A foot's height counts this many times more in a swing. A loaded foot rises very little as it
is unloaded, so with less the planner may never find out that it can be lifted."""
KICKING = 0.5
"""The weight of the place of a foot that swings against the way of travel."""
STATED_PLACE = 2.0
"""The weight of a foot's place when reward code gives one."""


@dataclass(frozen=True)
class Layout:
    """Spreads named terms over the rows of the cost."""

    body: Body
    stiffness: Floats

    def weights(self, stage: Stage, footing: Footing, stepping: set[str]) -> Floats:
        """The weight of each row, given which feet are stepping."""
        if footing.fallen:
            return self._rows(UNTANGLING if footing.upright else RIGHTING)
        if footing.tumbling:
            return self._rows(TUMBLING)
        at_rest = REARING if stage.torso.is_rearing else BALANCING
        moving = STRIDING if stage.torso.is_rearing else LIMPING
        on_fewer = moving if stepping - stage.lifted else at_rest
        rows = self._rows(on_fewer if stage.lifted else ON_FEET)
        for i, foot in enumerate(FEET):
            position, step = stage.feet.get(foot, FootPosition()), stage.stepping.get(foot)
            swings = step and step.forward_back and stage.torso.location is None
            if step and step.forward_back * (stage.torso.velocity or (0, 0))[0] < 0:
                rows[FOOT + 3 * i : FOOT + 3 * i + 2] = KICKING
            elif swings or position.forward is not None or position.inward is not None:
                rows[FOOT + 3 * i : FOOT + 3 * i + 2] = STATED_PLACE
            elif foot in stage.lifted and foot not in stage.feet:
                rows[FOOT + 3 * i : FOOT + 3 * i + 3] = 0
        return rows

    def _rows(self, terms: Mapping[str, float]) -> Floats:
        torso = ["position"] * 2 + ["height"] + ["tilt"] * 2 + ["heading"]
        speeds = ["velocity"] * 2 + ["climb"] + ["rocking"] * 2 + ["turning"]
        feet = ["foot_place", "foot_place", "foot_height"] * 4 + ["balance"] * 2
        joints = [term for term in ("posture", "joint_speed", "effort") for _ in self.stiffness]
        return np.array([terms[term] for term in torso + speeds + feet + joints])

    def widths(self) -> Floats:
        scale = self.body.scale
        units = dict.fromkeys(WIDTHS, 1.0)
        units |= dict.fromkeys(["position", "height", "foot_place", "foot_height"], scale.length)
        units |= {"balance": scale.length, "velocity": self.body.speed, "climb": self.body.speed}
        units |= dict.fromkeys(["rocking", "turning", "joint_speed"], 1 / scale.time)
        widths = self._rows(WIDTHS) * self._rows(units)
        widths[-len(self.stiffness) :] *= scale.torque / self.stiffness
        return widths
