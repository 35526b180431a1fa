"""Boarders on deck nine: a firefight with cover, full automatic fire, a grenade and a psyker."""

from examples.table import Table
from gmtracker.core.actions.turn_order import NextTurn


def play() -> Table:
    table = Table("degrees-of-success", "Boarders on deck nine", 3)
    table.type_dice(hit=[58, 37])
    table.fill("attack", target="captain-ysolde", boxes=8, cover=2)
    table.do(NextTurn())
    for number, target, rolls in (
        (1, "sergeant-okoro", [71, 43]),
        (2, "sergeant-okoro", [66, 82]),
        (3, "captain-ysolde", [90, 61]),
        (4, "seer-anselm", [77, 52]),
        (5, "sergeant-okoro", [59, 88]),
    ):
        table.type_dice(hit=rolls)
        table.fill("attack", target=target, boxes=6 + number // 2, cover=2)
        table.do(NextTurn())
    table.type_dice(hit=[44])
    table.fill("attack", target="void-pirate-1", mode="full", boxes=6, cover=4, spread=True, also=["void-pirate-2"])
    table.do(NextTurn())
    table.type_dice(test=[17], reaction=[28, 64])
    caught = ["Void pirate 2", "Void pirate 3", "Void pirate 4"]
    table.fill("use_power", caught, dodging=["void-pirate-3", "void-pirate-4"])
    table.do(NextTurn())
    table.type_dice(test=[12])
    table.fill("use_power", ["Pirate captain"])
    table.do(NextTurn())
    return table
