"""A whole policy: it sways every joint about the home pose, on any robot."""

import numpy as np

from motorium.core import Action, Assignment, Needs, Observation, Policy, Refused, Session


class Sway(Policy):
    """Sways gently on the spot."""

    needs = Needs(action_space="joint_position")

    def __init__(self, amplitude: float = 0.1) -> None:
        self.amplitude = amplitude

    def open(self, assignment: Assignment) -> Session:
        if assignment.goal != "sway":
            raise Refused("This policy knows one instruction: sway.")
        return Swaying(assignment, self.amplitude)


class Swaying(Session):
    def __init__(self, assignment: Assignment, amplitude: float) -> None:
        self.robot, self.amplitude = assignment.embodiment, amplitude

    def act(self, observation: Observation) -> Action:
        dt = self.robot.control_period
        times = observation.time + dt * np.arange(10)
        return Action(
            space="joint_position",
            names=self.robot.joint_names,
            observed_at=observation.time,
            dt=dt,
            values=self.robot.home + self.amplitude * np.sin(np.pi * times)[:, None],
            done=observation.time >= 2,
        )
