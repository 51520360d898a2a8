"""A rumpled cloth, as a MuJoCo flex. It bends freely, and its threads do not stretch."""

import mujoco
import numpy as np

from motorium.core.fields import Floats
from motorium.core.geometry import rotation_matrix
from motorium.hardware.sim.home.parts import Thing

NAME = "cloth"
_SIDE, _THICKNESS = 7, 0.003


def add_cloth(spec: mujoco.MjSpec, cloth: Thing, material: str) -> None:
    u, v = np.mgrid[-1 : 1 : _SIDE * 1j, -1 : 1 : _SIDE * 1j].reshape(2, -1)
    folds = np.exp(-(v**2) / 0.12) * (1 - 0.45 * u**2) + 0.2 * np.sin(4 * u + 2 * v) ** 2 * (
        v * v < 0.9
    )
    half = 0.75 * cloth.radius
    local = np.column_stack(
        [half * (u + 0.12 * np.sin(3 * v)), half * (0.55 * v + 0.35 * v**3 + 0.1 * np.sin(3 * u))]
    )
    local = np.column_stack([local, _THICKNESS + 0.85 * cloth.height * folds])
    points = cloth.pose[:3] + local @ rotation_matrix(cloth.pose[3:]).T
    index = np.arange(_SIDE**2).reshape(_SIDE, _SIDE)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]

    def text(numbers: Floats) -> str:
        return " ".join(map(str, np.ravel(numbers).round(5)))

    sheet = mujoco.MjSpec.from_string(f"""<mujoco><worldbody><body name="sheet">
        <flexcomp name="{NAME}" type="direct" dim="2" mass="0.03" radius="{_THICKNESS}"
                  point="{text(points)}" element="{text(np.stack([a, b, c, a, c, d], -1))}"
                  texcoord="{text(np.column_stack([u, v]) / 2 + 0.5)}" rgba="1 1 1 1">
          <edge equality="true"/>
          <contact selfcollide="none" friction="1.5"/>
        </flexcomp></body></worldbody></mujoco>""")
    sheet.option = spec.option
    spec.attach(sheet, prefix="scene/", frame=spec.worldbody.add_frame())
    spec.flexes[0].material = material
