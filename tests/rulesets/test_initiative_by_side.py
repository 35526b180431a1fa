"""However a set-up comes to go by side, each side has one roll of its own."""

from msgspec.structs import replace

from gmtracker.core.actions.edits import ChangeSide, SetOptions
from tests.campaign.table import Table
from tests.helpers import SN, do, fight_of


def totals(fight):
    return {who.name: who.initiative for who in fight.everyone()}


def test_changing_the_option_or_a_side_in_the_set_up():
    history = fight_of(SN, Ada={"side": "party", "initiative": 19}, Orc={"initiative": 3}, Imp={"initiative": 12})
    by_side = SetOptions(replace(history.fight.options, initiative="by_side"))
    assert totals(do(history, by_side, initiative=[2, 5])) == {"Orc": 5, "Imp": 5, "Ada": 2}
    assert totals(do(history, ChangeSide("Imp", "party"))) == {"Orc": 5, "Imp": 2, "Ada": 2}


def test_an_encounter_that_was_prepared_before_the_campaign_took_the_option():
    table = Table(SN)
    table.prepare("First", Ada={"side": "party"})
    later = table.prepare("Later", Orc={"initiative": 17}, Imp={"initiative": 9})
    table.camp()
    table.do(SetOptions(replace(table.fight.options, initiative="by_side")))
    table.show(later)
    table.session.close()
    found = totals(table.fight)
    assert found["Orc"] == found["Imp"] != found["Ada"] and max(found.values()) <= 6
