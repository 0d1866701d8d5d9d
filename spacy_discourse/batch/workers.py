"""Who runs the job: processes on this machine, or a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Any, Protocol

from threadpoolctl import threadpool_limits

_SECONDS_TO_CONNECT = 15


class Workers(Protocol):
    death: type[Exception]  # what a future raises when its worker died

    def count(self) -> int: ...

    def submit(self, function: Callable[..., Any], *args: Any) -> Future[Any]: ...

    def close(self) -> None: ...


class LocalWorkers:
    """Child processes, started again if one dies. They end with this process, however it ends."""

    death: type[Exception] = BrokenProcessPool

    def __init__(self, count: int) -> None:
        self._count = count
        self._context = multiprocessing.get_context("spawn")
        self._their_end, self._lifeline = self._context.Pipe(duplex=False)
        self._pool = self._new_pool()

    def count(self) -> int:
        return self._count

    def submit(self, function: Callable[..., Any], *args: Any) -> Future[Any]:
        with _interrupts_held():
            try:
                return self._pool.submit(function, *args)
            except BrokenProcessPool:
                self._pool.shutdown()
                self._pool = self._new_pool()
                return self._pool.submit(function, *args)

    def close(self) -> None:
        self._lifeline.close()  # so nobody waits for a long document whose result is not wanted
        self._pool.shutdown()
        self._their_end.close()

    def _new_pool(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(self._count, self._context, _start_worker, (self._their_end,))


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Put Ctrl-C off. A child that starts meanwhile inherits this, and prints no traceback as it loads."""
    if not hasattr(signal, "pthread_sigmask"):  # Windows
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(lifeline: Connection) -> None:
    def exit_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threadpool_limits(1)  # NumPy's own threads would compete with the other workers
    threading.Thread(target=exit_with_parent, daemon=True).start()


class DaskWorkers:
    """The workers of a running cluster. They need the package, but neither the input nor the output."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client, KilledWorker
        except ImportError:
            raise ValueError("--scheduler needs Dask. Install this package with its extra `dask`.") from None
        self.death: type[Exception] = KilledWorker
        try:
            self._client = Client(address, set_as_default=False, timeout=_SECONDS_TO_CONNECT)
        except OSError:
            raise ConnectionError(f"No Dask scheduler answers at {address}. Check --scheduler.") from None
        self._executor = self._client.get_executor(pure=False)

    def count(self) -> int:
        return max(1, len(self._client.nthreads()))

    def submit(self, function: Callable[..., Any], *args: Any) -> Future[Any]:
        return self._executor.submit(function, *args)

    def close(self) -> None:
        self._client.close()
