"""What a spell costs: Psychic Talent, Magic Points, or a Mystic's roll for fatigue."""

from msgspec.structs import replace

from gmtracker.core.engine.action import Preview
from gmtracker.core.engine.effects import conditions
from gmtracker.core.model.effects import Condition
from gmtracker.core.model.status import DEAD
from gmtracker.core.model.values.dice import D20
from gmtracker.core.model.values.explained import Explained, arithmetic, explain
from gmtracker.core.model.values.formatting import minus
from gmtracker.rulesets.dragon_warriors import scores
from gmtracker.rulesets.dragon_warriors.facts.magic import FatigueAvoided, FatigueSuffered
from gmtracker.rulesets.dragon_warriors.options import Options
from gmtracker.rulesets.dragon_warriors.sheet import Combatant, Spell, Step

# Psychic Talent, by how far the caster's Rank is above the spell's level.
_TALENT_COSTS = ((0, 3), (2, 2), (5, 1))
# It outlasts the fight, but unlike other lasting conditions not the night. Its meaning is stored, and marks it.
FATIGUE = Condition("fatigued", lasting=True, meaning="Until a night has passed.")


def risks_fatigue(caster: Combatant, options: Options) -> bool:
    return options.magic == "magic_points" and caster.sheet.profession == "mystic"


def cost_of(caster: Combatant, options: Options, spell: Spell, boost: int = 0) -> Explained:
    sheet = caster.sheet
    if risks_fatigue(caster, options):
        return explain("Cost", ("a Mystic pays", 0))
    if options.magic == "magic_points":
        return explain("Cost", ("level", spell.level)).plus(("boost", boost))
    gap = max(0, sheet.rank - spell.level)
    base = next((cost for widest_gap, cost in _TALENT_COSTS if gap <= widest_gap), 0)
    doubled = base if sheet.profession in ("mystic", "warlock") else 0
    first = (f"level {spell.level} at Rank {sheet.rank}:", base)
    return explain("Cost", first).plus((f"doubled for a {sheet.profession}", doubled), ("boost", boost))


def _having_paid(caster: Combatant, options: Options, cost: int) -> Combatant:
    state = caster.state
    if options.magic == "psychic_talent":
        return replace(caster, state=replace(state, spent=state.spent + cost))
    paid = min(cost, scores.magic_points(caster).value)
    return replace(caster, state=replace(state, magic_spent=state.magic_spent + paid))


def _to_avoid_fatigue(caster: Combatant, spell: Spell, boost: int) -> Explained:
    return explain("Fatigue", ("", 13), ("Rank", caster.sheet.rank), ("level", -spell.level)).plus(("boost", -boost))


def pay(step: Step, who: str, spell: Spell, boost: int) -> None:
    caster, options = step[who], step.fight.options
    if not risks_fatigue(caster, options):
        paid = _having_paid(caster, options, cost_of(caster, options, spell, boost).value)
        step.update_combatant(who, state=paid.state)
        return
    needed = _to_avoid_fatigue(caster, spell, boost)
    roll = step.roll("fatigue", D20, who, at_most=needed.value)
    kind = FatigueAvoided if roll.total <= needed.value else FatigueSuffered
    step.emit(kind(who, needed.terms, (roll,)))
    if kind is FatigueSuffered:
        conditions.add(step, who, FATIGUE)


def end_fatigue(step: Step, who: str) -> None:
    """Without Magic Points, a "fatigued" that was added by hand is the GM's own, and stays."""
    added_by_hand = step.fight.options.magic == "magic_points" and step[who].has(FATIGUE.name)
    if added_by_hand or FATIGUE in step[who].conditions:
        conditions.remove(step, who, FATIGUE.name)


def objections(caster: Combatant, options: Options, spell: Spell, boost: int) -> list[str]:
    if options.magic != "magic_points":
        return []
    found = [f"{caster.name} is fatigued, and can cast no more today."] if caster.has("fatigued") else []
    cost, left = cost_of(caster, options, spell, boost).value, scores.magic_points(caster).value
    if cost and not caster.sheet.magic_points:
        found.append(f"{caster.name} has no Magic Points. Edit their sheet to give them some.")
    elif cost > left:
        found.append(f"{caster.name} has {left} left of their Magic Points, and this takes {cost}.")
    return found


def would_fell(caster: Combatant, options: Options, spell: Spell, boost: int = 0) -> bool:
    paid = _having_paid(caster, options, cost_of(caster, options, spell, boost).value)
    return scores.is_down(paid, options) and scores.status(paid, options) != scores.status(caster, options)


def pool(caster: Combatant, options: Options) -> Explained:
    if options.magic == "magic_points":
        return scores.magic_points(caster)
    return scores.characteristic(caster, options, "psychic_talent")


def preview(caster: Combatant, options: Options, spell: Spell, boost: int) -> Preview:
    if risks_fatigue(caster, options):
        needed = _to_avoid_fatigue(caster, spell, boost)
        return Preview(f"Fatigued above {minus(needed.value)} on a d20", f"{arithmetic(needed.terms)}.")
    cost = cost_of(caster, options, spell, boost)
    paid = _having_paid(caster, options, cost.value)
    was, left = pool(caster, options), pool(paid, options)
    warning = ""
    if would_fell(caster, options, spell, boost):
        verb = "kill" if scores.status(paid, options) is DEAD else "incapacitate"
        warning = f"Paying for this will {verb} {caster.name}."
    unit = was.label.removesuffix("s") if cost.value == 1 else was.label
    reason = f"{minus(was.value)} → {minus(left.value)} ({arithmetic(cost.terms)})."
    return Preview(f"Costs {cost.value} {unit}", reason, warning)
