"""Release 1's window wrote the samples: Hero has 12 critical damage, Cultist 69 and Zealot 1, and all fought on."""

import shutil
from pathlib import Path

import pytest

from gmtracker import rulesets
from gmtracker.storage import encounter_file, settings
from tests.campaign.table import Table, stored_party
from tests.helpers import DOS

SAMPLES = Path(__file__).parent / "version1"


def test_nobody_in_a_fight_is_down_or_dead_at_any_point_of_its_history():
    history = encounter_file.read(SAMPLES / "critical-damage.encounter")[0]
    assert [history.fight.status(who) for who in history.fight.everyone()] == ["critical"] * 3
    while history.done:
        history.undo()
        assert not any(history.fight.is_down(who) for who in history.fight.everyone())


def test_remembered_options_keep_their_meaning(data_folder):
    data_folder.mkdir(exist_ok=True)
    shutil.copy(SAMPLES / "settings.json", data_folder)
    options = settings.load().options_for(rulesets.find(DOS))
    assert (options.time, options.drop, options.death) == ("narrative", "nobody", "gm")


@pytest.mark.parametrize("stored", [["library.db"], ["library.db", "settings.json"]])
def test_a_member_of_a_party_comes_to_the_campaign_and_its_next_fight_alive(data_folder, stored):
    data_folder.mkdir(exist_ok=True)
    for name in stored:
        shutil.copy(SAMPLES / name, data_folder)
    table = Table(DOS)
    camp = stored_party(ruleset=DOS)
    table.prepare(Orc={})
    table.session.close()
    assert camp["Hero"].state.lost == 22
    assert (camp.status(camp["Hero"]), table.fight.status(table.fight["Hero"])) == ("critical", "critical")
