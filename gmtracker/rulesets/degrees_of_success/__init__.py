"""Rogue Trader's d100 combat with the fan variant "Damage by Degrees of Success"."""

from gmtracker.core.engine.action import Action
from gmtracker.core.model.dice import D10
from gmtracker.core.ruleset import InitiativeRoll, Ruleset, add_loss, reduce_loss
from gmtracker.rulesets.degrees_of_success import attack, display, forms
from gmtracker.rulesets.degrees_of_success.sheet import (
    SCORES,
    Combatant,
    Encounter,
    Options,
    Sheet,
    State,
    bonus,
    health,
    status,
)
from gmtracker.rulesets.degrees_of_success.wording import WORDING


def _tactic(fight: Encounter, who: Combatant, target: str) -> Action | None:
    if attack.hindrance(who) or status(who) != "up":
        return None
    for weapon in who.sheet.weapons:
        if weapon.name not in who.state.jammed:
            unable = attack.no_reaction(fight, who, fight[target], "front")
            return attack.Attack(who.id, target, weapon.name, reaction=None if unable else "dodge")
    return attack.ClearJam(who.id) if who.sheet.weapons else None


def _left_out(who: Combatant) -> list[str]:
    if not who.sheet.weapons:
        return [f"{who.name} has no weapon and never attacks"]
    return [f"{who.name} fires no bursts"] * any(weapon.semi or weapon.full for weapon in who.sheet.weapons)


RULES = Ruleset(
    id="degrees-of-success",
    title="Degrees of Success",
    sheet_type=Sheet,
    state_type=State,
    options_type=Options,
    health_field="wounds",
    status=status,
    is_down=lambda who: status(who) != "up",
    hindrance=attack.hindrance,
    takes_turn=lambda who: not who.killed and not who.has("surprised"),
    health=health,
    harm=add_loss,
    mend=reduce_loss,
    initiative_roll=InitiativeRoll(D10, lambda who: ("Agility bonus", bonus(who.sheet, "agility").value)),
    end_round=attack.end_round,
    settle=attack.settle,
    carry=lambda who, rested: State(who.state.lost),
    health_label="Wounds",
    down_label="to do critical damage",
    statuses=display.STATUSES,
    conditions=display.CONDITIONS,
    scores=SCORES,
    wording=WORDING,
    columns=display.COLUMNS,
    cells=display.cells,
    explain=display.explain_all,
    readings=lambda who: {explained.label: explained.value for explained in display.explain_all(who)},
    describe=lambda sheet: ", ".join(map(str, sheet.weapons)),
    coming_up=display.coming_up,
    turn_reminders=display.turn_reminders,
    forms=forms.FORMS,
    correct=forms.correct,
    surprise="surprised",
    tactic=_tactic,
    left_out=_left_out,
    forecast_remark="Targets dodge when they can. Nobody aims, charges or gets a range bonus. "
    "Critical damage counts as down.",
)
