"""Robots drawn from the network with nothing given."""

from pathlib import Path
from typing import Any

import numpy as np

from motorium.core import Incompatible
from motorium.core.data.designs import require_writable, write_folder
from motorium.core.learning.processor import Processor
from motorium.plugins.codesign.model import checkpoint
from motorium.plugins.codesign.model.architecture import SHIPPED
from motorium.plugins.codesign.model.sampling import Sampler, Sampling
from motorium.plugins.codesign.output.models import model_files
from motorium.plugins.codesign.reward import Reward
from motorium.plugins.codesign.search.posing import named_space
from motorium.plugins.codesign.search.problem import Problem
from motorium.plugins.codesign.simulation.rig import Rig
from motorium.plugins.codesign.spaces.choices import plain


def generate(
    space: str, count: int, seed: int, weights: Path | None, out: Path
) -> dict[str, dict[str, Any]]:
    """Writes a folder for each robot, and gives its choices."""
    require_writable(out)
    problem, network = (
        Problem(named_space(space), [], Reward()),
        checkpoint.load(weights or SHIPPED),
    )
    if not network.architecture.knows(space, problem.space):
        raise Incompatible(f"The weights do not know {space}. Train on it, and give --checkpoint.")
    processor, random = Processor.choose("cpu", "auto"), np.random.default_rng(seed)
    sampler = Sampler(network, processor, space, problem, random)
    files, robots = dict[str, bytes](), {}
    for number, point in enumerate(sampler.points(sampler.sample(count, Sampling(20, 0))), 1):
        name, mjcf = f"{space}_{number}", problem.mjcf(point, detailed=True)
        files |= {
            f"{name}/{path}": data for path, data in model_files(name, mjcf, Rig(mjcf), {}).items()
        }
        robots[str(out / name)] = plain(problem.values(point))
    write_folder(files, out)
    return robots
