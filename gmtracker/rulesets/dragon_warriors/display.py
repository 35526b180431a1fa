"""How a Dragon Warriors combatant is shown."""

from collections.abc import Sequence

from msgspec.structs import replace

from gmtracker.core.model.explained import Explained
from gmtracker.core.model.facts import Tone
from gmtracker.core.model.formatting import minus, signed
from gmtracker.core.model.status import DEAD, IMMOBILIZED, INCAPACITATED, UP
from gmtracker.core.text.display import (
    Cell,
    Chip,
    Column,
    Display,
    Gauge,
    Upcoming,
    condition_chips,
    health_gauge,
    score_cell,
)
from gmtracker.rulesets.dragon_warriors import scores, wounds
from gmtracker.rulesets.dragon_warriors.actions import round_end
from gmtracker.rulesets.dragon_warriors.actions.activities import BANDAGING_ROUNDS, RESTING_ROUNDS
from gmtracker.rulesets.dragon_warriors.scores import is_caster
from gmtracker.rulesets.dragon_warriors.sheet import Combatant, Encounter, Options, Sheet, State

COLUMNS = (
    Column("Strength", "gauge", 12),
    Column("Reflexes", "number", 8),
    Column("Exhaustion", "gauge", 11),
    Column("ATT", "number", 5, "ATTACK"),
    Column("DEF", "number", 5, "DEFENCE"),
    Column("AF", "number", 4, "Armour Factor"),
    Column("Wounds", "chips", 14),
    Column("Conditions", "chips", 20),
)
STATUSES = {
    DEAD: "Strength or Psychic Talent is below 0, or death was declared.",
    INCAPACITATED: "Strength or Psychic Talent is down to 2 or less: no turn, and no DEFENCE.",
    IMMOBILIZED: "Reflexes is down to 2 or less: no DEFENCE, and they can only cast or rest.",
}
_WOUNDS = {
    "unstabilized": Chip("● Unstabilized", "bad", "Open wounds: they may become infected overnight."),
    "infected": Chip("▲ Infected", "bad", "Each night may cost Strength, Reflexes or Looks for good."),
    "stabilized": Chip("✚ Stabilized", "good", "Mends 1 Strength a night, or 2 after a day's rest."),
}


def _with(who: Combatant, state: State) -> Combatant:
    return replace(who, state=state)


def _if_they_fight(fight: Encounter, who: Combatant) -> Combatant:
    """As they will be when this round ends, if they fight in it."""
    fighting = who if who.state.activity else _with(who, replace(who.state, fought=True))
    return _with(who, round_end.after_round(fighting, fight.options))


def _exhaustion_cell(who: Combatant) -> Cell:
    load, strength = scores.exhaustion(who), max(0, scores.health(who)[0])
    if who.sheet.tireless:
        return Cell("–", explained=load)
    tones: tuple[Tone, ...] = ("faint", "warn", "bad")
    # The bar ends where Reflexes goes to 0, so the mark where it is halved is always in the middle.
    gauge = Gauge(min(1, load.value / (2 * strength)) if strength else 1, tones[scores.fatigue(who)], 0.5)
    remark = f"Above {strength} (the mark) Reflexes is halved; above {2 * strength} it is 0."
    return Cell(str(load.value), f"/ {strength}", gauge=gauge, explained=load, remark=remark)


def _poison_to_come(who: Combatant) -> str:
    doses = (" then ".join(str(dice or "nothing") for dice in wounds.still_to_come(dose)) for dose in who.state.doses)
    return f"Poison still to come, a round at a time: {'; and '.join(doses)}."


def _chips(fight: Encounter, who: Combatant) -> list[Chip]:
    state, chips = who.state, []
    if state.activity == "bandaging":
        patient = fight.combatants.get(state.patient or "")
        meaning = f"Bandaging {patient.name}." if patient else ""
        chips.append(Chip(f"Bandaging {state.activity_rounds}/{BANDAGING_ROUNDS}", "info", meaning))
    elif state.activity in ("picking", "freeing"):
        doing = "Picking a lock" if state.activity == "picking" else "Freeing a weapon"
        chips.append(Chip(doing, public=doing))
    elif state.activity or (scores.status(who) is IMMOBILIZED and state.rounds_fought):
        chips.append(
            Chip(f"Resting {state.rounds_rested}/{RESTING_ROUNDS}", "info", "Ten in a row undo the rounds fought.")
        )
    if state.doses:
        left = max(len(wounds.still_to_come(dose)) for dose in state.doses)
        chips.append(Chip(f"Poisoned · {left}", "bad", _poison_to_come(who), "Poisoned"))
    if scores.status(who) is UP:
        if scores.fatigue(who):
            chips.append(Chip("Tired", "warn", "Exhaustion is above Strength: Reflexes is halved.", "Tired"))
        if fight.phase in ("setup", "fighting") and scores.fatigue(_if_they_fight(fight, who)) > scores.fatigue(who):
            text = "Spent this round" if scores.fatigue(who) else "Tires this round"
            chips.append(
                Chip(text, "warn", "If they fight in this round, Reflexes drops when it ends.", looks_ahead=True)
            )
    if is_caster(who):
        talent = minus(scores.characteristic(who, "psychic_talent").value)
        chips.append(Chip(f"Psychic Talent {talent}/{who.sheet.psychic_talent}", "info", "Spells are paid from it."))
    if state.bonus_due:
        chips.append(Chip("Weapon bonus?", "warn", f"Full Strength is now worth {signed(state.bonus_due)} in melee."))
    return chips


def _rounds(count: int) -> str:
    return "when this round ends" if count <= 1 else f"after {count} more rounds"


def _tiring(fight: Encounter, who: Combatant) -> list[Upcoming]:
    if who.sheet.tireless or who.presence != "present" or round_end.is_resting(who) or scores.status(who) is not UP:
        return []
    rounds = (1 + scores.fatigue(who)) * scores.health(who)[0] - scores.exhaustion(who).value + 1
    then = _with(who, replace(who.state, rounds_fought=who.state.rounds_fought + rounds))
    effect = f"Reflexes {scores.reflexes(then)}, DEFENCE {scores.score(then, 'defence').value}"
    verb = "Immobilized" if scores.status(then) is IMMOBILIZED else "Tires"
    if scores.fatigue(_with(who, round_end.after_round(who, fight.options))) > scores.fatigue(who):
        return [Upcoming(f"{verb} when this round ends: {effect}.", soon=True)]
    return [
        Upcoming(
            f"{verb} after {'one more round' if rounds == 1 else f'{rounds} more rounds'} of fighting: {effect}.",
            soon=rounds == 1,
        )
    ]


def _dangers(who: Combatant) -> list[str]:
    strength, lines = scores.health(who)[0], []
    if scores.is_down(who) or strength <= 0:
        lines.append(f"{strength + 1} more damage kills them.")
    else:
        lines.append(f"{max(1, strength - scores.HELPLESS_AT)} more damage incapacitates them.")
    if wounds.is_open(who):
        lines.append(f"Unbandaged tonight: infected on {who.state.lost} or less on a d20.")
    return lines


class DragonWarriorsDisplay(Display[Sheet, State, Options]):
    dice_labels = {"afflicts": "Which is afflicted", "points": "Points lost", "free": "Pulling it free"}

    def health_label(self, options: Options) -> str:
        return "Strength"

    def health_cell(self, who: Combatant, options: Options) -> Cell:
        strength = scores.characteristic(who, "strength")
        return health_gauge(strength, who.sheet.strength, "Incapacitated at 2 or less; dead below 0.")

    def columns(self, options: Options) -> Sequence[Column]:
        return COLUMNS

    def sheet_warnings(self, sheet: Sheet) -> list[str]:
        return scores.shortfalls(sheet)

    def cells(self, fight: Encounter, who: Combatant) -> list[Cell]:
        sheet = who.sheet
        reflexes = score_cell(scores.characteristic(who, "reflexes"), sheet.reflexes)
        armour = scores.armour(who)
        return [
            self.health_cell(who, fight.options),
            reflexes._replace(suffix=f"/ {sheet.reflexes}") if reflexes.trend else reflexes,
            _exhaustion_cell(who),
            *(score_cell(scores.score(who, key), scores.fresh_score(sheet, key)) for key in ("attack", "defence")),
            score_cell(armour, armour.terms[0][1]),
            Cell(chips=(_WOUNDS[who.state.wounds],) if who.state.lost and scores.status(who) is not DEAD else ()),
            condition_chips(fight, who, STATUSES, *_chips(fight, who)),
        ]

    def explain(self, who: Combatant, options: Options) -> list[Explained]:
        magic = (
            [scores.characteristic(who, "psychic_talent"), scores.score(who, "magical_attack")]
            if is_caster(who)
            else []
        )
        return [
            scores.score(who, "attack"),
            scores.score(who, "defence"),
            scores.exhaustion(who),
            scores.characteristic(who, "strength"),
            scores.characteristic(who, "reflexes"),
            *magic,
            scores.score(who, "magical_defence"),
            scores.score(who, "evasion"),
            scores.armour(who),
        ]

    def describe(self, sheet: Sheet) -> str:
        kind = f"{sheet.profession.capitalize()}, Rank {sheet.rank}" if sheet.profession else f"Rank {sheet.rank}"
        if sheet.experience:
            kind += f", {sheet.experience} experience"
        return " · ".join(filter(None, (kind, ", ".join(map(str, sheet.weapons)))))

    def coming_up(self, fight: Encounter, who: Combatant) -> list[Upcoming]:
        state, lines = who.state, []
        if state.activity == "bandaging" and (patient := fight.combatants.get(state.patient or "")):
            when = _rounds(BANDAGING_ROUNDS - state.activity_rounds)
            lines.append(f"Rolls to stabilize {patient.name} {when}: {who.sheet.rank} or less on a d10.")
        elif state.activity == "picking":
            lines.append(f"Tries the lock {_rounds(2 - state.activity_rounds % 2)}.")
        elif state.activity == "freeing":
            lines.append("The weapon comes free when this round ends.")
        elif round_end.is_resting(who) and state.rounds_fought and who.presence == "present":
            lines.append(
                f"Rest is complete {_rounds(RESTING_ROUNDS - state.rounds_rested)}: Exhaustion −{state.rounds_fought}."
            )
        if state.doses:
            lines.append(_poison_to_come(who))
        soon = [Upcoming(line, soon=bool(state.doses) or not scores.is_down(who)) for line in lines]
        tiring = _tiring(fight, who) if fight.phase in ("setup", "fighting") else []
        return tiring + soon + [Upcoming(line) for line in _dangers(who)]

    def turn_reminders(self, who: Combatant, options: Options) -> list[str]:
        lines = ["Immobilized: can only cast or rest."] if scores.status(who) is IMMOBILIZED else []
        if who.state.activity:
            lines.append(f"Busy {who.state.activity}: attacking or casting would end that.")
        if who.state.stuck:
            lines.append(f"Stuck: {', '.join(who.state.stuck)}.")
        return lines

    def aftermath_advice(self, who: Combatant, options: Options) -> list[str]:
        due = who.state.bonus_due
        bonus = f"; their weapon bonus is due to change by {signed(due)}" if due else ""
        return [f"Rank {who.sheet.rank}, {who.sheet.experience} experience{bonus}."]
