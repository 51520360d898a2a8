"""Draws training batches for the network's jobs from the trials of one space."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from torch import Tensor

from motorium.plugins.codesign.model import rows
from motorium.plugins.codesign.model.network import (
    BODY_COLUMNS,
    LOAD_COLUMNS,
    USUAL_ERROR,
    Context,
    Groups,
    SpaceParts,
)
from motorium.plugins.codesign.spaces.space import Space
from motorium.plugins.codesign.training.collection import TRIALS, VIEWS, Shard

_DESIGNING, _GENERATING = 0.42, 0.04
"""The shares of a batch. The rest predicts how a given body does."""
_ODDS_OF_RANK = np.array([0.55, 0.25, 0.12, 0.08])
"""With which a trial is shown as the body to design."""
_SURVEYED = 0.35
"""The share of predictions that are of surveys' designs."""

_VECTOR, _SPIN = [1, -1, 1], [-1, 1, -1]
_MIRRORED_HAND = np.array([*_VECTOR * 4, *_SPIN, *_VECTOR, 1, 1, 1, 1], np.float32)


class Batch(NamedTuple):
    clean: Groups
    levels: Groups
    context: Context


class Trials:
    def __init__(self, searches: Sequence[Shard], surveys: Sequence[Shard], space: Space) -> None:
        """The latest shards come last."""
        joints, shards = space.joints, [*searches, *surveys]
        self._searches = sum(len(shard["views"]) for shard in searches)
        self._columns = {name: np.concatenate([s[name] for s in shards]) for name in shards[0]}
        sizes = [[len(s["views"]), len(s["targets"]), len(s["errors"]), 0] for s in shards]
        starts = np.cumsum(sizes, axis=0) - sizes
        self._trials = self._columns["trial"] + starts.repeat([len(s["trial"]) for s in shards], 0)
        self._by_rank = self._columns["rank"].reshape(-1, TRIALS).argsort(axis=1)
        self._twins = [0, *rows.slots_of([_twin(name, joints) for name in joints], joints)]
        self._two_armed = space.hands == 2

    def __len__(self) -> int:
        return len(self._trials)

    def scales(self) -> tuple[np.ndarray, np.ndarray]:
        """The mean and spread of each number, with the random designs weighing as much as all."""
        body, loads = self._columns["body"], self._columns["loads"][self._trials[:, 2]]
        values = np.concatenate([body, loads], axis=-1, dtype=np.float32)
        values = np.concatenate([values[::7], values[::TRIALS]])
        spread = values.std(axis=0, dtype=np.float64)
        spread = np.where(spread > 1e-3, np.maximum(spread, 0.01), 0)
        return values.mean(axis=0, dtype=np.float64), spread

    def designs(self, count: int, own: SpaceParts, random: np.random.Generator) -> Batch:
        job, searches, tensor = random.random(count), self._searches, own.tensor
        designing, generating = job < _DESIGNING, job > 1 - _GENERATING
        # Later searches began from better proposals, so have more to teach about designing.
        search = (random.random(count) ** np.where(designing, 0.6, 0.9) * searches).astype(int)
        if searches < len(self._by_rank):
            surveyed = random.integers(searches, len(self._by_rank), size=count)
            search = np.where(~designing & (random.random(count) < _SURVEYED), surveyed, search)
        good = self._by_rank[search, random.choice(len(_ODDS_OF_RANK), count, p=_ODDS_OF_RANK)]
        trial = search * TRIALS + np.where(designing, good, random.integers(TRIALS, size=count))
        body, loads, errors, targets = self._mirrored(random, *self._view(trial, designing, random))
        targets[generating] = 0

        def level(given: float, unknown: float) -> np.ndarray:
            draw = random.random(count)
            return np.where(draw < given, 0, np.where(draw > 1 - unknown, 1, random.random(count)))

        noisy = np.minimum(random.random(count) ** 0.55 * 1.03, 1)
        outcome = level(0, 0.85)
        levels = Groups(
            body=tensor(np.where(designing | generating, noisy, level(0.55, 0) * 0.92)),
            loads=tensor(np.where(designing, level(0, 0.95), outcome)),
            errors=tensor(np.where(designing, level(0.9, 0), outcome)),
            actions=tensor(np.ones(count)),
        )
        clean = Groups(
            own.standard(tensor(body), BODY_COLUMNS),
            own.standard(tensor(loads), LOAD_COLUMNS),
            tensor(errors) - USUAL_ERROR,
            tensor(np.zeros((*body.shape[:2], 1))),
        )
        return Batch(clean, levels, Context(tensor(targets)))

    def controls(self, count: int, own: SpaceParts, random: np.random.Generator) -> Batch:
        each = len(self._columns["aim"]) // len(self)
        moment = random.integers(len(self._columns["aim"]), size=count)
        body = own.standard(own.tensor(self._columns["body"][moment // each]), BODY_COLUMNS)
        control, aim = own.tensor(self._columns["control"][moment]), self._columns["aim"][moment]
        unknown = body.new_ones(count)
        nothing = body.new_zeros(*body.shape[:2], rows.LOAD), body.new_zeros(count, 1, rows.ERROR)
        noise = own.tensor(np.minimum(random.random(count) * 5, 1))
        return Batch(
            Groups(body, *nothing, control[..., -1:].clamp(-2, 2) * rows.ACTION_SCALE),
            Groups(body.new_zeros(count), unknown, unknown, noise),
            Context(states=control[..., :-1], aim=own.tensor(aim)[:, None]),
        )

    def readings(
        self, count: int, own: SpaceParts, random: np.random.Generator
    ) -> tuple[Tensor, Tensor]:
        """Bodies, and their points in the space."""
        trial = random.integers(len(self), size=count)
        body = own.standard(own.tensor(self._columns["body"][trial]), BODY_COLUMNS)
        return body, own.tensor(self._columns["point"][trial])

    def _view(
        self, trial: np.ndarray, designing: np.ndarray, random: np.random.Generator
    ) -> tuple[np.ndarray, ...]:
        """Each trial, seen through one of its motions or through all of them."""
        columns, count = self._columns, len(trial)
        search, first_motion, first_episode, motions = self._trials[trial].T
        one = (random.random(count) * motions).astype(int)
        together = (motions > 1) & (random.random(count) < np.where(designing, 0.8, 0.25))
        each = rows.MOMENTS * rows.PARTS_OF_A_MOMENT
        picks = np.where(
            together[:, None],
            columns["views"][search, random.integers(VIEWS, size=count)],
            one[:, None] * each + rows.view_of_one(random, (count,)),
        )
        motion, part = np.divmod(picks, each)
        targets = columns["targets"][first_motion[:, None] + motion, part].astype(np.float32)
        targets[together, :, -1] = rows.OUT_OF_ORDER
        errors = columns["errors"][first_episode[:, None] + motion, part // rows.PARTS_OF_A_MOMENT]
        loads = columns["loads"][first_episode[:, None] + motion].astype(np.float32)
        loads = np.where([True, False] * 2, loads.mean(axis=1), loads.max(axis=1))
        return columns["body"][trial], loads, errors, targets

    def _mirrored(
        self,
        random: np.random.Generator,
        body: np.ndarray,
        loads: np.ndarray,
        errors: np.ndarray,
        targets: np.ndarray,
    ) -> tuple[np.ndarray, ...]:
        """Half of the samples, with left and right exchanged. The bodies are symmetric."""
        both = targets[:, 0, rows.HAND - 1] > 0
        flip = (random.random(len(body)) < 0.5) & (both | (not self._two_armed))
        hands = targets[..., : 2 * rows.HAND].reshape(len(body), -1, 2, rows.HAND) * _MIRRORED_HAND
        if self._two_armed:
            hands, errors[flip] = hands[:, :, ::-1], errors[flip][..., [1, 0, 3, 2, 4]]
        targets[flip, :, : 2 * rows.HAND] = hands.reshape(len(body), -1, 2 * rows.HAND)[flip]
        body[flip, 0, 1:10] *= np.array(_VECTOR * 3, np.float16)
        loads[flip] = loads[flip][:, self._twins]
        return body, loads, errors, targets


def _twin(joint: str, joints: Sequence[str]) -> str:
    """The joint's mirror image, which for one on the centre line is itself."""
    stem, _, side = joint.rpartition("_")
    other = {"left": f"{stem}_right", "right": f"{stem}_left"}.get(side, joint)
    return other if other in joints else joint
