"""A run's figures, as JSON lines and as a plot."""

from pathlib import Path
from typing import Literal

from motorium.core.data.files import MAX_INDEX_BYTES, read_text, replacing
from motorium.core.fields import Record
from motorium.core.wire import decode

LOG, PLOT = "history.jsonl", "loss.png"


class Report(Record):
    """The held-out figures are absent when there is only one episode."""

    step: int
    loss: float
    frames_per_second: float
    validation_loss: float | None = None
    focus_loss: float | None = None
    affordance_loss: float | None = None
    action_error: float | None = None
    """On held-out episodes: the mean absolute error, in standard deviations of each dimension."""
    error_of_mean: float | None = None
    """The same, for always answering with the mean action."""


class History:
    def __init__(self, out: Path, up_to: int) -> None:
        self._out = out
        lines = read_text(out / LOG, MAX_INDEX_BYTES).splitlines() if (out / LOG).exists() else []
        reports = (decode(Report, line.encode(), "json") for line in lines)
        self.reports = [report for report in reports if report.step <= up_to]

    def kept(self, keep: Literal["best", "last"]) -> Report:
        """The report of the weights that are the checkpoint."""
        if keep == "last":
            return self.reports[-1]
        return min(reversed(self.reports), key=lambda report: report.validation_loss or 0.0)

    def add(self, report: Report) -> None:
        self.reports.append(report)
        with replacing(self._out / LOG) as scratch:
            lines = (item.model_dump_json(exclude_none=True) + "\n" for item in self.reports)
            scratch.write_text("".join(lines), encoding="utf-8")
        self._plot()

    def _plot(self) -> None:
        from matplotlib.figure import Figure

        figure = Figure((10, 3.6), layout="constrained")
        panels = {
            "Action loss": {"loss": "training", "validation_loss": "held out"},
            "Held-out action error (standard deviations)": {
                "action_error": "policy",
                "error_of_mean": "mean action",
            },
        }
        steps = [report.step for report in self.reports]
        for axes, (title, curves) in zip(figure.subplots(1, 2), panels.items(), strict=True):
            for name, label in curves.items():
                axes.plot(
                    steps, [getattr(report, name) for report in self.reports], ".-", label=label
                )
            axes.set(title=title, xlabel="step")
            axes.legend()
            axes.grid(alpha=0.3)
        with replacing(self._out / PLOT) as scratch:
            figure.savefig(scratch)
