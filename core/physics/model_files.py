"""Reads an MJCF or URDF file and keeps only the robot in it."""

import re
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import mujoco
import numpy as np

from motorium.core.data.files import read_text
from motorium.core.errors import InvalidInput
from motorium.core.physics import urdf

MAX_MODEL_BYTES = 64 << 20
SURROUNDINGS_BIT = 1 << 30
"""A contact bit that floors and fixtures have and robots leave unused."""

_VISIBLE_GROUPS = 3
_HIDDEN_GROUP = 3


@dataclass(frozen=True)
class ModelFile:
    """A robot with one root body, and its assets in memory."""

    spec: mujoco.MjSpec
    is_urdf: bool
    speed_limits: dict[str, float]


def read_model(path: Path, base: str | None = None) -> ModelFile:
    """The robot in a file. `base` names its root body if the file holds several robots."""
    text = read_text(path, MAX_MODEL_BYTES)
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        # MuJoCo's parser is the more forgiving, and published MJCF relies on that.
        if "<mujoco" not in text or "<robot" in text:
            raise InvalidInput(f"it is not well-formed XML ({error})") from None
        root = ElementTree.Element("mujoco")
    if any("xacro" in element.tag or "${" in str(element.attrib) for element in root.iter()):
        raise InvalidInput("it holds xacro macros; expand them with `xacro FILE > robot.urdf`")
    if root.tag not in ("mujoco", "robot"):
        raise InvalidInput(f"its root is <{root.tag}>, not MJCF's <mujoco> or URDF's <robot>")
    is_urdf = root.tag == "robot"
    if is_urdf:
        spec = mujoco.MjSpec.from_string(urdf.for_mujoco(root, path.absolute().parent))
    else:  # Named outright, the format does not depend on the suffix or its letter case.
        spec = mujoco.MjSpec.from_file(str(path)) if path.suffix == ".xml" else _parse(text, path)
    _keep_only_robot(spec, base)
    _embed_assets(spec, path.absolute().parent)
    _choose_visible_shapes(spec, is_urdf)
    return ModelFile(spec, is_urdf, urdf.speed_limits(root) if is_urdf else {})


def parse_mjcf(text: str, assets: dict[str, bytes]) -> mujoco.MjSpec:
    """A specification from MJCF that MuJoCo wrote."""
    spec = mujoco.MjSpec.from_string(text, assets=assets)
    spec.compiler.balanceinertia = True  # Written to six digits, a flat link's can be just off.
    return spec


def one_line(error: Exception) -> str:
    """MuJoCo's complaint about a model, fit for the middle of a sentence."""
    return " ".join(str(error).removeprefix("Error: ").split()).rstrip(".")


def _parse(text: str, path: Path) -> mujoco.MjSpec:
    siblings = {file.name: file.read_bytes() for file in path.parent.glob("*.xml")}
    return mujoco.MjSpec.from_string(text, include=siblings)


def _keep_only_robot(spec: mujoco.MjSpec, base: str | None) -> None:
    world = spec.worldbody
    roots = list(world.bodies)
    counts = [len(root.find_all("joint")) for root in roots]
    if base is not None:
        counts = [int(root.name == base) for root in roots]
    names = ", ".join(root.name for root in roots)
    if not any(counts):
        raise InvalidInput(
            f"its root bodies are {names}, not {base}" if base else "it has no joint"
        )
    if counts.count(max(counts)) > 1:
        raise InvalidInput(
            f"it holds several robots ({names}); choose with `base: {roots[0].name}`"
        )
    del roots[int(np.argmax(counts))]

    scenery = {geom.name for geom in world.geoms}
    for pair in list(spec.pairs):
        if scenery & {pair.geomname1, pair.geomname2}:
            for name in {pair.geomname1, pair.geomname2} - scenery:
                spec.geom(name).conaffinity |= SURROUNDINGS_BIT
            spec.delete(pair)
    for element in (*spec.sensors, *world.geoms, *world.cameras, *spec.lights, *spec.hfields):
        spec.delete(element)
    for element in (*spec.skins, *roots):
        spec.delete(element)
    for texture in list(spec.textures):
        if texture.type == mujoco.mjtTexture.mjTEXTURE_SKYBOX:
            spec.delete(texture)


def _embed_assets(spec: mujoco.MjSpec, folder: Path) -> None:
    assets: dict[str, bytes] = {}
    for elements, subfolder in ((spec.meshes, spec.meshdir), (spec.textures, spec.texturedir)):
        for element in elements:
            if not element.file:
                continue
            file = Path(element.file)
            source = folder / subfolder / (file.name if spec.strippath else file)
            if not source.is_file():
                raise InvalidInput(f"the file {source} that it names is missing")
            stem = re.sub(r"\W", "_", file.stem, flags=re.ASCII)[:80]
            element.file = f"{len(assets)}_{stem}{file.suffix.lower()}"
            assets[element.file] = source.read_bytes()
    spec.meshdir = spec.texturedir = spec.modelfiledir = ""
    spec.assets = assets


def _choose_visible_shapes(spec: mujoco.MjSpec, is_urdf: bool) -> None:
    solid = [geom for geom in spec.geoms if geom.contype or geom.conaffinity]
    if is_urdf and len(solid) < len(spec.geoms):
        for geom in solid:
            geom.group = _HIDDEN_GROUP
    if not any(geom.group < _VISIBLE_GROUPS for geom in spec.geoms):
        for geom in solid:
            geom.group = 0
