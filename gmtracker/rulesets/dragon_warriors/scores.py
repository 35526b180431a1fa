"""Current scores, each derived from the sheet and what has happened, with its terms."""

from functools import lru_cache

from gmtracker.core.engine.conditions import with_changes
from gmtracker.core.model.explained import Explained, Term, explain
from gmtracker.core.model.status import DEAD, IMMOBILIZED, INCAPACITATED, OUT_OF_THE_FIGHT, UP, Status
from gmtracker.rulesets.dragon_warriors.sheet import CHARACTERISTICS, SCORES, Combatant, Sheet

THRESHOLDS = {"strength": (18, 15, 12, 8, 5), "psychic_talent": (18, 15, 12, 8, 5), "reflexes": (15, 12, 8, 5)}
GOVERNED_BY = {
    "attack": "strength",
    "defence": "reflexes",
    "evasion": "reflexes",
    "magical_attack": "psychic_talent",
    "magical_defence": "psychic_talent",
}
SHIELD = {"none": 0, "small": 1, "large": 2}  # both the DEFENCE that it gives and the items that it counts as
HELPLESS_AT = 2
PROFESSION_NEEDS = {
    "knight": {"strength": 9},
    "barbarian": {"strength": 9},
    "sorcerer": {"intelligence": 12, "psychic_talent": 9},
    "elementalist": {"intelligence": 12, "psychic_talent": 9},
    "mystic": {"intelligence": 9, "psychic_talent": 12},
    "warlock": {"strength": 9, "intelligence": 9, "psychic_talent": 9},
    "assassin": {"reflexes": 12, "intelligence": 9, "psychic_talent": 9},
}

# The cached functions below take plain numbers: a forecast asks the same few questions a million times.
_cached = lru_cache(maxsize=4096)


@_cached
def _exhaustion(tireless: bool, armour: int, items: int, shield: str, rounds_fought: int) -> Explained:
    if tireless:
        return explain("Exhaustion", ("Tireless", 0))
    load = (("Items", items), (f"{shield.capitalize()} shield", SHIELD[shield]), ("Rounds fought", rounds_fought))
    return explain("Exhaustion", ("Armour worn", armour)).plus(*load)


def exhaustion(who: Combatant) -> Explained:
    sheet = who.sheet
    return _exhaustion(sheet.tireless, sheet.armour, sheet.items, sheet.shield, who.state.rounds_fought)


def fatigue(who: Combatant) -> int:
    """0, or 1 when Exhaustion is above current Strength, or 2 when it is above twice that."""
    if who.sheet.tireless:
        return 0
    load, strength = exhaustion(who).value, who.sheet.strength - who.state.lost
    if load > 2 * strength:
        return 2
    return 1 if load > strength else 0


@_cached
def _reflexes(full: int, fatigue: int) -> Explained:
    fresh = explain("Reflexes", ("On the sheet", full))
    if fatigue == 2:
        return fresh.adjusted_to(0, "Exhaustion above twice Strength")
    return fresh.adjusted_to((full + 1) // 2, "Halved: Exhaustion above Strength") if fatigue else fresh


def reflexes(who: Combatant) -> int:
    return _reflexes(who.sheet.reflexes, fatigue(who)).value


def health(who: Combatant) -> tuple[int, int]:
    return who.sheet.strength - who.state.lost, who.sheet.strength


@_cached
def _worn_down(key: str, full: int, cause: str, by: int) -> Explained:
    return explain(CHARACTERISTICS[key], ("On the sheet", full)).plus((cause, -by))


def characteristic(who: Combatant, key: str) -> Explained:
    if key == "reflexes":
        return _reflexes(who.sheet.reflexes, fatigue(who))
    if key == "psychic_talent":
        return _worn_down(key, who.sheet.psychic_talent, "Spent on spells", who.state.spent)
    return _worn_down(key, getattr(who.sheet, key), "Wounds", who.state.lost if key == "strength" else 0)


def status(who: Combatant) -> Status:
    sheet, state = who.sheet, who.state
    strength, talent = sheet.strength - state.lost, sheet.psychic_talent - state.spent
    if who.killed or strength < 0 or talent < 0:
        return DEAD
    if (strength <= HELPLESS_AT and state.lost) or (talent <= HELPLESS_AT and state.spent):
        return INCAPACITATED
    if (tired := fatigue(who)) and _reflexes(sheet.reflexes, tired).value <= min(HELPLESS_AT, sheet.reflexes - 1):
        return IMMOBILIZED
    return UP


def is_down(who: Combatant) -> bool:
    return status(who) in OUT_OF_THE_FIGHT


def hindrance(who: Combatant) -> str:
    if (now := status(who)) in OUT_OF_THE_FIGHT:
        return now
    if not who.conditions:
        return ""
    return next((name for name in ("shocked", "surprised") if who.has(name)), "")


def crossed(key: str, higher: int, lower: int) -> list[int]:
    return [threshold for threshold in THRESHOLDS.get(key, ()) if lower <= threshold < higher]


@_cached
def _score(key: str, on_sheet: int, shield: str, full: int, current: int) -> Explained:
    cause = GOVERNED_BY[key]
    penalties: list[Term]
    if cause == "strength" and full > 20:
        penalties = [("1 for every 3 Strength lost", -((full - current) // 3))]
    else:
        penalties = [(f"{CHARACTERISTICS[cause]} has dropped to {at}", -1) for at in crossed(cause, full, current)]
    shielded = (f"{shield.capitalize()} shield", SHIELD[shield])
    return explain(SCORES[key], ("On the sheet", on_sheet)).plus(shielded, *penalties)


def score(who: Combatant, key: str, with_shield: bool = True) -> Explained:
    sheet, cause = who.sheet, GOVERNED_BY[key]
    shield = sheet.shield if key == "defence" and with_shield else "none"
    total = _score(key, getattr(sheet, key), shield, getattr(sheet, cause), characteristic(who, cause).value)
    if who.conditions or sheet.traits:
        total = with_changes(total, who, key)
        if cause != "psychic_talent" and who.has("shocked"):
            return total.adjusted_to(0, "Shocked")
        if cause == "reflexes" and (helpless := who.helpless()):
            return total.adjusted_to(0, f"Helpless ({helpless})")
    if cause == "reflexes" and (now := status(who)) != "up":
        return total.adjusted_to(0, now.capitalize())
    return total.at_least(0)


def fresh_score(sheet: Sheet, key: str) -> int:
    return int(getattr(sheet, key)) + (SHIELD[sheet.shield] if key == "defence" else 0)


@_cached
def _armour(worn: int, natural: int) -> Explained:
    return explain("Armour Factor", ("Natural armour", natural) if natural > worn else ("Armour worn", worn))


def armour(who: Combatant) -> Explained:
    total = _armour(who.sheet.armour, who.sheet.natural_armour)
    if who.conditions or who.sheet.traits:
        return with_changes(total, who, "armour").at_least(0)
    return total


def can_use_shield(who: Combatant) -> bool:
    return status(who) is UP and not who.has("shocked") and not who.helpless()


def shortfalls(sheet: Sheet) -> list[str]:
    return [
        f"{str(sheet.profession).capitalize()}s need {CHARACTERISTICS[key]} {least}, not {getattr(sheet, key)}."
        for key, least in PROFESSION_NEEDS.get(sheet.profession or "", {}).items()
        if getattr(sheet, key) < least
    ]


def is_caster(who: Combatant) -> bool:
    return bool(who.sheet.magical_attack or who.sheet.spells or who.state.spent)
