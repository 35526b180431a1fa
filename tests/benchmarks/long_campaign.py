"""Compares a campaign of 200 fights with one of a single fight, taking turns so that a busy machine slows both.

python -m tests.benchmarks.long_campaign
"""

import json
import os
import tempfile
from pathlib import Path
from statistics import median

from msgspec.structs import replace

from gmtracker.campaign.campaign import Campaign
from gmtracker.campaign.scenes import info_of
from gmtracker.core.engine.history import History
from gmtracker.core.model.encounter import new_id
from gmtracker.storage.campaign_file import Contents
from tests.benchmarks.run import START, long_fight, timed
from tests.helpers import DW

FIGHTS = (1, 200)
_STARTS, _RUNS_OF_KEYS = 11, 3


def _use(folder, fights):
    os.environ["GMTRACKER_DATA"] = str(folder / f"campaign of {fights}")


def _write_campaign(played, fights):
    chapters = []
    for number in range(1, fights + 1):
        fight = replace(played.fight, id=new_id(), phase="fighting" if number == fights else "ended")
        chapters.append((info_of(fight), History(fight, played.done)))
    campaign = Campaign.create(Contents(chapters, []))
    campaign.commit(campaign.last)
    campaign.store.close()


def _key_press():
    return json.loads(timed("-m", "tests.benchmarks.in_window", "campaign_keys")[1])["key"]


def compare(folder):
    played = long_fight(DW, combatants=12, entries=150)
    for fights in FIGHTS:
        _use(folder, fights)
        _write_campaign(played, fights)
    print("| In a campaign | Of 1 fight | Of 200 | Difference | Target |\n|---|---|---|---|---|")
    measurements = (("Start", _STARTS, lambda: timed("-c", START)[0]), ("Key press", _RUNS_OF_KEYS, _key_press))
    for what, runs, measure in measurements:
        seconds = {fights: [] for fights in FIGHTS}
        for _ in range(runs):
            for fights in FIGHTS:
                _use(folder, fights)
                seconds[fights].append(measure())
        one, many = (median(seconds[fights]) for fights in FIGHTS)
        print(f"| {what} | {one * 1000:.1f} ms | {many * 1000:.1f} ms | {many / one - 1:+.0%} | within 10% |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir=Path.home()) as scratch:
        compare(Path(scratch))
