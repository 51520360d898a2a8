"""The robots that a request may name: installed ones, and stored designs. Never a path."""

from motorium.core import Embodiment, NotFound, registry
from motorium.core.data.artifacts import artifact_names, artifact_path
from motorium.services import catalogue


def embodiment_of(robot: str | Embodiment) -> Embodiment:
    if not isinstance(robot, str):
        return robot
    if robot in registry.names("robot"):
        return catalogue.installed_embodiment(robot)
    if robot not in (stored := artifact_names("design")):
        raise NotFound.among("robot", robot, [*registry.names("robot"), *stored])
    body = catalogue.open_robot(str(artifact_path("design", robot))).embodiment
    return body.model_copy(update={"name": robot})
