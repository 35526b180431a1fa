"""Kills the real process at random moments, in play and while it saves. GMTRACKER_KILLS says how often."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from random import Random

import pytest

from gmtracker.storage import encounter_file, news, open_fight
from tests.crash_player import digest
from tests.helpers import EXAMPLES, RULESET_IDS


@pytest.mark.parametrize("seed", range(int(os.environ.get("GMTRACKER_KILLS", "6"))))
def test_every_shown_action_is_found_again(seed, tmp_path):
    random = Random(seed)
    path = shutil.copy(EXAMPLES[RULESET_IDS[seed % 3]], tmp_path / "fight.encounter")
    command = [sys.executable, "-m", "tests.crash_player", path, str(seed)]
    with subprocess.Popen(command, cwd=Path(__file__).parent.parent, stdout=subprocess.PIPE, text=True) as player:
        reports = [player.stdout.readline() for _ in range(random.randint(2, 25))]
        in_a_save = seed % 2
        while in_a_save and reports[-1] and not reports[-1].endswith("Ctrl+S\n"):
            reports.append(player.stdout.readline())
        time.sleep(random.uniform(0, 0.004 if in_a_save else 0.05))
        assert player.poll() is None
        player.kill()
        reports += player.stdout.readlines()
    shown, shown_digest, key_in_flight = [report for report in reports if report.endswith("\n")][-1].split()

    encounter_file.read(path)  # the GM's own file is whole
    with news.collected() as problems:
        recovered = open_fight.resume(path if seed % 4 < 2 else None)
    recovered.close(keep_copy=True)
    done = recovered.history.done
    if key_in_flight == "Ctrl+Z" and len(done) < int(shown):
        done = [*done, recovered.history.undone[-1]]
    assert not problems and len(done) - int(shown) in (0, 1) and digest(done[: int(shown)]) == shown_digest
