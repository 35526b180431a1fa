import pytest

from gmtracker import rulesets
from gmtracker.core.model.limits import Refused
from gmtracker.library import library
from gmtracker.rulesets.dragon_warriors.equipment import read_weapon
from gmtracker.rulesets.dragon_warriors.sheet import Sheet, Weapon, listed_weapons
from tests.helpers import DW


@pytest.mark.parametrize(
    ("text", "sheet", "weapon"),
    [
        ("Sword", Sheet("knight", strength=15), Weapon("sword", "d8", 4, "slashing")),
        ("sword", Sheet("knight", strength=16), Weapon("sword", "d8", 4, "slashing", bonus=1)),
        ("sword", Sheet("knight", strength=19), Weapon("sword", "d8", 4, "slashing", bonus=2)),
        ("sword", Sheet(None, strength=19), Weapon("sword", "d8", 4, "slashing")),
        ("bow", Sheet("knight", strength=19), Weapon("bow", "d6", 4, "piercing", missile=True)),
        ("sword (d8+1, 5)", Sheet("knight", strength=17), Weapon("sword", "d8", 4, "slashing", bonus=1)),
        ("sword (d8, 4)", Sheet("knight", strength=17), Weapon("sword", "d8", 4, "slashing")),
        ("sword (d8+2, 5)", Sheet(), Weapon("sword", "d8+2", 5, "slashing")),
        ("throwing spike (d2+2, 3)", Sheet(), Weapon("throwing spike", "d2+1", 2, "piercing", True, 1)),
        ("spit (d4,1) Piercing missile strong", Sheet(), Weapon("spit", "d4", 1, "piercing", True, poison="strong")),
    ],
)
def test_weapons_as_players_write_them(text, sheet, weapon):
    assert read_weapon(text, sheet, listed_weapons()) == weapon


@pytest.mark.parametrize(
    ("text", "cause"), [("swrod", "not a built-in weapon"), ("bite (d4)", "damage"), ("bite (d4, 4) sharp", "sharp")]
)
def test_bad_weapons_are_refused(text, cause):
    with pytest.raises(Refused, match=cause):
        read_weapon(text, Sheet(), listed_weapons())


def test_the_bestiary_keeps_to_the_professions():
    rules = rulesets.find(DW)
    assert [
        template.name
        for template in library.bestiary(rules)
        if rulesets.of(rules).display.sheet_warnings(template.sheet)
    ] == []
