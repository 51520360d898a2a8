"""The types and protocols that every method and robot shares. Importing them is cheap."""

from motorium.core.action import Action, ActionSpace
from motorium.core.designer import Brief, Design, Designer, Progress
from motorium.core.embodiment import FEET, Embodiment, Joint
from motorium.core.errors import (
    Incompatible,
    InvalidInput,
    MotoriumError,
    NotFound,
    Refused,
    SafetyStop,
    TooLarge,
    Unavailable,
)
from motorium.core.motion import Motion
from motorium.core.observation import CameraFrame, Observation
from motorium.core.perceiver import Perceiver, Sighting
from motorium.core.policy import Assignment, Needs, Options, Policy, Session, open_session
from motorium.core.robot import Robot, RobotSetup
from motorium.core.scene import Scene

__all__ = [
    "FEET",
    "Action",
    "ActionSpace",
    "Assignment",
    "Brief",
    "CameraFrame",
    "Design",
    "Designer",
    "Embodiment",
    "Incompatible",
    "InvalidInput",
    "Joint",
    "Motion",
    "MotoriumError",
    "Needs",
    "NotFound",
    "Observation",
    "Options",
    "Perceiver",
    "Policy",
    "Progress",
    "Refused",
    "Robot",
    "RobotSetup",
    "SafetyStop",
    "Scene",
    "Session",
    "Sighting",
    "TooLarge",
    "Unavailable",
    "open_session",
]
