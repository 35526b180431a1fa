"""Undo in the aftermath."""

from gmtracker.storage import parties
from tests.helpers import DW, KNIGHT


def lost_in_the_record(gm):
    (member,) = parties.members(gm.fight.rules, gm.fight.party)
    return member.state.lost


def test_undo_takes_a_step_out_of_the_record_and_then_reopens_the_fight(fight):
    gm = fight(DW, Balin=KNIGHT)
    gm.select("Balin")
    gm.press("D")
    gm.type("6")
    gm.press("Return", "Ctrl+E")
    gm.click("Heal")
    gm.type("4")
    gm.press("Return")
    assert lost_in_the_record(gm) == 2 and "Balin" in gm.dialog.story.toPlainText()
    gm.click("Undo")
    assert gm.who("Balin").state.lost == 6 and lost_in_the_record(gm) == 6
    assert gm.fight.phase == "ended" and "Balin" not in gm.dialog.story.toPlainText()
    gm.press("Ctrl+Z")
    assert gm.dialog is None and gm.fight.phase != "ended" and gm.who("Balin").state.lost == 6
