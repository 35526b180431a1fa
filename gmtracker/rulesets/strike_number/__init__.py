"""Strike Number: a small fan-written d20 method."""

from gmtracker.core.forms.asker import Asker
from gmtracker.core.forms.form import Form
from gmtracker.core.model.dice import D20
from gmtracker.core.model.explained import Explained
from gmtracker.core.model.limits import MAX_COUNT
from gmtracker.core.ruleset import InitiativeRoll, Ruleset, add_loss, reduce_loss
from gmtracker.core.text.display import (
    Cell,
    Column,
    Upcoming,
    condition_chips,
    health_cell,
    initiative_cell,
    score_cell,
)
from gmtracker.rulesets.strike_number import attack
from gmtracker.rulesets.strike_number.sheet import (
    SCORES,
    Combatant,
    Encounter,
    Options,
    Sheet,
    State,
    health,
    hit_points,
    score,
    status,
)


def _cells(fight: Encounter, who: Combatant) -> list[Cell]:
    return [
        initiative_cell(who),
        health_cell(hit_points(who), who.sheet.hit_points, "Down at 0 or less."),
        *(score_cell(score(who, key), getattr(who.sheet, key)) for key in SCORES),
        condition_chips(fight, who),
    ]


def _explain(who: Combatant) -> list[Explained]:
    return [hit_points(who), *(score(who, key) for key in SCORES)]


def _correct(ask: Asker, who: Combatant) -> State:
    current, full = health(who)
    return State(full - ask.number("lost", "Current hit points", current, full - MAX_COUNT, full, scope=who.id, span=2))


RULES = Ruleset(
    id="strike-number",
    title="Strike Number",
    sheet_type=Sheet,
    state_type=State,
    options_type=Options,
    health_field="hit_points",
    status=status,
    is_down=lambda who: status(who) != "up",
    hindrance=lambda who: "" if status(who) == "up" else status(who),
    takes_turn=lambda who: status(who) == "up",
    health=health,
    harm=add_loss,
    mend=reduce_loss,
    initiative_roll=InitiativeRoll(D20, lambda who: ("bonus", who.sheet.initiative_bonus)),
    carry=lambda who, rested: who.state,
    health_label="Hit points",
    statuses={
        "down": "At 0 hit points or less: no turn. Whether they are dead is your call.",
        "dead": "Declared dead.",
    },
    conditions={},
    scores=SCORES,
    wording=attack.WORDING,
    columns=(
        Column("Initiative", "number", 10),
        Column("Hit points", "gauge", 16),
        Column("Strike Number", "number", 14),
        Column("Protective Rating", "number", 16),
        Column("Conditions", "chips", 20),
    ),
    cells=_cells,
    explain=_explain,
    readings=lambda who: {explained.label: explained.value for explained in _explain(who)},
    describe=lambda sheet: ", ".join(map(str, sheet.weapons)),
    coming_up=lambda fight, who: [Upcoming(f"{health(who)[0]} more damage puts them down.")] * (status(who) == "up"),
    forms=(Form("attack", "Attack", attack.attack_form, "act", "A", toolbar=True, takes_turn=True),),
    correct=_correct,
    tactic=attack.tactic,
    left_out=lambda who: [] if who.sheet.weapons else [f"{who.name} has no weapon and never attacks"],
)
