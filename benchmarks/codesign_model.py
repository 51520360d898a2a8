"""Co-design's network alone: its predictions, its guidance and its control."""

import codesign_motions as motions
import numpy as np
import torch
from codesign_search import SEEDS
from scipy.stats import pearsonr, spearmanr

from motorium.core import registry
from motorium.core.learning.processor import Processor
from motorium.plugins.codesign.model import checkpoint
from motorium.plugins.codesign.model.architecture import SHIPPED
from motorium.plugins.codesign.model.sampling import Sampler, Sampling
from motorium.plugins.codesign.model.steering import learned_plans
from motorium.plugins.codesign.reward import Reward
from motorium.plugins.codesign.search.problem import Problem
from motorium.plugins.codesign.simulation.course import Course
from motorium.plugins.codesign.simulation.episode import coarse_steps, perform
from motorium.plugins.codesign.simulation.performance import Performance

CPU = Processor.choose("cpu", "auto")


def _cases(network, space, reward=None):
    """For each seed, a recorded motion and, for one hand, a fast one."""
    family = registry.load("space", space)
    for seed in SEEDS:
        recorded = (motions.two_handed if family.hands > 1 else motions.some_recorded)(1, seed)
        for motion in [*recorded.values(), *[motions.fast(seed, seed)] * (family.hands == 1)]:
            problem, random = (
                Problem(family, [Course(motion)], reward or Reward()),
                np.random.default_rng(seed),
            )
            yield problem, Sampler(network, CPU, space, problem, random), random


def _simulated(problem, rig, plan=None):
    course = problem.courses[0]
    return problem.reward(
        Performance.of(rig, perform(rig, course, coarse_steps(rig, course), plan))
    )


def prediction():
    network = checkpoint.load(SHIPPED)
    unseen = Reward({"tracking": 1, "torque": 1e-3, "size": 0.2, "free_size": 1})
    for space, kind, reward in [
        *((space, "random", None) for space in registry.names("space")),
        ("arm", "random", unseen),
        ("arm", "proposed", None),
    ]:
        correlations = []
        for problem, sampler, random in _cases(network, space, reward):
            points = random.random((48, len(problem.choices)))
            if kind == "proposed":
                points = sampler.points(sampler.sample(48, Sampling(guidance=0)))
            rigs = list(map(problem.rig, points))
            predicted = sampler.predict(torch.stack(list(map(sampler.body, rigs))))
            correlations.append(spearmanr(predicted, [_simulated(problem, r) for r in rigs])[0])
        label = f"{space}, {kind} bodies{', a new reward' if reward else ''}"
        yield label, f"{np.mean(correlations):.2f} (least {min(correlations):.2f})"


def guidance():
    """Sixteen samples each way, four times over for each motion."""
    network = checkpoint.load(SHIPPED)
    for label, reward in (
        ("usual reward", None),
        ("torque penalty", Reward.asked({"torque": 1e-3})),
    ):
        for name, how in (("best-of-N", Sampling(guidance=0)), ("guided", Sampling())):
            picks = []
            for problem, sampler, _ in _cases(network, "arm", reward):
                for _ in range(4):
                    bodies = sampler.sample(16, how)
                    found = [_simulated(problem, problem.rig(p)) for p in sampler.points(bodies)]
                    picks.append(
                        [np.mean(found), found[sampler.predict(bodies).argmax()], max(found)]
                    )
            mean, own, best = np.mean(picks, axis=0)
            yield f"{label}, {name}", f"mean {mean:.4f}, its pick {own:.4f}, simulator's {best:.4f}"


def control():
    """Over bodies that the network generates with no motion given."""
    network = checkpoint.load(SHIPPED)
    for space in registry.names("space"):
        pairs = []
        for problem, sampler, random in _cases(network, space):
            free = Sampler(network, CPU, space, Problem(problem.space, [], Reward()), random)
            points = free.points(free.sample(36, Sampling(guidance=0)))
            rigs = list(map(problem.rig, points))
            bodies = torch.stack(list(map(sampler.body, rigs)))
            plans = learned_plans(network, CPU, space, rigs, bodies, problem.courses[0])
            pairs += [
                (_simulated(problem, rig, plan), _simulated(problem, rig))
                for rig, plan in zip(rigs, plans, strict=True)
            ]
        learned, reference = np.transpose(pairs)
        rewards = f"mean reward {learned.mean():.2f} against {reference.mean():.2f}"
        yield space, f"r = {pearsonr(learned, reference)[0]:.2f}, {rewards}"
