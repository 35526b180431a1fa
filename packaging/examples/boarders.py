"""Boarders on deck nine."""

from typing import Any

from examples.table import Table


def play(seed: int = 3) -> Table:
    table = Table("degrees-of-success", "Boarders on deck nine", seed)
    table.fill("condition", ["Hull stalker"], name="invisible", length="rounds", rounds=2)
    plans: dict[tuple[int, str], dict[str, Any]] = {
        (1, "Sergeant Okoro"): {"target": "void-pirate-1", "mode": "semi", "boxes": 6},
        (1, "Captain Ysolde"): {"target": "void-pirate-2", "boxes": 4},
        (1, "Void pirate 1"): {"target": "sergeant-okoro", "boxes": 6},
        (1, "Hull stalker"): {"target": "captain-ysolde", "side": "rear"},
    }
    table.play(2, "Sergeant Okoro", plans)
    return table
