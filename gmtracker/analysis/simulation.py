"""Playing a fight to its end with simple tactics, through the same rules as the window."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from random import Random

from gmtracker import rulesets
from gmtracker.core.actions.scene import Remove
from gmtracker.core.actions.turn_order import NextTurn, Start
from gmtracker.core.engine import targeting
from gmtracker.core.engine.resolution import resolve
from gmtracker.core.engine.step import Encounter
from gmtracker.core.model.dice import RandomDice
from gmtracker.core.model.encounter import Combatant

MAX_ROUNDS = 200
_ENEMY = {"party": "foes", "foes": "party"}
_NEXT_TURN = NextTurn()


@dataclass
class Tally:
    """Counts alone, so that parts add up to the same whole in any order."""

    fights: int = 0
    party_deaths: int = 0
    wins: Counter[str] = field(default_factory=Counter)
    down: Counter[str] = field(default_factory=Counter)
    dead: Counter[str] = field(default_factory=Counter)
    rounds: Counter[int] = field(default_factory=Counter)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(**{name: value + getattr(other, name) for name, value in vars(self).items()})


def contenders(fight: Encounter) -> list[Combatant]:
    return [who for who in fight.present() if who.side in _ENEMY]


def _standing(fight: Encounter) -> dict[str, list[str]]:
    sides: dict[str, list[str]] = {side: [] for side in _ENEMY}
    for who in targeting.standing(fight):
        sides[who.side].append(who.id)
    return sides


def _take_turn(fight: Encounter, who: Combatant, enemies: list[str], random: Random, dice: RandomDice) -> Encounter:
    """Takes their target off `enemies` if it falls."""
    target = who.last_target if who.last_target and who.last_target in enemies else random.choice(enemies)
    action = rulesets.of(fight.rules).tactics.choose_action(fight, who, target)
    if action is None:
        return fight
    after = resolve(fight, action, dice).fight
    if after.is_down(after.combatants[target]):
        enemies.remove(target)
    return after


def play_out(fight: Encounter, random: Random) -> tuple[Encounter, str | None]:
    """The fight at its end, and the side that won."""
    dice, last_round = RandomDice(random), fight.round + MAX_ROUNDS - 1
    if bystanders := tuple(who.id for who in fight.everyone() if who.side not in _ENEMY or who.presence != "present"):
        fight = resolve(fight, Remove(bystanders), dice).fight
    if fight.phase == "setup":
        fight = resolve(fight, Start(), dice).fight
    standing = _standing(fight)
    while standing["party"] and standing["foes"] and fight.round <= last_round:
        if fight.turn and not fight.hindrance(who := fight.combatants[fight.turn]):
            enemies = standing[_ENEMY[who.side]]
            fight = _take_turn(fight, who, enemies, random, dice)
            if not enemies:
                break
        round_before, fight = fight.round, resolve(fight, _NEXT_TURN, dice).fight
        if fight.round != round_before:
            standing = _standing(fight)
    left = [side for side, members in standing.items() if members]
    return fight, left[0] if len(left) == 1 else None


def simulate(start: Encounter, seed: int, numbers: Iterable[int]) -> Tally:
    """Each fight's dice depend only on the seed and its number, never on which process plays it."""
    tally = Tally()
    for number in numbers:
        end, winner = play_out(start, Random(f"{seed}/{number}"))
        down = [who for who in end.present() if end.is_down(who)]
        dead = [who for who in down if end.is_dead(who)]
        tally.fights += 1
        tally.wins.update([winner] if winner else [])
        tally.down.update(who.id for who in down)
        tally.dead.update(who.id for who in dead)
        tally.party_deaths += any(who.side == "party" and not start.is_dead(start[who.id]) for who in dead)
        tally.rounds[min(MAX_ROUNDS, end.round - start.round + 1)] += 1
    return tally
