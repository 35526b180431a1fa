"""Health, status and initiative under Strike Number."""

from gmtracker.core.engine.step import Rules
from gmtracker.core.model.dice import D20
from gmtracker.core.model.explained import Term
from gmtracker.core.model.status import DEAD, DOWN, UP, Status
from gmtracker.rulesets.strike_number.sheet import (
    CHANGEABLE,
    Combatant,
    Options,
    Sheet,
    State,
    Step,
    explain_all,
    health,
    update_state,
)


class StrikeNumber(Rules[Sheet, State, Options]):
    id = "strike-number"
    title = "Strike Number"
    sheet_type = Sheet
    state_type = State
    options_type = Options
    health_field = "hit_points"
    scores = CHANGEABLE
    initiative_dice = D20
    rank_field = "level"
    rank_title = "level"
    rank_scores = ("strike_number", "hit_points")

    def status(self, who: Combatant, options: Options) -> Status:
        if who.killed:
            return DEAD
        return DOWN if health(who)[0] <= 0 else UP

    def health(self, who: Combatant, options: Options) -> tuple[int, int]:
        return health(who)

    def lose_health(self, step: Step, who: str, amount: int) -> None:
        update_state(step, who, lost=step[who].state.lost + amount)

    def restore_health(self, step: Step, who: str, amount: int, by_spell: bool) -> None:
        update_state(step, who, lost=max(0, step[who].state.lost - amount))

    def logged_values(self, who: Combatant, options: Options) -> dict[str, int]:
        return {explained.label: explained.value for explained in explain_all(who)}

    def initiative_bonus(self, who: Combatant, options: Options) -> Term:
        return "bonus", who.sheet.initiative_bonus
