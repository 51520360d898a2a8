"""How running work tells its job of progress, and learns that it is cancelled."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from motorium.core import NotFound
from motorium.services.jobs.server_paths import hiding
from motorium.services.jobs.store import Store

_REPORT_EVERY = 0.2


class Cancelled(BaseException):
    """Like Ctrl-C, it passes through a plugin's `except Exception`."""


@dataclass(eq=False)
class _Count:
    total: float | None
    done: int = 0


class Reporter:
    def __init__(self, store: Store, key: str) -> None:
        self._store, self._key, self._hide = store, key, hiding()
        self._reported = time.monotonic()
        self._counts: list[_Count] = []

    def check(self, **changes: object) -> None:
        """Record the changes, or raise `Cancelled`."""
        self._reported = time.monotonic()
        try:
            if self._store.update(self._key, **changes).finished:
                raise Cancelled
        except NotFound:
            raise Cancelled from None

    def report(self, **changes: object) -> None:
        """The same, but only a few times a second."""
        if time.monotonic() - self._reported > _REPORT_EVERY:
            self.check(**changes)

    @contextmanager
    def bar(self, label: str, total: float | None = None) -> Iterator[Callable[[], None]]:
        """A `ProgressBar`. Of nested bars, the outermost that has a total gives the progress."""
        count, stage = _Count(total), self._hide(label)

        def advance() -> None:
            count.done += 1
            self.report(stage=stage, progress=self._fraction())

        self._counts.append(count)
        try:
            self.check(stage=stage, progress=self._fraction())
            yield advance
        finally:
            self._counts.remove(count)

    def _fraction(self) -> float:
        return next((min(each.done / each.total, 1.0) for each in self._counts if each.total), 0.0)
