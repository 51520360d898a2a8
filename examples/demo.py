"""Starts a gateway, takes the simulated dog through a few commands over HTTP, and films it."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from rich.progress import Progress

from motorium.core import Assignment, open_session
from motorium.core.control.loop import ControlLoop
from motorium.hardware.sim.video import Film
from motorium.services.catalogue import open_robot
from motorium.services.client import Client

COMMANDS = [
    "trot forward 1 m",
    "sit and give me your left paw",
    "spin clockwise once",
    "stand on two feet",
    "roll over",
    "get up, then take a bow",
]
LONGEST_COMMAND = 15.0
VIDEO = Path(sys.argv[1] if len(sys.argv) > 1 else "out/demo.mp4").absolute()


@contextmanager
def gateway() -> Iterator[str]:
    """Run `motorium serve` on a free port, and give its URL."""
    command = [sys.executable, "-m", "motorium", "serve", "--port", "0", "--model", "l2r"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://\S+", server.stdout.readline())
            if url is None:
                sys.exit("The gateway did not start.")
            yield url[0]
        finally:
            server.terminate()


def perform(url: str, robot, film: Film) -> None:
    with Client(url) as client:
        policy = client.policy("l2r")
        session = open_session("l2r", policy, Assignment(robot.embodiment, "stand"))
        robot.connect()
        with closing(session), ControlLoop(robot, session, policy.needs) as loop:
            for command in COMMANDS:
                print(f"> {command}", flush=True)
                loop.instruct(command)
                deadline = robot.time + LONGEST_COMMAND
                while not loop.step().action.done and robot.time < deadline:
                    film.capture(caption=command)


def main() -> None:
    robot = open_robot("sim/quadruped")
    with closing(Film(robot)) as film:
        print("Starting the gateway. The first run also compiles the planner.", flush=True)
        with gateway() as url:
            perform(url, robot, film)
        VIDEO.parent.mkdir(parents=True, exist_ok=True)
        with Progress(transient=True) as bar:
            task = bar.add_task("Drawing the video", total=len(film.shots))
            film.write(VIDEO, lambda: bar.advance(task))
    print(f"Video: {VIDEO}")


if __name__ == "__main__":
    main()
