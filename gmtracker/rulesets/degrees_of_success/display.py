"""How a Degrees of Success combatant is shown."""

from gmtracker.core.model.explained import Explained, explain
from gmtracker.core.text.display import (
    Cell,
    Chip,
    Column,
    Upcoming,
    condition_chips,
    health_cell,
    initiative_cell,
    score_cell,
)
from gmtracker.rulesets.degrees_of_success.attack import unaware_of_all
from gmtracker.rulesets.degrees_of_success.sheet import (
    LOCATIONS,
    SCORES,
    Combatant,
    Encounter,
    armour_at,
    bonus,
    critical_damage,
    health,
    score,
    status,
    wounds,
)

COLUMNS = (
    Column("Init", "number", 5, "Initiative"),
    Column("Wounds", "gauge", 12),
    Column("Crit", "number", 5, "Critical damage"),
    Column("WS", "number", 5.5, "Weapon Skill"),
    Column("BS", "number", 5.5, "Ballistic Skill"),
    Column("Dodge", "number", 7),
    Column("TB", "number", 4, "Toughness bonus"),
    Column("Armour", "number", 8),
    Column("Conditions", "chips", 24),
)
STATUSES = {
    "critical": "Has critical damage: look up the effect in the rulebook, and say when they are dead.",
    "dead": "Declared dead.",
}
CONDITIONS = {
    "dazed": "Half actions only: no burst, charge or aim.",
    "stunned": "One free action only, and no reaction. Attacks on them have Advantage.",
    "squeezing": "Shares a box, or stands in part of one: no reaction, and attacks with Disadvantage.",
    "invisible": "Unseen through darkness, blindness or magic: attacks with Advantage, is attacked with Disadvantage.",
    "surprised": "Ambushed: Unaware, and no turn in this round.",
    "flanked": "Attacked from both left and right in this round: attacks on them have Advantage.",
}


def _critical(who: Combatant) -> Explained:
    return explain("Critical damage", ("Damage past their Wounds", critical_damage(who)))


def _armour_cell(who: Combatant) -> Cell:
    points = {label: armour_at(who.sheet, location) for location, label in LOCATIONS.items()}
    low, high = min(points.values()), max(points.values())
    remark = "Armour: " + ", ".join(f"{label.lower()} {value}" for label, value in points.items()) + "."
    return Cell(str(high) if low == high else f"{low}–{high}", remark=remark)


def _chips(fight: Encounter, who: Combatant) -> list[Chip]:
    chips = [Chip(f"Jammed: {name}", "warn", "It cannot fire until the jam is cleared.") for name in who.state.jammed]
    if (why := unaware_of_all(fight, who)) and who.presence == "present" and fight.phase != "ended":
        chips.append(Chip("Unaware", "warn", f"No reaction, and attacks on them have Advantage ({why}).", "Unaware"))
    if who.state.reacted:
        chips.append(Chip("Reacted", "faint", "Has used this round's dodge or parry.", "Reacted"))
    return chips


def cells(fight: Encounter, who: Combatant) -> list[Cell]:
    toughness = bonus(who.sheet, "toughness")
    return [
        initiative_cell(who),
        health_cell(wounds(who), who.sheet.wounds, "Damage past 0 is critical damage."),
        Cell(str(critical_damage(who) or ""), explained=_critical(who)),
        *(score_cell(current := score(who, key), current.terms[0][1]) for key in SCORES),
        score_cell(toughness, toughness.value),
        _armour_cell(who),
        condition_chips(fight, who, *_chips(fight, who)),
    ]


def explain_all(who: Combatant) -> list[Explained]:
    bonuses = (bonus(who.sheet, name) for name in ("strength", "toughness", "agility"))
    return [wounds(who), _critical(who), *(score(who, key) for key in SCORES), *bonuses]


def coming_up(fight: Encounter, who: Combatant) -> list[Upcoming]:
    lines = [f"{name.capitalize()} ends with this round." for name in ("surprised", "flanked") if who.has(name)]
    if len(who.state.attacked_from) == 1:
        lines.append(f"Attacked from the {who.state.attacked_from[0]}: one from the other side flanks them.")
    lines += [f"{health(who)[0] + 1} more damage is critical."] * (status(who) == "up")
    return [Upcoming(line) for line in lines]


def turn_reminders(who: Combatant) -> list[str]:
    lines = [f"{name.capitalize()}: {CONDITIONS[name]}" for name in ("stunned", "dazed") if who.has(name)]
    if critical_damage(who):
        lines.append(f"Critical damage {critical_damage(who)}: see the rulebook for its effect.")
    return lines + [f"The {name} is jammed." for name in who.state.jammed]
