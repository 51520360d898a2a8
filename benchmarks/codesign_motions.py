"""Motions for the co-design benchmarks. None comes from the generator that makes training data."""

import os
from functools import cache
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from motorium.core import Motion
from motorium.core.data.motions import read_motions

DOWN = Rotation.from_euler("y", np.pi)
TOSSED = 1.5
"""Kilograms."""


def files():
    """Slow motions of a real arm."""
    return sorted(Path(os.environ["MOTORIUM_TEST_DATA"], "motions").glob("*.csv"))


@cache
def recorded():
    return read_motions(files()).motions


def some_recorded(count, seed):
    motions = recorded()
    names = np.random.default_rng(seed).choice(list(motions), count, replace=False)
    return {str(name): motions[name] for name in names}


def two_handed(count, seed):
    """The right hand does one recording, and the left the mirror image of another."""
    motions = [each for each in recorded().values() if len(each.times) == 1000]
    random, pairs = np.random.default_rng(seed), {}
    for number, index in enumerate(random.permutation(len(motions))[:count]):
        right, left = (m.end_effectors["tool"].copy() for m in (motions[index], motions[index - 1]))
        for poses in (right, left):
            poses[:, :3] += 0, -0.15 - poses[:, 1].max(), 0.5
        hands = {"tool_left": left * [1, -1, 1, 1, -1, 1, -1], "tool_right": right}
        pairs[f"pair_{number}"] = Motion(times=motions[index].times, end_effectors=hands)
    return pairs


def _poses(positions, turns):
    return np.hstack([positions, turns.as_quat(scalar_first=True)])


def _through(times, stops):
    """Minimum-jerk moves between stops, each a time and then some numbers."""
    stops = np.array(stops, float)
    leg = np.clip(np.searchsorted(stops[:, 0], times, "right") - 1, 0, len(stops) - 2)
    t = ((times - stops[leg, 0]) / np.diff(stops[:, 0])[leg])[:, None]
    return stops[leg, 1:] + np.diff(stops[:, 1:], axis=0)[leg] * t**3 * (10 - 15 * t + 6 * t**2)


def fast(kind, seed, speed=2.0):
    """A wipe, a figure of eight, a sorting run, a throw or a spiral, with a top speed."""
    random, t = np.random.default_rng([kind % 5, seed]), np.linspace(0, 1, 601)
    a, turn, flat = random.uniform(0.2, 0.3), 2 * np.pi * t, 0 * t
    if kind % 5 == 0:
        path = [a * np.cos(2 * turn), a * np.sin(2 * turn), flat, flat, flat, flat]
    elif kind % 5 == 1:
        wave = np.sin(2 * turn)
        path = [flat, 1.5 * a * wave, a / 2 * np.sin(4 * turn), flat, flat - 1.2, 0.5 * wave]
    elif kind % 5 == 2:
        stops = [[i / 4, *random.uniform(-1, 1, 6) * [a, 0.1, 0, 0, 0, 0.7]] for i in range(5)]
        path = list(_through(t, stops).T)
        path[1] += _through(t, [[i / 4, 1.3 * a * (-1) ** i] for i in range(5)])[:, 0]
        path[2] += 0.12 * np.sin(2 * turn) ** 2
    elif kind % 5 == 3:
        swing = _through(t, [[0, -0.5], [0.45, 1.1], [1, -0.5]])[:, 0]
        path = [2 * a * np.sin(swing), flat, 2 * a * (1 - np.cos(swing)), flat, -swing, flat]
    else:
        radius, tilt = a * (1 - t / 2), 0.4 * np.sin(turn)
        path = [radius * np.cos(3 * turn), radius * np.sin(3 * turn), 0.3 * t, tilt, flat, flat]
    path = np.array(path).T
    seconds = np.linalg.norm(np.gradient(path[:, :3], t, axis=0), axis=1).max() / speed
    place = random.uniform([0.4, -0.1, 0.25], [0.6, 0.1, 0.45])
    poses = _poses(path[:, :3] + place, Rotation.from_euler("xyz", path[:, 3:]) * DOWN)
    return Motion(times=t * seconds, end_effectors={"tool": poses})


def fling():
    """Two hands lift a cloth, flick it forward, and draw it back down onto the table."""
    times = np.linspace(0, 2.6, 261)
    stops = [[0, 0, 0.12, 0], [1, -0.25, 0.55, 0.3], [1.5, 0.3, 0.6, -0.9], [2.1, -0.2, 0.2, 0]]
    x, z, pitch = _through(times, [*stops, [2.6, -0.3, 0.12, 0]]).T
    turns = Rotation.from_euler("y", pitch[:, None]) * DOWN
    hands = {
        name: _poses(np.column_stack([x, 0 * x + y, z]), turns)
        for name, y in (("tool_left", 0.2), ("tool_right", -0.2))
    }
    return Motion(times=times, end_effectors=hands)


def toss():
    """An underhand swing across the body, at up to 3 m/s, then a second of standing still."""
    times = np.linspace(0, 2.5, 251)
    (swing,) = _through(times, [[0, 0], [0.8, -0.7], [1.5, 1.0], [2.5, 1.0]]).T
    positions = np.column_stack([0 * swing + 0.5, 0.65 * np.sin(swing), 1 - 0.65 * np.cos(swing)])
    turns = Rotation.from_euler("xy", np.column_stack([0 * swing, 0 * swing + 2.2]))
    poses = _poses(positions, Rotation.from_euler("x", 0.6 * swing[:, None]) * turns)
    return Motion(times=times, end_effectors={"tool": poses})
