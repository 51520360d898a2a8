"""How a quadruped is spoken to."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from motorium.plugins.l2r.language.dialect import Dialect
from motorium.plugins.l2r.language.sentences import figure
from motorium.plugins.l2r.quadruped import coder, description
from motorium.plugins.l2r.quadruped.body import Body
from motorium.plugins.l2r.quadruped.reward_api import QuadrupedRewards
from motorium.plugins.l2r.quadruped.rewards import FootPosition, Stage, Torso


@dataclass(frozen=True)
class QuadrupedDialect(Dialect[Stage]):
    body: Body

    kind = "quadruped"
    sentences = description.SENTENCES

    @property
    def idle(self) -> Stage:
        return Stage(self.body.standing_torso)

    def write_description(self, stages: Sequence[Stage]) -> str:
        return description.write_description(stages)

    def read_description(self, text: str) -> list[Stage]:
        return description.read_description(text, self.body)

    def write_code(self, stages: Sequence[Stage]) -> str:
        return coder.write_code(stages)

    def rewards(self, current: Stage) -> QuadrupedRewards:
        return QuadrupedRewards(self.body, current)

    def stopped(self, current: Stage) -> Stage:
        """A pose is kept. There is no being still on two feet or in mid-stride."""
        if current.gets_about or current.torso.is_rearing:
            return self.idle
        return Stage(current.torso, current.feet)

    def briefing(self) -> str:
        body, upright = self.body, self.body.height_on_hind_legs(math.radians(80), 0.7)
        return (
            "The robot is a dog. FOOT is front left, front right, back left or back right. "
            f"Its torso is {figure(body.standing_height)} m high when it stands, "
            f"{figure(body.lying_height)} m when it lies down, and {figure(upright)} m on its hind "
            "legs, pitched up by 80 degrees. On its back it has rolled by 180 degrees. "
            f"It cruises at {figure(body.cruising_speed)} m/s, and steps by itself when it has to "
            "move. East is +x and north is +y. It has no hands, voice or senses."
        )

    def examples(self) -> list[tuple[str, list[Stage]]]:
        body, standing, pitch = self.body, self.body.standing_torso, math.radians(30)
        sitting = Torso(body.height_on_hind_legs(pitch, 0.3), pitch)
        going = replace(standing, velocity=(body.cruising_speed, 0.0))
        facing = replace(standing, heading=math.pi / 2, turning_speed=None)
        return [
            ("sit", [Stage(sitting)]),
            ("lift your back left paw 8 cm", [Stage(standing, {"back_left": FootPosition(0.08)})]),
            ("go ahead for 3 seconds, then face north", [Stage(going, duration=3), Stage(facing)]),
            ("spin", [Stage(replace(standing, turning_speed=body.turning_speed), duration=6)]),
        ]
