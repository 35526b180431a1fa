"""Who did what over a whole fight."""

from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Sequence
from math import ceil
from typing import NamedTuple

from gmtracker import rulesets
from gmtracker.core.engine.step import Encounter
from gmtracker.core.model.encounter import NOT_IN_THE_FIGHT, SIDES, Combatant
from gmtracker.core.model.entry import Entry
from gmtracker.core.model.facts import AttackOutcome
from gmtracker.core.model.shared_facts import GivenBack, HealthLost


class HealthAfterRound(NamedTuple):
    share: float
    label: str
    down: bool


Health = HealthAfterRound | None  # None while they were not in the fight
_BLOCKS = "▁▂▃▄▅▆▇█"
_WIDTH, _HEIGHT = 1200, 84  # four times the printed size, because Qt prints an SVG as pixels
_MOST_LABELS = 14


def _image(body: str, height: int) -> str:
    size = f'width="{_WIDTH}" height="{height}"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif">{body}</svg>'
    return "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()


def _block(health: Health) -> str:
    if health is None:
        return "·"
    return "×" if health.down else _BLOCKS[round(health.share * 7)]


class Performance(NamedTuple):
    name: str
    side: str
    attacks: int
    hits: int
    criticals: int
    dealt: int
    taken: int
    health: list[Health]

    def counts(self, with_criticals: bool) -> list[int]:
        criticals = [self.criticals] if with_criticals else []
        return [self.attacks, self.hits, *criticals, self.dealt, self.taken]

    def sparkline(self) -> str:
        return "".join(map(_block, self.health))

    def chart(self) -> str:
        """A bar for each round, inside an outline of full health."""
        step, shapes = _WIDTH / len(self.health), []
        labelled = len(self.health) <= _MOST_LABELS
        bar = step * (0.36 if labelled else 0.8)
        for index, health in enumerate(self.health):
            if health:
                left, tall = index * step + 2, health.share * (_HEIGHT - 4)
                box = f'x="{left:.1f}" width="{min(bar, 60):.1f}"'
                shapes.append(f'<rect {box} y="2" height="{_HEIGHT - 4}" fill="white" stroke="#999" stroke-width="2"/>')
                shapes.append(f'<rect {box} y="{_HEIGHT - 2 - tall:.1f}" height="{tall:.1f}" fill="#333"/>')
                if labelled:
                    place = f'x="{left + min(bar, 60) + 5:.1f}" y="{_HEIGHT - 6}"'
                    shapes.append(f'<text {place} font-size="36">{health.label}</text>')
        return _image("".join(shapes), _HEIGHT)


def axis(points: int) -> str:
    """The round numbers above the charts; 0 is the start."""
    every = ceil(points / _MOST_LABELS)
    labels = (
        f'<text x="{n * _WIDTH / points + 2:.1f}" y="36" font-size="36">{n}</text>' for n in range(0, points, every)
    )
    return _image("".join(labels), 44)


def _counts(entries: Iterable[Entry]) -> Counter[tuple[str, str]]:
    """By combatant, and by "miss", "hit", "critical", "dealt" or "taken"."""
    counts: Counter[tuple[str, str]] = Counter()
    for fact in (fact for entry in entries for fact in entry.facts):
        if isinstance(fact, AttackOutcome):
            counts[fact.attacker, fact.wording.tally] += 1
        elif isinstance(fact, HealthLost | GivenBack):
            amount = fact.amount if isinstance(fact, HealthLost) else -fact.amount
            counts[fact.source, "dealt"] += amount
            counts[fact.target, "taken"] += amount
    return counts


def _health_in(fight: Encounter, who: str) -> Health:
    if who not in fight.combatants or fight[who].presence in NOT_IN_THE_FIGHT:
        return None
    current, full = fight.health(fight[who])
    label = rulesets.of(fight.rules).display.health_cell(fight[who], fight.options).text
    return HealthAfterRound(min(1, max(0, current) / full), label, fight.is_down(fight[who]))


def performances(
    combatants: Iterable[Combatant], entries: Iterable[Entry], by_round: Sequence[Encounter]
) -> list[Performance]:
    """`by_round` is the fight at its start and as each round left it."""
    counts, found = _counts(entries), []
    for who in sorted(combatants, key=lambda who: list(SIDES).index(who.side)):
        health = [_health_in(fight, who.id) for fight in by_round]
        criticals, dealt, taken = counts[who.id, "critical"], counts[who.id, "dealt"], counts[who.id, "taken"]
        hits = counts[who.id, "hit"] + criticals
        attacks = counts[who.id, "miss"] + hits
        if any(health) or attacks or dealt or taken:
            found.append(Performance(who.name, SIDES[who.side], attacks, hits, criticals, dealt, taken, health))
    return found
