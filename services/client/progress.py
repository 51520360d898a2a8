"""Shows progress that arrives as a fraction on a bar that counts."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from motorium.core.commands import ProgressBar

_TICKS = 100

Show = Callable[[str, float], None]
"""Takes a label, and a fraction from 0 to 1."""


@contextmanager
def fractions(bar: ProgressBar) -> Iterator[Show]:
    """A new bar begins when the label changes or the fraction falls."""
    current: tuple[str, Callable[[], None]] | None = None
    shown = 0

    def show(label: str, fraction: float) -> None:
        nonlocal current, shown
        ticks = round(fraction * _TICKS)
        if not current or label != current[0] or ticks < shown:
            stack.close()
            current, shown = (label, stack.enter_context(bar(label, _TICKS))), 0
        for _ in range(shown, ticks):
            current[1]()
        shown = ticks

    with ExitStack() as stack:
        yield show
