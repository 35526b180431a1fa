"""How a Strike Number combatant is shown."""

from collections.abc import Sequence

from gmtracker.core.model.explained import Explained
from gmtracker.core.model.status import DEAD, DOWN
from gmtracker.core.text.display import (
    Cell,
    Column,
    Display,
    Upcoming,
    condition_chips,
    health_gauge,
    initiative_cell,
    score_cell,
)
from gmtracker.rulesets.strike_number.sheet import (
    SCORES,
    Combatant,
    Encounter,
    Options,
    Sheet,
    State,
    explain_all,
    health,
    hit_points,
    score,
)

_COLUMNS = (
    Column("Initiative", "number", 10),
    Column("Hit points", "gauge", 16),
    Column("Strike Number", "number", 14),
    Column("Protective Rating", "number", 16),
    Column("Conditions", "chips", 20),
)
_STATUSES = {DOWN: "At 0 hit points or less: no turn. Whether they are dead is your call.", DEAD: "Declared dead."}


class StrikeNumberDisplay(Display[Sheet, State, Options]):
    def health_label(self, options: Options) -> str:
        return "Hit points"

    def health_cell(self, who: Combatant, options: Options) -> Cell:
        return health_gauge(hit_points(who), who.sheet.hit_points, "Down at 0 or less.")

    def columns(self, options: Options) -> Sequence[Column]:
        return _COLUMNS

    def cells(self, fight: Encounter, who: Combatant) -> list[Cell]:
        return [
            initiative_cell(who),
            self.health_cell(who, fight.options),
            *(score_cell(score(who, key), getattr(who.sheet, key)) for key in SCORES),
            condition_chips(fight, who, _STATUSES),
        ]

    def explain(self, who: Combatant, options: Options) -> list[Explained]:
        return explain_all(who)

    def coming_up(self, fight: Encounter, who: Combatant) -> list[Upcoming]:
        return [] if fight.is_down(who) else [Upcoming(f"{health(who)[0]} more damage puts them down.")]
