"""Measures the window against the targets of docs/performance.md, and prints the table.

    python -m tests.benchmarks.run

It uses the display in DISPLAY, so run it under Xvfb for the published method. Linux only: it reads /proc.
"""

import compileall
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median

from msgspec.structs import replace

from gmtracker import rulesets
from gmtracker.core.actions.health import Heal
from gmtracker.core.actions.scene import Add
from gmtracker.core.actions.turn_order import NextTurn
from gmtracker.core.engine.history import History
from gmtracker.core.engine.step import new_encounter
from gmtracker.core.forms.asker import Asker
from gmtracker.core.model.dice import RandomDice
from gmtracker.library import library
from gmtracker.storage import encounter_file
from tests.helpers import AMBUSH_ROSTER, DOS, DW, entry_for

SIZES = {"usual": (12, 500), "ten times": (120, 5000)}
TARGETS = {
    "Start to a usable window": (3, 5),
    "Key press to repainted list, 95th percentile": (1 / 7, 1 / 3),
    "The same, until all else is drawn too": (None, None),
    "Attack dialog open with its odds": (1 / 3, 1 / 3),
    "The same, the first time": (1 / 3, 1 / 3),
    "The same, costliest options": (1, 1),
    "Save": (1 / 5, 1),
    "Open": (1 / 5, 1),
    "One round to PDF": (2, 5),
}
BARE = """
from PySide6.QtWidgets import QApplication, QTableView
app = QApplication([])
view = QTableView()
view.show()
app.processEvents()
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""
START = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from gmtracker import cli
def until_painted():
    window = QApplication.activeWindow()
    while not (window and window.windowHandle().isExposed()):
        QApplication.processEvents()
        window = QApplication.activeWindow()
    QApplication.processEvents()
    return 0
QApplication.exec = staticmethod(until_painted)
cli.main(sys.argv[1:])
"""


def long_fight(ruleset, combatants, entries, **options):
    """Attacks and turns, with the badly hurt healed so that the fight never ends."""
    rules, random = rulesets.find(ruleset), Random(1)
    history, dice = History(new_encounter(rules, options=rules.options_type(**options))), RandomDice(random)
    kinds = library.bestiary(rules)[3:11] if ruleset == DW else library.bestiary(rules)[4:5]
    roster = [
        library.combatant_from(rules, kinds[n % len(kinds)], side=("party", "foes")[n % 2]) for n in range(combatants)
    ]
    roster = [
        replace(
            who, name=f"{who.name} {n}", sheet=replace(who.sheet, tireless=n % 4 > 0) if ruleset == DW else who.sheet
        )
        for n, who in enumerate(roster)
    ]
    history.add(entry_for(history, Add(tuple(roster)), dice)[0])
    while len(history.done) < entries:
        fight = history.fight
        target = random.choice([who for who in fight.present() if who.side != fight[fight.turn].side])
        attack = rulesets.of(rules).forms.attack.fill(Asker(fight, answers={("target", fight.turn): target.id}))
        healing = [Heal(target.id, 99)] if target.state.lost > 3 else []
        for action in [*healing, attack, NextTurn()]:
            history.add(entry_for(history, action, dice)[0])
    return history


def timed(*command):
    began = time.perf_counter()
    output = subprocess.run([sys.executable, *map(str, command)], check=True, capture_output=True, text=True).stdout
    return time.perf_counter() - began, output


def measure_size(folder, combatants, entries):
    usual, costly = folder / "usual.encounter", folder / "costly.encounter"
    encounter_file.write(usual, long_fight(DW, combatants, entries))
    encounter_file.write(costly, long_fight(DOS, combatants, entries))
    found = {"Start to a usable window": median(timed("-c", START, usual)[0] for _ in range(9))}
    found |= json.loads(timed("-m", "tests.benchmarks.in_window", "play", usual)[1])
    found |= json.loads(timed("-m", "tests.benchmarks.in_window", "costliest", costly)[1])
    pdf = ("-m", "gmtracker", "summary", usual, "--round", "2", "-o", folder / "round.pdf")
    return found | {"One round to PDF": median(timed(*pdf)[0] for _ in range(5))}


def cell(seconds, unit, target):
    return f"{seconds * 1000:.0f} ms, {seconds / unit:.2f} B" + (
        " **over**" if target and seconds > target * unit else ""
    )


def main(folder):
    os.environ["GMTRACKER_DATA"] = str(folder / "data")
    compileall.compile_dir(Path(__file__).parents[2] / "gmtracker", quiet=1)  # as installing does
    bare = [timed("-c", BARE) for _ in range(15)]
    unit, bare_memory = median(seconds for seconds, _ in bare), int(bare[-1][1])
    print(f"B = {unit * 1000:.0f} ms and {bare_memory / 1024:.0f} MB\n")
    sizes = []
    for size in SIZES.values():
        sizes.append(measure_size(folder, *size))
        shutil.rmtree(folder / "data")
    print("| What | Usual | Target | Ten times | Target |\n|---|---|---|---|---|")
    for what, targets in TARGETS.items():
        cells = (
            f"{cell(size[what], unit, target)} | {f'{target:.2g} B' if target else ''}"
            for size, target in zip(sizes, targets, strict=True)
        )
        print(f"| {what} | {' | '.join(cells)} |")
    memory = (
        f"{s['memory'] / 1024:.0f} MB, {s['memory'] / bare_memory:.2f} times | {t} times"
        for s, t in zip(sizes, (2.5, 4), strict=True)
    )
    print(f"| Peak memory | {' | '.join(memory)} |")
    idle = (f"{size['idle'] * 1000:.1f} ms | none" for size in sizes)
    print(f"| Processor time in 3 idle seconds | {' | '.join(idle)} |")
    crowd, ambush = folder / "crowd.encounter", folder / "ambush.encounter"
    encounter_file.write(crowd, long_fight(DW, combatants=1000, entries=1))
    removing = json.loads(timed("-m", "tests.benchmarks.in_window", "remove_crowd", crowd)[1])["remove"]
    print(f"| Del, with 998 of 1,000 selected | {cell(removing, unit, None)} | | | |")
    timed("-m", "gmtracker", "import", AMBUSH_ROSTER, "-o", ambush)
    whole = median(timed("-m", "gmtracker", "forecast", ambush)[0] for _ in range(3))
    first = json.loads(timed("-m", "tests.benchmarks.in_window", "forecast", ambush)[1])["first figures"]
    print(f"| Forecast, whole command | {cell(whole, unit, 25)} | 25 B | | |")
    print(f"| Forecast, first figures in the window | {cell(first, unit, 5)} | 5 B | | |")
    print("\n" + timed("-m", "tests.benchmarks.long_campaign")[1])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir=Path.home()) as scratch:  # a real disk, since /tmp may be in memory
        main(Path(scratch))
