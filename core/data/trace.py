"""Traces: one JSON line per control step."""

from motorium.core.control.loop import Step

_PIXELS = {"cameras": {"__all__": {"rgb", "depth"}}}


def trace_line(step: Step) -> str:
    """All that the robot observed but pixels, and the command that it was given."""
    observation = step.observation.model_dump_json(exclude_none=True, exclude=_PIXELS)
    action = step.action.model_dump_json(exclude_none=True)
    return f'{{"observation":{observation},"action":{action}}}\n'
