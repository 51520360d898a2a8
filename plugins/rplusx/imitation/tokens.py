"""Keypoint Action Tokens: a language model continues a pattern of keypoints and paths."""

import json
import re
from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from motorium.core import Refused
from motorium.core.fields import Floats
from motorium.core.language.chat import Chat, Message
from motorium.plugins.rplusx.imitation.examples import Example, Keypoints, Work
from motorium.plugins.rplusx.paths import GripperPath

TRIANGLE = np.array([[0, 0.04, 0], [0, -0.04, 0], [0, 0, -0.08]])
"""The three points that stand for a pose, in the tool's frame: its fingertips and its wrist."""
CARRY, REST = 6, 10
"""Poses up to the end of a carry, and after it."""

_RULES = (
    "You continue patterns of numbers. Each question lists points in millimetres. Each answer "
    "lists {rows} rows of 10 integers that follow from those points. Reply with the list alone."
)
_MISSHAPEN = 0.03
"""Metres by which a reply's three points may be off from the triangle."""


def _text(numbers: Floats) -> str:
    return json.dumps(np.rint(numbers).astype(int).tolist(), separators=(",", ":"))


def _question(keypoints: Keypoints) -> Message:
    return Message(role="user", content=_text(1000 * np.vstack([keypoints.thing, keypoints.place])))


def _resampled(work: Work) -> GripperPath:
    carry = np.linspace(0, work.arrival, CARRY if work.arrival else 0, endpoint=False)
    rows = np.append(carry, np.linspace(work.arrival, len(work.path.times) - 1, REST))
    return work.path[rows.round().astype(int)]


def _answer(path: GripperPath) -> Message:
    corners = path.points[:, None] + TRIANGLE @ path.turns.as_matrix().mT
    rows = np.column_stack([1000 * corners.reshape(-1, 9), path.openings > 0.5])
    return Message(role="assistant", content=_text(rows))


class KeypointActionTokens:
    def __init__(self, chat: Chat) -> None:
        self._chat = chat

    def imitate(self, examples: Sequence[Example], live: Keypoints) -> Work:
        paths = [_resampled(example.work) for example in examples]
        rows = len(paths[0].times)
        messages = [Message(role="system", content=_RULES.format(rows=rows))]
        for example, path in zip(examples[::-1], paths[::-1], strict=True):
            messages += [_question(example.keypoints), _answer(path)]
        reply = self._chat.reply([*messages, _question(live)], max_tokens=60 * rows)
        found = re.findall(r"\[\s*((?:-?\d{1,6}(?:\.\d*)?\s*,\s*){9}[01])\s*\]", reply)
        if len(found) != rows:
            raise Refused(
                f"The chat model gave {len(found)} poses in place of {rows}. Try a larger one."
            )
        numbers = np.array([row.split(",") for row in found], float)
        corners = numbers[:, :9].reshape(-1, 3, 3) / 1000
        sides = np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2)
        if (
            np.abs(sides - np.linalg.norm(TRIANGLE - np.roll(TRIANGLE, 1, axis=0), axis=1)).max()
            > _MISSHAPEN
        ):
            raise Refused("The chat model's points are not poses of a gripper. Try a larger one.")
        middle = TRIANGLE.mean(axis=0)
        turns = Rotation.concatenate(
            [Rotation.align_vectors(it - it.mean(axis=0), TRIANGLE - middle)[0] for it in corners]
        )
        points = corners.mean(axis=1) - turns.apply(middle)
        return Work(GripperPath.of(paths[0].times, points, turns, numbers[:, 9]), rows - REST)
