"""How a combatant is shown, as data that the list, the inspector and the printout all draw."""

from typing import Literal, NamedTuple

from gmtracker.core.engine import conditions
from gmtracker.core.model.encounter import Combatant, Encounter
from gmtracker.core.model.explained import Explained
from gmtracker.core.model.facts import Tone
from gmtracker.core.model.formatting import capital, isolated, minus


class Column(NamedTuple):
    title: str
    kind: Literal["gauge", "number", "text", "chips"]
    width: float  # in digits of the list's font
    full_title: str = ""


class Chip(NamedTuple):
    text: str
    tone: Tone = "info"
    meaning: str = ""
    public: str = ""  # what players see of it on a foe: no name and no number
    looks_ahead: bool = False  # true only of the moment, so it is not printed


class Upcoming(NamedTuple):
    text: str
    soon: bool = False  # worth showing even while someone else is inspected


class Gauge(NamedTuple):
    filled: float
    tone: Tone
    mark: float | None = None


class Cell(NamedTuple):
    text: str = ""
    suffix: str = ""
    trend: int = 0  # below or above its fresh value
    gauge: Gauge | None = None
    chips: tuple[Chip, ...] = ()
    explained: Explained | None = None
    remark: str = ""

    def plain(self) -> str:
        return ", ".join(chip.text for chip in self.chips) or f"{self.text} {self.suffix}".strip()


def score_cell(score: Explained, fresh: int) -> Cell:
    return Cell(minus(score.value), trend=(score.value > fresh) - (score.value < fresh), explained=score)


def health_cell(health: Explained, full: int, remark: str = "") -> Cell:
    share = max(0, health.value) / full
    gauge = Gauge(share, "good" if share > 2 / 3 else "warn" if share > 1 / 3 else "bad")
    return Cell(minus(health.value), f"/ {full}", gauge=gauge, explained=health, remark=remark)


def initiative_cell(who: Combatant) -> Cell:
    return Cell("–" if who.initiative is None else minus(who.initiative), remark="Rolled or typed for this fight.")


def condition_chips(fight: Encounter, who: Combatant, *own: Chip) -> Cell:
    """Status and conditions, followed by the ruleset's `own` chips."""
    rules, chips = fight.rules, []
    if (status := rules.status(who)) != "up":
        chips.append(
            Chip(("✖ " if status == "dead" else "") + capital(status), "bad", rules.statuses[status], capital(status))
        )
    if who.presence != "present":
        chips.append(
            Chip(capital(who.presence), "faint", "Off the scene: no turn until brought in.", capital(who.presence))
        )
    for held in who.conditions:
        known = rules.conditions.get(held.name)
        meaning = " ".join(filter(None, (known, conditions.describe(fight, held))))
        left = f" · {held.ends_round - fight.round}" if held.ends_round and held.ends_round > fight.round else ""
        name = capital(held.name) if known else held.name
        chips.append(Chip(isolated(name) + left, "warn" if known else "info", meaning, name))
    if status != "dead":
        chips += own
    if who.hidden:
        chips.append(Chip("Hidden", "faint", "Players see nothing of them."))
    return Cell(chips=tuple(chips))


def coming_up(fight: Encounter, who: Combatant) -> list[Upcoming]:
    """What will happen to someone that the GM would otherwise have to remember."""
    if fight.rules.status(who) == "dead":
        return []
    ends = [held for held in who.conditions if held.ends_round or held.until]
    return fight.rules.coming_up(fight, who) + [
        Upcoming(
            f"{capital(held.name)}: {conditions.describe(fight, held)}.", (held.ends_round or 0) <= fight.round + 1
        )
        for held in ends
    ]
