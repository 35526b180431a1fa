"""Ambush on the Axbridge road."""

from typing import Any

from examples.table import Table


def play(seed: int = 2657) -> Table:
    table = Table("dragon-warriors", "Ambush on the Axbridge road", seed)
    plans: dict[tuple[int, str], dict[str, Any]] = {
        (1, "Rogue captain"): {"target": "sir-balin"},
        (1, "Maud"): {"key": "cast", "spell": "Ward", "selected": ["Fenric"]},
        (1, "Fenric"): {"target": "rogue-1"},
        (1, "Sir Balin"): {"target": "rogue-captain"},
        (1, "Rogue 1"): {"target": "fenric"},
        (1, "Rogue 2"): {"target": "fenric"},
        (1, "Rogue 3"): {"target": "sir-balin"},
        (2, "Maud"): {"key": "cast", "spell": "Ember dart", "selected": ["Rogue 3"]},
        (3, "Maud"): {"key": "cast", "spell": "Ember dart", "selected": ["Rogue 2"]},
        (4, "Maud"): {"target": "rogue-3"},
    }
    table.play(4, "Fenric", plans)
    return table
