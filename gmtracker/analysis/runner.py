"""Runs a forecast in other processes, so that it uses every core and never stalls the window."""

import multiprocessing
import os
import signal
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from threading import Thread
from typing import Any

from gmtracker.analysis.simulation import Tally, contenders, simulate
from gmtracker.core.engine.step import Encounter
from gmtracker.core.model.limits import Refused

DEFAULT_FIGHTS = 1_000
MAX_FIGHTS = 100_000
_MAX_WORKERS = 8
_COMBATANTS_PER_REPORT = 100


def _work(pipe: Connection, fight: Encounter, seed: int, numbers: range, yielding: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if yielding and hasattr(os, "nice"):
        os.nice(15)
    batch = max(1, _COMBATANTS_PER_REPORT // len(fight.order))
    with suppress(BrokenPipeError):  # whoever asked has gone
        for first in range(0, len(numbers), batch):
            pipe.send(simulate(fight, seed, numbers[first : first + batch]))


class Runner(Thread):
    """`tally` grows as results come in. `yielding` workers leave the processor to the window when it wants it."""

    def __init__(self, fight: Encounter, fights: int, seed: int, workers: int = 0, yielding: bool = False) -> None:
        super().__init__(daemon=True)
        if {who.side for who in contenders(fight)} != {"party", "foes"}:
            raise Refused("A forecast needs both the party and foes on the scene.")
        if not 1 <= fights <= MAX_FIGHTS:
            raise Refused(f"A forecast plays between 1 and {MAX_FIGHTS:,} fights.")
        self.fight, self.fights, self.tally = fight, fights, Tally()
        self._seed, self._yielding, self._cancelled = seed, yielding, False
        self._workers = min(fights, workers or min(os.cpu_count() or 1, _MAX_WORKERS))

    def cancel(self) -> None:
        self._cancelled = True

    def run(self) -> None:
        context = multiprocessing.get_context("spawn")  # a fork of a process with Qt in it is not safe
        processes = []
        pipes: list[Any] = []
        try:
            for first in range(self._workers):
                ours, theirs = context.Pipe(duplex=False)
                numbers = range(first, self.fights, self._workers)
                job = (
                    theirs,
                    self.fight,
                    self._seed,
                    numbers,
                    self._yielding,
                )
                process = context.Process(target=_work, args=job, daemon=True)
                pipes.append(ours)
                process.start()
                processes.append(process)
                theirs.close()
            self._gather(list(pipes))
        finally:
            for process in processes:
                process.terminate()
                process.join()
            for pipe in pipes:
                pipe.close()

    def _gather(self, pipes: list[Any]) -> None:
        while pipes and not self._cancelled and self.tally.fights < self.fights:
            ready: Any = wait(pipes, timeout=0.05)
            for pipe in ready:
                try:
                    self.tally += pipe.recv()
                except (EOFError, OSError):
                    pipes.remove(pipe)
