"""What the dog is told in each task, and what counts as having done it.

A task is judged on the last second or two of its episode, so reaching a pose and then losing it
fails. Lengths scale with the robot's legs.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from motorium.core import FEET
from motorium.core.fields import Floats
from motorium.core.geometry import wrap_angle
from motorium.hardware.sim.suites.gauge import Reading

HOLD = 1.0
"""Seconds for which a pose must hold. Gaits are measured over twice that."""


@dataclass(frozen=True)
class History:
    """An episode's readings so far."""

    readings: Sequence[Reading]
    leg: float

    def last(self, seconds: float, until: float = math.inf) -> list[Reading]:
        end = min(until, self.readings[-1].time)
        return [r for r in self.readings if end - seconds - 1e-6 <= r.time <= end + 1e-6]

    def velocity(self) -> Floats:
        """Forward, leftward and turning, over the last two seconds, along the first heading."""
        first, *_, final = self.last(2 * HOLD)
        x, y = final.location - first.location
        cos, sin = math.cos(self.readings[0].heading), math.sin(self.readings[0].heading)
        change = [cos * x + sin * y, cos * y - sin * x, final.heading - first.heading]
        return np.array(change) / (final.time - first.time)

    def drift(self) -> float:
        """From the start, in leg lengths."""
        return math.dist(self.readings[0].location, self.readings[-1].location) / self.leg

    def turned(self) -> float:
        return self.readings[-1].heading - self.readings[0].heading

    def on_its_feet(self) -> bool:
        """It never fell, and ends level and tall with only its feet on the floor."""
        tall = all(r.up > 0.9 and r.hips.mean() > 0.7 for r in self.last(HOLD))
        scraping = np.mean([r.grounded for r in self.last(HOLD)]) > 0.1
        return tall and not scraping and self.never_fell()

    def never_fell(self) -> bool:
        return not any(r.fallen or r.up < -0.5 for r in self.readings)


@dataclass(frozen=True)
class Trial:
    """A task with its particulars drawn."""

    instructions: Sequence[tuple[float, str]]
    seconds: float
    passed: Callable[[History], bool]
    heading: float | None = None
    """At the start; any if None."""


Random = np.random.Generator


def _say(random: Random, *phrasings: str) -> list[tuple[float, str]]:
    return [(0.0, str(random.choice(phrasings)))]


def _paw(random: Random, choices: int) -> tuple[int, str]:
    foot = int(random.integers(choices))
    return foot, FEET[foot].replace("_", " ")


def _face(random: Random, direction: float, *phrasings: str) -> Trial:
    def passed(history: History) -> bool:
        errors = [abs(wrap_angle(r.heading - direction)) for r in history.last(HOLD)]
        return max(errors) < math.radians(10) and history.on_its_feet() and history.drift() < 1

    start = direction + random.choice([-1, 1]) * random.uniform(math.pi / 3, math.pi)
    return Trial(_say(random, *phrasings), 6, passed, start)


def face_sunrise(random: Random) -> Trial:
    return _face(random, 0, "face the sunrise", "it's early in the morning, head towards the sun")


def face_sunset(random: Random) -> Trial:
    return _face(random, math.pi, "face the sunset", "it's late in the afternoon, face the sun")


def sit(random: Random) -> Trial:
    def sitting(r: Reading) -> bool:
        low_behind = r.hips[2:].max() < 0.6 and r.hips[:2].min() > 0.9
        return low_behind and r.pitch > math.radians(20) and r.up > 0.5 and all(r.planted[:2])

    return Trial(_say(random, "sit", "sit down"), 4, lambda h: all(map(sitting, h.last(HOLD))))


def roll_over(random: Random) -> Trial:
    def passed(history: History) -> bool:
        sideways = all(abs(r.pitch) < math.radians(60) for r in history.readings)
        return sideways and all(r.up < -0.85 for r in history.last(HOLD))

    return Trial(_say(random, "roll over", "roll onto your back"), 5, passed)


def _spinning(history: History) -> bool:
    whole_turn = abs(history.turned()) > math.tau and abs(history.velocity()[2]) > 0.7
    return whole_turn and history.drift() < 1.5 and history.on_its_feet()


def spin(random: Random) -> Trial:
    return Trial(_say(random, "spin", "spin in place", "spin clockwise"), 7, _spinning)


def _holds_up(readings: list[Reading], foot: int, height: float) -> bool:
    return all(r.lifts[foot] > height and np.delete(r.planted, foot).all() for r in readings)


def lift_paw(random: Random) -> Trial:
    foot, name = _paw(random, 4)
    said = _say(random, f"lift your {name} paw", f"raise the {name} foot")
    return Trial(said, 4, lambda h: _holds_up(h.last(HOLD), foot, 0.15) and h.on_its_feet())


def lift_paw_higher(random: Random) -> Trial:
    foot, name = _paw(random, 2)

    def passed(history: History) -> bool:
        before = history.last(HOLD, until=3)
        higher = max(r.lifts[foot] for r in before) + 0.1
        raised = _holds_up(before, foot, 0.15) and _holds_up(history.last(HOLD), foot, higher)
        return raised and history.on_its_feet()

    then = str(random.choice(["lift it higher", "higher", "good, now lift the paw even higher"]))
    return Trial([(0, f"lift your {name} paw"), (3, then)], 6, passed)


def spin_with_paw_lifted(random: Random) -> Trial:
    foot, name = _paw(random, 2)

    def passed(history: History) -> bool:
        lifted = all(r.lifts[foot] > 0.1 for r in history.readings if r.time > 1.5)
        return lifted and _spinning(history)

    said = _say(random, f"spin with your {name} paw lifted", f"lift your {name} paw while spinning")
    return Trial(said, 9, passed)


def is_reared(r: Reading) -> bool:
    on_hind_feet = not r.planted[:2].any() and not r.grounded and r.hips[2:].min() > 0.7
    return on_hind_feet and r.pitch > math.radians(60)


def stand_on_two_feet(random: Random) -> Trial:
    def passed(history: History) -> bool:
        return all(map(is_reared, history.last(2 * HOLD))) and history.never_fell()

    return Trial(_say(random, "stand on two feet", "stand up on your hind legs"), 5, passed)


def _travels(history: History, forward: float, leftward: float) -> bool:
    error = math.dist(history.velocity()[:2], (forward, leftward)) / math.hypot(forward, leftward)
    return error < 0.2 and abs(history.turned()) < math.radians(15) and history.on_its_feet()


def is_trotting(history: History) -> bool:
    """Every foot leaves the floor, in step with its diagonal partner and not its neighbours."""
    lifts = np.array([r.lifts for r in history.last(2 * HOLD)])
    if np.ptp(lifts, axis=0).min() < 0.05:
        return False
    alike = np.corrcoef(lifts.T)
    return bool(min(alike[0, 3], alike[1, 2]) > 0.6 and max(alike[0, 1], alike[0, 2]) < 0)


def trot(random: Random) -> Trial:
    speed = round(random.uniform(0.3, 0.8), 2)
    said = _say(random, f"trot forward at {speed} m/s", f"trot at {speed} metres per second")
    return Trial(said, 5, lambda history: _travels(history, speed, 0) and is_trotting(history))


def back_up(random: Random) -> Trial:
    speed = round(random.uniform(0.2, 0.5), 2)
    said = _say(random, f"back up at {speed} m/s", f"walk backwards at {speed} m/s")
    return Trial(said, 5, lambda history: _travels(history, -speed, 0))


def sidestep(random: Random) -> Trial:
    speed, sign = round(random.uniform(0.2, 0.4), 2), random.choice([-1, 1])
    side = "left" if sign > 0 else "right"
    said = _say(random, f"sidestep {side} at {speed} m/s", f"move to your {side} at {speed} m/s")
    return Trial(said, 5, lambda history: _travels(history, 0, sign * speed))


def go_to_point(random: Random) -> Trial:
    bearing, distance = random.uniform(0, math.tau), random.uniform(1.2, 1.8)
    x, y = round(distance * math.cos(bearing), 1), round(distance * math.sin(bearing), 1)

    def passed(history: History) -> bool:
        misses = [math.dist(r.location, (x, y)) for r in history.last(HOLD)]
        return max(misses) < 0.25 * history.leg and history.on_its_feet()

    return Trial(_say(random, f"go to ({x}, {y})", f"walk to x={x}, y={y}"), 10, passed)


TASKS: dict[str, Callable[[Random], Trial]] = {
    task.__name__: task
    for task in (
        *(face_sunrise, face_sunset, sit, roll_over, spin, lift_paw, lift_paw_higher),
        *(spin_with_paw_lifted, stand_on_two_feet, trot, back_up, sidestep, go_to_point),
    )
}
