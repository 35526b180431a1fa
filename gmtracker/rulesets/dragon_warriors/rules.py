"""What the engine needs of Dragon Warriors."""

from collections.abc import Set

from msgspec.structs import replace

from gmtracker.core.engine.step import Rules
from gmtracker.core.model.explained import Term
from gmtracker.core.model.status import DEAD, Status
from gmtracker.rulesets.dragon_warriors import scores, wounds
from gmtracker.rulesets.dragon_warriors.actions import activities, aftermath, round_end
from gmtracker.rulesets.dragon_warriors.sheet import (
    CHANGEABLE,
    SCORES,
    Combatant,
    Options,
    Sheet,
    State,
    Step,
    update_state,
)

CONDITIONS = {
    "surprised": "No turn in this round, though they keep their DEFENCE.",
    "shocked": "No turn and no DEFENCE in this round; every attack is a critical. Surprised in the next.",
    "prone": "Knocked down. A marker only: clear it when they get up.",
    "stuck": "A weapon is stuck in its victim. Freeing it takes a round.",
}


class DragonWarriors(Rules[Sheet, State, Options]):
    id = "dragon-warriors"
    title = "Dragon Warriors"
    sheet_type = Sheet
    state_type = State
    options_type = Options
    health_field = "strength"
    scores = CHANGEABLE
    conditions = CONDITIONS
    own_conditions = frozenset({"surprised", "shocked", "prone", "stuck"})
    rank_field = "rank"
    thresholds = {2: 30, 3: 60, 4: 90, 5: 130, 6: 200}

    def status(self, who: Combatant, options: Options) -> Status:
        return scores.status(who)

    def hindrance(self, who: Combatant, options: Options) -> str:
        return scores.hindrance(who)

    def decides_death(self, options: Options) -> bool:
        return True

    def health(self, who: Combatant, options: Options) -> tuple[int, int]:
        return scores.health(who)

    def lose_health(self, step: Step, who: str, amount: int) -> None:
        wounds.lose_strength(step, who, amount)

    def restore_health(self, step: Step, who: str, amount: int, by_spell: bool) -> None:
        wounds.regain_strength(step, who, amount, stabilizes=by_spell)

    def initiative(self, who: Combatant, options: Options) -> int:
        return scores.reflexes(who)

    def end_round(self, step: Step) -> None:
        round_end.end_round(step)

    def after_action(self, step: Step) -> None:
        activities.end_what_cannot_go_on(step)

    def on_leaving(self, step: Step, leavers: Set[str]) -> None:
        activities.stop_for_leavers(step, leavers)

    def move_remnant(self, step: Step, name: str, victim: str, other: str | None) -> None:
        wounds.move_dose(step, name, victim, other)

    def end_fight(self, step: Step, cut_short: bool, left_behind: Set[str]) -> None:
        aftermath.end_fight(step, cut_short, left_behind)

    def dropped_gear(self, who: Combatant) -> str:
        return aftermath.dropped_gear(who)

    def pass_night(self, step: Step, who: str, rested: bool) -> bool:
        return aftermath.pass_night(step, who, rested)

    def experience_bonus(self, who: Combatant, options: Options) -> Term:
        return "Intelligence", sum(who.sheet.intelligence >= least for least in (6, 9, 13, 16)) - 2

    def state_for_next_fight(self, who: Combatant, options: Options, rested: bool) -> State:
        return aftermath.state_for_next_fight(who, rested)

    def logged_values(self, who: Combatant, options: Options) -> dict[str, int | str]:
        found: dict[str, int | str] = {"Strength": scores.health(who)[0]}
        found["Psychic Talent"] = scores.characteristic(who, "psychic_talent").value
        if scores.status(who) is DEAD:
            return found
        found |= {"Exhaustion": scores.exhaustion(who).value, "Reflexes": scores.reflexes(who)}
        found |= {label: scores.score(who, key).value for key, label in SCORES.items()}
        if who.state.lost:  # a first wound is always unstabilized, which needs no telling
            found["wounds"] = who.state.wounds
        return found

    def undo_wound(self, step: Step, who: str, earlier: State) -> None:
        """A blow that never landed cannot have reopened bandaged wounds."""
        if earlier.wounds == "stabilized" and step[who].state.wounds == "unstabilized":
            update_state(step, who, wounds="stabilized")

    def revived_state(self, who: Combatant, options: Options) -> State:
        state = who.state
        return replace(
            state, lost=min(state.lost, who.sheet.strength), spent=min(state.spent, who.sheet.psychic_talent)
        )
