"""Who did what over a whole fight."""

from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gmtracker.core.model.encounter import SIDES, Combatant, Encounter
from gmtracker.core.model.entry import Entry
from gmtracker.core.ruleset import Ruleset

Health = tuple[int, int] | None  # current and full; None while they were not in the fight
_BLOCKS = "▁▂▃▄▅▆▇█"
_WIDTH, _HEIGHT = 1200, 84  # four times the printed size, because Qt prints an SVG as pixels
_MOST_LABELS = 14


def _image(body: str, height: int) -> str:
    size = f'width="{_WIDTH}" height="{height}"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif">{body}</svg>'
    return "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()


class Record(NamedTuple):
    name: str
    side: str
    attacks: int
    hits: int
    criticals: int
    dealt: int
    taken: int
    health: list[Health]

    def _shares(self) -> list[float | None]:
        return [health and min(1, max(0, health[0]) / health[1]) for health in self.health]

    def sparkline(self) -> str:
        return "".join(
            "·" if share is None else _BLOCKS[round(share * 7)] if share else "×" for share in self._shares()
        )

    def chart(self) -> str:
        """A bar for each round, inside an outline of full health."""
        step, shapes = _WIDTH / len(self.health), []
        labelled = len(self.health) <= _MOST_LABELS
        bar = step * (0.36 if labelled else 0.8)
        for index, (share, health) in enumerate(zip(self._shares(), self.health, strict=True)):
            if share is not None and health:
                left, tall = index * step + 2, share * (_HEIGHT - 4)
                box = f'x="{left:.1f}" width="{min(bar, 60):.1f}"'
                shapes.append(f'<rect {box} y="2" height="{_HEIGHT - 4}" fill="white" stroke="#999" stroke-width="2"/>')
                shapes.append(f'<rect {box} y="{_HEIGHT - 2 - tall:.1f}" height="{tall:.1f}" fill="#333"/>')
                if labelled:
                    shapes.append(
                        f'<text x="{left + min(bar, 60) + 5:.1f}" y="{_HEIGHT - 6}" font-size="36">{health[0]}</text>'
                    )
        return _image("".join(shapes), _HEIGHT)


def axis(points: int) -> str:
    """The round numbers above the charts; 0 is the start."""
    every = -(-points // _MOST_LABELS)
    labels = (
        f'<text x="{n * _WIDTH / points + 2:.1f}" y="36" font-size="36">{n}</text>' for n in range(0, points, every)
    )
    return _image("".join(labels), 44)


def records(
    rules: Ruleset, cast: Iterable[Combatant], entries: Iterable[Entry], by_round: Sequence[Encounter]
) -> list[Record]:
    """`by_round` is the fight at its start and as each round left it."""
    counts: Counter[tuple[str, str]] = Counter()
    for fact in (fact for entry in entries for fact in entry.facts):
        counts[fact.who, rules.wording[fact.kind].tally] += 1
        if fact.kind in ("harm", "given_back"):
            amount = fact.amount if fact.kind == "harm" else -fact.amount
            counts[fact.who, "dealt"] += amount
            counts[fact.whom, "taken"] += amount
    found = []
    for who in sorted(cast, key=lambda who: list(SIDES).index(who.side)):
        health = [rules.health(fight[who.id]) if who.id in fight.combatants else None for fight in by_round]
        misses, hits, criticals, dealt, taken = (
            counts[who.id, what] for what in ("miss", "hit", "critical", "dealt", "taken")
        )
        if any(health) or misses or dealt or taken:
            found.append(
                Record(
                    who.name,
                    SIDES[who.side],
                    misses + hits + criticals,
                    hits + criticals,
                    criticals,
                    dealt,
                    taken,
                    health,
                )
            )
    return found
