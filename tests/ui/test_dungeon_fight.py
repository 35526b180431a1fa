"""Strike Number in the window: blasts, morale, and initiative that is rolled anew."""

import pytest

from tests.helpers import SN

HERO = {"side": "party", "initiative": 15, "weapons": [{"name": "sword", "damage": "d8"}]}
GOBLIN = {"initiative": 5, "hit_points": 30, "save": 8, "morale": 7, "weapons": [{"name": "knife", "damage": "d4"}]}


def test_a_blast_has_one_damage_roll_and_a_save_each(fight):
    gm = fight(SN, Hero=HERO, Gob=GOBLIN, Hob=GOBLIN)
    gm.select("Gob", "Hob")
    gm.press("B")
    gm.type("3d6")
    gm.press("Return")
    gm.roll(11, 9, 8)
    gm.press("Return")
    assert (gm.who("Gob").state.lost, gm.who("Hob").state.lost) == (11, 5)


@pytest.mark.parametrize(
    ("keys", "presence"), [(["Return"], "fled"), (["Right", "Return"], "surrendered"), (["Escape"], "present")]
)
def test_those_of_a_side_who_fail_morale_are_offered_flight_or_surrender(fight, keys, presence):
    gm = fight(SN, Hero=HERO, Gob=GOBLIN, Hob=GOBLIN, Statue=GOBLIN | {"traits": [{"name": "stone", "helpless": True}]})
    gm.press("R")
    gm.roll(8, 7)
    gm.press("Return", *keys)
    assert (gm.who("Gob").presence, gm.who("Hob").presence, gm.dialog) == (presence, "present", None)


def test_one_roll_for_a_side_that_holds_offers_nothing(fight):
    gm = fight(SN, Hero=HERO, Gob=GOBLIN, Hob=GOBLIN)
    gm.press("R")
    gm.fill(shared=True)
    gm.press("Return")
    gm.roll(7)
    gm.press("Return")
    assert "Gob and Hob stand firm." in gm.log() and not gm.dialog


@pytest.mark.parametrize("method", ["each_round", "by_side"])
def test_the_rounds_end_asks_for_the_partys_initiative_alone(fight, method):
    gm = fight(SN, {"initiative": method}, Hero=HERO | {"hit_points": 50}, Gob=GOBLIN)
    gm.press("A", "Return", "N", "A", "Return", "N")
    assert gm.dialog.dice_rows.focused().request.roller == "Hero"
    gm.roll(6)
    assert gm.dialog.resolved
    gm.press("N")
    assert (gm.fight.round, gm.who("Hero").initiative, gm.dialog) == (2, 6, None)
