"""Made-up motions to train on: reaches, sweeps, loops and throws, for one hand or two."""

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.spatial.transform import Rotation

from motorium.core import Motion
from motorium.core.fields import Floats

_RATE = 64
_COUNTS, _COUNT_ODDS = (1, 2, 3, 5), (0.55, 0.2, 0.15, 0.1)
_MIRROR = np.array([1, -1, 1])
_FASTEST_SPIN = 7.0


def _spread(random: np.random.Generator, low: float, high: float) -> float:
    """Evenly in the logarithm."""
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def random_motions(
    random: np.random.Generator, hands: int, count: int = 0, speed: float = 0.0
) -> list[Motion]:
    """Motions in one place, in a style of their own. `speed` is the fastest that a hand goes."""
    count = count or int(random.choice(_COUNTS, p=_COUNT_ODDS))
    speed = speed or (_spread(random, 0.1, 1.2) if random.random() < 0.5 else random.uniform(1, 3))
    place = np.array([0, 0, random.uniform(0.15, 0.6 if random.random() < 0.5 else 1.3)])
    scatter, grip, waver = random.uniform(0, 0.2), _grip(random), _spread(random, 0.05, 0.6)
    motions: list[Motion] = []
    for _ in range(count):
        if count > 1 and random.random() < 0.3:
            grip = _grip(random)
        posed = Rotation.from_rotvec(random.normal(0, waver / 2, 3)) * grip
        centre = place + random.normal(0, scatter, 3) * [1, 1, 0.6]
        top = speed * (random.uniform(0.7, 1) if motions else 1)
        motions.append(_motion(random, hands, centre, posed, top))
    return motions


def _grip(random: np.random.Generator) -> Rotation:
    """Mostly pointing down or level, as people hold things."""
    dip = random.choice([np.pi, np.pi / 2, random.uniform(0.9, 3.3)], p=[0.35, 0.25, 0.4])
    roll = random.uniform(-np.pi, np.pi) if random.random() < 0.6 else random.integers(2) * np.pi
    return Rotation.from_euler("ZYZ", [random.normal(0, 0.4), dip, roll])


def _motion(
    random: np.random.Generator, hands: int, centre: Floats, grip: Rotation, speed: float
) -> Motion:
    progress = np.linspace(0, 1, 129)
    span = _spread(random, 0.15, 0.9) * min(1, 0.6 + speed / 2)
    turn = _spread(random, 0.05, 2.0) * (random.random() > 0.2)
    paths = [_path(random, progress, span, turn)]
    if hands == 2:
        style, (moves, turns) = random.random(), paths[0]
        alone = _path(random, progress, span * random.uniform(0.1, 1), turn)
        mirrored = moves * _MIRROR, -turns * _MIRROR
        paths.append(alone if style < 0.35 else mirrored if style < 0.6 else paths[0])
    rates = np.linalg.norm(np.gradient(paths, progress, axis=2), axis=-1).max(axis=(0, 2))
    # A slow motion is hurried, since the torques of one that crawls are the same.
    seconds = np.clip(max(rates[0] / speed, rates[1] / _FASTEST_SPIN), 0.6, 3.5)
    times = np.linspace(0, seconds, round(seconds * _RATE) + 1)
    tools, apart = {}, random.uniform(0.2, 0.7)
    if hands == 2:
        apart = max(apart, 0.2 + (paths[1][0] - paths[0][0])[:, 1].max())
    for index, (moves, turns) in enumerate(paths):
        sampled = CubicSpline(progress * seconds, np.hstack([moves, turns]))(times)
        side = (1, -1)[index] * (hands - 1)
        held = Rotation.from_quat(grip.as_quat() * [-1, 1, -1, 1]) if index else grip
        quaternions = (Rotation.from_rotvec(sampled[:, 3:]) * held).as_quat(scalar_first=True)
        positions = centre + sampled[:, :3] + [0, side * apart / 2, 0]
        name = "tool" if hands == 1 else ("tool_left", "tool_right")[index]
        tools[name] = np.hstack([positions, quaternions])
    lift = max(0.0, random.uniform(0.06, 0.2) - min(poses[:, 2].min() for poses in tools.values()))
    raised = {name: poses + np.eye(7)[2] * lift for name, poses in tools.items()}
    return Motion(times=times, end_effectors=raised)


def _path(
    random: np.random.Generator, progress: Floats, span: float, turn: float
) -> tuple[Floats, Floats]:
    """Offsets and rotation vectors, which range over `span` metres and `turn` radians."""
    style = random.random()
    if style < 0.25:  # A loop, a figure of eight or a shake, under way from the start.
        cycles = random.uniform(0.8, 2) * random.choice([1, 1, 2], 6)
        phases = random.uniform(0, 2 * np.pi, 6)
        phases[1] = phases[0] + np.pi / 2
        shape = np.sin(2 * np.pi * np.outer(progress, cycles) + phases)
    else:
        stops = random.uniform(-1, 1, (random.integers(2, 6), 6))
        along = np.linspace(0, 1, len(stops))
        if style < 0.6:  # Reaches, with a halt between them.
            leg = np.minimum((progress * (len(stops) - 1)).astype(int), len(stops) - 2)
            t = (progress * (len(stops) - 1) - leg)[:, None]
            shape = stops[leg] + (stops[leg + 1] - stops[leg]) * t**3 * (10 - 15 * t + 6 * t**2)
        else:
            shape = CubicSpline(along, stops, bc_type="clamped")(progress)
    moves, turns = shape[:, :3] * random.uniform([0.6, 0.2, 0], 1), shape[:, 3:] * random.random(3)
    if random.random() < 0.25:  # The wrist swings with the arm, as in a throw.
        turns = turns * 0.2 + np.outer(moves[:, 0], random.normal(size=3))
    level = Rotation.from_euler("x", random.integers(2) * np.pi / 2)
    axes = Rotation.random(rng=random) if random.random() < 0.5 else level
    moves = (Rotation.from_euler("z", random.uniform(0, 2 * np.pi)) * axes).apply(moves)

    def fitted(series: Floats, extent: float) -> Floats:
        series = series - (series.max(axis=0) + series.min(axis=0)) / 2
        return series * extent / (2 * np.linalg.norm(series, axis=1).max() + 1e-9)

    return fitted(moves, span), fitted(turns, turn)
