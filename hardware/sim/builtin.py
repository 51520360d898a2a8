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


def dexterous(setup: RobotSetup) -> Robot:
    """A simulated arm with seven joints and a hand with twenty, at a table."""
    return at_the_table(from_file(MODELS / "dexterous.yaml", setup, "sim/dexterous"), setup)


def so101(setup: RobotSetup) -> Robot:
    """A simulated SO-101, with five joints and one moving jaw, at a table."""
    return at_the_table(from_file(MODELS / "so101.yaml", setup, "sim/so101"), setup)


def at_the_table(robot: Robot, setup: RobotSetup) -> Robot:
    """The robot at a table that is laid by the seed, unless the setup has a scene."""
    import numpy as np

    from motorium.hardware.sim.tabletop.layout import tabletop, tabletop_robot

    if not setup.scene:
        tabletop_robot(robot).stage(tabletop(robot.embodiment, np.random.default_rng(setup.seed)))
    return robot


def _arm(name: str, setup: RobotSetup) -> Robot:
    from motorium.core.physics.embody import load_embodiment
    from motorium.hardware.sim.kitchen.homes import KitchenRobot
    from motorium.hardware.sim.robot import SimRobot

    body = load_embodiment(MODELS / f"{name}.yaml", f"sim/{name}")
    return SimRobot(body, setup) if setup.scene else KitchenRobot(body, setup)
