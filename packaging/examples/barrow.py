"""The barrow at Hollin Edge."""

from typing import Any

from examples.table import Table


def play(seed: int = 7) -> Table:
    table = Table(
        "dragon-warriors",
        "The barrow at Hollin Edge",
        seed,
        critical="by_weapon",
        success_margin="damage",
        knockback="by_target_size",
        split_defence=True,
    )
    plans: dict[tuple[int, str], dict[str, Any]] = {
        (1, "Wystan"): {"target": "barrow-wight"},
        (1, "Giant spider"): {"target": "gunhild"},
        (1, "Gunhild"): {"target": "barrow-wight"},
        (1, "Brother Aldous"): {"key": "cast", "spell": "Leaden limbs", "selected": ["Giant spider"]},
        (1, "Barrow wight"): {"key": "cast", "selected": ["Wystan"]},
        (1, "Marsh adder"): {"key": ""},
    }
    table.play(2, "Brother Aldous", plans)
    return table
