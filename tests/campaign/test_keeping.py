"""Several campaigns, two windows, backups, export and the command line."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from gmtracker import cli
from gmtracker.campaign import shelf
from gmtracker.core.actions import edits
from gmtracker.core.actions.downtime import Experience
from gmtracker.core.actions.health import DealDamage, Kill
from gmtracker.core.actions.turn_order import EndFight
from gmtracker.core.model.limits import Refused
from gmtracker.session import campaigns
from gmtracker.storage import campaign_file, news
from gmtracker.storage.refusals import Damaged, Foreign, TooNew
from tests.campaign.table import Table, stored_party
from tests.helpers import DW, EXAMPLES, ORC, same_history


def sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def test_a_second_window_can_look_and_writes_once_the_first_has_gone(table):
    table.do(DealDamage("Ann", 3))
    second = Table()
    assert second.health("Ann") == 7
    with pytest.raises(Refused, match="another window"):
        second.do(DealDamage("Ann", 1))
    table.session.close()
    campaigns.switch(second.session, second.campaign.store.id)
    second.do(DealDamage("Ann", 1))
    second.session.close()
    assert stored_party()["Ann"].state.lost == 4


DAMAGE = {
    "rubbish": lambda path: path.write_bytes(b"rubbish" * 999),
    "emptied": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:6000]),
    "a broken entry": lambda path: sql(path, "UPDATE journal SET data = x'7b' WHERE move = 'add'"),
    "missing": lambda path: path.unlink(),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_campaign_is_restored_and_that_is_said(table, damage):
    table.do(DealDamage("Ann", 3))
    table.session.close()
    DAMAGE[damage](table.campaign.store.file)
    with news.collected() as messages:
        table.restart()
    (message,) = messages
    assert "has been restored" in message and table.health("Ann") == 7


def test_a_newer_campaign_is_named_and_left_alone(table):
    table.session.close()
    sql(file := table.campaign.store.file, "PRAGMA user_version = 99")
    before = file.read_bytes()
    with news.collected() as messages:
        table.restart()
    assert "newer GM Tracker" in messages[0] and table.campaign is None and file.read_bytes() == before


def test_a_campaign_whose_folder_is_cleaned_out_is_written_again(table, data_folder):
    table.do(DealDamage("Ann", 1))
    table.restart()
    shutil.rmtree(data_folder)
    table.do(DealDamage("Ann", 2))
    assert stored_party()["Ann"].state.lost == 3


def test_an_export_imports_whole_under_a_name_of_its_own(table, tmp_path):
    table.do(DealDamage("Ann", 3), EndFight())
    table.prepare("Second", Wolf=ORC)
    campaigns.export(table.session, path := tmp_path / "ours.campaign")
    original = table.campaign.contents()
    table.open(path)
    assert table.fight.party == "The party 2" and table.titles() == (["Camp", "First"], ["Second"])
    table.session.undo()
    for before, after in zip(original.chapters, table.campaign.contents().chapters, strict=True):
        assert (before[1].fight, before[1].done) == (after[1].fight, after[1].done)


def test_deleting_keeps_a_copy_and_is_not_taken_for_damage(table):
    table.do(DealDamage("Ann", 3))
    played = table.session.history
    kept = campaigns.delete(table.session)
    with news.collected() as messages:
        assert shelf.headers() == {} and not messages
    table.open(kept)
    assert same_history(table.session.history, played)


def test_bad_campaign_files_are_told_apart(table, tmp_path):
    campaigns.export(table.session, path := tmp_path / "ours.campaign")
    good = path.read_bytes()
    newer = good.replace(b'"version":2', b'"version":99', 1)
    for data, refusal in ((good[:-9], Damaged), (newer, TooNew), (EXAMPLES[DW].read_bytes(), Foreign)):
        path.write_bytes(data)
        with pytest.raises(refusal, match="cannot be imported"):
            campaign_file.read(path)


def test_two_campaigns_cannot_have_one_name(table):
    table.prepare(party="The Crows")
    with pytest.raises(Refused, match="Another campaign"):
        table.do(edits.Retitle("Next", "the party"))


def test_the_command_reads_the_party_while_a_window_writes_it(table, capsys, tmp_path):
    table.do(DealDamage("Ann", 3), Experience("Ann", 5), Kill("Maud"))
    assert cli.main(["party", "--name", "the party", "--ruleset", DW, "--json"]) == 0
    members = [
        {"name": "Ann", "health": 7, "full_health": 10, "experience": 5, "dead": False},
        {"name": "Maud", "health": 15, "full_health": 15, "experience": 0, "dead": True},
    ]
    assert json.loads(capsys.readouterr().out) == [{"name": "The party", "ruleset": DW, "members": members}]
    assert cli.main(["party"]) == 0 and "Maud" in capsys.readouterr().out
    assert cli.main(["party", "--name", "Nobody", "-o", str(out := tmp_path / "party.md")]) == 1
    assert "no campaign is called “Nobody”" in capsys.readouterr().err and not out.exists()
