"""The robots and the gateway that the benchmarks use."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

MOTORIUM = [sys.executable, "-m", "motorium"]


def robots(*more):
    """The built-in dog, and MuJoCo Menagerie's if MOTORIUM_TEST_DATA/robots holds them."""
    folder = Path(os.environ.get("MOTORIUM_TEST_DATA", "")) / "robots"
    files = [folder / name for name in ("unitree_go2/go2.xml", "unitree_a1/a1.xml", *more)]
    return {"sim/quadruped": "sim/quadruped"} | {f.stem: str(f) for f in files if f.is_file()}


@contextmanager
def gateway(model="l2r", *overrides):
    command = [*MOTORIUM, "serve", "--port", "0", "--model", model, *overrides]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.terminate()
