"""What lies ahead for a Dragon Warriors combatant, in words: what the GM would otherwise have to remember."""

from msgspec.structs import replace

from gmtracker.core.model.status import IMMOBILIZED, UNCONSCIOUS, UP
from gmtracker.core.text.display import Upcoming
from gmtracker.rulesets.dragon_warriors import poison, scores, wounds
from gmtracker.rulesets.dragon_warriors.actions import round_end
from gmtracker.rulesets.dragon_warriors.actions.activities import BANDAGING_ROUNDS, RESTING_ROUNDS
from gmtracker.rulesets.dragon_warriors.actions.nights import FIRST_MENDING_NIGHT
from gmtracker.rulesets.dragon_warriors.options import Options
from gmtracker.rulesets.dragon_warriors.sheet import Combatant, Encounter


def _tires_at_round_end(who: Combatant, options: Options) -> bool:
    then = replace(who, state=round_end.after_round(who, options))
    return scores.fatigue(then, options) > scores.fatigue(who, options)


def tires_if_they_fight(who: Combatant, options: Options) -> bool:
    fighting = who if who.state.activity else replace(who, state=replace(who.state, fought=True))
    return _tires_at_round_end(fighting, options)


def poison_to_come(who: Combatant) -> str:
    doses = (" then ".join(str(dice or "nothing") for dice in poison.still_to_come(dose)) for dose in who.state.doses)
    return f"Poison still to come, a round at a time: {'; and '.join(doses)}."


def _rounds(count: int) -> str:
    return "when this round ends" if count <= 1 else f"after {count} more rounds"


def _tiring(who: Combatant, options: Options) -> list[Upcoming]:
    idle = who.presence != "present" or round_end.is_resting(who, options) or scores.status(who, options) is not UP
    if idle or scores.is_tireless(who, options):
        return []
    limit = (1 + scores.fatigue(who, options)) * scores.strength(who, options)
    rounds = limit - scores.exhaustion(who, options).value + 1
    then = replace(who, state=replace(who.state, rounds_fought=who.state.rounds_fought + rounds))
    effect = f"Reflexes {scores.reflexes(then, options)}, DEFENCE {scores.score(then, options, 'defence').value}"
    verb = "Immobilized" if scores.status(then, options) is IMMOBILIZED else "Tires"
    if _tires_at_round_end(who, options):
        return [Upcoming(f"{verb} when this round ends: {effect}.", soon=True)]
    when = "one more round" if rounds == 1 else f"{rounds} more rounds"
    return [Upcoming(f"{verb} after {when} of fighting: {effect}.", soon=rounds == 1)]


def _waking(who: Combatant, options: Options) -> list[Upcoming]:
    if scores.status(who, options) is not UNCONSCIOUS:
        return []
    rounds = wounds.WAKING_ROUNDS - who.state.rounds_unconscious % wounds.WAKING_ROUNDS
    return [Upcoming(f"Rolls to come round {_rounds(rounds)}: a 1 on a d6.", soon=rounds == 1)]


def _under_way(fight: Encounter, who: Combatant) -> list[str]:
    state, lines = who.state, []
    recovering = state.rounds_fought and who.presence == "present" and fight.options.tiring != "nobody"
    if state.activity == "bandaging" and (patient := fight.combatants.get(state.patient or "")):
        when = _rounds(BANDAGING_ROUNDS - state.activity_rounds)
        lines.append(f"Rolls to stabilize {patient.name} {when}: {who.sheet.rank} or less on a d10.")
    elif state.activity == "picking":
        lines.append(f"Tries the lock {_rounds(2 - state.activity_rounds % 2)}.")
    elif state.activity == "freeing":
        lines.append("The weapon comes free when this round ends.")
    elif recovering and round_end.is_resting(who, fight.options):
        when = _rounds(RESTING_ROUNDS - state.rounds_rested)
        lines.append(f"Rest is complete {when}: Exhaustion −{state.rounds_fought}.")
    if state.doses:
        lines.append(poison_to_come(who))
    return lines


def _next_blow(who: Combatant, options: Options) -> str:
    health = scores.health(who, options)[0]
    if scores.is_down(who, options) or health <= 0:
        return f"{health - scores.DEAD_AT[options.health]} more damage kills them."
    if options.health == "health_points":
        return f"{health} more damage knocks them out."
    return f"{max(1, health - scores.HELPLESS_AT)} more damage incapacitates them."


def _tonight(who: Combatant, options: Options) -> list[str]:
    if wounds.is_open(who, options):
        return [f"Unbandaged tonight: infected on {who.state.lost} or less on a d20."]
    if options.recovery == "natural" and who.state.lost:
        wait = FIRST_MENDING_NIGHT - 1 - who.state.nights_hurt
        when = {0: "from tonight", 1: "after one more night"}.get(max(0, wait), f"after {wait} more nights")
        return [f"Regains {who.sheet.rank} a night, {when}."]
    return []


def coming_up(fight: Encounter, who: Combatant) -> list[Upcoming]:
    options = fight.options
    in_rounds = _tiring(who, options) + _waking(who, options) if fight.is_unfinished() else []
    soon = bool(who.state.doses) or not scores.is_down(who, options)
    later = [_next_blow(who, options), *_tonight(who, options)]
    return in_rounds + [Upcoming(line, soon) for line in _under_way(fight, who)] + [Upcoming(line) for line in later]
