import json

import mujoco
import numpy as np
import pytest
import torch
from scipy.stats import spearmanr

from motorium.core import InvalidInput, registry
from motorium.core.learning.processor import Processor
from motorium.plugins.codesign import commands
from motorium.plugins.codesign.model import checkpoint
from motorium.plugins.codesign.model.architecture import SHIPPED
from motorium.plugins.codesign.model.sampling import Sampler, Sampling
from motorium.plugins.codesign.model.steering import learned_plans
from motorium.plugins.codesign.reward import Reward
from motorium.plugins.codesign.search.problem import Problem
from motorium.plugins.codesign.simulation.course import Course
from motorium.plugins.codesign.simulation.episode import perform
from motorium.plugins.codesign.simulation.performance import Performance

CPU = Processor.choose("cpu", "auto")
TINY = ["searches=2", "steps=3", "rows=64", "width=32", "layers=1", "rounds=3"]
TINY += ["spaces.arm.first_shards=1", "spaces.arm.shards=1"]


@pytest.fixture(scope="module")
def network():
    return checkpoint.load(SHIPPED)


def sampler_for(network, motion, space="arm"):
    problem = Problem(registry.load("space", space), [Course(motion)], Reward())
    return problem, Sampler(network, CPU, space, problem, np.random.default_rng(0))


def simulated(problem, rig, plan=None):
    return problem.reward(Performance.of(rig, perform(rig, problem.courses[0], 2, plan)))


@pytest.mark.parametrize("space", registry.names("space"))
def test_the_weights_fit_the_spaces_and_read_a_body_back(network, circle, space):
    problem, sampler = sampler_for(network, circle(), space)
    assert network.architecture.knows(space, problem.space)
    points = sampler.points(sampler.sample(8, Sampling(guidance=0)))
    again = sampler.points(torch.stack([sampler.body(problem.rig(point)) for point in points]))
    assert np.median(np.abs(np.subtract(points, again))) < 0.02
    assert (SHIPPED / "model.safetensors").stat().st_size < 15e6


def test_predicted_reward_ranks_bodies_as_the_simulator_does(network, circle):
    problem, sampler = sampler_for(network, circle(speed=1))
    rigs = list(map(problem.rig, np.random.default_rng(1).random((64, len(problem.choices)))))
    predicted = sampler.predict(torch.stack(list(map(sampler.body, rigs))))
    assert spearmanr(predicted, [simulated(problem, rig) for rig in rigs]).statistic > 0.7


def test_guidance_raises_the_simulated_reward(network, circle):
    problem, sampler = sampler_for(network, circle(speed=2.5, radius=0.35))

    def mean(guidance):
        points = sampler.points(sampler.sample(48, Sampling(guidance=guidance)))
        return np.mean([simulated(problem, problem.rig(point)) for point in points])

    assert mean(0.2) > mean(0)


def test_the_network_controls_a_body(network, circle):
    problem, sampler = sampler_for(network, circle())
    rigs = list(map(problem.rig, sampler.points(sampler.sample(8, Sampling()))))
    bodies = torch.stack(list(map(sampler.body, rigs)))
    plans = learned_plans(network, CPU, "arm", rigs, bodies, problem.courses[0])
    steered = [simulated(problem, rig, plan) for rig, plan in zip(rigs, plans, strict=True)]
    idle = simulated(problem, rigs[0], plans[0][[0] * len(plans[0])])
    assert np.median(steered) > 0.85 and idle < 0.4


def test_generated_robots_differ_and_load(tmp_path):
    robots = commands.generate(out=tmp_path / "some", space="quadruped", count=3).robots
    masses = {mujoco.MjModel.from_xml_path(f"{each}/robot.xml").body_mass.sum() for each in robots}
    assert len(masses) == 3


def test_training_resumes_to_the_same_weights_and_a_designer_uses_them(tmp_path, design, circle):
    from contextlib import contextmanager

    @contextmanager
    def interrupted(label, total):
        yield iter(range(4)).__next__

    commands.train(TINY, out=tmp_path / "whole", space=["arm"])
    with pytest.raises((StopIteration, RuntimeError)):
        commands.train(TINY, out=tmp_path / "parts", space=["arm"], bar=interrupted)
    assert commands.train(TINY, out=tmp_path / "parts", space=["arm"]).trials == {"arm": 60}
    whole, parts = ((tmp_path / n / "model.safetensors").read_bytes() for n in ("whole", "parts"))
    assert whole == parts
    with pytest.raises(InvalidInput, match="other settings"):
        commands.train([*TINY, "seed=1"], out=tmp_path / "parts", space=["arm"])
    _, folder = design(
        circle(seconds=0.3), trials=8, overrides=[f"checkpoint={tmp_path / 'parts'}"]
    )
    assert json.loads((folder / "design.json").read_text())["search"]["designer"] == "codesign"
