"""Spreading simulated fights over the cores. Run as a module, this file is one worker.

Plain subprocesses behave the same on every system and inside Textual, where multiprocessing doesn't.
"""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from queue import SimpleQueue
from threading import RLock, Thread
from typing import IO, Generic, Protocol, Self, TypeVar

from affray.rules.errors import AffrayError

_REPORT_SECONDS = 0.15
_HEAD_START_SECONDS = 0.04
ROUGH_FIGHTS = 20  # of each of several plans, before any has the rest of its own


class Tally(Protocol):
    """Results that can be added together."""

    fights: int

    def merge(self, other: Self) -> None: ...


Results = TypeVar("Results", bound=Tally)
_Given = TypeVar("_Given", bound=Tally, covariant=True)


class _Simulator(Protocol[_Given]):
    def run(self, numbers: range) -> _Given: ...


class Job(Protocol[_Given]):
    """The plan of one fight, or of a route through several."""

    def simulator(self) -> _Simulator[_Given]: ...

    def no_results(self) -> _Given: ...


def core_count() -> int:
    """Return how many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Simulation(Generic[Results]):
    """Leaving the `with` block, or calling `cancel` from any thread, stops the workers.

    With a `head_start`, the first update is a rough estimate, made before any worker has started.
    """

    def __init__(
        self,
        plans: Sequence[Job[Results]],
        fights: int,
        jobs: int | None = None,
        polite: bool = False,
        head_start: bool = False,
    ) -> None:
        self.results = [plan.no_results() for plan in plans]
        jobs = min(jobs or core_count(), fights)
        self._orders = [(plans, range(first, fights, jobs), polite) for first in range(jobs)]
        self._wanted = fights * len(plans)
        self._reports: SimpleQueue[tuple[int, Results] | None] = SimpleQueue()
        self._workers: list[subprocess.Popen[bytes]] = []
        self._cancelled = False
        self._starting = RLock()  # so that no worker starts once `cancel` has returned
        self._fights = fights
        self._head_start = head_start

    def _rough_results(self, plans: Sequence[Job[Results]]) -> list[Results]:
        """Fight the first few here. The workers repeat them, so the end doesn't depend on the clock."""
        rough = [plan.no_results() for plan in plans]
        if len(plans) == 1:
            most = self._fights
        else:
            most = min(self._fights, ROUGH_FIGHTS)
        deadline = time.monotonic() + _HEAD_START_SECONDS
        for plan, results in zip(plans, rough, strict=True):
            simulator = plan.simulator()
            for number in range(most):
                results.merge(simulator.run(range(number, number + 1)))
                if self._cancelled or time.monotonic() >= deadline:
                    return rough
        return rough

    def _converse(self, worker: "subprocess.Popen[bytes]", order: object) -> None:
        # The pickles pass only between Affray and its own worker.
        with suppress(EOFError, OSError, pickle.UnpicklingError), worker:
            assert worker.stdin and worker.stdout
            pickle.dump(order, worker.stdin)
            worker.stdin.close()
            while True:
                self._reports.put(pickle.load(worker.stdout))
        self._reports.put(None)

    def _start_worker(self, order: object) -> None:
        pipe = subprocess.PIPE
        with self._starting:
            if self._cancelled:
                return
            try:
                worker = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
                )
            except OSError as error:
                raise AffrayError(f"The simulation could not start a process: {error.strerror}.") from None
            self._workers.append(worker)
        Thread(target=self._converse, args=(worker, order), daemon=True).start()

    def updates(self) -> Iterator[list[Results]]:
        """Start, and yield the results so far each time they grow."""
        plans, share, polite = self._orders[0]
        if len(self._orders) == 1 and not polite:  # a worker would only add its start-up
            for index, results in _batches(plans, share):
                self.results[index].merge(results)
                yield self.results
            return
        rough = self.results
        if self._head_start:
            rough = self._rough_results(plans)
            yield rough
        for order in self._orders:
            self._start_worker(order)
        working = len(self._workers)
        while working and not self._cancelled:
            report = self._reports.get()
            if report:
                self.results[report[0]].merge(report[1])
                yield [
                    max(pair, key=lambda one: one.fights) for pair in zip(self.results, rough, strict=True)
                ]
            else:
                working -= 1
        if not self._cancelled and sum(one.fights for one in self.results) < self._wanted:
            raise AffrayError(
                "The simulation stopped early: a worker process ended, perhaps for lack of memory."
            )

    def cancel(self) -> None:
        """Stop the workers. It is safe from any thread."""
        self._cancelled = True
        with self._starting:
            for worker in self._workers:
                worker.kill()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.cancel()


def _batches(plans: Sequence[Job[Results]], share: range) -> Iterator[tuple[int, Results]]:
    for index, plan in enumerate(plans):
        left = share
        batch = 1
        simulator = plan.simulator()
        while left:
            began = time.monotonic()
            yield index, simulator.run(left[:batch])
            left = left[batch:]
            batch *= 2 if time.monotonic() - began < _REPORT_SECONDS else 1


def _work(orders: IO[bytes], reports: IO[bytes]) -> None:
    plans, share, polite = pickle.load(orders)
    if polite and hasattr(os, "nice"):
        os.nice(15)
    if polite and len(plans) > 1:
        shares = [share[:ROUGH_FIGHTS], share[ROUGH_FIGHTS:]]
    else:
        shares = [share]
    for report in chain.from_iterable(_batches(plans, part) for part in shares):
        pickle.dump(report, reports)
        reports.flush()


if __name__ == "__main__":
    _work(sys.stdin.buffer, sys.stdout.buffer)
