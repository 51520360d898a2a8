"""`codesign train`: rounds in which the network learns while its last copy makes more data."""

import json
import math
import os
import zlib
from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file, save

from motorium.core import InvalidInput
from motorium.core.background import worker_pool
from motorium.core.commands import ProgressBar
from motorium.core.data.files import read_json, replacing, require_empty
from motorium.core.fields import Floats, Record
from motorium.core.learning.processor import Processor
from motorium.plugins.codesign.model import checkpoint
from motorium.plugins.codesign.model.sampling import Sampler, Sampling
from motorium.plugins.codesign.search.posing import named_space
from motorium.plugins.codesign.search.problem import Problem
from motorium.plugins.codesign.training.batches import Trials
from motorium.plugins.codesign.training.collection import collect
from motorium.plugins.codesign.training.settings import Settings
from motorium.plugins.codesign.training.trainer import Trainer

_SETTINGS = "settings.json"


class Trained(Record):
    checkpoint: Path
    trials: dict[str, int]
    losses: dict[str, dict[str, float]]

    def __str__(self) -> str:
        counts = ", ".join(f"{count} of {space}" for space, count in self.trials.items())
        return f"{self.checkpoint} holds the weights, trained on simulated designs: {counts}."


def train(settings: Settings, out: Path, workers: int, bar: ProgressBar) -> Trained:
    """A run that stopped is taken up at the last round that it finished."""
    spaces = {name: named_space(name) for name in settings.spaces}
    for name, space in spaces.items():
        if not space.joints:
            raise InvalidInput(f"To be trained on, the space {name} must list its `joints`.")
    _claim(out, settings)
    torch.set_num_threads(max((os.cpu_count() or 1) - workers, 1))
    trainer, pool = Trainer(settings, spaces, out), worker_pool(workers)

    def start_collecting(number: int) -> list[Future[None]]:
        source = _snapshot(out, number - 1) if number > 1 else None
        return [
            pool.submit(_collect, name, settings, number, index, source, path)
            for name in spaces
            for index, path in enumerate(_shards(out, settings, name, number))
            if not path.exists()
        ]

    try:
        collecting = start_collecting(trainer.rounds_done)
        with bar("Training", settings.rounds * settings.steps) as advance:
            for number in range(trainer.rounds_done, settings.rounds):
                for shard in collecting:
                    shard.result()
                collecting = start_collecting(number + 1) if number + 1 < settings.rounds else []
                trainer.train_round(_trials(out, settings, number), advance)
                checkpoint.save(trainer.network, _snapshot(out, number + 1))
                trainer.save()
    finally:
        pool.shutdown(cancel_futures=True)
    checkpoint.save(trainer.network, out)
    trials = _trials(out, settings, settings.rounds - 1)
    counts = {name: len(each) for name, each in trials.items()}
    return Trained(checkpoint=out, trials=counts, losses=trainer.losses)


def _claim(out: Path, settings: Settings) -> None:
    if not (out / _SETTINGS).exists():
        require_empty(out)
        with replacing(out / _SETTINGS) as scratch:
            scratch.write_text(settings.model_dump_json(indent=1), encoding="utf-8")
    elif read_json(out / _SETTINGS) != json.loads(settings.model_dump_json()):
        raise InvalidInput(f"{out} holds a run with other settings. Choose a new folder.")


def _snapshot(out: Path, rounds_done: int) -> Path:
    return out / "rounds" / f"{rounds_done:02}"


def _shards(out: Path, settings: Settings, space: str, number: int) -> list[Path]:
    """The data that is new in a round. The second has none, as no network could yet make it."""
    share = settings.spaces[space]
    later = math.ceil(share.shards * (number - 1)) - math.ceil(share.shards * max(number - 2, 0))
    count = later if number else share.first_shards
    return [out / "data" / f"{space}-{number:02}-{i:03}.safetensors" for i in range(count)]


def _trials(out: Path, settings: Settings, number: int) -> dict[str, Trials]:
    return {
        name: Trials(
            [load_file(p) for n in range(number + 1) for p in _shards(out, settings, name, n)],
            named_space(name),
        )
        for name in settings.spaces
    }


def _collect(
    name: str, settings: Settings, number: int, index: int, source: Path | None, path: Path
) -> None:
    torch.set_num_threads(1)
    network, processor = (
        checkpoint.load(source) if source else None,
        Processor.choose("cpu", "auto"),
    )

    def propose(problem: Problem, count: int, random: np.random.Generator) -> Sequence[Floats]:
        assert network
        sampler = Sampler(network, processor, name, problem, random)
        how = Sampling(steps=4, guidance=random.uniform(0, settings.guidance), views=1)
        return sampler.points(sampler.sample(count, how))

    seed = [settings.seed, zlib.crc32(name.encode()), number, index]
    shard = collect(named_space(name), settings.searches, seed, propose if network else None)
    with replacing(path) as scratch:
        scratch.write_bytes(save(shard))
