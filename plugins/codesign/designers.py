"""The designers. Listing them imports neither PyTorch nor MuJoCo."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from motorium.core import Brief, Designer, Incompatible, Progress
from motorium.core.fields import Fraction, Positive

if TYPE_CHECKING:
    from motorium.plugins.codesign.search.loop import Proposer
    from motorium.plugins.codesign.search.problem import Problem

Trials = Annotated[int, Field(ge=1)] | None
Share = Annotated[float, Field(ge=0, le=0.95)]
Count = Annotated[int, Field(ge=2, le=4096)]


class RandomSearch(Designer):
    """Simulates random designs, and refines the best."""

    def __init__(self, trials: Trials = None, refinement: Share = 0.5) -> None:
        self.trials, self.refinement = trials, refinement

    def check(self, brief: Brief) -> None:
        from motorium.plugins.codesign.search.posing import pose_problem

        pose_problem(brief)

    def design(self, brief: Brief) -> Iterator[Progress]:
        from motorium.plugins.codesign.pipeline import run

        return run(brief, self)

    def proposer(self, brief: Brief, problem: "Problem") -> tuple["Proposer", str]:
        """What proposes designs, and its name."""
        from motorium.plugins.codesign.search.baselines import at_random

        return at_random, "random"


class Evolution(RandomSearch):
    """CMA-ES over the continuous and the discrete choices."""

    def __init__(
        self,
        trials: Trials = None,
        refinement: Share = 0.5,
        population: Count = 8,
        spread: Positive = 0.15,
        scouts: Count = 200,
        patience: Fraction = 0.5,
    ) -> None:
        super().__init__(trials, refinement)
        self._settings = population, spread, scouts, patience

    def proposer(self, brief: Brief, problem: "Problem") -> tuple["Proposer", str]:
        from motorium.plugins.codesign.search.baselines import CmaEs

        return CmaEs(*self._settings), "cma-es"


class TransformerTransformer(RandomSearch):
    """A diffusion transformer over RoboTokens proposes robots, and the simulator decides."""

    def __init__(
        self,
        trials: Trials = None,
        refinement: Share = 0.5,
        checkpoint: Path | None = None,
        samples: Count = 16,
        keep: Annotated[float, Field(gt=0, le=1)] = 1.0,
        steps: Annotated[int, Field(ge=1, le=1000)] = 5,
        guidance: Annotated[float, Field(ge=0, le=10)] = 0.5,
        views: Annotated[int, Field(ge=1, le=24)] = 2,
        daring: Annotated[float, Field(ge=0, le=4)] = 2.5,
        variation: Fraction = 0.6,
        device: Literal["auto", "cpu", "cuda"] = "cpu",
    ) -> None:
        super().__init__(trials, refinement)
        self._checkpoint, self._device = checkpoint, device
        self._sampling, self._rounds = (steps, guidance, views, daring), (samples, keep, variation)

    def proposer(self, brief: Brief, problem: "Problem") -> tuple["Proposer", str]:
        """In a space that the shipped weights have not learnt, CMA-ES proposes."""
        from motorium.plugins.codesign.model.architecture import SHIPPED, Architecture

        folder, space = self._checkpoint or SHIPPED, brief.space or ""
        if not Architecture.read(folder).knows(space, problem.space):
            if self._checkpoint:
                raise Incompatible(
                    f"{folder} was not trained on {space or 'this robot'} as it is now."
                )
            return Evolution().proposer(brief, problem)
        from motorium.core.learning.processor import Processor
        from motorium.plugins.codesign.model import checkpoint
        from motorium.plugins.codesign.model.sampling import Sampling
        from motorium.plugins.codesign.search.diffusion import Diffusion

        processor = Processor.choose(self._device, "auto")
        network = checkpoint.load(folder).to(processor.device)
        return Diffusion(
            network, processor, space, Sampling(*self._sampling), *self._rounds
        ), "codesign"
