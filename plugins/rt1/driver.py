"""A checkpoint at work: what it understands, what it fits, and its next action."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from motorium.core import Embodiment, Incompatible, InvalidInput, Observation, Refused
from motorium.core.data.channels import FILE_NAME, ChannelMap
from motorium.core.data.episodes import Pixels
from motorium.core.language.encoder import pool, text_encoder
from motorium.plugins.rt1.checkpoint import Checkpoint
from motorium.plugins.rt1.inference.engine import Engine, Memory
from motorium.plugins.rt1.model.architecture import MAX_TOKENS

_QUALIFIER = re.compile(
    r"\b(?:don'?t|not|never|stop|if|unless|without|all|every|both|twice|then"
    r"|(?:away|far|apart) from|on top of|under|behind|(?:left|right) of)\b"
)
"""These change what is asked, and hardly change the sentence vector."""
_BLANK = 6
"""Grey levels. JPEG's noise on a plain picture is less."""


class Driver:
    """Shared by all sessions."""

    def __init__(
        self,
        name: str,
        checkpoint: Checkpoint,
        engine: Engine,
        channels: ChannelMap | None,
        familiarity: float,
    ) -> None:
        self.card, self.engine = checkpoint.card, engine
        self._subject, self._familiarity = f"The checkpoint {name}", familiarity
        self._meanings = checkpoint.meanings.numpy()
        self.encoder = text_encoder(self.card.architecture.encoder)
        self._qualifiers = set(_QUALIFIER.findall(" ".join(self.card.instructions).lower()))
        self.channels = self._settle(channels)

    def _settle(self, given: ChannelMap | None) -> ChannelMap:
        numbers = self.card.dimensions - 1
        if self.card.channels and given:
            raise InvalidInput(f"{self._subject} has its own channel map, so give no other.")
        if self.card.channels:
            return self.card.channels
        if given is None:
            raise Incompatible(
                f"{self._subject} was trained on data that did not say what its {numbers} action "
                f"numbers mean, so it fits no robot yet. Describe them in a {FILE_NAME} beside its "
                "weights, or in a file named with channels=FILE."
            )
        if len(given.channels) != numbers:
            raise Incompatible(
                f"{self._subject} gives {numbers} numbers, and the channel map lists "
                f"{len(given.channels)}."
            )
        return given.with_mode()

    def cameras_of(self, robot: Embodiment, renamed: Mapping[str, str]) -> tuple[str, ...]:
        """The robot's cameras that feed the network, once it is known to fit."""
        self.channels.check_fits(robot, self._subject)
        wanted = self.card.cameras
        if unknown := renamed.keys() - set(wanted):
            raise InvalidInput(
                f"{self._subject} has no camera {min(unknown)}, only {', '.join(wanted)}."
            )
        if len(wanted) == len(robot.cameras) == 1 and not renamed:
            return robot.cameras
        names = tuple(renamed.get(name, name) for name in wanted)
        if missing := [name for name in names if name not in robot.cameras]:
            raise Incompatible(
                f"{self._subject} needs the camera {missing[0]}, and {robot.name} has "
                f"{', '.join(robot.cameras)}. If one shows the same view, name it with the option "
                f'cameras={{"{wanted[names.index(missing[0])]}": "{robot.cameras[0]}"}}.'
            )
        return names

    def begin(self, instruction: str) -> Memory:
        """Start on an instruction, unless it is unlike all that were learned."""
        words = self.encoder.tokens(instruction)
        if len(words) > MAX_TOKENS:
            raise Refused("RT-1 reads about 25 words, and this instruction is longer. Shorten it.")
        for word in _QUALIFIER.findall(instruction.lower().replace("\u2019", "'")):
            if word not in self._qualifiers:
                raise Refused(
                    f"RT-1 was not trained on instructions with {word!r}, and would overlook it. "
                    "Say just what it should do."
                )
        likeness = self._meanings @ pool(words)
        if likeness.max() < self._familiarity:
            examples = ", ".join(repr(self.card.instructions[i]) for i in np.argsort(-likeness)[:3])
            raise Refused(
                f"RT-1 was not trained on anything like {instruction!r}. The nearest that it "
                f"knows: {examples}."
            )
        return self.engine.begin(words)


def pictures_in(observation: Observation, cameras: Sequence[str]) -> list[Pixels]:
    frames = observation.cameras or {}
    if missing := [name for name in cameras if name not in frames]:
        raise InvalidInput(
            f"The observation lacks the camera {missing[0]}. RT-1 needs {', '.join(cameras)}."
        )
    for name in cameras:
        if np.ptp(frames[name].rgb[::4, ::4].reshape(-1, 3), axis=0).max() < _BLANK:
            raise InvalidInput(
                f"The camera {name} shows a blank picture, so RT-1 will not act. Check it."
            )
    return [frames[name].rgb for name in cameras]
