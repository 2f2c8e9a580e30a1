"""Getting tasks done on an executor whose workers may be lost."""

import multiprocessing
import os
import pickle
import queue
import signal
import sys
import threading
import time
import uuid
import warnings
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from typing import Any

from ._cluster import is_lost

#: Enough to keep a large cluster busy.
_MOST_IN_FLIGHT = 10_000
#: The seconds without news after which a cluster is asked whether it is there.
_SILENCE = 1


def local_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_worker() -> None:
    """Ctrl-C is for the parent to handle. If that is killed, its workers would otherwise wait for ever."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # They differ where a server forks the workers, and that server outlives the sweep.
    parent, sweeper = os.getppid(), multiprocessing.parent_process()

    def follow_parent() -> None:
        while os.getppid() == parent and sweeper is not None and sweeper.is_alive():
            time.sleep(1)
        os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


def _call(task: Callable[[], Any], token: str) -> Any:
    """`token` is new each time, since Dask takes calls that look alike for one."""
    return task()


def _call_pickled(task: bytes) -> Any:
    return pickle.loads(task)()


class Dispatcher:
    """Calls each task. Those must not raise, so any failure is the executor's."""

    def __init__(self, executor: Executor | None, workers: int, retries: int) -> None:
        self._executor = executor
        self._own = executor is None
        self._workers = workers
        self._retries = retries
        self._flying: dict[Future[Any], int] = {}
        self._stands_in = False

    def run(self, tasks: Sequence[Callable[[], Any]]) -> Iterator[tuple[int, Any]]:
        """Yields each task's index as it ends, with what it returned or the executor's last exception."""
        waiting = deque(range(len(tasks)))
        # A lost process takes its whole pool with it. Those that were in it then run alone, to find the one to blame.
        suspects: deque[int] = deque()
        attempts: Counter[int] = Counter()
        ended: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
        alone = broken = False
        while waiting or suspects or self._flying:
            if not self._flying:
                if broken:
                    self._replace_broken()
                alone, broken = bool(suspects), False
            source = suspects if alone else waiting
            while source and not broken and len(self._flying) < (1 if alone else self._room()):
                future = self._submit(tasks[source[0]], len(tasks))
                if future is None:
                    broken = True
                    break
                self._flying[future] = source.popleft()
                future.add_done_callback(ended.put)
            if not self._flying:
                continue
            future = self._next_ended(ended)
            if future is None:
                waiting.extendleft(reversed(self._flying.values()))
                self._flying.clear()
                broken, ended = True, queue.SimpleQueue()
                continue
            index = self._flying.pop(future)
            error = RuntimeError("its task was cancelled") if future.cancelled() else future.exception()
            if error is None:
                yield index, future.result()
                continue
            lost_pool = isinstance(error, BrokenExecutor)
            broken = broken or lost_pool
            attempts[index] += alone or not lost_pool
            # An executor that shuts down cancels its tasks, and says why only at the next one.
            if attempts[index] > self._retries + future.cancelled():
                yield index, error
            else:
                (suspects if lost_pool and self._own else waiting).append(index)

    def _submit(self, task: Callable[[], Any], task_count: int) -> Future[Any] | None:
        """None if the executor takes no more."""
        pool = self._pool(task_count)
        try:
            if self._stands_in:
                # The job may be a lambda, which Dask has sent with cloudpickle.
                return pool.submit(_call_pickled, sys.modules.get("cloudpickle", pickle).dumps(task))
            return pool.submit(_call, task, uuid.uuid4().hex)
        except Exception as error:
            if isinstance(error, BrokenExecutor if self._own else RuntimeError) or is_lost(pool):
                return None
            failed: Future[Any] = Future()
            failed.set_exception(error)
            return failed

    def _next_ended(self, ended: queue.SimpleQueue[Future[Any]]) -> Future[Any] | None:
        """None if the cluster is lost, with all that is still on it."""
        while True:
            try:
                future = ended.get(timeout=_SILENCE)
            except queue.Empty:
                if is_lost(self._executor):
                    return None
                continue
            failed = future.cancelled() or future.exception() is not None
            return None if failed and is_lost(self._executor) else future

    def _room(self) -> int:
        return 2 * self._workers if self._own else _MOST_IN_FLIGHT

    def _pool(self, task_count: int) -> Executor:
        if self._executor is None:
            self._executor = ProcessPoolExecutor(min(self._workers, task_count), initializer=_start_worker)
        return self._executor

    def _replace_broken(self) -> None:
        if not self._own:
            warnings.warn(
                "the executor has broken, so the sweep goes on with local processes.", RuntimeWarning, stacklevel=4
            )
            self._stands_in = True
        self.close()
        self._own = True

    def close(self) -> None:
        """Gives up what is still running. An executor that was given stays open."""
        if not self._own:
            for future in self._flying:
                future.cancel()
        elif self._executor is not None:
            if self._flying:
                # Before Python 3.14 there is no public way to stop a running task.
                for process in list((getattr(self._executor, "_processes", None) or {}).values()):
                    process.terminate()
            self._executor.shutdown()
        self._flying.clear()
        self._executor = None
