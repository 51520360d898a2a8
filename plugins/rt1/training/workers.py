"""Shares each batch among processes, with Ray Train on a private Ray."""

import logging
import os
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import torch

from motorium.core import Unavailable
from motorium.core.background import in_background
from motorium.core.learning.processor import Processor
from motorium.core.private_ray import private_ray
from motorium.plugins.rt1.training.settings import Settings
from motorium.plugins.rt1.training.store import Store
from motorium.plugins.rt1.training.trainer import Trainer


def train_together(
    out: Path, prepared: Sequence[Path], settings: Settings, workers: int, tick: Callable[[], None]
) -> None:
    on_gpus = Processor.choose(settings.device, settings.precision).device.type == "cuda"
    if on_gpus and workers > torch.cuda.device_count():
        raise Unavailable(f"{workers} workers need as many GPUs. Use fewer, or device=cpu.")
    # Left alone, the workers would exchange gradients on the machine's network address.
    os.environ.update(
        GLOO_SOCKET_IFNAME="lo", NCCL_SOCKET_IFNAME="lo", RAY_TRAIN_ENABLE_STATE_TRACKING="0"
    )
    with (
        tempfile.TemporaryDirectory() as scratch,
        private_ray(workers + 1, quiet=True),
    ):
        from ray.train import RunConfig, ScalingConfig, TrainingFailedError
        from ray.train.v2.api.data_parallel_trainer import DataParallelTrainer

        logging.getLogger("ray.train").setLevel(logging.ERROR)
        tally = Path(scratch) / "steps"
        tally.touch()
        job = {
            "out": out.resolve(),
            "prepared": [folder.resolve() for folder in prepared],
            "settings": settings,
            "threads": settings.threads or max(1, torch.get_num_threads() // workers),
            "tally": tally,
            "home": str(Path.home()),
            "meeting": (Path(scratch) / "meeting").as_uri(),
            "backend": "nccl" if on_gpus else "gloo",
        }
        # TorchTrainer would have the workers meet at a port on every interface.
        trainer = DataParallelTrainer(
            _work,
            train_loop_config=job,
            scaling_config=ScalingConfig(num_workers=workers, use_gpu=on_gpus),
            run_config=RunConfig(storage_path=scratch),
        )
        fitting, counted = in_background(trainer.fit), 0
        while wait([fitting], 0.25).not_done:
            while counted < tally.stat().st_size:
                counted += 1
                tick()
        try:
            fitting.result()
        except TrainingFailedError as error:
            reason = str(error).strip().splitlines()[-1]
            raise Unavailable(
                f"A worker failed ({reason}). Repeat the command to resume."
            ) from None


def _work(job: dict[str, Any]) -> None:
    import ray.train

    os.environ["HOME"] = job["home"]  # Ray starts workers in a private one, which has no caches.
    context = ray.train.get_context()
    rank, size = context.get_world_rank(), context.get_world_size()
    torch.distributed.init_process_group(job["backend"], job["meeting"], world_size=size, rank=rank)
    torch.set_num_threads(job["threads"])
    with ExitStack() as stack:
        stores = [stack.enter_context(closing(Store(folder))) for folder in job["prepared"]]
        tally = stack.enter_context(job["tally"].open("ab", buffering=0))
        Trainer(job["out"], stores, job["settings"]).run(lambda: tally.write(b"" if rank else b"."))
