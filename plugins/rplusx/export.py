"""Demonstrations as Motions, in the CSV that `motorium design` reads."""

import io
import re
from pathlib import Path

import numpy as np

from motorium.core import Motion
from motorium.plugins.rplusx.clip import Clip


def motion_of(clip: Clip) -> Motion:
    """The surface that the person worked at is z = 0, and x runs away from the camera."""
    path, facts = clip.demonstration().path, clip.facts
    path = path[(path.times >= facts.start) & (path.times <= facts.end)]
    path = path.through(np.maximum(path.points, [-np.inf, -np.inf, 0]))
    times = path.times - path.times[0]
    return Motion(
        times=times, end_effectors={"tool": path.poses}, grippers={"gripper": path.openings}
    )


def as_csv(motion: Motion) -> bytes:
    rows = np.column_stack([motion.times, motion.end_effectors["tool"], motion.grippers["gripper"]])
    np.savetxt(
        file := io.BytesIO(), rows, "%.5f", ",", header="t,x,y,z,qw,qx,qy,qz,gripper", comments=""
    )
    return file.getvalue()


def file_name(clip: Clip) -> str:
    """Two recordings may have one name, so it has some of the fingerprint."""
    stem = re.sub(r"[^A-Za-z0-9_-]+", "_", Path(clip.facts.video).stem)[:60].strip("_-")
    return f"{stem or 'clip'}_{clip.path.parent.name[:4]}_{round(10 * clip.facts.start):06}.csv"
