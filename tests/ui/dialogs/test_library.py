"""Adding to the fight from the library."""

import pytest
from msgspec.structs import replace

from gmtracker import rulesets
from gmtracker.library import library
from tests.helpers import DW, ORC

RULES = rulesets.find(DW)
NAMES = ("Grak", "Grak, the Bold", "Grak, 2 heads")


@pytest.fixture
def gm(fight):
    library.store(RULES, [replace(library.bestiary(RULES)[0], name=name, notes=f"Is {name}") for name in NAMES])
    gm = fight(DW, Orc=ORC)
    gm.press("Ctrl+L")
    return gm


def added(gm):
    return {who.name: who.notes for who in gm.fight.everyone() if who.name != "Orc"}


def test_add_takes_a_name_with_a_comma_as_one_name(gm):
    gm.type("bold")
    gm.click("Add to the fight")
    gm.click("Add")
    assert gm.dialog is None and added(gm) == {"Grak, the Bold": "Is Grak, the Bold"}


def test_add_takes_each_of_several_selected(gm):
    gm.type("grak")
    gm.dialog.results.setFocus()
    gm.press("Ctrl+A")
    gm.click("Add to the fight")
    gm.click("Add")
    assert added(gm) == {name: f"Is {name}" for name in NAMES}


def test_add_refuses_a_weapon(gm):
    gm.dialog.category.setFocus()
    gm.press("Down", "Down", "Down")
    gm.click("Add to the fight")
    assert "A weapon is added in a combatant's editor" in gm.shown() and not gm.history.done
