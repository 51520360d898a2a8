"""`codesign train`: rounds in which the network learns while its last copy makes more data."""

import json
import math
import os
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple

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
from motorium.plugins.codesign.training.collection import Proposals, Shard, collect, survey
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
        """Whatever is missing of the data up to a round."""
        shards = (shard for name in spaces for shard in _shards(settings, name, number))
        return [pool.submit(_make, s, settings, out) for s in shards if not s.path(out).exists()]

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


class _Shard(NamedTuple):
    space: str
    round: int
    number: int
    is_survey: bool

    def path(self, out: Path) -> Path:
        name = f"{self.space}-{self.round:02}-{self.number:03}{'-survey' * self.is_survey}"
        return out / "data" / f"{name}.safetensors"


def _shards(settings: Settings, space: str, last_round: int) -> Iterator[_Shard]:
    """The second round has nothing new, as no network could yet make it."""
    share = settings.spaces[space]
    yield from (_Shard(space, 0, index, False) for index in range(share.first_shards))
    for number in range(2, last_round + 1):
        for rate, is_survey in ((share.shards, False), (share.surveys, True)):
            count = math.ceil(rate * (number - 1)) - math.ceil(rate * (number - 2))
            yield from (_Shard(space, number, index, is_survey) for index in range(count))


def _trials(out: Path, settings: Settings, number: int) -> dict[str, Trials]:
    def loaded(space: str, surveys: bool) -> list[Shard]:
        shards = _shards(settings, space, number)
        return [load_file(shard.path(out)) for shard in shards if shard.is_survey == surveys]

    return {s: Trials(loaded(s, False), loaded(s, True), named_space(s)) for s in settings.spaces}


def _make(shard: _Shard, settings: Settings, out: Path) -> None:
    space = named_space(shard.space)
    seed = [settings.seed, zlib.crc32(shard.space.encode()), *shard[1:]]
    if shard.is_survey:
        columns = survey(space, settings.searches, seed)
    else:
        propose = _proposals(shard, settings.guidance, out) if shard.round else None
        columns = collect(space, settings.searches, seed, propose)
    with replacing(shard.path(out)) as scratch:
        scratch.write_bytes(save(columns))


def _proposals(shard: _Shard, guidance: float, out: Path) -> Proposals:
    torch.set_num_threads(1)
    network = checkpoint.load(_snapshot(out, shard.round - 1))
    processor = Processor.choose("cpu", "auto")

    def propose(problem: Problem, count: int, random: np.random.Generator) -> Sequence[Floats]:
        sampler = Sampler(network, processor, shard.space, problem, random)
        how = Sampling(steps=4, guidance=random.uniform(0, guidance), views=1, daring=0)
        return sampler.points(sampler.sample(count, how))

    return propose
