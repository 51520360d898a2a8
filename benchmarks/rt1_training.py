"""Training: on real episodes, and with ten times the data."""

import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from common import MOTORIUM

from motorium.core.data.episodes import open_dataset
from motorium.core.language.encoder import text_encoder

TEST_EPISODES = 5


def _peak_megabytes(*arguments):
    process = subprocess.Popen([*MOTORIUM, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss / 1e3


def memory():
    from motorium.plugins.rt1.commands import collect

    with tempfile.TemporaryDirectory() as scratch:
        for run, episodes in enumerate((60, 540)):
            data = collect(out=Path(scratch, "data"), episodes=episodes, workers=os.cpu_count())
            peak = _peak_megabytes(
                "rt1", "train", data.dataset, "steps=20", "--out", f"{scratch}/{run}"
            )
            yield f"peak memory, training on {data.frames} frames", f"{peak:.0f} MB"


def bridge():
    """Default training, scored on episodes that it neither learned from nor chose weights by."""
    from unittest.mock import patch

    from motorium.core.learning.processor import Processor
    from motorium.plugins.rt1.checkpoint import Checkpoint
    from motorium.plugins.rt1.commands import train
    from motorium.plugins.rt1.inference.backends import make_engine

    folder = Path(os.environ.get("MOTORIUM_TEST_DATA", "")) / "datasets/bridge_rlds"
    if not folder.is_dir():
        return
    dataset = open_dataset(folder)
    episodes, totals = list(dataset), []
    for first in range(0, len(episodes), TEST_EPISODES):
        test = episodes[first : first + TEST_EPISODES]
        rest = episodes[:first] + episodes[first + TEST_EPISODES :]
        with (
            tempfile.TemporaryDirectory() as out,
            patch.object(type(dataset), "__iter__", lambda _, rest=rest: iter(rest)),
        ):
            checkpoint = Checkpoint.load(train([str(folder)], out=Path(out)).checkpoint)
        engine = make_engine(checkpoint.network, "torch", Processor.choose("cpu", "fp32"), 1)
        guesses = []
        for episode in test:
            memory = engine.begin(text_encoder().tokens(episode.instruction))
            steps = zip(*map(episode.frames, checkpoint.card.cameras), strict=True)
            guesses += [engine.step([(memory, pictures)])[0].vector[:-1] for pictures in steps]
        known, truth = (np.vstack([e.columns["action"] for e in some]) for some in (rest, test))
        answers = guesses, known.mean(axis=0), np.median(known, axis=0)
        totals.append([np.abs((answer - truth) / known.std(axis=0)).mean() for answer in answers])
    for label, errors in zip(
        ("RT-1", "the mean action", "the median action"), np.transpose(totals), strict=True
    ):
        yield f"Bridge, error of {label}", f"{errors.mean():.3f} (by fold: {errors.round(3)})"
