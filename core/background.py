"""Work beside the main thread: in another thread, or in other processes."""

import multiprocessing
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from typing import TypeVar

_T = TypeVar("_T")


def in_background(function: Callable[..., _T], *arguments: object) -> Future[_T]:
    """Run in a thread that cannot keep the program alive if it hangs, as an executor's would."""
    future: Future[_T] = Future()

    def work() -> None:
        try:
            future.set_result(function(*arguments))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return future


def worker_pool(workers: int) -> ProcessPoolExecutor:
    """Fresh processes, which leave Ctrl-C to their parent."""
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(workers, context, signal.signal, (signal.SIGINT, signal.SIG_IGN))
