"""Playing a fight to its end with simple tactics, through the same rules as the window."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from random import Random

from gmtracker.analysis.tactics import Tactician
from gmtracker.core.actions.attacks import AttackAction
from gmtracker.core.actions.powers import PowerActions
from gmtracker.core.actions.scene import Enter, Remove
from gmtracker.core.actions.turn_order import NextTurn
from gmtracker.core.engine import targeting, turns
from gmtracker.core.engine.action import Action
from gmtracker.core.engine.step import Encounter, Step, StepOf
from gmtracker.core.model.encounter import Combatant
from gmtracker.core.model.values.dice import RandomDice
from gmtracker.core.ruleset import AnyTactics

MAX_ROUNDS = 200
_ENEMY = {"party": "foes", "foes": "party"}
_NEXT_TURN = NextTurn()
Standing = dict[str, list[str]]  # by side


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


def _is_expected(who: Combatant) -> bool:
    return who.presence == "reserve" and who.due_round is not None


def contenders(fight: Encounter) -> list[Combatant]:
    """The party and the foes who are on the scene, or are due to enter in some round."""
    return [who for who in fight.everyone() if who.side in _ENEMY and (who.presence == "present" or _is_expected(who))]


def _play(step: Step, action: Action) -> None:
    """One draft serves a whole fight, since nothing is undone."""
    action.run(step)
    if step.facts:  # most passings of the turn do nothing else
        step.fight.rules.after_action(step)
        step.facts.clear()


def _both_fight_on(standing: Standing, awaited: set[str]) -> bool:
    return bool((standing["party"] or "party" in awaited) and (standing["foes"] or "foes" in awaited))


def _standing(fight: Encounter) -> Standing:
    sides: Standing = {side: [] for side in _ENEMY}
    for who in targeting.standing(fight):
        sides[who.side].append(who.id)
    return sides


def _begin_round(step: Step) -> set[str]:
    """Brings in the reserves who are due, and returns the sides that still have some to come."""
    fight = step.fight
    if len(fight.order) == len(fight.roster):
        return set()
    if due := tuple(who for who in turns.reserves_due(fight) if not fight.is_dead(fight[who])):
        _play(step, Enter(due))
    return {who.side for who in step.combatants.values() if _is_expected(who) and not fight.is_down(who)}


def _begin(step: Step) -> None:
    playing = {who.id for who in contenders(step.fight)}
    if bystanders := tuple(who for who in step.fight.roster if who not in playing):
        _play(step, Remove(bystanders))
    if step.fight.phase == "setup":
        turns.line_up(step)
        turns.start(step)
    step.update_fight(phase="fighting")


class Simulation:
    """It is handed all that it needs of the ruleset, so that a process can run it without the registry."""

    def __init__(self, start: Encounter, tactics: AnyTactics, powers: PowerActions) -> None:
        self.start = start
        self._tactician = Tactician(start, tactics, powers)

    def play_out(self, random: Random) -> tuple[Encounter, str | None]:
        """The fight at its end, and the side that won."""
        step = StepOf(self.start, RandomDice(random))
        _begin(step)
        for _ in range(MAX_ROUNDS):
            if not self._play_round(step, random):
                break
        left = {who.side for who in contenders(step.fight) if not step.fight.is_down(who)}
        return step.fight, left.pop() if len(left) == 1 else None

    def _play_round(self, step: Step, random: Random) -> bool:
        """Or what is left of it. Returns False as soon as a side has lost."""
        this_round, awaited = step.fight.round, _begin_round(step)
        standing = _standing(step.fight)
        while _both_fight_on(standing, awaited):
            if step.fight.round != this_round:
                return True
            if step.fight.turn:
                standing = self._take_turn(step, step.combatants[step.fight.turn], standing, random)
            if not _both_fight_on(standing, awaited):
                break
            _play(step, _NEXT_TURN)
        return False

    def _take_turn(self, step: Step, who: Combatant, standing: Standing, random: Random) -> Standing:
        action = self._tactician.choose(step.fight, who, standing[_ENEMY[who.side]], random)
        if action is None:
            return standing
        _play(step, action)
        if not isinstance(action, AttackAction):
            return _standing(step.fight)
        if step.fight.is_down(step.combatants[action.target]):
            standing[_ENEMY[who.side]].remove(action.target)
        return standing

    def tally(self, seed: int, numbers: Iterable[int]) -> Tally:
        """Each fight's dice depend only on the seed and its number, never on which process plays it."""
        start, tally = self.start, Tally()
        for number in numbers:
            end, winner = self.play_out(Random(f"{seed}/{number}"))
            down = [who for who in end.everyone() if end.is_down(who)]
            dead = [who for who in down if end.is_dead(who)]
            tally.fights += 1
            tally.wins.update([winner] if winner else [])
            tally.down.update(who.id for who in down)
            tally.dead.update(who.id for who in dead)
            tally.party_deaths += any(who.side == "party" and not start.is_dead(start[who.id]) for who in dead)
            tally.rounds[min(MAX_ROUNDS, end.round - start.round + 1)] += 1
        return tally
