"""The files that a simulator needs: the model, what `--robot` reads, and the controls."""

import csv
import io
from collections.abc import Iterable, Mapping
from xml.etree import ElementTree

import mujoco
import numpy as np
import yaml

from motorium.core.data.designs import MODEL, ROBOT
from motorium.plugins.codesign.output.urdf import to_urdf
from motorium.plugins.codesign.simulation.course import KNOT
from motorium.plugins.codesign.simulation.episode import FINE, Episode, resting_posture
from motorium.plugins.codesign.simulation.rig import Rig
from motorium.plugins.codesign.tokens.reading import Reading

STEP = KNOT / FINE


def model_files(
    name: str, mjcf: str, rig: Rig, episodes: Mapping[str, Episode]
) -> dict[str, bytes]:
    m, first = rig.mechanism, 3 * rig.wheeled
    home = resting_posture(rig, next((each.plan[0] for each in episodes.values()), rig.rest))
    joints = rig.joint_names[first:]
    robot = {
        "version": 1,
        "model": MODEL,
        "home": dict(zip(joints, home[first:].round(4).tolist(), strict=True)),
        "max_speed": dict(zip(joints, m.top_speed[first:].tolist(), strict=True)),
    }
    return {
        MODEL: _with_keyframes(name, mjcf, episodes),
        "robot.urdf": to_urdf(name, Reading(rig.model).tokens),
        ROBOT: yaml.safe_dump(robot, sort_keys=False).encode(),
    }


def _exact(values: Iterable[float]) -> str:
    return " ".join(repr(float(value)) for value in values)


def _with_keyframes(name: str, mjcf: str, episodes: Mapping[str, Episode]) -> bytes:
    """Each kind of section appears once, in the order in which MuJoCo read them."""
    tree, sections = ElementTree.Element("mujoco", model=name), dict[str, ElementTree.Element]()
    for section in ElementTree.fromstring(mjcf):
        if section.tag not in sections:
            sections[section.tag] = ElementTree.SubElement(tree, section.tag)
        sections[section.tag].extend(section)
        sections[section.tag].attrib |= section.attrib
    sections["option"].set("timestep", repr(STEP))
    ElementTree.SubElement(sections["worldbody"], "light", pos="0 0 4", directional="true")
    if episodes:
        for keyframes in tree.findall("keyframe"):
            tree.remove(keyframes)
        keyframes = ElementTree.SubElement(tree, "keyframe")
        for stem, episode in episodes.items():
            key = ElementTree.SubElement(keyframes, "key", name=stem, qpos=_exact(episode.plan[0]))
            key.set("qvel", _exact(episode.start_velocity))
            key.set("ctrl", _exact(episode.record.controls[0]))
    ElementTree.indent(tree)
    return ElementTree.tostring(tree, "utf-8") + b"\n"


def controls_file(model: mujoco.MjModel, episode: Episode) -> bytes:
    """Ten decimals hold a time exactly, so a replay never takes a row a step late."""
    text, controls = io.StringIO(), episode.record.controls
    names = [model.actuator(index).name or f"actuator_{index}" for index in range(model.nu)]
    safe = [f"'{name}" if name[0] in "=+-@" else name for name in names]
    csv.writer(text, lineterminator="\n").writerow(["time", *safe])
    table = np.column_stack([np.arange(len(controls)) * STEP, controls])
    rows = ("%.10f" + ",%.7f" * model.nu + "\n") * len(table) % tuple(table.ravel().tolist())
    return (text.getvalue() + rows).encode()
