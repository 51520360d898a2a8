"""The steps from a command to a plan, as far as they have got."""

from dataclasses import dataclass

from motorium.plugins.rplusx.execution.legs import Leg
from motorium.plugins.rplusx.execution.matching import Match
from motorium.plugins.rplusx.execution.surroundings import Surroundings
from motorium.plugins.rplusx.imitation import Work
from motorium.plugins.rplusx.retrieval.search import Hit


@dataclass
class Thinking:
    """A report can show it even after a refusal."""

    hits: list[Hit]
    here: Surroundings | None = None
    match: Match | None = None
    work: Work | None = None
    legs: list[Leg] | None = None
