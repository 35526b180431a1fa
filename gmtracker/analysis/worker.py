"""What one process of a forecast does."""

import gc
import os
import signal
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import NamedTuple

from gmtracker.analysis.simulation import Simulation
from gmtracker.core.actions.powers import PowerActions
from gmtracker.core.engine.step import Encounter
from gmtracker.core.ruleset import AnyTactics

_COMBATANTS_PER_REPORT = 100


class Job(NamedTuple):
    fight: Encounter
    tactics: AnyTactics
    powers: PowerActions
    seed: int
    yielding: bool


def work(pipe: Connection, job: Job, numbers: range) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if job.yielding and hasattr(os, "nice"):
        os.nice(15)
    gc.freeze()
    simulation = Simulation(job.fight, job.tactics, job.powers)
    batch = max(1, _COMBATANTS_PER_REPORT // len(job.fight.roster))
    with suppress(BrokenPipeError):  # whoever asked has gone
        for first in range(0, len(numbers), batch):
            pipe.send(simulation.tally(job.seed, numbers[first : first + batch]))
