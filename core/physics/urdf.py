"""Prepares a URDF, as robot makers publish it, for MuJoCo's parser."""

from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from motorium.core.errors import InvalidInput

READABLE_MESHES = (".stl", ".obj", ".msh")

_COMPILER = {
    "fusestatic": "false",  # Keeps the frames of feet and tools.
    "discardvisual": "false",
    "strippath": "false",
    "balanceinertia": "true",
    "boundmass": "1e-6",
    "boundinertia": "1e-12",
}


def speed_limits(robot: Element) -> dict[str, float]:
    """Each joint's stated speed limit, which MuJoCo does not read."""
    limits = {joint.get("name", ""): joint.find("limit") for joint in robot.findall("joint")}
    speeds = {
        name: float(limit.get("velocity", 0)) for name, limit in limits.items() if limit is not None
    }
    return {name: speed for name, speed in speeds.items() if speed > 0}


def for_mujoco(robot: Element, folder: Path) -> str:
    """The URDF with its meshes found, and without its visuals if some cannot be read."""
    meshdir = next((c.get("meshdir", "") for c in robot.findall("mujoco/compiler")), "")
    for extension in robot.findall("mujoco"):
        robot.remove(extension)
    for mesh in robot.findall("link/collision/geometry/mesh"):
        if not _resolve(mesh, folder, meshdir):
            name = mesh.get("filename", "")
            readable = name.lower().endswith(READABLE_MESHES)
            fault = "is missing" if readable else "must be converted to STL or OBJ"
            raise InvalidInput(f"its collision mesh {name} {fault}")
    visuals = robot.findall("link/visual/geometry/mesh")
    if not all(_resolve(mesh, folder, meshdir) for mesh in visuals):
        for link in robot.findall("link"):
            for visual in link.findall("visual"):
                link.remove(visual)
    ElementTree.SubElement(ElementTree.SubElement(robot, "mujoco"), "compiler", _COMPILER)
    return ElementTree.tostring(robot, encoding="unicode")


def _resolve(mesh: Element, folder: Path, meshdir: str) -> bool:
    """Point a mesh at its file, and say whether MuJoCo can read that."""
    reference = mesh.get("filename", "").replace("\\", "/")
    if reference.startswith("package://"):
        package, _, inner = reference.removeprefix("package://").partition("/")
        above = [folder, *folder.parents]
        # A downloaded package's folder often has another name, so the name is optional.
        candidates = [root / package / inner for root in above] + [root / inner for root in above]
    else:
        inner = reference.removeprefix("file://")
        candidates = [folder / meshdir / inner, folder / meshdir / Path(inner).name]
    found = next((path for path in candidates if path.is_file()), None)
    if found is None or found.suffix.lower() not in READABLE_MESHES:
        return False
    mesh.set("filename", str(found))
    return True
