"""Nothing that is typed is dropped, joined or lost."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from tests.helpers import DOS, DW, KNIGHT, ORC, SN


@pytest.fixture
def gm(fight):
    return fight(DW, Balin=KNIGHT, Orc=ORC)


@pytest.mark.parametrize("typed", ["1.5", "1,5", "1 5", "1d6", "1a5", "--2"])
def test_a_modifier_that_is_no_number_stays_and_holds_up_the_attack(gm, typed):
    gm.press("A")
    gm.fill(modifier=typed)
    gm.press("Return", "Return")
    assert gm.field("modifier").text() == typed and not gm.history.done
    assert f"Modifier must be a whole number, not “{typed}”" in gm.shown()


def test_a_fraction_is_no_initiative(fight):
    gm = fight(SN, Tam={"side": "party"})
    gm.press("I")
    gm.type("12.5")
    gm.click("Apply")
    assert "not “12.5”" in gm.shown() and not gm.history.done


def test_armour_by_location_keeps_a_slip_in_view(fight):
    gm = fight(DOS, Ork={})
    gm.press("E")
    gm.field("armour").findChildren(type(gm.field("wounds")))[1].setFocus()
    gm.press("Ctrl+A")
    gm.type("4/2")
    gm.click("OK")
    assert "Armour must be a whole number, not “4/2”" in gm.shown() and not gm.history.done


def test_keys_that_are_not_digits_never_lead_to_a_random_roll(gm):
    gm.press("A")
    for key, text in ((Qt.Key.Key_Ampersand, "&"), (Qt.Key.Key_Eacute, "é")):  # 1 and 2, unshifted, on AZERTY
        event = QKeyEvent(QEvent.Type.KeyPress, key, Qt.KeyboardModifier.NoModifier, text)
        QApplication.sendEvent(QApplication.focusWidget(), event)
    assert "Type what the d20 shows" in gm.shown()
    gm.press("Return")
    gm.click("Roll")
    assert gm.field("hit").text() == "&é" and not gm.dialog.resolved


def test_health_dice_are_rolled_for_each_copy_and_logged(gm):
    gm.press("Shift+Q")
    gm.type("Wight")
    gm.fill(side="Foes", count=6, strength="1d6+5")
    gm.press("Return")
    rolled = [gm.who(f"Wight {number}").sheet.strength for number in range(1, 7)]
    assert all(6 <= strength <= 11 for strength in rolled) and len(set(rolled)) > 1
    assert f"Full health of Wight 2 is {rolled[1]}: d6+5 rolled {rolled[1] - 5} + 5" in gm.log()
    gm.select("Wight 1")
    gm.press("E")
    assert gm.field("strength").text() == str(rolled[0])
    gm.fill(strength="d4+40")
    gm.press("Return")
    assert 41 <= gm.who("Wight 1").sheet.strength <= 44
    gm.press("E")
    gm.fill(strength=7)
    gm.press("Return", "Ctrl+D")
    assert gm.who("Wight 7").sheet.strength == 7


@pytest.mark.parametrize(
    ("field", "typed", "cause"), [("strength", "99d20", "more than 999"), ("reflexes", "3d6", "whole number")]
)
def test_dice_that_cannot_be_used_are_refused(gm, field, typed, cause):
    gm.press("E")
    gm.fill(**{field: typed})
    gm.press("Return")
    assert cause in gm.shown() and gm.field(field).text() == typed


def test_escape_asks_before_it_loses_a_typed_sheet(gm):
    gm.press("Shift+Q", "Esc")
    assert gm.dialog is None
    gm.press("Shift+Q")
    gm.type("Aelric")
    gm.press("Esc")
    assert "Discard what you typed?" in gm.shown()
    gm.press("Esc")
    assert gm.field("name").text() == "Aelric"
    gm.click("Cancel")
    gm.click("Discard")
    assert gm.dialog is None and len(gm.names()) == 2


@pytest.mark.parametrize(("skill", "needs"), [("Agility", 35), ("ws", 41), ("dodge", 35)])
def test_a_test_reads_its_score_from_the_sheet(fight, skill, needs):
    gm = fight(DOS, Scout={"agility": 35, "weapon_skill": 41})
    gm.press("K")
    gm.fill(skill=skill)
    assert f"Needs {needs} or less" in gm.shown()
    gm.fill(skill="Awareness")
    assert "Needs" not in gm.shown() and "Type the score" in gm.shown()
