"""One d20 against the Damage Chance."""

from gmtracker.core.actions.attacks import AttackAction
from gmtracker.core.engine.action import Action, OddsQuery, Preview
from gmtracker.core.forms.asker import Asker
from gmtracker.core.forms.targets import ask_attack
from gmtracker.core.model.dice import D20, parse_dice
from gmtracker.core.model.explained import Explained, arithmetic, explain
from gmtracker.core.model.facts import SAME, SHARED_WORDING, Fact, Wording
from gmtracker.core.model.formatting import minus
from gmtracker.rulesets.strike_number.sheet import Combatant, Encounter, Step, score

_CHANCE = "Damage Chance {total} ({sum}), rolled {roll}"

WORDING = SHARED_WORDING | {
    "made": Wording(detail=_CHANCE + ".", verdict="It does damage.", tone="good"),
    "failed": Wording(detail=_CHANCE + ".", verdict="No damage."),
    "always": Wording(detail=_CHANCE + ", which always does damage.", verdict="A 20 always does damage.", tone="good"),
    "never": Wording(detail=_CHANCE + ", which never does damage.", verdict="A 1 never does damage."),
    "least": Wording(detail="A blow does at least 1."),
    "miss": Wording("{who} attacks {whom} with {weapon}: no damage.", public=SAME, tally="miss"),
    "hit": Wording(
        "{who} does {amount} damage to {whom} with {weapon}.",
        "Damage roll {roll}.",
        "{amount} damage.",
        "bad",
        "{who} damages {whom}.",
        tally="hit",
    ),
}


def _read_face(face: int, chance: int) -> str:
    return "always" if face == 20 else "never" if face == 1 else "made" if face <= chance else "failed"


class Attack(AttackAction, frozen=True):
    def damage_chance(self, fight: Encounter) -> Explained:
        skill, protection = score(fight[self.actor], "strike_number"), score(fight[self.target], "protective_rating")
        against = protection.label if protection.value >= 0 else f"negative {protection.label}"
        chance = explain("Damage Chance", (skill.label, skill.value), (against, -protection.value))
        return chance.plus(("weapon", self.weapon_of(fight[self.actor]).to_hit), ("modifier", self.modifier))

    def _blow(self, step: Step) -> tuple[bool, int]:
        weapon, chance = self.weapon_of(step[self.actor]), self.damage_chance(step.fight)
        roll = step.roll("hit", D20, self.actor, self.target, lambda face: _read_face(face, chance.value), chance.value)
        kind = _read_face(roll.total, chance.value)
        step.emit(Fact(kind, self.actor, self.target, terms=chance.terms, rolls=(roll,)))
        damage = 0
        if kind in ("made", "always"):
            roll = step.roll("damage", parse_dice(weapon.damage), self.actor, self.target)
            damage = max(1, roll.total)
            step.emit(Fact("hit", self.actor, self.target, weapon.name, damage, rolls=(roll,)))
            if roll.total < damage:
                step.emit(Fact("least", self.actor, self.target))
            step.harm(self.target, damage, self.actor)
        else:
            step.emit(Fact("miss", self.actor, self.target, weapon.name))
        step.report = {"to_hit": chance.value, "outcome": "hit" if damage else "miss", "damage": damage}
        return bool(damage), damage

    def run(self, step: Step) -> None:
        self._blow(step)
        self.remember(step, {"weapon": self.weapon_of(step[self.actor]).name})

    def preview(self, fight: Encounter) -> Preview:
        chance = self.damage_chance(fight)
        return Preview(
            f"Damage Chance {minus(chance.value)}",
            f"{arithmetic(chance.terms)}. A 20 always does damage; a 1 never does.",
        )

    def odds_queries(self, fight: Encounter) -> list[OddsQuery]:
        return [OddsQuery("to do damage", self.target, self._blow, harms=True)]


def attack_form(ask: Asker) -> Action:
    actor, target, weapon, modifier = ask_attack(ask)
    return Attack(actor.id, target.id, weapon.name, modifier)


def tactic(fight: Encounter, who: Combatant, target: str) -> Action | None:
    return Attack(who.id, target) if who.sheet.weapons else None
