"""Goblins at the mill."""

from examples.table import Table


def play(seed: int = 11) -> Table:
    table = Table("strike-number", "Goblins at the mill", seed)
    table.play(2, "Tamsin", {(1, "Ogre"): {"target": "hob"}, (1, "Hob"): {"target": "ogre"}})
    return table
