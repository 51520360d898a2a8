"""The report: one HTML page that needs no other file."""

import base64
import io
from pathlib import Path
from typing import Any

import jinja2
import mujoco
import numpy as np
from matplotlib.figure import Figure

from motorium.core.physics.legs import shape_points
from motorium.plugins.codesign.output.facts import Facts, errors_in_words, summary
from motorium.plugins.codesign.output.finalist import Finalist, Run, Search
from motorium.plugins.codesign.output.models import STEP
from motorium.plugins.codesign.simulation.course import KNOT
from motorium.plugins.codesign.simulation.rig import Rig

_MOST_ANIMATED, _MOST_FRAMES, _MOST_POINTS, _MOST_LINES = 6, 240, 500, 8
_PAGES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True
)


def report(facts: Facts, best: Finalist, search: Search) -> str:
    """The plots are of the motion that went worst, and the animation starts with it."""
    names = sorted(best.runs, key=lambda name: best.runs[name].reward)
    scene = {
        "shapes": _shapes(best.rig),
        "motions": [{"name": n, **_frames(best.rig, best.runs[n])} for n in names[:_MOST_ANIMATED]],
    }
    return _PAGES.get_template("report.html").render(
        facts=facts,
        summary=summary(facts),
        in_words=errors_in_words,
        scene=scene,
        plotted=names[0],
        plots=_plots(best.rig, best.runs[names[0]], search),
    )


def _rounded(values: Any, digits: int = 3) -> Any:
    return (np.round(np.asarray(values, float), digits) + 0).tolist()


def _shapes(rig: Rig) -> list[dict[str, Any]]:
    """Each as balls of one radius around some points on its body. The page draws their hull."""
    model, data, shapes = rig.model, rig.data, []
    mujoco.mj_kinematics(model, data)
    for geom in np.flatnonzero(model.geom_bodyid).tolist():
        body, (points, radius) = int(model.geom_bodyid[geom]), shape_points(model, data, geom)
        local = (points - data.xpos[body]) @ data.xmat[body].reshape(3, 3)
        colour = (model.geom_rgba[geom, :3] * 255).astype(int).tolist()
        shapes.append(
            {"body": body, "points": _rounded(local), "radius": round(radius, 4), "colour": colour}
        )
    return shapes


def _frames(rig: Rig, run: Run) -> dict[str, Any]:
    postures, frames = run.episode.record.postures, []
    stride = -(-len(postures) // _MOST_FRAMES)
    for posture in postures[::stride]:
        rig.data.qpos = posture
        mujoco.mj_kinematics(rig.model, rig.data)
        frames.append(np.hstack([rig.data.xpos, rig.data.xquat]))
    targets = run.course.poses(1)[: len(postures) : stride, :, :3]
    return {"period": stride * KNOT, "frames": _rounded(frames), "targets": _rounded(targets)}


def _plots(rig: Rig, run: Run, search: Search) -> str:
    """An SVG image, in base64."""
    figure, record = Figure((12, 6.4)), run.episode.record
    figure.subplots_adjust(0.06, 0.08, 0.98, 0.94, 0.18, 0.38)
    (position, angle), (torque, reward) = figure.subplots(2, 2)
    starts = np.arange(0, len(record.touching), -(-len(record.touching) // _MOST_POINTS))
    times = starts * STEP
    position.plot(times, np.maximum.reduceat(record.position_error, starts) * 1000)
    angle.plot(times, np.degrees(np.maximum.reduceat(record.angle_error, starts)))
    loads = np.maximum.reduceat(np.abs(record.efforts), starts) * run.episode.levers
    for motor in sorted(np.argsort(-loads.mean(axis=0))[:_MOST_LINES]):
        torque.plot(times, loads[:, motor], label=rig.joint_names[motor].replace("$", r"\$"))
    torque.legend(fontsize=8, ncols=3, loc="upper right")
    torque.set_ymargin(0.45)
    if len(run.course.tools) > 1:
        position.legend(run.course.tools, loc="upper right")
    tried = np.array(sorted((t.seconds, t.reward) for t in search.trials if t.complete))
    few = tried[:: -(-len(tried) // _MOST_POINTS)]
    reward.plot(*few.T, ".", color="0.75", markersize=3)
    leading = np.maximum.accumulate(tried[:, 1])
    reward.step(
        [*tried[:, 0], max(search.seconds, tried[-1, 0])], [*leading, leading[-1]], where="post"
    )
    gain = max(leading[-1] - leading[len(leading) // 50], 0.005)
    reward.set_ylim(leading[-1] - 2 * gain, leading[-1] + 0.2 * gain)
    for axes, title, across in (
        (position, "Position error (mm)", "Time in the motion (s)"),
        (angle, "Angle error (°)", "Time in the motion (s)"),
        (torque, "Torque (N·m)", "Time in the motion (s)"),
        (reward, "Reward of each design tried, and the best so far", "Search time (s)"),
    ):
        axes.set_title(title, loc="left", fontsize=11, y=1.01)
        axes.set_xlabel(across)
        axes.locator_params(nbins=5)
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_ylim(bottom=None if axes is reward else 0)
    image = io.BytesIO()
    figure.savefig(
        image, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"])
    )
    return base64.b64encode(image.getvalue()).decode()
