"""Robots and scenes by the names that users give them."""

from functools import cache
from pathlib import Path

from motorium.core import (
    Embodiment,
    Incompatible,
    MotoriumError,
    Needs,
    NotFound,
    Robot,
    RobotSetup,
    Scene,
    registry,
)
from motorium.core.data import designs
from motorium.core.data.files import read_yaml
from motorium.core.policy import check_fit
from motorium.hardware.sim.builtin import at_the_table, from_file

SCENES = {"floor": Scene()}
KITCHEN, HOME, TABLETOP, BY_CAMERA = "kitchen", "home", "tabletop", "tabletop-camera"
"""Scenes that differ from run to run. The first two are set out for the instruction."""

_USUAL_ROBOTS = ("sim/quadruped", "sim/arm", "sim/mobile")


def open_robot(name: str, setup: RobotSetup | None = None) -> Robot:
    """An installed robot, or a simulation of a model file or a design. It is not yet connected."""
    setup = setup or RobotSetup()
    if name in registry.names("robot"):
        robot: Robot = registry.load("robot", name)(setup)
        return robot
    path = Path(name).expanduser()
    if path.is_file():
        return from_file(path, setup)
    for file in (path / designs.ROBOT, path / designs.MODEL) if name else ():
        if file.is_file():
            return from_file(file, setup, path.resolve().name)
    files = [f"{name.rstrip('/')}/{file.name}" for file in path.glob("*.xml")] if name else []
    unknown = NotFound.among("robot", name, files or registry.names("robot"))
    raise NotFound(f"{unknown} The path of an MJCF, URDF or robot YAML file works too.")


@cache
def installed_embodiment(name: str) -> Embodiment:
    """The body of an installed robot. A name here is never a path, so it may come from a client."""
    robot: Robot = registry.load("robot", name)(RobotSetup())
    return robot.embodiment


def installed_embodiments() -> dict[str, Embodiment]:
    """The bodies of the installed robots that work."""
    bodies = {}
    for name in registry.names("robot"):
        try:
            bodies[name] = installed_embodiment(name)
        except MotoriumError:
            continue
    return bodies


def named_scene(name: str, robot: Embodiment | None, seed: int) -> Scene:
    """A built-in scene that needs no simulator, so its name may come from a client."""
    if name == TABLETOP and robot:
        from motorium.hardware.sim.robot import SimRobot

        return at_the_table(SimRobot(robot), RobotSetup(seed=seed)).scene
    if name not in SCENES:
        raise NotFound.among("scene", name, [*SCENES, TABLETOP])
    return SCENES[name]


def find_scene(name: str) -> Scene:
    """A built-in scene, or the one in a YAML file."""
    is_file = Path(name).suffix.lower() in (".yaml", ".yml")
    if not is_file and name not in SCENES:
        raise NotFound.among("scene", name, [*SCENES, KITCHEN, HOME, TABLETOP, BY_CAMERA])
    return read_yaml(Scene, Path(name).expanduser()) if is_file else SCENES[name]


def open_in_scene(robot: str, scene: str | None, instruction: str, setup: RobotSetup) -> Robot:
    """A robot in a scene that a user named, or else in its own, set out for the instruction."""
    name, _, other = (scene or "").partition(":")
    if name in (HOME, TABLETOP, BY_CAMERA):
        bare = open_robot(robot, setup.model_copy(update={"scene": Scene()}))  # With no kitchen.
        if name == TABLETOP:
            return at_the_table(bare, setup)
        if name == BY_CAMERA:
            from motorium.hardware.sim.tabletop.watched import under_the_camera

            return under_the_camera(bare, setup.seed)
        from motorium.hardware.sim.home.arrival import at_home

        return at_home(bare, other or instruction, setup.seed)
    if scene and name != KITCHEN:
        return open_robot(robot, setup.model_copy(update={"scene": find_scene(scene)}))
    body = open_robot(robot, setup.model_copy(update={"set_out_for": other or instruction}))
    if scene and "counter worktop" not in body.scene.fixtures:
        raise Incompatible(f"The kitchen is for sim/arm, sim/arm6 and sim/mobile, not {robot}.")
    return body


def default_robot(needs: Needs) -> str:
    """The first built-in robot that a policy fits."""
    fitting = (name for name in _USUAL_ROBOTS if not needs.lacking(installed_embodiment(name)))
    return next(fitting, _USUAL_ROBOTS[0])


def require_fit(name: str, needs: Needs, robot: Embodiment) -> None:
    """Refuse a robot that the named policy cannot drive, and list the ones that it can."""
    try:
        check_fit(name, needs, robot)
    except Incompatible as error:
        fitting = [key for key, body in installed_embodiments().items() if not needs.lacking(body)]
        raise Incompatible(f"{error} Robots that fit: {', '.join(fitting) or 'none'}.") from None
