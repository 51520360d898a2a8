"""The tokens of a model file or a design's folder."""

from pathlib import Path
from typing import Any

import mujoco
import numpy as np

from motorium.core import InvalidInput
from motorium.core.data.designs import MODEL, SCORES
from motorium.core.data.files import read_json, replacing
from motorium.core.data.motions import read_motions
from motorium.core.physics.model_files import one_line, read_model
from motorium.plugins.codesign.simulation.course import Course
from motorium.plugins.codesign.tokens.assembly import assemble
from motorium.plugins.codesign.tokens.movement import joined, moment
from motorium.plugins.codesign.tokens.reading import Reading
from motorium.plugins.codesign.tokens.tables import Movement

_MOMENTS = 8


def tokens_of(
    robot: Path, motion: Path | None, out: Path | None
) -> dict[str, list[dict[str, Any]]]:
    if out and out.exists():
        raise InvalidInput(f"{out} exists. Choose a new name.")
    path = robot / MODEL if robot.is_dir() else robot
    try:
        reading = Reading(read_model(path).spec.compile())
    except (ValueError, mujoco.FatalError) as error:
        raise InvalidInput(f"Cannot tokenize {path}: {one_line(error)}.") from None
    tokens = reading.tokens.as_lists() | (_replayed(path, motion).as_lists() if motion else {})
    if out:
        spec = assemble(reading.tokens)
        spec.compile()
        with replacing(out) as scratch:
            scratch.write_text(spec.to_xml(), encoding="utf-8")
    return tokens


def _replayed(path: Path, motion: Path) -> Movement:
    """Some moments, evenly spread, of a design doing a motion that it was made for."""
    stem, recorded = next(iter(read_motions([motion]).motions.items()))
    if not (controls_file := path.parent / "controls" / f"{stem}.csv").is_file():
        raise InvalidInput(f"{path.parent} is not the folder of a design for {stem}.")
    model, course = mujoco.MjModel.from_xml_path(str(path)), Course(recorded)
    reading, data = Reading(model), mujoco.MjData(model)
    controls = np.loadtxt(controls_file, delimiter=",", skiprows=1, encoding="utf-8")
    chosen, moments = set(np.linspace(0, len(controls) - 1, _MOMENTS).astype(int).tolist()), []
    names = set(reading.tokens.links["name"])
    tools = [
        tool if tool in names else max(names & {"tool", "tool_right"}) for tool in course.tools
    ]
    mujoco.mj_resetDataKeyframe(model, data, model.key(stem).id)
    for step, row in enumerate(controls):
        data.ctrl = row[1:]
        if step in chosen:
            targets = dict(zip(tools, course.at(row[:1])[0], strict=True))
            moments.append(moment(reading, data, step, targets))
        mujoco.mj_step(model, data)
    start = moments[0]
    reached = start.link_states["pose"][np.isin(start.link_states["link"], start.targets["link"])]
    worst = read_json(path.parent / SCORES).get("peak_position_error", np.inf)
    if np.abs(reached - start.targets["pose"])[:, :3, 3].max() > worst + 1e-3:
        raise InvalidInput(
            f"{path.parent} does not start where {motion} does. It or its floor has moved."
        )
    return joined(moments)
