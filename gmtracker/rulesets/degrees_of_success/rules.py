"""Health, status, turns and the round's end under Degrees of Success."""

from gmtracker.core.engine import conditions
from gmtracker.core.engine.step import Rules
from gmtracker.core.model.dice import D10
from gmtracker.core.model.explained import Term
from gmtracker.core.model.status import DEAD, UP, Status
from gmtracker.rulesets.degrees_of_success.sheet import (
    CHANGEABLE,
    Combatant,
    Options,
    Sheet,
    State,
    Step,
    bonus,
    explain_all,
    health,
    status,
    update_state,
)

CONDITIONS = {
    "dazed": "Half actions only: no burst, charge or aim.",
    "stunned": "One free action only, and no reaction. Attacks on them have Advantage.",
    "squeezing": "Shares a box, or stands in part of one: no reaction, and attacks with Disadvantage.",
    "invisible": "Unseen through darkness, blindness or magic: attacks with Advantage, is attacked with Disadvantage.",
    "surprised": "Ambushed: Unaware, and no turn in this round.",
    "flanked": "Attacked from both left and right in this round: attacks on them have Advantage.",
}


class DegreesOfSuccess(Rules[Sheet, State, Options]):
    id = "degrees-of-success"
    title = "Degrees of Success"
    sheet_type = Sheet
    state_type = State
    options_type = Options
    health_field = "wounds"
    scores = CHANGEABLE
    conditions = CONDITIONS
    own_conditions = frozenset({"flanked"})
    initiative_dice = D10
    rank_field = "rank"
    rank_scores = ("weapon_skill", "ballistic_skill", "strength", "toughness", "agility", "wounds")

    def status(self, who: Combatant, options: Options) -> Status:
        return status(who)

    def is_down(self, who: Combatant, options: Options) -> bool:
        return status(who) is not UP

    def hindrance(self, who: Combatant, options: Options) -> str:
        if who.killed:
            return DEAD
        return next((name for name in ("stunned", "surprised") if who.has(name)), "")

    def takes_turn(self, who: Combatant, options: Options) -> bool:
        return not who.killed and not who.has("surprised")

    def health(self, who: Combatant, options: Options) -> tuple[int, int]:
        return health(who)

    def lose_health(self, step: Step, who: str, amount: int) -> None:
        update_state(step, who, lost=step[who].state.lost + amount)

    def restore_health(self, step: Step, who: str, amount: int, by_spell: bool) -> None:
        update_state(step, who, lost=max(0, step[who].state.lost - amount))

    def logged_values(self, who: Combatant, options: Options) -> dict[str, int]:
        return {explained.label: explained.value for explained in explain_all(who)}

    def initiative_bonus(self, who: Combatant, options: Options) -> Term:
        return "Agility bonus", bonus(who.sheet, "agility").value

    def state_for_next_fight(self, who: Combatant, options: Options, rested: bool) -> State:
        return State(who.state.lost)

    def end_round(self, step: Step) -> None:
        for who in step.fight.everyone():
            if who.state.reacted or who.state.attacked_from:
                update_state(step, who.id, reacted=False, attacked_from=())
            for name in ("surprised", "flanked"):
                conditions.remove(step, who.id, name)

    def after_action(self, step: Step) -> None:
        for who in step.combatants.values():
            if who.state.struck_unseen and not who.has("invisible"):
                update_state(step, who.id, struck_unseen=False)
