"""RT-1's control step: at full size against a peer, and as shipped through each interface.

To time a peer in the same run, set RT1_PEER to `module:function`. The function builds the peer's
model, and returns another that takes a 300 x 300 x 3 picture of bytes and does one control step.
"""

import multiprocessing
import os
import pkgutil
import resource
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
from common import gateway
from footprint import seconds_for

from motorium.core import Assignment, RobotSetup, open_session
from motorium.core.configuration import load_policy
from motorium.services.catalogue import open_robot
from motorium.services.client import Client

PICTURES = np.random.default_rng(0).integers(256, size=(8, 300, 300, 3), dtype=np.uint8)
INSTRUCTION = "pick red can"
SESSIONS = 16


def _milliseconds(step, count):
    times = []
    for index in range(count):
        start = time.perf_counter()
        step(index)
        times.append(time.perf_counter() - start)
    return 1000 * np.median(times)


def _full_size(backend, device, precision):
    import torch

    from motorium.core.language.encoder import text_encoder
    from motorium.core.learning.processor import Processor
    from motorium.plugins.rt1.inference.backends import make_engine
    from motorium.plugins.rt1.training.settings import read_settings
    from motorium.plugins.rt1.training.start import first_network

    network = first_network(read_settings(["model=paper"]), 11, None)
    torch.set_num_threads(os.cpu_count() if backend == "torch" else 1)
    engine = make_engine(network, backend, Processor.choose(device, precision), os.cpu_count())
    memory = engine.begin(text_encoder().tokens(INSTRUCTION))
    return lambda picture: engine.step([(memory, [picture])])


def _measure(make, *arguments):
    """The median step once six frames are held, and the process's peak memory in GB."""
    step = (pkgutil.resolve_name(make) if isinstance(make, str) else make)(*arguments)
    for picture in PICTURES:
        step(picture)
    time_taken = _milliseconds(lambda index: step(PICTURES[index % len(PICTURES)]), 24)
    return time_taken, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def _apart(*arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure, *arguments).result()


def full_size():
    import torch

    from motorium.core.learning.processor import has_bf16_instructions

    peer = None
    if name := os.environ.get("RT1_PEER"):
        peer, peak = _apart(name)
        yield "peer, fp32", f"{peer:.1f} ms, {peak:.2f} GB"
    ways = [("torch", "cpu", "fp32"), ("auto", "cpu", "fp32")]
    ways += [("auto", "cpu", "bf16")] * has_bf16_instructions()
    ways += [("torch", "cuda", "fp32"), ("torch", "cuda", "bf16")] * torch.cuda.is_available()
    for way in ways:
        own, peak = _apart(_full_size, *way)
        lead = f", {peer / own:.1f} times the peer's speed" if peer else ""
        yield "backend={} device={} precision={}".format(*way), f"{own:.1f} ms, {peak:.2f} GB{lead}"


def as_shipped():
    robot = open_robot("sim/arm", RobotSetup(set_out_for=INSTRUCTION))
    robot.connect()
    policy, assignment = (
        load_policy("rt1", ["give_up=null"]),
        Assignment(robot.embodiment, INSTRUCTION),
    )
    seen = policy.needs.select(robot.observe())
    frames = {
        n: f.model_copy(update={"rgb": np.resize(f.rgb, (480, 640, 3))})
        for n, f in seen.cameras.items()
    }
    large = seen.model_copy(update={"cameras": frames})
    sessions = [open_session("rt1", policy, assignment) for _ in range(SESSIONS)]
    yield "in-process", f"{_milliseconds(lambda _: sessions[0].act(seen), 100):.1f} ms"
    yield (
        "the same from 640 x 480",
        f"{_milliseconds(lambda _: sessions[0].act(large), 100):.1f} ms",
    )
    turns = [(session, seen) for session in sessions]
    together = _milliseconds(lambda _: policy.act_together(turns), 20) / SESSIONS
    yield f"each of {SESSIONS} sessions together", f"{together:.1f} ms"
    with gateway("rt1", "rt1.give_up=null") as url, Client(url) as client:
        remote = [open_session("rt1", client.policy("rt1"), assignment) for _ in range(SESSIONS)]
        yield "through the gateway", f"{_milliseconds(lambda _: remote[0].act(seen), 100):.1f} ms"
        with ThreadPoolExecutor(SESSIONS) as pool:
            start = time.perf_counter()
            list(pool.map(lambda session: [session.act(seen) for _ in range(40)], remote))
            rate = 40 * SESSIONS / (time.perf_counter() - start)
        yield f"{SESSIONS} sessions through the gateway", f"{rate:.0f} actions a second"
    first = [seconds_for(["run", "rt1", INSTRUCTION, "--seconds", "0.05"]) for _ in range(3)]
    yield "motorium run: start, first action and exit", f"{np.median(first):.1f} s"
