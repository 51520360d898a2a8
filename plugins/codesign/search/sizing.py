"""Gives a design the smallest motors that carry its loads."""

from collections.abc import Mapping

import numpy as np

from motorium.core.fields import Floats
from motorium.plugins.codesign.search.problem import Problem
from motorium.plugins.codesign.simulation.rig import Rig, on_floor
from motorium.plugins.codesign.spaces.choices import Between, Motors, Values, encode


class Sizing:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._motors = {n: c for n, c in problem.choices.items() if isinstance(c, Motors)}
        self._joints: dict[tuple[object, ...], dict[str, list[str]]] = {}

    def sized(self, point: Floats, torques: Mapping[str, float]) -> Floats:
        """`torques` are what each joint's motor must give."""
        values = dict(self._problem.values(point))
        for name, joints in self._joints_of(values).items():
            needed, options = max(torques[joint] for joint in joints), self._motors[name].options
            values[name] = next((motor for motor in options if motor.torque >= needed), options[-1])
        return encode(self._problem.choices, values)

    def _joints_of(self, values: Values) -> dict[str, list[str]]:
        """Which joints each choice of motor drives, found by building with marked motors."""
        problem = self._problem
        others = (n for n, c in problem.choices.items() if not isinstance(c, Between | Motors))
        key = tuple(str(values[name]) for name in others)
        if self._motors and key not in self._joints:
            marks = {name: 1000.0 + index for index, name in enumerate(self._motors)}
            marked = {n: values[n].model_copy(update={"torque": t}) for n, t in marks.items()}
            rig = Rig(on_floor(problem.space.build({**values, **marked}, problem.setting)))
            torques, names = rig.mechanism.top_effort * rig.levers, np.array(rig.joint_names)
            found = {
                name: names[np.abs(torques - mark) < 0.1].tolist() for name, mark in marks.items()
            }
            self._joints[key] = {name: joints for name, joints in found.items() if joints}
        return self._joints.get(key, {})
