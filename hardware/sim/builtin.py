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


def arm(setup: RobotSetup) -> Robot:
    """A simulated arm with seven joints, a gripper and two cameras, in a kitchen."""
    return _arm("arm", setup)


def arm6(setup: RobotSetup) -> Robot:
    """A simulated arm with six joints, a gripper and two cameras, in a kitchen."""
    return _arm("arm6", setup)


def mobile(setup: RobotSetup) -> Robot:
    """The simulated seven-jointed arm on a wheeled base, in a kitchen with three stations."""
    return _arm("mobile", setup)


def _arm(name: str, setup: RobotSetup) -> Robot:
    from motorium.core.physics.embody import load_embodiment
    from motorium.hardware.sim.kitchen.homes import KitchenRobot
    from motorium.hardware.sim.robot import SimRobot

    body = load_embodiment(MODELS / f"{name}.yaml", f"sim/{name}")
    return SimRobot(body, setup) if setup.scene else KitchenRobot(body, setup)
