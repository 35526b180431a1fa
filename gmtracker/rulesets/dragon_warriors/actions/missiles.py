"""What a shot starts from, and what range and circumstances do to it."""

from typing import Literal

from gmtracker.core.model.values.explained import Explained, explain
from gmtracker.rulesets.dragon_warriors import scores
from gmtracker.rulesets.dragon_warriors.options import Options
from gmtracker.rulesets.dragon_warriors.sheet import Combatant

Range = Literal["short", "medium", "long"]
RANGES: dict[str, dict[Range, int]] = {  # by the `missiles` option
    "defence": {"short": 7, "medium": 4, "long": 0},
    "attack": {"short": 0, "medium": -3, "long": -7},
}
SHOT_MODIFIERS = {"small or crouching": -2, "moving slowly": -2, "moving fast": -4, "poor light": -3}


def aim(shooter: Combatant, options: Options, reach: Range) -> Explained:
    label = "own DEFENCE" if options.missiles == "defence" else "ATTACK"
    score = scores.score(shooter, options, options.missiles, with_shield=False).value
    return explain("To hit", (label, score)).plus((f"{reach} range", RANGES[options.missiles][reach]))
