"""The lair under Cinder Tor: traits, powers, counters and routines. It stops as a plain sword faces a wraith."""

from typing import Any

from examples.table import Table


def play(seed: int = 8) -> Table:
    table = Table("dragon-warriors", "The lair under Cinder Tor", seed)
    table.fill("time_reserves", ["Ghoul"], round=3)
    plans: dict[tuple[int, str], dict[str, Any]] = {
        (1, "Linnet"): {"target": "fire-drake"},
        (1, "Master Quill"): {"key": "cast", "spell": "Rime lance", "selected": ["Fire drake"]},
        (1, "Dame Orla"): {"target": "wraith"},
        (1, "Ketil"): {"target": "troll"},
        (1, "Wraith"): {"target": "dame-orla"},
        (1, "Fire drake"): {"key": "use_power", "selected": ["Dame Orla", "Ketil", "Linnet"]},
        (1, "Troll"): {"target": "ketil"},
        (2, "Linnet"): {"target": "fire-drake"},
        (2, "Master Quill"): {"key": "cast", "spell": "Slumber", "selected": ["Troll"]},
    }
    table.play(2, "Dame Orla", plans)
    return table
