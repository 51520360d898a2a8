"""From keypoints and the clips' paths to a path for the live view."""

from motorium.plugins.rplusx.imitation.closed_form import ClosedForm, Replay
from motorium.plugins.rplusx.imitation.examples import Example, Imitator, Keypoints, Work
from motorium.plugins.rplusx.imitation.tokens import KeypointActionTokens

__all__ = [
    "ClosedForm",
    "Example",
    "Imitator",
    "KeypointActionTokens",
    "Keypoints",
    "Replay",
    "Work",
]
