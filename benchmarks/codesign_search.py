"""Co-design's searches: errors, the other designers, penalties and the two case studies."""

import subprocess
import tempfile
import time
from functools import partial

import codesign_motions as motions
import numpy as np
import psutil
from common import MOTORIUM

from motorium.core import Brief
from motorium.plugins.codesign.output.finalist import Finalist
from motorium.plugins.codesign.output.verdict import has_fallen
from motorium.plugins.codesign.search.loop import Budget, search
from motorium.plugins.codesign.search.posing import pose_problem
from motorium.plugins.codesign.simulation.episode import perform, warm_up
from motorium.plugins.codesign.simulation.performance import Performance
from motorium.plugins.codesign.simulation.rig import Rig, on_floor
from motorium.plugins.codesign.spaces import aloha
from motorium.services.designing import best_design, load_designer

SEEDS = range(2027, 2032)
CMA_SETTINGS = (
    "",
    "spread=0.12 scouts=64 refinement=0.35",
    "population=16 spread=0.25 refinement=0.1",
)


def brief(space, chosen, seed, **fields):
    chosen = chosen if isinstance(chosen, dict) else {"motion": chosen}
    return Brief(motions=chosen, space=space, seed=seed, **fields)


def scores(asked, designer="codesign"):
    return best_design(load_designer(designer).design(asked), lambda _: None).scores


def searched(asked, designer, seconds, bar=np.inf, at_least=0):
    """The evaluator after a search, with the network and the kernels loaded beforehand."""
    name, *settings = designer.split()
    problem, plugin = pose_problem(asked), load_designer(name, settings)
    warm_up(problem.rig(np.full(len(problem.choices), 0.5)), problem.courses[0])
    propose, _ = plugin.proposer(asked, problem)
    for evaluator in search(problem, propose, Budget(seconds, None, plugin.refinement), asked.seed):
        if evaluator.best.reward >= bar and evaluator.elapsed > at_least:
            break
    return evaluator


def checked(asked, evaluator):
    return Finalist.check(evaluator.problem, asked, evaluator.best.point)


def millimetres(errors):
    return f"{1000 * np.mean(errors):.2f} mm (worst {1000 * np.max(errors):.2f})"


def errors():
    slow = lambda seed: motions.some_recorded(1, seed)  # noqa: E731
    for label, briefs in {
        "recorded": [brief("arm", slow(seed), seed) for seed in SEEDS],
        "recorded, 3 s": [brief("arm", slow(seed + 9), seed, seconds=3) for seed in SEEDS],
        "2 m/s": [brief("arm", motions.fast(seed, seed), seed) for seed in SEEDS],
    }.items():
        found = list(map(scores, briefs))
        angle = np.degrees(max(each["angle_error"] for each in found))
        yield label, f"{millimetres([each['position_error'] for each in found])}, {angle:.2f}°"


def command_line():
    """The whole command, as a user runs it."""
    paths = motions.files()
    for label, files in (("10 s", paths[1:2]), ("26 s", paths[:1]), ("20 x 10 s", paths[1:21])):
        with tempfile.TemporaryDirectory() as out:
            command = [*MOTORIUM, "design", *files, "--space", "arm", "--out", out]
            started, peak = time.perf_counter(), 0
            with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
                while process.poll() is None:
                    peak = max(peak, process.memory_info().rss)
                    time.sleep(0.05)
        yield f"motions of {label}", f"{time.perf_counter() - started:.1f} s, {peak / 1e6:.0f} MB"


def _random_error(asked, count):
    problem, found = pose_problem(asked), []
    for point in np.random.default_rng(asked.seed).random((count, len(problem.choices))):
        rig = problem.rig(point)
        found += [perform(rig, c, 2).record.position_error.mean() for c in problem.courses[::9]]
    return np.mean(found)


def spaces():
    for space, chosen in {
        "arm": partial(motions.some_recorded, 1),
        "quadruped": partial(motions.some_recorded, 1),
        "aloha": partial(motions.two_handed, 1),
        "humanoid": partial(motions.two_handed, 1),
        "bimanual": partial(motions.two_handed, 26),
    }.items():
        briefs = [brief(space, chosen(seed), seed) for seed in SEEDS]
        ours = [checked(b, searched(b, "codesign", 3)).scores["position_error"] for b in briefs]
        blind = np.mean([_random_error(each, 12) for each in briefs])
        yield space, f"{millimetres(ours)} against {1000 * blind:.0f} mm"


def _when(evaluator, reward):
    times = [t.seconds for t in evaluator.trials if t.complete and t.reward >= reward]
    return f"at {min(times):.2f} s" if times else f"not in {evaluator.trials[-1].seconds:.0f} s"


def _after(evaluator, seconds):
    return max(t.reward for t in evaluator.trials if t.complete and t.seconds <= seconds)


def twenty_motions():
    """How soon the network reaches what CMA-ES has after a minute, with each of its settings."""
    for seed in SEEDS:
        asked = brief("arm", motions.some_recorded(20, seed), seed)
        rivals = [searched(asked, f"cma-es {settings}", 60) for settings in CMA_SETTINGS]
        goals = [rival.best.reward for rival in rivals]
        ours = searched(asked, "codesign", 20, max(goals), at_least=3)
        for settings, goal in zip(CMA_SETTINGS, goals, strict=True):
            yield f"{seed}: {goal:.5f} with {settings or 'its defaults'}", _when(ours, goal)
        early = [_after(each, 3) for each in (ours, rivals[0], searched(asked, "random", 3))]
        yield "  in 3 s: codesign, cma-es, random", ", ".join(f"{each:.5f}" for each in early)


def fast_motions():
    """At equal time, which is the default budget unless the label gives another."""

    def five(seed, speed=2):
        return {str(kind): motions.fast(kind, seed, speed) for kind in range(5)}

    for label, seconds, chosen, fields in (
        ("one at 2 m/s", 5, lambda seed: motions.fast(seed, seed), {}),
        ("five at 2 m/s", 7, five, {}),
        ("the same in 1 s", 1, five, {}),
        ("the same for tracking alone", 7, five, {"reward": "mass=0"}),
        ("the same with 2 kg", 7, five, {"limits": {"payload": 2}}),
        ("five at 3 m/s", 7, partial(five, speed=3), {}),
    ):
        for designer in ("codesign", "cma-es", "random"):
            briefs = [brief("arm", chosen(seed), seed, **fields) for seed in SEEDS]
            found = [checked(each, searched(each, designer, seconds)).scores for each in briefs]
            reward = np.mean([each["reward"] for each in found])
            error = millimetres([each["position_error"] for each in found])
            yield f"{label}, {designer}", f"{error}, reward {reward:.4f}"


def torque_penalty():
    for reward in ("mass=0", "", "torque", "torque=0.001", "torque=0.003", "torque=0.01"):
        chosen = [(motions.some_recorded(1, seed), seed) for seed in SEEDS]
        briefs = [brief("arm", *each, reward=reward) for each in chosen]
        found = [checked(each, searched(each, "codesign", 4)).scores for each in briefs]
        torque = np.mean([each["mean_torque"] for each in found])
        error = millimetres([each["position_error"] for each in found])
        yield reward or "the default reward", f"{torque:.3f} N·m, {error}"


def fling():
    """The redesign may change lengths and mounts, and must choose among the stock motors."""
    own = {motor.name: motor for name, motor in aloha.STOCK.items() if name.endswith("motor")}
    limits = {"motors": [motor.model_dump() for motor in own.values()]}
    limits |= {name: motor.name for name, motor in aloha.STOCK.items() if name.endswith("motor")}
    problem = pose_problem(brief("aloha", motions.fling(), 0))
    rig = Rig(on_floor(aloha.SPACE.build(aloha.STOCK, problem.setting)))
    stock = Performance.of(rig, perform(rig, problem.courses[0], 16))
    yield (
        "stock",
        f"{1000 * stock.position_error.mean():.1f} mm, {stock.peak_speed.max():.2f} rad/s",
    )
    for label, kept in (("its motors", limits), ("any motors", {})):
        briefs = [
            brief("aloha", motions.fling(), s, reward="peak_speed", limits=kept) for s in SEEDS
        ]
        found = [checked(each, searched(each, "codesign", 5)).scores for each in briefs]
        speed = np.mean([each["peak_speed"] for each in found])
        yield label, f"{millimetres([each['position_error'] for each in found])}, {speed:.2f} rad/s"


def toss():
    def fallen(finalist):
        return has_fallen(finalist.rig, finalist.runs["motion"])

    briefs = [
        brief("quadruped", motions.toss(), s, limits={"payload": motions.TOSSED}) for s in SEEDS
    ]
    problem = pose_problem(briefs[0])
    points = np.random.default_rng(SEEDS[0]).random((40, len(problem.choices)))
    yield (
        "random",
        f"{sum(fallen(Finalist.check(problem, briefs[0], p)) for p in points)} of 40 topple",
    )
    found = [checked(each, searched(each, "codesign", 5)) for each in briefs]
    error = millimetres([each.scores["position_error"] for each in found])
    yield "designed", f"{sum(map(fallen, found))} of {len(found)} topple; {error}"
