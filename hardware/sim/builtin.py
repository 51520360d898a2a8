"""The robots that ship with Motorium. Listing them does not import MuJoCo."""

from pathlib import Path

from motorium.core import Robot, RobotSetup

MODELS = Path(__file__).parent / "models"


def from_file(path: Path, setup: RobotSetup, name: str | None = None) -> Robot:
    """A simulation of the robot in an MJCF, URDF or robot YAML file."""
    from motorium.core.physics.embody import load_embodiment
    from motorium.hardware.sim.robot import SimRobot

    return SimRobot(load_embodiment(path, name), setup)


def quadruped(setup: RobotSetup) -> Robot:
    """A simulated 12.6 kg robot dog with twelve joints."""
    return from_file(MODELS / "quadruped.xml", setup, "sim/quadruped")
