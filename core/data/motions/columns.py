"""What the heading of a column means."""

import math
import re
from typing import NamedTuple

SECONDS = {"s": 1, "sec": 1, "secs": 1, "seconds": 1, "ms": 1e-3, "msec": 1e-3, "millis": 1e-3}
SECONDS |= {"milliseconds": 1e-3, "us": 1e-6, "µs": 1e-6, "μs": 1e-6, "usec": 1e-6, "min": 60}
SECONDS |= {"microseconds": 1e-6, "ns": 1e-9, "nsec": 1e-9, "nanosec": 1e-9, "nanoseconds": 1e-9}
METRES = {"m": 1, "metres": 1, "meters": 1, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
METRES |= {"inch": 0.0254, "inches": 0.0254, "millimetres": 0.001, "millimeters": 0.001}
METRES |= {"centimetres": 0.01, "centimeters": 0.01}
RADIANS = {"rad": 1, "radians": 1} | dict.fromkeys(["deg", "degrees", "°"], math.pi / 180)
UNITS = {*SECONDS, *METRES, *RADIANS, "%"}

_SIDES = {"left": "_left", "l": "_left", "right": "_right"}
_SIDES |= {"r": "_right", "robot0": "_right", "robot1": "_left"}
_EMPTY_WORDS = {
    *("tool", "tcp", "ee", "eef", "end", "effector", "hand", "arm", "pose", "field", "header"),
    *("transform", "camera", "cam", "world", "wrist", "tip", "target", "actual", "elapsed", "is"),
}
_SPELLINGS = {
    "time": "t|time|times|timestamp|timestamps|stamp|datetime|unixtime|epoch",
    r"\1": r"(?:p|t|pos|position|translation|trans|loc|location)?([xyz])(?:pos|position)?",
    r"q\1": r"(?:q|o|quat|quaternion|orientation|ori)([wxyz])",
    "qw": "w|rw|rotw|rotationw",
    r"rotvec\1": r"(?:rotvec|axisangle|rotaxisangle|rotationvector)([xyz])",
    r"r\1": r"(?:r|rot|rotation)([xyz])",
    r"\1 angle": r"(?:euler|orientation|angle)?(roll|pitch|yaw)",
    "numbered": r"(?:q|quat|quaternion)[0-4]",
    "gripper": "gripper|grip|gripperopen|gripperopening|opening|gripperpos|gripperposition",
    "width": "gripperwidth",
    "lost": "lost|trackinglost",
}


class Column(NamedTuple):
    meaning: str
    side: str
    """`_left`, `_right` or nothing."""
    unit: str | None


def column(heading: str) -> Column | None:
    """None for a column that a motion does not use."""
    bracketed = re.search(r"[(\[]\s*([^)\]]*?)\s*[)\]]", heading)
    unit = bracketed[1].lower() if bracketed and bracketed[1] not in ("", "-", "1") else None
    plain = re.sub(r"[(\[].*[)\]]", " ", heading).lstrip("#% ")
    words = re.findall(r"[^\W_]+|°", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain).lower())
    if words and words[-1] in UNITS and (len(words) > 1 or words[0] in SECONDS):
        unit = words.pop()
        words = [word for word in words if word != "in"] or ["time"]
    named = [word for word in words if word in _SIDES and (len(word) > 1 or len(words) > 1)]
    if words[:1] == ["r"] and len(words) == 2 and len(words[1]) == 1:
        named = []  # r_x is a rotation.
    name = "".join(word for word in words if word not in _EMPTY_WORDS and word not in named)
    for meaning, pattern in _SPELLINGS.items():
        if match := re.fullmatch(pattern, name):
            return Column(match.expand(meaning), _SIDES[named[0]] if named else "", unit)
    return None
