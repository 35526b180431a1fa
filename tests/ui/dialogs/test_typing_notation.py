"""Names and notation typed into quick add and the sheet editor, and rosters that are pasted."""

from PySide6.QtWidgets import QApplication

from tests.helpers import SN


def paste(gm, text):
    QApplication.clipboard().setText(text)
    gm.press("Ctrl+V")


def test_quick_add_reaches_names_with_commas_and_numbers(fight):
    gm = fight(SN)
    paste(gm, "Name\tHP\nWolf, Ash\t7\n3 Eyes\t4")
    gm.click("Into the library")
    gm.quick_add("2 Wolf, Ash, 3 Eyes, gob")
    assert sorted(gm.names()) == ["3 Eyes", "Goblin", "Wolf, Ash 1", "Wolf, Ash 2"]


def test_a_name_that_was_removed_in_the_set_up_is_free_again(fight):
    gm = fight(SN)
    gm.quick_add("goblin")
    gm.select("Goblin")
    gm.press("Del")
    gm.quick_add("goblin")
    assert gm.names() == ["Goblin"]


def test_several_weapons_typed_at_once(fight):
    gm = fight(SN)
    gm.quick_add("goblin")
    gm.select("Goblin")
    gm.press("E")
    gm.dialog.lists["weapons"].picker.setFocus()
    gm.type("sword +1 (d8+2, +1 to hit); axe (d6)")
    gm.press("Return", "Return")
    assert [str(weapon) for weapon in gm.who("Goblin").sheet.weapons[-2:]] == ["sword +1 (d8+2, +1 to hit)", "axe (d6)"]


def test_bad_cells_are_shown_one_to_a_line(fight):
    gm = fight(SN)
    paste(gm, "Name\tHP\nOrc\tbig\nImp\tsmall")
    assert "\n• row 2, column B" in gm.shown() and "\n• row 3, column B" in gm.shown()


def test_the_preview_shows_health_dice(fight):
    gm = fight(SN)
    paste(gm, "Name\tHP\nOrc\t3d6")
    assert gm.dialog.table.topLevelItem(0).text(2) == "3d6"
