"""What the GM fills in for Dragon Warriors hazards and checks."""

from gmtracker.core.engine import targeting
from gmtracker.core.engine.action import Action
from gmtracker.core.forms.asker import Asker
from gmtracker.core.forms.form import Form
from gmtracker.core.forms.shared.condition_forms import ask_inflicts, ask_tags
from gmtracker.core.forms.targets import for_each, threatened
from gmtracker.core.model.values.limits import MAX_SCORE
from gmtracker.rulesets.dragon_warriors.actions import checks, hazards, magic
from gmtracker.rulesets.dragon_warriors.poison import DEADLY_DICE, POISON_DICE
from gmtracker.rulesets.dragon_warriors.sheet import CHARACTERISTICS, POISONS


def _poison(ask: Asker) -> Action:
    meanings = {
        poison: f"At the next rounds' ends: {', then '.join(str(d or 'nothing') for d in dice)}."
        for poison, dice in POISON_DICE.items()
    }
    if ask.fight.options.poison == "deadly":
        meanings = {poison: f"Death if {dice} is more than their Strength." for poison, dice in DEADLY_DICE.items()}
    poison = ask.choice("poison", "Poison", POISONS, "normal", kind="buttons", meanings=meanings, span=6)
    return for_each("Poison", ask.targets(), lambda who: hazards.GivePoison(who, poison))


def _fall(ask: Asker) -> Action:
    metres = ask.number("metres", "Metres", 4, 0, MAX_SCORE, span=2)
    return for_each("A fall for", ask.targets(), lambda who: hazards.Fall(who, metres))


def _evade(ask: Asker) -> Action:
    speed = ask.number("speed", "SPEED", 12, 0, MAX_SCORE)
    damage = ask.dice("damage", "Damage", "d6", optional=True, blank="none", span=2)
    less_armour = ask.flag("less_armour", "Armour reduces it")
    tags, inflicts = ask_tags(ask), ask_inflicts(ask)
    victims = ask.targets(default=threatened(ask, [ask.turn] if ask.turn else []))
    return for_each(
        "Trap or breath on", victims, lambda who: magic.Evade(who, speed, damage, less_armour, tags, inflicts)
    )


def _check(ask: Asker) -> Action:
    difficulty = ask.number("difficulty", "Difficulty", 14, 0, MAX_SCORE)
    ability = ask.choice("ability", "Characteristic", CHARACTERISTICS)
    return for_each("A check for", ask.targets(), lambda who: checks.Check(who, ability, difficulty))


def _fright(ask: Asker) -> Action:
    hint = "The highest face of the fright die: 12 for a ghost, 6 for a spectre."
    label = "Difficulty" if ask.fight.options.fright == "check" else "Fright die"
    difficulty = ask.number("difficulty", label, 12, 1, MAX_SCORE, hint=hint, span=4)
    party = [who.id for who in targeting.standing(ask.fight) if who.side == "party"]
    victims = ask.targets(default=threatened(ask, party))
    return for_each("Fright for", victims, lambda who: checks.Fright(who, difficulty))


HAZARD_FORMS = (
    Form("poison", "Poison", _poison, "hazard", "P"),
    Form("fall", "Fall", _fall, "hazard", starts_in="metres"),
    Form("evade", "Trap or breath", _evade, "hazard", starts_in="speed"),
    Form("check", "Ability check", _check, "hazard", "K", starts_in="difficulty"),
    Form("fright", "Fright", _fright, "hazard", "Shift+T", starts_in="difficulty"),
)
