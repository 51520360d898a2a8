"""Start-up time and memory of the `motorium` command."""

import os
import subprocess
import tempfile
import time

import numpy as np
import psutil
from common import MOTORIUM

ONE_STEP = ["run", "l2r", "trot", "--seconds", "0.02"]


def seconds_for(arguments, **environment):
    start = time.perf_counter()
    subprocess.run(
        [*MOTORIUM, *arguments], check=True, capture_output=True, env=os.environ | environment
    )
    return time.perf_counter() - start


def startup():
    commands = {
        "motorium --help": ["--help"],
        "motorium list": ["list"],
        "motorium l2r translate": ["l2r", "translate", "walk to x=1, then sit"],
        "start, first action and exit, warm": ONE_STEP,
    }
    for label, arguments in commands.items():
        yield label, f"{np.median([seconds_for(arguments) for _ in range(9)]):.2f} s"
    with tempfile.TemporaryDirectory() as empty:
        yield (
            "the same, compiling the planner",
            f"{seconds_for(ONE_STEP, NUMBA_CACHE_DIR=empty):.1f} s",
        )


def resident_megabytes(*arguments):
    """Sampled ten times a second, for as long as the command runs."""
    samples = []
    with psutil.Popen([*MOTORIUM, *arguments], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            samples.append(process.memory_info().rss / 1e6)
            time.sleep(0.1)
    assert process.returncode == 0
    return np.array(samples)


def memory():
    with tempfile.TemporaryDirectory() as folder:
        run = ("run", "l2r", "trot in a circle", "--trace", f"{folder}/trace.jsonl")
        samples = resident_megabytes(*run, "--seconds", "600")
        first, *_, last = (np.median(minute) for minute in np.array_split(samples, 10))
        yield "peak over ten simulated minutes, with a trace", f"{samples.max():.0f} MB"
        yield "growth from the first minute to the last", f"{last - first:.1f} MB"
        filmed = resident_megabytes(*run, "--seconds", "20", "--video", f"{folder}/video.mp4")
        yield "peak with a video", f"{filmed.max():.0f} MB"
